//! Replacing the images of tilesets and terrains.

use tilewright::{
    Camera, Cell, CellRect, Color, Error, Image, LayerKind, Layout, Map, MapPoint, TerrainOptions,
    TilesetOptions, Value, WangKind, WangSet,
};

use crate::support::scene::flat;
use crate::support::{BLUE, Backend, GREEN, RED, bytes, camera_at, drawn, swatches};

const FIELD: CellRect = CellRect::new(-100, -100, 200, 200);

/// One row of 8x8 tiles for each colour.
fn rows(colors: &[Color]) -> Image {
    Image::from_fn(8, 8 * colors.len() as u32, |_, y| colors[y as usize / 8])
}

/// The middle of the picture from near and from afar.
fn seen(backend: &mut Backend, map: &Map) -> [[u8; 4]; 2] {
    [1.0, 0.05].map(|zoom| backend.draw(map, Camera::new([16, 16]).set_zoom(zoom)).at(8, 8))
}

#[test]
fn every_kind_of_art_shows_its_new_image_and_snapshots_keep_the_old() {
    let mut blank = Map::new([8, 8]).unwrap();
    let wang = WangSet::new("ground", WangKind::Corner, ["moss"]).tile(0, [0, 1, 0, 1, 0, 1, 0, 1], 1.0);
    let sheet = blank.add_tileset("sheet", &rows(&[RED]), &TilesetOptions::default().wang_set(wang)).unwrap();
    let lone = blank
        .add_collection("lone", [(7, rows(&[RED]))], &TilesetOptions::default())
        .unwrap()
        .tile(7)
        .unwrap();
    let plain = TerrainOptions::default().layout(Layout::Plain);
    let moss = blank.add_wang_terrain("moss", &sheet.wang_colors().next().unwrap(), &plain).unwrap();
    let sand = blank.add_terrain("sand", &rows(&[RED]), &plain).unwrap();
    for mut backend in Backend::all() {
        for (value, as_quads) in
            [(sheet.tile(0).into(), false), (lone.into(), true), (moss.into(), false), (sand.into(), false)]
        {
            let mut map = blank.clone();
            let id = map.add_layer(
                "",
                if matches!(value, Value::Tile(_)) { LayerKind::Tiles } else { LayerKind::Terrain },
            );
            map.layer_mut(id).set_y_sorted(as_quads).fill(FIELD, value).unwrap();
            let before = map.clone();
            assert_eq!(seen(&mut backend, &before), [bytes(RED); 2]);
            map.replace_tileset_image(&sheet, &rows(&[GREEN])).unwrap();
            map.replace_tile_image(lone, &rows(&[GREEN])).unwrap();
            map.replace_terrain_image(sand, &flat([16, 8], GREEN)).unwrap();
            assert_eq!(
                (seen(&mut backend, &map), map.layer(id).get(Cell::default())),
                ([bytes(GREEN); 2], value)
            );
            assert_eq!(seen(&mut backend, &before), [bytes(RED); 2]);
        }
    }
}

#[test]
fn a_sheet_grows_without_changing_any_other_tile() {
    let mut map = Map::new([8, 8]).unwrap();
    let old = map.add_tileset("grows", &rows(&[RED]), &TilesetOptions::default()).unwrap();
    let later = swatches(&mut map, &[Color::WHITE]).tile(0);
    let grown = map.replace_tileset_image(&old, &rows(&[GREEN, BLUE])).unwrap();
    let (tiles, layer) = ([old.tile(0), later, grown.tile(1)], map.add_layer("", LayerKind::Tiles));
    assert_eq!((grown.tile(0), grown.tile(2), grown.tiles().count()), (old.tile(0), None, 2));
    assert_eq!(
        map.tile_source(tiles[2].unwrap()).map(|(set, index)| (set.name(), index)),
        Some(("grows", 1))
    );
    map.layer_mut(layer).write(CellRect::new(0, 0, 3, 1), &tiles).unwrap();
    for mut backend in Backend::all() {
        let picture = backend.draw(&map, &camera_at(0.0, 0.0, [24, 8]));
        assert_eq!([4, 12, 20].map(|x| picture.at(x, 4)), [GREEN, Color::WHITE, BLUE].map(bytes));
    }
}

#[test]
fn a_terrain_keeps_its_place_among_the_others() {
    let (mut map, plain) = (Map::new([8, 8]).unwrap(), TerrainOptions::default().layout(Layout::Plain));
    let terrains =
        [RED, GREEN].map(|color| map.add_terrain(&format!("{color:?}"), &rows(&[color]), &plain).ok());
    let layer = map.add_layer("", LayerKind::Terrain);
    map.layer_mut(layer)
        .write(CellRect::new(0, 0, 2, 2), &[terrains[0], terrains[0], terrains[0], terrains[1]])
        .unwrap();
    let camera = *Camera::new([24, 24]).set_center(MapPoint::new(8.0, 8.0));
    let before = drawn(&map, &camera);
    map.replace_terrain_image(terrains[0].unwrap(), &rows(&[RED])).unwrap();
    drawn(&map, &camera).assert_matches(&before, 0, "the same image again");
}

#[test]
fn an_image_that_would_lose_or_move_tiles_is_refused() {
    let mut map = Map::new([8, 8]).unwrap();
    let foreign = swatches(&mut map.clone(), &[RED]);
    let sheet = map.add_tileset("sheet", &rows(&[RED, RED]), &TilesetOptions::default()).unwrap();
    let lone = map.add_collection("lone", [(0, rows(&[RED]))], &TilesetOptions::default()).unwrap();
    let sand = map.add_terrain("sand", &flat([32, 32], RED), &TerrainOptions::default()).unwrap();
    for refusal in [
        map.replace_tileset_image(&sheet, &rows(&[RED])).map(drop),
        map.replace_tileset_image(&sheet, &flat([16, 16], RED)).map(drop),
        map.replace_tileset_image(&sheet, &flat([0, 0], RED)).map(drop),
        map.replace_tileset_image(&lone, &rows(&[RED])).map(drop),
        map.replace_tile_image(sheet.tile(0).unwrap(), &rows(&[RED])),
        map.replace_tile_image(lone.tile(0).unwrap(), &flat([9, 8], RED)),
        map.replace_terrain_image(sand, &flat([9, 8], RED)),
    ] {
        assert!(matches!(refusal, Err(Error::ImageMismatch(_))), "{refusal:?}");
    }
    assert!(matches!(map.replace_tileset_image(&foreign, &rows(&[RED])), Err(Error::ForeignArt(_))));
}
