//! Rules from a manifest and from LDtk. `scripts/check_rules.py` compares them with LDtk's own results.

use serde_json::{Value, json};
use tilewright_core::{Cell, Map};

use crate::folder::{Folder, top_reds};

const NUMBERS: &str =
    "[[layer]]\nname = 'walls'\nnumbers = 'walls.csv'\n[[layer]]\nname = 'art'\nsource = 'walls'\n";

fn reds(map: &Map) -> Vec<u8> {
    top_reds(map, 0).into_iter().step_by(4).collect()
}

fn dig(map: &mut Map, x: i32) {
    let walls = map.find_layer("walls").unwrap();
    map.layer_mut(walls).set(Cell::new(x, 0), 0).unwrap();
}

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("walls.csv", "0,1,1,1,2\n");
    folder
}

#[test]
fn a_manifests_rules_run_at_once_and_follow_edits() {
    let rules = "tileset = 'a.png'\n[[layer.rule]]\npattern = '0 1 .'\ntiles = [6]\nflip_x = true
[[layer.rule]]\npattern = '!0'\ntiles = [3]\n";
    let mut map = folder().load(&format!("{NUMBERS}{rules}"));
    assert_eq!(reds(&map), [0, 5, 2, 2, 2]);
    dig(&mut map, 4);
    assert_eq!(reds(&map), [0, 5, 2, 5, 0]);
}

#[test]
fn a_fault_in_a_manifests_rules_is_named_with_its_place() {
    for (rest, start) in [
        (
            "tileset = 'a.png'\n[[layer.rule]]\npattern = '1 1'\ntiles = [1]",
            "line 10, column 11: a pattern's sides are odd",
        ),
        (
            "tileset = 'a.png'\n[[layer.rule]]\npattern = '1'\ntiles = [17]",
            "line 11, column 10: there is no tile 17",
        ),
        ("tileset = 'a.png'", "line 7, column 10: layer \"art\" has a `source`, so it needs either"),
        (
            "tiles = 'walls.csv'",
            "line 8, column 9: layer \"art\" has `tiles`, which does not go with `source`",
        ),
    ] {
        folder().refuses(&format!("{NUMBERS}{rest}"), &format!("map.toml: {start}"));
    }
}

/// Three cells of wall, stored with tile 9. Its rules give tile 5 beside a hole, and otherwise tile 2.
fn project(pattern: Value) -> String {
    let rules = json!([
        {"uid": 5, "size": 3, "pattern": pattern, "tileRectsIds": [[5]], "breakOnMatch": true},
        {"uid": 6, "size": 1, "pattern": [1], "tileRectsIds": [[2]]},
    ]);
    let definition = json!({"uid": 3, "identifier": "walls", "gridSize": 4, "intGridValues": [{"value": 1, "color": "#000000"}],
        "autoRuleGroups": [{"uid": 4, "name": "all", "rules": rules}]});
    let stored = [0, 4, 8].map(|x| json!({"px": [x, 0], "src": [4, 8]}));
    let layer = json!({"__identifier": "walls", "__type": "IntGrid", "__cWid": 3, "__cHei": 1, "__gridSize": 4,
        "__tilesetDefUid": 1, "layerDefUid": 3, "intGridCsv": [1, 1, 1], "autoLayerTiles": stored});
    let tileset = json!({"uid": 1, "identifier": "T", "relPath": "a.png", "pxWid": 16, "tileGridSize": 4});
    let level = json!({"identifier": "cave", "iid": "cave", "uid": 2, "worldX": 0, "worldY": 0, "pxWid": 12, "pxHei": 4,
        "layerInstances": [layer]});
    let definitions = json!({"tilesets": [tileset], "layers": [definition]});
    json!({"jsonVersion": "1.5.3", "worldLayout": "Free", "defs": definitions, "levels": [level]}).to_string()
}

#[test]
fn an_ldtk_level_shows_its_stored_tiles_until_rules_are_turned_on() {
    let folder = folder();
    let mut map =
        folder.write("cave.ldtk", project(json!([0, 0, 0, -1, 1, 0, 0, 0, 0]))).open("cave.ldtk").unwrap();
    dig(&mut map, 0);
    assert_eq!(reds(&map), [9, 9, 9]);
    map.run_rules().unwrap();
    assert_eq!(reds(&map), [0, 5, 2]);
    dig(&mut map, 1);
    assert_eq!(reds(&map), [0, 0, 5]);

    let dressed = folder.load(&format!("{NUMBERS}ldtk = {{ project = 'cave.ldtk', layer = 'walls' }}"));
    assert_eq!(reds(&dressed), [0, 5, 2, 2, 0]);
}

#[test]
fn damaged_ldtk_rules_fail_only_when_they_are_run() {
    let mut map = folder().write("cave.ldtk", project(json!([1, 1]))).open("cave.ldtk").unwrap();
    let message = map.run_rules().unwrap_err().to_string();
    assert!(message.contains("layer \"walls\"") && message.contains("rule 5"), "{message}");
    assert_eq!(reds(&map), [9, 9, 9]);
}
