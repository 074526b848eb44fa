//! A tint and opacity for each cell.

use fastrand::Rng;
use tilewright::{
    Camera, Cell, CellRect, Color, Error, GeneratorId, GridKind, Interest, LayerId, LayerKind, Layout, Map,
    MapPoint, Samples, StreamOptions, Streamer, TerrainOptions, Value,
};

use crate::support::scene::{Scene, flat};
use crate::support::{Backend, GREEN, Gpu, Meadow, Picture, RED, bytes, camera_at, drawn, swatches};

/// Over the corners of four pages.
const FIELD: CellRect = CellRect::new(-70, -70, 140, 140);
const TINTS: [Color; 4] = [Color::WHITE, RED, Color::rgba(40, 200, 255, 128), Color::TRANSPARENT];

/// An empty layer of this kind, and a white value for it.
fn white(mut map: Map, kind: LayerKind) -> (Map, LayerId, Value) {
    let value = match kind {
        LayerKind::Tiles => swatches(&mut map, &[Color::WHITE]).tile(0).into(),
        _ => {
            let options = TerrainOptions::default().layout(Layout::Plain);
            map.add_terrain("snow", &flat(map.cell_size(), Color::WHITE), &options).unwrap().into()
        }
    };
    let layer = map.add_layer("white", kind);
    (map, layer, value)
}

fn random_tints(seed: u64) -> Vec<Color> {
    let mut rng = Rng::with_seed(seed);
    FIELD.cells().map(|_| TINTS[rng.usize(..4)]).collect()
}

#[test]
fn white_cells_with_tints_look_as_a_colour_layer_does() {
    let (blank, tints) = (Map::bounded([8, 8], FIELD).unwrap(), random_tints(1));
    let mut colors = blank.clone();
    let id = colors.add_layer("colors", LayerKind::Colors);
    colors.layer_mut(id).write(FIELD, &tints).unwrap();
    for (kind, as_quads) in [(LayerKind::Tiles, false), (LayerKind::Tiles, true), (LayerKind::Terrain, false)]
    {
        let (mut map, layer, value) = white(blank.clone(), kind);
        map.layer_mut(layer).set_y_sorted(as_quads).write_tints(FIELD, &tints).unwrap();
        map.layer_mut(layer).fill(FIELD, value).unwrap();
        for mut backend in Backend::all() {
            for (center, zoom) in [(0.0, 1.0), (-552.0, 3.0), (552.0, 2.0), (0.0, 0.125), (0.0, 0.0625)] {
                let camera = *Camera::new([80, 64]).set_center(MapPoint::new(center, center)).set_zoom(zoom);
                let what = format!("{kind} at zoom {zoom}");
                backend.draw(&map, &camera).assert_matches(&drawn(&colors, &camera), 2, &what);
            }
        }
    }
}

#[test]
fn isometric_terrain_takes_the_tint_of_each_cell() {
    let mut map = Map::bounded([32, 16], CellRect::new(0, 0, 4, 4)).unwrap();
    map.set_grid(GridKind::Isometric).unwrap();
    let (mut map, layer, value) = white(map, LayerKind::Terrain);
    map.layer_mut(layer).fill(CellRect::new(0, 0, 4, 4), value).unwrap();
    map.layer_mut(layer).fill_tint(CellRect::new(0, 1, 2, 1), RED).unwrap();
    for mut backend in Backend::all() {
        let picture = backend.draw(&map, &camera_at(-48.0, 0.0, [128, 64]));
        for cell in CellRect::new(0, 0, 4, 4).cells() {
            for (right, down) in [(-6.0, 0.0), (6.0, 0.0), (0.0, -3.0), (0.0, 3.0)] {
                let MapPoint { x, y } = map.cell_center(cell);
                let pixel = picture.at((x + right + 48.0) as u32, (y + down) as u32);
                assert_eq!(pixel, bytes(map.layer(layer).cell_tint(cell)), "{cell:?}");
            }
        }
    }
}

#[test]
fn the_back_ends_agree_on_tinted_art() {
    let Meadow { mut map, ground, details, .. } = Meadow::new(Map::bounded([8, 8], FIELD).unwrap(), FIELD, 3);
    map.layer_mut(ground).write_tints(FIELD, &random_tints(4)).unwrap();
    map.layer_mut(details).write_tints(FIELD, &random_tints(5)).unwrap();
    for mut backend in Backend::all() {
        Scene::of(&map).assert_agrees(&mut backend, MapPoint::new(3.0, 5.0), "tints");
    }
}

#[test]
fn a_flash_uploads_one_page_and_leaves_nothing_behind() {
    let (mut map, layer, value) = white(Map::new([8, 8]).unwrap(), LayerKind::Tiles);
    map.layer_mut(layer).fill(FIELD, value).unwrap();
    let (mut flashing, camera, cell) = (map.clone(), camera_at(0.0, 0.0, [32, 32]), Cell::new(1, 2));
    flashing.layer_mut(layer).set_cell_tint(cell, RED).unwrap();
    assert_eq!(flashing.layer(layer).changes_since(map.layer(layer)), [CellRect::new(1, 2, 1, 1)]);
    for mut gpu in Gpu::all() {
        gpu.draw(&map, &camera);
        assert_eq!(gpu.draw(&flashing, &camera).at(8, 16), bytes(RED));
        assert_eq!((gpu.renderer.stats().pages_uploaded, gpu.renderer.stats().draw_calls), (1, 1));
    }
    flashing.layer_mut(layer).set_cell_tint(cell, Color::WHITE).unwrap();
    assert_eq!(flashing.layer(layer).cell_bytes(), map.layer(layer).cell_bytes());
}

#[test]
fn a_tint_on_generated_cells_is_an_edit_of_its_own() {
    let (mut map, layer, value) = white(Map::new([8, 8]).unwrap(), LayerKind::Terrain);
    let generator = move |samples: &mut Samples| {
        samples.fill_with(layer, |_| value)?;
        samples.write_tints(layer, &vec![GREEN; samples.size().iter().product::<u32>() as usize])
    };
    map.set_generator(GeneratorId::new("lawn", 1, 0), &[layer], generator).unwrap();
    map.layer_mut(layer).fill_tint(CellRect::new(0, -1024, 1024, 2048), Color::WHITE).unwrap();
    assert_eq!(map.layer(layer).get(Cell::new(0, 0)), Value::NotLoaded);
    let halves =
        Picture::from_fn("the tints", [32, 32], |x, _| bytes(if x < 16 { GREEN } else { Color::WHITE }));
    for mut backend in Backend::all() {
        for zoom in [0.25, 1.0 / 256.0] {
            let camera = *Camera::new([32, 32]).set_center(MapPoint::default()).set_zoom(zoom);
            backend.draw(&map, &camera).assert_matches(&halves, 1, "from afar");
        }
    }
    Streamer::new(StreamOptions::default().threads(0)).wait(&mut map, &[Interest::rect(FIELD)]);
    let mut tints = [RED; 2];
    map.layer(layer).read_tints(CellRect::new(-1, 0, 2, 1), &mut tints).unwrap();
    assert_eq!((tints, map.layer(layer).get(Cell::new(0, 0))), ([GREEN, Color::WHITE], value));
}

#[test]
fn misuse_has_a_kind_of_error() {
    let (mut map, layer, _) = white(Map::bounded([8, 8], FIELD).unwrap(), LayerKind::Tiles);
    let colors = map.add_layer("colors", LayerKind::Colors);
    assert!(matches!(
        map.layer_mut(colors).set_cell_tint(Cell::default(), RED),
        Err(Error::WrongKind { .. })
    ));
    assert!(matches!(
        map.layer_mut(layer).set_cell_tint(Cell::new(70, 0), RED),
        Err(Error::OutOfBounds { .. })
    ));
    assert!(matches!(map.layer_mut(layer).write_tints(FIELD, &[RED]), Err(Error::WrongLength(_))));
    let (mut map, layer, _) = white(Map::new([8, 8]).unwrap(), LayerKind::Tiles);
    let vast = CellRect::new(0, 0, 1 << 30, 1 << 30);
    assert!(matches!(map.layer_mut(layer).fill_tint(vast, RED), Err(Error::TooLarge(_))));
    assert_eq!(map.layer_mut(layer).fill_tint(vast, Color::WHITE), Ok(()));
}
