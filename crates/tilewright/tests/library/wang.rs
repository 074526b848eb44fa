//! Wang sets: corner sets as terrain, and edge and mixed sets in autotiled layers.

use fastrand::Rng;
use tilewright::{
    Cell, CellRect, Color, Flip, GeneratorId, GridKind, Image, Interest, LayerId, LayerKind, Map, Samples,
    StackedTile, Stagger, Streamer, TerrainOptions, Tile, Tileset, TilesetOptions, Value, WangKind, WangSet,
};

use crate::support::{BLUE, Backend, GREEN, Picture, RED, bytes, camera_at, drawn};

const COLORS: [Color; 4] = [Color::TRANSPARENT, RED, GREEN, BLUE];
const NEIGHBORS: [(i32, i32); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

/// A map with a terrain for each of three colours. Each quarter of a tile has its corner's colour, and `tiles` are
/// the top left, top right, bottom left and bottom right corners of each.
fn corner_map(tiles: &[[u8; 4]], flips: &[Flip], cells: &[u8], side: u32) -> Map {
    let image = Image::from_fn(8 * tiles.len() as u32, 8, |x, y| {
        COLORS[usize::from(tiles[x as usize / 8][(y / 4 * 2 + x % 8 / 4) as usize])]
    });
    let empty = WangSet::new("ground", WangKind::Corner, ["red", "green", "blue"]);
    let set = tiles
        .iter()
        .zip(0..)
        .fold(empty, |set, (&[a, b, c, d], index)| set.tile(index, [0, b, 0, d, 0, c, 0, a], 1.0));
    let bounds = CellRect::new(0, 0, side, side);
    let mut map = Map::bounded([8, 8], bounds).unwrap();
    let tileset =
        map.add_tileset("t", &image, &TilesetOptions::default().wang_set(set.flips(flips, false))).unwrap();
    let terrains: Vec<_> = tileset
        .wang_colors()
        .map(|it| map.add_wang_terrain(it.name(), &it, &TerrainOptions::default()).unwrap())
        .collect();
    let cells: Vec<_> =
        cells.iter().map(|&color| Some(terrains[usize::from(color).checked_sub(1)?])).collect();
    let layer = map.add_layer("ground", LayerKind::Terrain);
    map.layer_mut(layer).write(bounds, &cells).unwrap();
    map
}

#[test]
fn a_corner_set_draws_its_own_tile_at_every_junction_and_flips_those_that_it_lacks() {
    let mut rng = Rng::with_seed(1);
    let cells: Vec<u8> = (0..70 * 70).map(|_| rng.u8(..4)).collect();
    let all: Vec<[u8; 4]> = (1..=255u8).map(|n| [n & 3, n >> 2 & 3, n >> 4 & 3, n >> 6]).collect();
    let turned = |&[a, b, c, d]: &[u8; 4]| [c, a, d, b];
    let first_of_its_turns = |tile: &[u8; 4]| {
        std::iter::successors(Some(*tile), |it| Some(turned(it))).take(4).all(|it| *tile <= it)
    };
    let few: Vec<[u8; 4]> = all.iter().copied().filter(first_of_its_turns).collect();
    let expected = Picture::from_fn("the cells", [560, 560], |x, y| {
        bytes(COLORS[usize::from(cells[(y / 8 * 70 + x / 8) as usize])])
    });
    for map in [
        corner_map(&all, &[], &cells, 70),
        corner_map(&few, &[Flip::ROTATE_90, Flip::ROTATE_180, Flip::ROTATE_270], &cells, 70),
    ] {
        for mut backend in Backend::all() {
            backend.draw(&map, &camera_at(0.0, 0.0, expected.size)).assert_matches(&expected, 0, "Wang");
        }
    }
}

#[test]
fn a_junction_with_no_tile_gets_a_generated_edge_and_no_hole() {
    let map = corner_map(&[[1; 4], [2; 4], [3; 4], [1, 1, 1, 2]], &[], &[1, 1, 1, 1, 2, 1, 1, 1, 3], 3);
    let picture = drawn(&map, &camera_at(0.0, 0.0, [24, 24]));
    // The green cell's top left corner has a tile, which is square. Its top right corner is rounded off.
    assert_eq!(
        [(8, 8), (15, 8), (12, 12), (20, 20)].map(|(x, y)| picture.at(x, y)),
        [GREEN, RED, GREEN, BLUE].map(bytes)
    );
    assert!(picture.is_opaque());
}

fn autotiled(mut map: Map, set: WangSet) -> (Map, LayerId, Tileset) {
    let image = Image::from_fn(2 * 100, 2, |_, _| RED);
    let tileset = map.add_tileset("t", &image, &TilesetOptions::default().wang_set(set)).unwrap();
    let layer = map.add_layer("walls", LayerKind::Tiles);
    map.layer_mut(layer).set_autotiled(true).unwrap();
    (map, layer, tileset)
}

fn index_at(map: &Map, x: i32, y: i32) -> Option<u32> {
    let Value::Tile(tile) = map.layers()[0].get(Cell::new(x, y)) else { return None };
    Some(map.tile_source(tile).unwrap().1)
}

#[test]
fn tiles_follow_any_run_of_edits() {
    // The 47 ways in which a blob's cell can join.
    const BLOB: [u32; 47] = [
        0, 1, 4, 5, 7, 16, 17, 20, 21, 23, 28, 29, 31, 64, 65, 68, 69, 71, 80, 81, 84, 85, 87, 92, 93, 95,
        112, 113, 116, 117, 119, 124, 125, 127, 193, 197, 199, 209, 213, 215, 221, 223, 241, 245, 247, 253,
        255,
    ];
    let (mut rng, bounds) = (Rng::with_seed(2), CellRect::new(-20, 50, 45, 40));
    for is_blob in [true, false] {
        let set = if is_blob { WangSet::blob("wall", 0) } else { WangSet::edges("road", 0) };
        let (mut map, layer, tileset) = autotiled(Map::bounded([2, 2], bounds).unwrap(), set);
        let paints = [None, tileset.wang_colors().next().unwrap().tile(), tileset.tile(3), tileset.tile(99)];
        let mut painted = std::collections::HashMap::new();
        for round in 0..150 {
            let (x, y) = (rng.i32(-20..25), rng.i32(50..90));
            let rect = if round % 3 == 0 {
                CellRect::new(x, y, 1, 1)
            } else {
                CellRect::new(x, y, rng.u32(1..=(25 - x) as u32), rng.u32(1..=(90 - y) as u32))
            };
            let first = paints[rng.usize(..4)];
            let cells: Vec<Option<Tile>> =
                rect.cells().map(|_| if round % 3 == 2 { paints[rng.usize(..4)] } else { first }).collect();
            let mut edit = map.layer_mut(layer);
            match round % 3 {
                0 => edit.set(rect.origin(), first),
                1 => edit.fill(rect, first),
                _ => edit.write(rect, &cells),
            }
            .unwrap();
            painted.extend(rect.cells().zip(cells));

            let is_wall = |cell: Cell| {
                if bounds.contains(cell) {
                    paints[1..3].contains(painted.get(&cell).unwrap_or(&None))
                } else {
                    is_blob
                }
            };
            for cell in bounds.cells() {
                let joins = |at: usize| {
                    is_wall(Cell::new(cell.x + NEIGHBORS[at % 8].0, cell.y + NEIGHBORS[at % 8].1))
                };
                let expected = match (is_wall(cell), is_blob) {
                    (false, _) => painted.get(&cell).copied().flatten().map(|_| 99),
                    (true, false) => Some((0..4).map(|side| u32::from(joins(2 * side)) << side).sum()),
                    (true, true) => {
                        let mask: u32 = (0..8)
                            .map(|at| {
                                u32::from(joins(at) && (at % 2 == 0 || joins(at - 1) && joins(at + 1))) << at
                            })
                            .sum();
                        BLOB.iter().position(|&it| it == mask).map(|index| index as u32)
                    }
                };
                assert_eq!(index_at(&map, cell.x, cell.y), expected, "{cell:?} in round {round}");
            }
        }
    }
}

#[test]
fn variants_are_stable_and_one_picked_by_hand_outlasts_edits_beside_it() {
    let set = || WangSet::blob("wall", 0).tile(50, [1; 8], 1.0).tile(51, [1; 8], 0.0);
    let [(mut at_once, layer, tileset), (mut singly, ..)] =
        [(); 2].map(|()| autotiled(Map::new([2, 2]).unwrap(), set()));
    let (rect, wall) = (CellRect::new(-9, -9, 18, 18), tileset.tile(0));
    at_once.layer_mut(layer).fill(rect, wall).unwrap();
    rect.cells().for_each(|cell| singly.layer_mut(layer).set(cell, wall).unwrap());
    assert!(at_once.layer(layer).changes_since(singly.layer(layer)).is_empty());
    let count = |index| rect.cells().filter(|cell| index_at(&at_once, cell.x, cell.y) == Some(index)).count();
    assert!(count(46) > 100 && count(50) > 100 && count(51) == 0);

    let mut edit = at_once.layer_mut(layer);
    edit.set_autotiled(false).unwrap().set(Cell::new(0, 0), tileset.tile(51)).unwrap();
    edit.set_autotiled(true).unwrap().set(Cell::new(1, 0), wall).unwrap();
    assert_eq!(index_at(&at_once, 0, 0), Some(51));

    let everything = CellRect::new(1, i32::MIN, i32::MAX as u32, u32::MAX);
    assert!(
        at_once
            .layer_mut(layer)
            .fill(CellRect::new(0, 0, 20_000, 20_000), wall)
            .unwrap_err()
            .to_string()
            .contains("16384x16384")
    );
    at_once.layer_mut(layer).fill(everything, Value::Empty).unwrap();
    assert_eq!(index_at(&at_once, 0, 0), Some(42));
}

#[test]
fn a_set_that_lacks_a_tile_gives_the_nearest() {
    let set = WangSet::new("road", WangKind::Edge, ["road"])
        .tile(1, [1, 0, 0, 0, 1, 0, 0, 0], 1.0)
        .flips(&[Flip::ROTATE_90], true);
    let (mut map, layer, tileset) = autotiled(Map::new([2, 2]).unwrap(), set);
    map.layer_mut(layer).fill(CellRect::new(0, 0, 3, 1), tileset.tile(1)).unwrap();
    let level = Value::Tile(tileset.tile(1).unwrap().with_flip(Flip::ROTATE_90));
    assert_eq!([0, 1, 2].map(|x| map.layer(layer).get(Cell::new(x, 0))), [level; 3]);
}

#[test]
fn a_road_joins_generated_land_whether_or_not_that_is_loaded() {
    let painted = |loads_first: bool| {
        let (mut map, layer, tileset) = autotiled(Map::new([2, 2]).unwrap(), WangSet::edges("road", 0));
        let road = tileset.tile(0);
        let generator = move |samples: &mut Samples| {
            samples.fill_with(layer, |cell| road.filter(|_| cell == Cell::new(64, 5)))
        };
        map.set_generator(GeneratorId::new("stub", 1, 0), &[layer], generator).unwrap();
        let load = |map: &mut Map, width| {
            Streamer::default().wait(map, &[Interest::rect(CellRect::new(0, 0, width, 64))]);
        };
        load(&mut map, if loads_first { 128 } else { 64 });
        map.layer_mut(layer).set(Cell::new(63, 5), road).unwrap();
        load(&mut map, 128);
        [63, 64].map(|x| index_at(&map, x, 5))
    };
    assert_eq!(painted(false), painted(true));
    assert!(!painted(false).contains(&Some(0)), "neither is a lone piece of road");
}

#[cfg(feature = "save")]
#[test]
fn a_saved_road_keeps_its_join_where_the_generator_is_missing() {
    use tilewright::world::{SaveOptions, WorldBytes};

    let (mut map, layer, tileset) = autotiled(Map::new([2, 2]).unwrap(), WangSet::edges("road", 0));
    let road = tileset.tile(0);
    let generator = move |samples: &mut Samples| {
        samples.fill_with(layer, |cell| road.filter(|_| cell.x > 9 && cell.y == 5))
    };
    map.set_generator(GeneratorId::new("stub", 1, 0), &[layer], generator).unwrap();
    map.layer_mut(layer).set(Cell::new(9, 5), road).unwrap();
    let bytes = WorldBytes::save(&map, &SaveOptions::default()).unwrap();
    let mut loaded = WorldBytes::open(&bytes).unwrap().load().unwrap();
    Streamer::default().wait(&mut loaded, &[Interest::rect(CellRect::new(0, 0, 64, 64))]);
    let [expected, found] = [&mut map, &mut loaded].map(|map| {
        let (layer, road) = (map.layers()[0].id(), map.tilesets()[0].tile(0));
        map.layer_mut(layer).set(Cell::new(8, 5), road).unwrap();
        [8, 9].map(|x| index_at(map, x, 5))
    });
    assert_eq!(found, expected);
}

#[test]
fn autotiling_leaves_a_stack_as_it_is() {
    let (mut map, layer, tileset) = autotiled(Map::new([2, 2]).unwrap(), WangSet::edges("road", 0));
    let stack = [99, 0].map(|index| StackedTile::new(tileset.tile(index).unwrap()));
    map.layer_mut(layer).set_stack(Cell::new(1, 1), &stack).unwrap();
    map.layer_mut(layer).set(Cell::new(2, 1), tileset.tile(0)).unwrap();
    assert_eq!(map.layer(layer).stack(Cell::new(1, 1)), stack);
    assert_ne!(index_at(&map, 2, 1), Some(0), "the new piece joins the stack's top tile");
}

#[test]
fn misuse_is_refused() {
    let (mut map, _, tileset) = autotiled(Map::new([2, 2]).unwrap(), WangSet::blob("wall", 0));
    let (color, options) = (tileset.wang_colors().next().unwrap(), TerrainOptions::default());
    let (mut other, ..) = autotiled(Map::new([2, 2]).unwrap(), WangSet::blob("wall", 0));
    let mut hexagons = Map::new([8, 8]).unwrap();
    hexagons.set_grid(GridKind::Hexagonal(Stagger::OddRows, 4)).unwrap();
    let layer = hexagons.add_layer("a", LayerKind::Tiles);
    let image = tileset.image().unwrap();
    let cut = |set| TilesetOptions::default().wang_set(set);
    for (error, words) in [
        (map.add_wang_terrain("a", &color, &options).err(), "needs a corner set"),
        (other.add_wang_terrain("a", &color, &options).err(), "of another map"),
        (map.add_tileset("a", image, &cut(WangSet::blob("a", 60))).err(), "index 100"),
        (map.add_tileset("a", image, &cut(WangSet::edges("a", 0).tile(0, [2; 8], 1.0))).err(), "no colour 2"),
        (hexagons.layer_mut(layer).set_autotiled(true).err(), "hexagonal"),
    ] {
        assert!(error.unwrap().to_string().contains(words), "{words}");
    }
}

#[test]
fn a_road_lies_on_its_grass_whichever_is_listed_first() {
    for (road, grass) in [(1, 2), (2, 1)] {
        let on_road = |x: u32, y: u32| {
            let arms = [
                x % 3 == 1 && y == 0,
                x % 3 == 2 && y == 1,
                x % 3 == 1 && y == 2,
                x.is_multiple_of(3) && y == 1,
            ];
            (0..4).any(|side| arms[side] && (x / 3) >> side & 1 == 1)
        };
        let colors = |index: u32| {
            std::array::from_fn(|at| [[grass, road][(index >> (at / 2) & 1) as usize], 0][at % 2])
        };
        let set = (0..16).fold(WangSet::new("s", WangKind::Edge, ["a", "b"]), |set, index| {
            set.tile(index, colors(index), 1.0)
        });
        let (mut map, image) = (
            Map::new([3, 3]).unwrap(),
            Image::from_fn(48, 3, |x, y| if on_road(x, y) { RED } else { GREEN }),
        );
        let tileset = map.add_tileset("t", &image, &TilesetOptions::default().wang_set(set)).unwrap();
        let layer = map.add_layer("a", LayerKind::Tiles);
        let mut edit = map.layer_mut(layer);
        edit.set_autotiled(true).unwrap().fill(CellRect::new(-2, -2, 7, 5), tileset.tile(0)).unwrap();
        edit.fill(CellRect::new(0, 0, 3, 1), tileset.tile(15)).unwrap();
        assert_eq!([-1, 0, 1, 2].map(|x| index_at(&map, x, 0).unwrap()), [0, 2, 10, 8]);
    }
}

#[test]
fn isometric_tiles_that_lie_off_their_diamond_leave_no_hole() {
    let mut map = Map::bounded([32, 16], CellRect::new(0, 0, 9, 9)).unwrap();
    map.set_grid(GridKind::Isometric).unwrap();
    let is_inside =
        |x: u32, y: u32| (2 * (x % 32) + 1).abs_diff(32) + 2 * (2 * y + 1).abs_diff(32 + 10) <= 33;
    let image = Image::from_fn(64, 32, |x, y| COLORS[if is_inside(x, y) { 1 + x as usize / 32 } else { 0 }]);
    let set = WangSet::new("s", WangKind::Corner, ["a", "b"]).tile(0, [1; 8], 1.0).tile(1, [2; 8], 1.0);
    let options = TilesetOptions::default().tile_size([32, 32]).offset([0, 8]).wang_set(set);
    let colors: Vec<_> = map.add_tileset("t", &image, &options).unwrap().wang_colors().collect();
    let layer = map.add_layer("a", LayerKind::Terrain);
    for (color, rect) in colors.iter().zip([CellRect::new(0, 0, 9, 9), CellRect::new(3, 3, 3, 2)]) {
        let terrain = map.add_wang_terrain(color.name(), color, &TerrainOptions::default()).unwrap();
        map.layer_mut(layer).fill(rect, terrain).unwrap();
    }
    let picture = drawn(&map, &camera_at(-128.0, 0.0, [288, 144]));
    let is_well_inside = |&(x, y): &(u32, u32)| x.abs_diff(144) + 2 * y.abs_diff(72) < 140;
    let pixels = (0..288).flat_map(|x| (0..144).map(move |y| (x, y))).filter(is_well_inside);
    assert_eq!(pixels.filter(|&(x, y)| picture.at(x, y)[3] < 255).collect::<Vec<_>>(), []);
}
