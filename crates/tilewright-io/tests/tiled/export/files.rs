//! An export's files.

use std::fs;

use tempfile::TempDir;
use tilewright_core::{Cell, CellRect, LayerKind, Map, Metadata, Property, TilesetOptions, Value};
use tilewright_io::export::{Export, ExportOptions};
use tilewright_io::world::WorldErrorKind;

use super::noise;

fn map(width: u32, height: u32) -> Map {
    let mut map = Map::bounded([2, 2], CellRect::new(0, 0, width, height)).unwrap();
    let layer = map.add_layer("tiles", LayerKind::Tiles);
    for (x, name) in [(0, "../Art"), (1, "../art")] {
        let tileset = map.add_tileset(name, &noise(2, 2, x as u64), &TilesetOptions::default()).unwrap();
        map.layer_mut(layer).set(Cell::new(x, height as i32 - 1), tileset.tile(0)).unwrap();
    }
    map
}

#[test]
fn nothing_is_written_unless_all_can_be() {
    let folder = TempDir::new().unwrap();
    let export = |replace| {
        Export::new(&map(2, 1), folder.path().join("a.tmx"), &ExportOptions::default().replace(replace))
    };
    let paths = Vec::from_iter(export(false).unwrap().paths().map(ToOwned::to_owned));
    assert_eq!(
        paths,
        ["a.tmx.___Art.png", "a.tmx.___art-2.png", "a.tmx"].map(|name| folder.path().join(name))
    );
    let count = || folder.path().read_dir().unwrap().count();

    fs::write(&paths[0], "old").unwrap();
    let error = export(false).unwrap().write().unwrap_err();
    assert_eq!((error.kind(), error.path(), count()), (WorldErrorKind::AlreadyExists, &*paths[0], 1));
    fs::create_dir(&paths[1]).unwrap();
    assert_eq!((export(true).unwrap().write().unwrap_err().path(), count()), (&*paths[1], 2));
    assert_eq!(fs::read(&paths[0]).unwrap(), b"old");
    fs::remove_dir(&paths[1]).unwrap();
    export(true).unwrap().write().unwrap();
    assert!(count() == 3 && fs::read(&paths[0]).unwrap() != b"old");
}

#[test]
fn what_cannot_be_exported_is_refused() {
    let (endless, whole) = (Map::new([2, 2]).unwrap(), ExportOptions::default());
    let region = |x, side| whole.clone().region(CellRect::new(x, 0, side, side));
    let mut piled = map(2, 1);
    let (layer, tile) = (piled.layers()[0].id(), piled.tilesets()[0].tile(0).unwrap());
    piled.layer_mut(layer).set_stack(Cell::new(1, 0), &[tile.into(); 1025]).unwrap();
    for (map, name, options, words) in [
        (&piled, "a.tmx", &whole, "more than 1024 tiles overlap cell 1,0"),
        (&map(2, 1), "a.json", &whole, "ends in .tmx or .tmj"),
        (&map(2, 1), "a:b.tmx", &whole, "colon"),
        (&map(2, 1), "a.tmx", &region(2, 5), "outside the map"),
        (&map(70_000, 70_000), "a.tmx", &whole, "too many"),
        (&endless, "a.tmx", &region(i32::MIN, u32::MAX), "too many"),
        (&endless, "a.tmx", &whole, "endless"),
    ] {
        let message = Export::new(map, name, options).unwrap_err().to_string();
        assert!(message.starts_with(name) && message.contains(words), "{message}");
    }
}

#[test]
fn file_properties_lead_to_the_same_files() {
    let (folder, mut map) = (TempDir::new().unwrap(), map(2, 1));
    let music = |name: &str| [("music", Property::File(name.into()))].into_iter().collect();
    map.set_metadata(Metadata::default().with_properties(music("sound/a.ogg")));
    let (path, options) =
        (folder.path().join("a.tmj"), ExportOptions::default().source(folder.path().join("art/a.toml")));
    Export::new(&map, &path, &options).unwrap().write().unwrap();
    assert_eq!(*tilewright_io::load(path).unwrap().metadata().properties(), music("art/sound/a.ogg"));
}

#[test]
fn a_large_map_is_compressed() {
    let (folder, map) = (TempDir::new().unwrap(), map(1025, 1024));
    for name in ["a.tmx", "a.tmj"] {
        let path = folder.path().join(name);
        Export::new(&map, &path, &ExportOptions::default()).unwrap().write().unwrap();
        assert!(path.metadata().unwrap().len() < 100_000);
        let loaded = tilewright_io::load(path).unwrap();
        let tile = loaded.tilesets()[1].tile(0);
        assert_eq!([1, 2].map(|x| loaded.layers()[0].get(Cell::new(x, 1023))), [tile.into(), Value::Empty]);
    }
}
