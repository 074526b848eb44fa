//! Saves that hold only differences.

use std::fs;
use std::path::Path;

use serde_json::json;
use tilewright_core::{Cell, Difference, Value};
use tilewright_io::Project;
use tilewright_io::world::{Edits, WorldErrorKind};

use crate::support::*;

/// Each level has two cells of this number, and a name and an id.
fn project(folder: &Path, number: u32, levels: &[(&str, &str)]) -> Project {
    let layer = json!({"__identifier": "walls", "__type": "IntGrid", "__cWid": 2, "__cHei": 1, "__gridSize": 8,
        "layerDefUid": 0, "intGridCsv": [number, number]});
    let level = |(&(name, id), uid): (&(&str, &str), u32)| json!({"identifier": name, "iid": id, "uid": uid, "worldX": 0, "worldY": 0, "pxWid": 16, "pxHei": 8, "layerInstances": [layer]});
    let levels = Vec::from_iter(levels.iter().zip(1..).map(level));
    let text =
        json!({"jsonVersion": "1.5.3", "worldLayout": "Free", "defs": {}, "levels": levels}).to_string();
    fs::write(folder.join("game.ldtk"), text).unwrap();
    Project::open_blocking(folder.join("game.ldtk")).unwrap()
}

#[test]
fn one_file_holds_all_levels_and_outlives_changes_to_the_project() {
    let place = Place::new();
    let mut first = project(place.folder.path(), 1, &[("hall", "h"), ("cellar", "c"), ("attic", "a")]);
    let mut edits = Edits::default();
    for level in 0..3 {
        let base = first.load_blocking(level).unwrap();
        let mut played = base.clone();
        set(&mut played, "walls", 0, 0, &Named::Number(10 + level as u32));
        edits.set_level(&first, level, Difference::between(&base, &played).unwrap());
    }
    edits.set_data("player", *b"Ada").save(&place.path).unwrap();

    let mut newer = project(place.folder.path(), 2, &[("attic", "new"), ("vault", "c"), ("hall", "h")]);
    let edits = Edits::open(&place.path).unwrap();
    assert_eq!((edits.missing_levels(&newer), edits.data("player")), (vec!["attic"], Some(&b"Ada"[..])));
    for (level, number) in [2, 11, 10].into_iter().enumerate() {
        let mut map = newer.load_blocking(level).unwrap();
        edits.level(&newer, level).into_iter().for_each(|it| assert_eq!(it.apply(&mut map), []));
        assert_eq!([0, 1].map(|x| map.layers()[0].get(Cell::new(x, 0))), [number, 2].map(Value::Number));
    }
}

#[test]
fn damage_is_found_and_no_other_file_is_replaced() {
    let (base, mut played) = (small_map(), small_map());
    set(&mut played, "ground", 3, 4, &terrain("water"));
    let mut edits = Edits::default();
    let bytes = edits.set_map("map", Difference::between(&base, &played).unwrap()).to_bytes().unwrap();
    assert_eq!(Edits::from_bytes(&bytes).unwrap(), edits);
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 4;
        assert!(Edits::from_bytes(&changed).is_err(), "byte {at}");
        assert_refused(Edits::from_bytes(&bytes[..at]), WorldErrorKind::Damaged, "saved");
    }
    let place = Place::new();
    assert_refused(Edits::open(&place.path), WorldErrorKind::NotFound, "world.tilewright");
    fs::write(&place.path, "my diary").unwrap();
    assert_refused(edits.save(&place.path), WorldErrorKind::Damaged, "left as it is");
    assert_eq!((place.bytes(), place.file_count()), (b"my diary".into(), 1));
}
