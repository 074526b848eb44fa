//! LDtk projects, built as JSON. Their atlas is `a.png`: 4x4 tiles of 4 pixels, whose reds count from 0.

mod aseprite;
mod data;
mod drawing;
mod entity_tiles;
mod faults;
mod forgiven;

use serde_json::{Value, json};
use tilewright_core::Map;
use tilewright_io::Project;

use crate::folder::Folder;

/// `base` with the keys of `changes` replaced.
fn with(mut base: Value, changes: Value) -> Value {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

fn tileset(changes: Value) -> Value {
    let base = json!({"uid": 9, "identifier": "Reds", "relPath": "a.png", "pxWid": 16, "tileGridSize": 4});
    with(base, changes)
}

fn project(levels: Vec<Value>) -> Value {
    let values = json!([
        {"value": 7, "identifier": "water", "color": "#0000FF"},
        {"value": 1, "identifier": null, "color": "#FF8000"},
    ]);
    json!({
        "jsonVersion": "1.5.3", "bgColor": "#102030", "defaultGridSize": 4, "worldLayout": "Free",
        "defs": {"layers": [{"uid": 1, "gridSize": 4, "intGridValues": values}], "tilesets": [tileset(json!({}))]},
        "levels": levels,
    })
}

/// 12x8 pixels. Its layers are given from the top, as LDtk lists them.
fn level(name: &str, layers: Vec<Value>) -> Value {
    json!({
        "identifier": name, "iid": format!("iid-{name}"), "uid": 0, "pxWid": 12, "pxHei": 8,
        "__bgColor": "#405060", "layerInstances": layers,
    })
}

fn layer(kind: &str, changes: Value) -> Value {
    let base = json!({
        "__identifier": "L", "__type": kind, "__cWid": 3, "__cHei": 2, "__gridSize": 4, "layerDefUid": 1,
    });
    with(base, changes)
}

fn tile_layer(tiles: Value) -> Value {
    layer("Tiles", json!({"__tilesetDefUid": 9, "gridTiles": tiles}))
}

fn tile(x: i32, y: i32, index: u32) -> Value {
    json!({"px": [x, y], "src": [index % 4 * 4, index / 4 * 4]})
}

fn one_level(layers: Vec<Value>) -> Value {
    project(vec![level("A", layers)])
}

fn open(folder: &Folder, project: &Value) -> Project {
    Project::open_blocking(folder.write("p.ldtk", project.to_string()).path("p.ldtk")).unwrap()
}

/// The first level, and the warnings without their paths.
#[track_caller]
fn load_warned(folder: &Folder, project: &Value) -> (Map, Vec<String>) {
    let mut project = open(folder, project);
    let map = project.load_blocking(0).unwrap();
    let warnings = project.warnings().map(|warning| warning.to_string().split_once(": ").unwrap().1.into());
    (map, warnings.collect())
}

#[track_caller]
fn load(folder: &Folder, project: &Value) -> Map {
    let (map, warnings) = load_warned(folder, project);
    assert_eq!(warnings, [""; 0]);
    map
}

#[track_caller]
fn assert_refused(folder: &Folder, project: &Value, part: &str) {
    let message = folder.write("p.ldtk", project.to_string()).open("p.ldtk").expect_err(part);
    assert!(message.contains(part), "expected: {part}\n   found: {message}");
}
