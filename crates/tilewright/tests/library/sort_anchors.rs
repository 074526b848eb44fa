//! Sorting a tile by a point below its own cell.

use std::time::Duration;

use tilewright::{
    Cell, CellRect, Error, LayerId, LayerKind, Map, MapPoint, Metadata, Properties, Property, Sprite,
    Sprites, Tile, TilesetOptions,
};

use crate::support::scene::flat;
use crate::support::{BLUE, Backend, GREEN, bytes, camera_at};

/// A sorted column of green cells from row 0, with its crown at the top.
fn tree(options: &TilesetOptions, height: u32) -> (Map, LayerId, Tile) {
    let mut map = Map::new([8, 8]).unwrap();
    let set = map.add_tileset("tree", &flat([16, 8], GREEN), options).unwrap();
    let (layer, crown) = (map.add_layer("trees", LayerKind::Tiles), set.tile(0).unwrap());
    map.layer_mut(layer).set_y_sorted(true).fill(CellRect::new(0, 0, 1, height), set.tile(1)).unwrap();
    map.layer_mut(layer).set(Cell::new(0, 0), crown).unwrap();
    (map, layer, crown)
}

/// Whether the crown hides a sprite that stands at `y` and reaches up to it. Only the crown is in view.
fn hides(backend: &mut Backend, map: &Map, layer: LayerId, y: u32) -> bool {
    let mut sprites = Sprites::new();
    let image = sprites.add_image(&flat([8, y], BLUE)).unwrap();
    sprites.layer_mut(layer).push(Sprite::new(image, MapPoint::new(4.0, y.into())));
    backend.draw_with(map, &sprites, &camera_at(0.0, 0.0, [8, 8]), Duration::ZERO).at(4, 4) == bytes(GREEN)
}

#[test]
fn a_crown_sorts_with_its_trunk_by_a_call_or_a_property() {
    let properties: Properties = [("sort_offset", Property::Int(16))].into_iter().collect();
    let described =
        TilesetOptions::default().tile_metadata(0, Metadata::default().with_properties(properties));
    for mut backend in Backend::all() {
        let (mut map, layer, crown) = tree(&TilesetOptions::default(), 3);
        assert_eq!([7, 8].map(|y| hides(&mut backend, &map, layer, y)), [true, false]);
        map.set_sort_offset(crown, 16.0).unwrap();
        assert!(matches!(map.set_sort_offset(crown, f64::NAN), Err(Error::OutOfRange(_))));
        for map in [map, tree(&described, 3).0] {
            assert_eq!([23, 24].map(|y| hides(&mut backend, &map, layer, y)), [true, false]);
        }
    }
}

#[test]
fn a_column_sorts_by_its_foot_though_that_is_out_of_view() {
    for mut backend in Backend::all() {
        let (mut map, layer, _) = tree(&TilesetOptions::default(), 100);
        map.layer_mut(layer).set_column_sorted(true);
        assert_eq!(
            [519, 520].map(|y| hides(&mut backend, &map, layer, y)),
            [true, false],
            "64 cells at most"
        );
        // This cell is in another chunk than the crown.
        map.layer_mut(layer).set(Cell::new(0, 64), None::<Tile>).unwrap();
        assert_eq!([511, 512].map(|y| hides(&mut backend, &map, layer, y)), [true, false]);
    }
}
