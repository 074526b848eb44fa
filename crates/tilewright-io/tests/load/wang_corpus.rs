//! Real maps, painted again from their own corner sets: as terrain, and with the brush.

use std::collections::HashMap;

use tilewright_core::store::{self, WangRecipe};
use tilewright_core::{
    Camera, Cell, CellRect, GridKind, Layer, LayerKind, Map, MapPoint, Sprites, TerrainOptions, Tile,
    Tileset, Value, WangKind, WangPart,
};
use tilewright_cpu::{Frame, Renderer};

/// Where a tile's colours have its top left, top right, bottom left and bottom right corners.
const CORNERS: [(usize, i32, i32); 4] = [(7, 0, 0), (1, 1, 0), (5, 0, 1), (3, 1, 1)];

fn example(name: &str) -> Map {
    let shared = std::env::var("TILEWRIGHT_SHARED").unwrap();
    tilewright_io::load(format!("{shared}/corpus/tiled/mapeditor-tiled/examples/{name}")).unwrap()
}

/// The pixels in a cell's box about `center`.
fn patch(map: &Map, center: MapPoint) -> Vec<[u8; 4]> {
    let size @ [width, height] = map.cell_size();
    let (camera, mut pixels) =
        (*Camera::new(size).set_center(center), vec![[0; 4]; (width * height) as usize]);
    Renderer::new()
        .draw(map, &Sprites::new(), &camera, &Frame::default(), pixels.as_flattened_mut())
        .unwrap();
    pixels
}

/// Gives the number of the layer's tiles that were checked.
fn repaint(map: &Map, layer: &Layer, tileset: &Tileset, set: &WangRecipe) -> usize {
    let laid = |index, flip| tileset.tile(index).unwrap().with_flip(flip);
    let colors: HashMap<Tile, [u8; 4]> =
        set.tiles.iter().map(|it| (laid(it.index, it.flip), CORNERS.map(|(at, ..)| it.colors[at]))).collect();
    let bounds = map.bounds().unwrap();
    let chosen = bounds.cells().filter_map(|cell| match layer.get(cell) {
        Value::Tile(tile) => Some((cell, *colors.get(&tile)?)),
        _ => None,
    });
    let chosen: Vec<(Cell, [u8; 4])> = chosen.collect();
    let corners = |cell: Cell| CORNERS.map(|(_, x, y)| Cell::new(cell.x + x, cell.y + y));
    let painted: HashMap<Cell, u8> =
        chosen.iter().flat_map(|&(cell, colors)| corners(cell).into_iter().zip(colors)).collect();

    let grown = CellRect::new(bounds.origin().x, bounds.origin().y, bounds.width() + 1, bounds.height() + 1);
    let mut again = store::art_alone(map, grown).unwrap();
    let own = tileset.wang_colors().filter(|color| color.wang_set_name() == set.name).zip(0..);
    let terrains: Vec<_> = own
        .map(|(color, n)| again.add_wang_terrain(&n.to_string(), &color, &TerrainOptions::default()).ok())
        .collect();
    let ground = again.add_layer("ground", LayerKind::Terrain);
    for (&cell, &color) in painted.iter().filter(|&(_, &color)| color > 0) {
        again.layer_mut(ground).set(cell, terrains[usize::from(color) - 1].unwrap()).unwrap();
    }

    let mut looks = HashMap::<[u8; 4], Vec<_>>::new();
    for (&tile, &colors) in &colors {
        let mut one = store::art_alone(map, CellRect::new(0, 0, 1, 1)).unwrap();
        let layer = one.add_layer("tile", LayerKind::Tiles);
        one.layer_mut(layer).set(Cell::new(0, 0), tile).unwrap();
        looks.entry(colors).or_default().push(patch(&one, one.cell_center(Cell::new(0, 0))));
    }
    // Where tiles were placed by hand, neighbours may disagree about a corner.
    let agreed =
        chosen.into_iter().filter(|&(cell, colors)| corners(cell).map(|corner| painted[&corner]) == colors);
    let check = |&(cell, colors): &(Cell, [u8; 4])| {
        let [first, .., last] = corners(cell).map(|corner| again.cell_center(corner));
        let drawn = patch(&again, MapPoint::new(first.x.midpoint(last.x), first.y.midpoint(last.y)));
        // Isometric tiles overhang each other, so there the likest tile has to do.
        let likeness =
            |look: &Vec<[u8; 4]>| look.iter().zip(&drawn).filter(|(own, seen)| own == seen).count();
        let likest = looks.iter().max_by_key(|(_, looks)| looks.iter().map(likeness).max()).unwrap();
        assert_eq!(*likest.0, colors, "{cell:?} of {}", layer.name());
        assert!(
            map.grid() != GridKind::Orthogonal || likest.1.contains(&drawn),
            "{cell:?} of {}",
            layer.name()
        );
    };
    agreed.inspect(check).count()
}

#[test]
#[ignore = "needs the corpus, in the folder that TILEWRIGHT_SHARED names"]
fn corpus_maps_get_tiles_with_the_corners_that_the_editor_chose() {
    for (name, least) in
        [("desert.tmx", 1400), ("orthogonal-outside.tmx", 900), ("isometric_grass_and_water.tmx", 600)]
    {
        let (map, mut checked) = (example(name), 0);
        for recipe in store::tileset_recipes(&map) {
            for set in recipe.wang_sets.iter().filter(|set| set.kind == WangKind::Corner) {
                checked +=
                    map.layers().iter().map(|layer| repaint(&map, layer, recipe.tileset, set)).sum::<usize>();
            }
        }
        println!("{name}: {checked} tiles");
        assert!(checked >= least, "{name}: only {checked} tiles were checked");
    }
}

#[test]
#[ignore = "needs the corpus, in the folder that TILEWRIGHT_SHARED names"]
fn corpus_desert_takes_each_of_its_colours_from_the_brush() {
    let (desert, stroke) = (example("desert.tmx"), CellRect::new(5, 9, 22, 3));
    let (ground, bounds) = (desert.layers()[0].id(), desert.bounds().unwrap());
    let color_at = |map: &Map, cell, part| match map.layer(ground).get(cell) {
        Value::Tile(tile) => map.wang_colors(tile, part).next(),
        _ => None,
    };
    let joins_the_next = |map: &Map, cell: Cell| {
        color_at(map, cell, WangPart::BottomRight)
            == color_at(map, Cell::new(cell.x + 1, cell.y + 1), WangPart::TopLeft)
    };
    assert_eq!(desert.tilesets()[0].wang_colors().count(), 4);
    for color in desert.tilesets()[0].wang_colors() {
        let mut map = desert.clone();
        assert_eq!(map.layer_mut(ground).paint_wang(stroke, &color).unwrap(), []);
        assert!(stroke.cells().all(|cell| color_at(&map, cell, WangPart::TopLeft) == Some(color.clone())));
        for cell in bounds.cells() {
            assert!(joins_the_next(&map, cell) || !joins_the_next(&desert, cell), "{cell:?}");
            let is_near = CellRect::new(3, 7, 26, 7).contains(cell);
            assert!(is_near || map.layer(ground).get(cell) == desert.layer(ground).get(cell), "{cell:?}");
        }
    }
}
