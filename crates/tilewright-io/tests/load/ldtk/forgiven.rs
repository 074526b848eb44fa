//! What LDtk opens although something is lost or oddly written.

use serde_json::json;
use tilewright_core::LayerKind;

use super::drawing::picture;
use super::*;
use crate::folder::numbers;

#[test]
fn tiles_of_a_deleted_tileset_are_left_out() {
    let lost = json!([{"px": [0, 0], "src": [-1, -1]}, {"px": [4, 0], "src": [null, 0]}, tile(8, 0, 2)]);
    let entity =
        json!({"__identifier": "E", "px": [1, 2], "width": 3, "height": 4, "__tile": {"tilesetUid": null}});
    let project = one_level(vec![
        layer("Entities", json!({"entityInstances": [entity]})),
        with(tile_layer(lost.clone()), json!({"__tilesetDefUid": null})),
        tile_layer(lost),
    ]);
    let (map, warnings) = load_warned(&Folder::new(), &project);
    assert_eq!((numbers(&map), map.layers()[2].objects().len()), (vec![0, 0, 3, 0, 0, 0], 1));
    assert!(warnings.len() == 2 && warnings[1].contains("its tileset was deleted"), "{warnings:?}");
}

#[test]
fn an_int_grid_shows_its_colours_once_its_tileset_has_no_image() {
    let keys = json!({"intGridCsv": [7, 0, 0, 0, 0, 0], "__tilesetDefUid": 9});
    let mut project = one_level(vec![layer("IntGrid", keys)]);
    project["defs"]["tilesets"][0]["relPath"] = Value::Null;
    assert_eq!(picture(&load(&Folder::new(), &project))[0], [0, 0, 255, 255]);
}

#[test]
fn an_int_grid_with_too_few_or_too_many_values_keeps_those_that_fit() {
    for (values, expected) in [
        (json!([]), [0; 6]),
        (json!([1, -1, null, 7]), [1, 0, 0, 7, 0, 0]),
        (json!([1, 1, 1, 1, 1, 7.0, 1]), [1, 1, 1, 1, 1, 7]),
    ] {
        let project = one_level(vec![layer("IntGrid", json!({"intGridCsv": values}))]);
        let (map, warnings) = load_warned(&Folder::new(), &project);
        assert_eq!(numbers(&map), expected);
        assert!(warnings[0].contains("it has 6 cells, but"), "{warnings:?}");
    }
}

#[test]
fn a_lost_background_or_a_hidden_layers_lost_tileset_is_a_warning() {
    let hidden = with(tile_layer(json!([tile(0, 0, 0)])), json!({"visible": false}));
    for name in ["gone.png", "p.ldtk", "empty.ase"] {
        let mut project = project(vec![with(level("A", vec![hidden.clone()]), json!({"bgRelPath": name}))]);
        project["defs"]["tilesets"][0]["relPath"] = name.into();
        let (map, warnings) = load_warned(Folder::new().write("empty.ase", ""), &project);
        assert_eq!(map.layers().len(), 1);
        assert!(warnings.len() == 2 && warnings[1].ends_with("the background is left out"), "{warnings:?}");
    }
}

#[test]
fn a_level_whose_file_is_lost_is_empty() {
    let folder = Folder::new();
    for name in ["gone.ldtkl", "cut.ldtkl"] {
        let stub = with(level("A", vec![]), json!({"layerInstances": null, "externalRelPath": name}));
        let (map, warnings) = load_warned(folder.write("cut.ldtkl", "{\"iid\": "), &project(vec![stub]));
        assert!(map.layers().is_empty() && warnings[0].ends_with("its level is left empty"), "{warnings:?}");
    }
}

#[test]
fn layers_follow_the_order_of_the_project() {
    let top = layer("Entities", json!({"layerDefUid": 2}));
    let mut project = one_level(vec![tile_layer(json!([])), top]);
    project["defs"]["layers"] = json!([{"uid": 2, "gridSize": 4}, {"uid": 1, "gridSize": 4}]);
    let map = load(&Folder::new(), &project);
    assert!(map.layers().iter().map(|layer| layer.kind()).eq([LayerKind::Tiles, LayerKind::Objects]));
}

#[test]
fn nulls_and_whole_numbers_with_a_point_are_read() {
    let tiles = json!([{"px": [4.0, 0.0], "src": [4.0, 0.0], "f": null}]);
    let odd = json!({"__cWid": 3.0, "visible": null, "autoLayerTiles": null, "entityInstances": null});
    let level = level("A", vec![with(tile_layer(tiles), odd)]);
    let mut project =
        project(vec![with(level, json!({"pxWid": 12.0, "worldX": null, "fieldInstances": null}))]);
    project["worldLayout"] = "Spiral".into();
    project["defs"]["tilesets"][0] =
        tileset(json!({"padding": null, "tags": null, "customData": [{"tileId": null, "data": "lost"}]}));
    assert_eq!(picture(&load(&Folder::new(), &project))[4], [1, 0, 0, 255]);
}
