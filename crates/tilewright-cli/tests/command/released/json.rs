//! The keys that `--json` prints, and the words that stand as values.

use serde_json::{Value, json};

use super::{output, project};
use crate::render::Project;

/// Objects may have more keys than `expected`, since a later release can add some.
#[track_caller]
fn assert_includes(found: &Value, expected: &Value, place: &str) {
    match (found, expected) {
        (Value::Object(found), Value::Object(expected)) => {
            for (key, value) in expected {
                let Some(found) = found.get(key) else { panic!("{place} has no key `{key}`") };
                assert_includes(found, value, &format!("{place}.{key}"));
            }
        }
        (Value::Array(found), Value::Array(expected)) if found.len() == expected.len() => {
            for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
                assert_includes(found, expected, &format!("{place}[{at}]"));
            }
        }
        _ => assert_eq!(found, expected, "{place}"),
    }
}

#[track_caller]
fn printed(project: &Project, args: &str, expected: &Value) -> Value {
    let found = serde_json::from_str(&output(project, &format!("{args} --json"))).unwrap();
    assert_includes(&found, expected, args);
    found
}

#[test]
fn info_of_a_map() {
    let expected = json!({
        "width": 3,
        "height": 2,
        "tile_size": [8, 8],
        "grid": "orthogonal",
        "canvas": {"x": 0, "y": 0, "width": 24, "height": 16},
        "layers": [
            {"name": "Floor", "kind": "tiles", "visible": true, "groups": [], "objects": 0},
            {"name": "secret", "visible": false},
        ],
        "tilesets": [{"name": "colors", "tiles": 4, "columns": 4}],
        "terrains": [],
        "levels": [],
        "warnings": [],
    });
    let found = printed(&project(), "info map.toml", &expected);
    let bytes = |of: &Value| of["cell_bytes"].as_u64().unwrap();
    assert_eq!(bytes(&found), bytes(&found["layers"][0]) + bytes(&found["layers"][1]));
}

#[test]
fn info_of_levels() {
    let yard = json!({"name": "Yard", "world": "Town", "depth": 1, "bounds": {"x": 16, "y": 0, "width": 24, "height": 8}});
    printed(&project(), "info p.ldtk", &json!({"levels": [{"name": "Hall"}, yard, {"world": "Caves"}]}));
}

#[test]
fn info_of_every_kind_of_layer() {
    let project = project();
    let expected = json!({"layers": [{"kind": "terrain"}], "terrains": [{"name": "sea"}, {"name": "grass"}]});
    printed(&project, "info land.toml", &expected);
    for (kind, file) in [("numbers", "floor.csv"), ("colors", "tiles.png")] {
        project.write("one.toml", &format!("tile_size = 8\nlayer = [{{ name = 'a', {kind} = '{file}' }}]"));
        printed(&project, "info one.toml", &json!({"layers": [{"kind": kind}]}));
    }
    project.write(
        "map.tmx",
        "<map version='99.0' orientation='orthogonal' width='1' height='1' tilewidth='8' tileheight='8'>
            <tileset firstgid='1' tilewidth='32' tileheight='8'><tile id='0'><image source='tiles.png'/></tile></tileset>
            <group name='outer'><group name='inner'><objectgroup><object id='1'/></objectgroup></group></group>
            <imagelayer><image source='tiles.png'/></imagelayer>
        </map>",
    );
    let expected = json!({
        "layers": [{"kind": "objects", "groups": ["outer", "inner"], "objects": 1}, {"kind": "image"}],
        "tilesets": [{"columns": null}],
    });
    assert!(printed(&project, "info map.tmx", &expected)["warnings"][0].as_str().unwrap().contains("99.0"));
}

#[test]
fn info_of_every_kind_of_grid() {
    const ART: &str = "tileset = [{ name = 'a', image = 'tiles.png' }]";
    let project = project();
    for (kind, more) in [("isometric", ""), ("staggered", ""), ("hexagonal", ""), ("oblique", ", skew = 2")] {
        project.write("endless.toml", &format!("tile_size = 8\ngrid = {{ kind = '{kind}'{more} }}\n{ART}"));
        printed(&project, "info endless.toml", &json!({"grid": kind, "width": null, "height": null}));
    }
}

#[test]
fn path() {
    let expected = json!({"cost": 1.0, "reached": true, "cells": [[0, 0], [1, 0]]});
    printed(&project(), "path map.toml --from 0,0 --to 1,0", &expected);
}

#[test]
fn info_of_files_and_objects() {
    let project = project();
    let chest = "<objectgroup name='things'><object id='3' name='Old' class='chest' x='4' y='2.5'>
        <properties><property name='gold' type='int' value='5'/></properties></object></objectgroup>";
    std::fs::create_dir(project.path("in")).unwrap();
    project.write("in/m.tmx", &crate::files::tmx("../tiles.png", chest));
    let chest = json!({
        "level": "m", "layer": "things", "id": 3, "name": "Old", "class": "chest", "x": 4, "y": 2.5,
        "properties": {"gold": 5},
    });
    let found = printed(&project, "info in/m.tmx --objects", &json!({"objects": [chest]}));
    assert!(found["files"][0].as_str().unwrap().ends_with("m.tmx"));
    assert!(found["files"][1].as_str().unwrap().ends_with("tiles.png"));
    assert_eq!(found["outside_files"], json!([found["files"][1]]));
}

#[test]
fn info_of_a_point_and_a_tile() {
    let project = project();
    let field = |name, kind, value| json!({"__identifier": name, "__type": kind, "__value": value});
    let fields = [
        field("home", "Point", json!({"cx": 1, "cy": 2})),
        field("icon", "Tile", json!({"tilesetUid": 1, "x": 8, "y": 0, "w": 16, "h": 8})),
    ];
    let entity = json!({
        "__identifier": "Bat", "iid": "b", "defUid": 7, "px": [0, 0], "width": 8, "height": 8, "__pivot": [0, 0],
        "fieldInstances": fields,
    });
    let mut file: Value = serde_json::from_slice(&std::fs::read(project.path("p.ldtk")).unwrap()).unwrap();
    let layer = &mut file["worlds"][0]["levels"][0]["layerInstances"][0];
    (layer["__type"], layer["entityInstances"]) = (json!("Entities"), json!([entity]));
    project.write("p.ldtk", &file.to_string());
    let icon = json!({"tileset": "T", "x": 8, "y": 0, "width": 16, "height": 8});
    let bat = json!({"id": "b", "properties": {"home": {"x": 1, "y": 2}, "icon": icon}});
    printed(&project, "info p.ldtk --objects", &json!({"objects": [bat]}));
}
