//! Painting Wang colours into the tile layer that uses their set.

use fastrand::Rng;
use tilewright::{
    Cell, CellRect, Error, LayerId, LayerKind, Map, TilesetOptions, Value, WangColor, WangKind, WangPart,
    WangSet,
};

use crate::support::noise;

const AREA: CellRect = CellRect::new(-8, -8, 16, 16);
const CORNERS: [(WangPart, i32, i32); 4] = [
    (WangPart::TopLeft, 0, 0),
    (WangPart::TopRight, 1, 0),
    (WangPart::BottomLeft, 0, 1),
    (WangPart::BottomRight, 1, 1),
];

/// All water, with a corner set in which sand meets water and grass, and those two never meet.
fn sea() -> (Map, LayerId, [WangColor; 3]) {
    let mut map = Map::bounded([2, 2], AREA).unwrap();
    let set =
        (0..32).fold(WangSet::new("shore", WangKind::Corner, ["water", "sand", "grass"]), |set, index| {
            let corner = |bit: u32| (1 + index / 16 + (index >> bit & 1)) as u8;
            set.tile(index, [0, corner(0), 0, corner(1), 0, corner(2), 0, corner(3)], 1.0)
        });
    let (sheet, options) =
        (noise(&mut Rng::with_seed(1), [64, 2], &[255]), TilesetOptions::default().wang_set(set));
    let (tileset, ground) =
        (map.add_tileset("shore", &sheet, &options).unwrap(), map.add_layer("ground", LayerKind::Tiles));
    map.layer_mut(ground).fill(AREA, tileset.tile(0)).unwrap();
    (map, ground, Vec::from_iter(tileset.wang_colors()).try_into().unwrap())
}

/// The first letter of the colour at each corner, once all tiles that share one are found to agree.
#[track_caller]
fn corners(map: &Map, layer: LayerId) -> [[u8; 17]; 17] {
    let mut corners = [[0; 17]; 17];
    for (cell, (part, right, down)) in AREA.cells().flat_map(|cell| CORNERS.map(|corner| (cell, corner))) {
        let Value::Tile(tile) = map.layer(layer).get(cell) else { panic!("{cell:?} is empty") };
        let letter = map.wang_colors(tile, part).next().unwrap().name().as_bytes()[0];
        let seen = std::mem::replace(
            &mut corners[(cell.y + down + 8) as usize][(cell.x + right + 8) as usize],
            letter,
        );
        assert!(seen == 0 || seen == letter, "{part:?} of {cell:?} does not join");
    }
    corners
}

#[test]
fn a_colour_joins_the_tiles_around_it_through_another() {
    let (mut map, ground, [_, sand, grass]) = sea();
    assert_eq!(map.layer_mut(ground).paint_wang(CellRect::new(0, 0, 2, 1), &grass).unwrap(), []);
    assert_eq!(&corners(&map, ground)[8], b"wwwwwwwsgggswwwww");
    map.layer_mut(ground).paint_wang_part(Cell::new(-5, -1), WangPart::BottomRight, &sand).unwrap();
    assert_eq!(&corners(&map, ground)[8], b"wwwwswwsgggswwwww");
    assert!(matches!(
        map.layer_mut(ground).paint_wang_part(Cell::new(0, 0), WangPart::Top, &sand),
        Err(Error::Invalid(_))
    ));
    assert!(matches!(map.layer_mut(ground).paint_wang(AREA, &sea().2[0]), Err(Error::ForeignArt(_))));
}

#[test]
fn after_any_strokes_all_tiles_join_and_those_far_from_the_brush_stay() {
    let ((mut map, ground, colors), mut rng) = (sea(), Rng::with_seed(2));
    for _ in 0..300 {
        let (before, color) = (map.layer(ground).clone(), &colors[rng.usize(..3)]);
        let (cell, (part, ..)) = (Cell::new(rng.i32(-8..8), rng.i32(-8..8)), CORNERS[rng.usize(..4)]);
        let unjoined = match rng.bool() {
            true => map.layer_mut(ground).paint_wang(CellRect::new(cell.x, cell.y, 1, 1), color),
            false => map.layer_mut(ground).paint_wang_part(cell, part, color),
        };
        assert_eq!(unjoined.unwrap(), []);
        corners(&map, ground);
        let Value::Tile(tile) = map.layer(ground).get(cell) else { unreachable!() };
        assert!(map.wang_colors(tile, part).eq([color.clone()]));
        let mut far = AREA.cells().filter(|it| (it.x - cell.x).abs().max((it.y - cell.y).abs()) > 2);
        assert!(far.all(|it| before.get(it) == map.layer(ground).get(it)));
    }
}

#[test]
fn erasing_empties_a_cell_and_ends_the_tiles_around_it() {
    let set = (1..16).fold(WangSet::new("lawn", WangKind::Corner, ["grass"]), |set, index| {
        let corner = |bit: u32| (index >> bit & 1) as u8;
        set.tile(index, [0, corner(0), 0, corner(1), 0, corner(2), 0, corner(3)], 1.0)
    });
    let (mut map, sheet) =
        (Map::bounded([2, 2], AREA).unwrap(), noise(&mut Rng::with_seed(1), [32, 2], &[255]));
    let tileset = map.add_tileset("lawn", &sheet, &TilesetOptions::default().wang_set(set)).unwrap();
    let (ground, grass) = (map.add_layer("ground", LayerKind::Tiles), tileset.wang_colors().next().unwrap());
    map.layer_mut(ground).fill(AREA, tileset.tile(15)).unwrap();
    assert_eq!(map.layer_mut(ground).erase_wang(CellRect::new(0, 0, 1, 1), &grass).unwrap(), []);
    let row = [-2, -1, 0, 1, 2].map(|x| map.layer(ground).get(Cell::new(x, 0)));
    assert_eq!(
        row,
        [Some(15), Some(12), None, Some(3), Some(15)]
            .map(|it| Value::from(it.and_then(|it| tileset.tile(it))))
    );
}
