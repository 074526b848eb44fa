//! Levels that load and unload around a focus.

use std::fs;

use bevy::prelude::*;
use bevy_tilewright::prelude::*;

use crate::edits::erase;
use crate::loading::{load, wait_for_cells, write_map, write_tiles};
use crate::offscreen::Offscreen;
use crate::support::*;

/// Four maps of 16 pixels in a row, and one far off. `size` is what the world says of each.
fn folder(size: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    write_tiles(folder.path(), [RED, GREEN]);
    let maps = [("a", 0), ("b", 16), ("c", 32), ("d", 48), ("far", 5000)].map(|(name, x)| {
        write_map(&folder.path().join(name).with_extension("tmx"), "tiles.png", "1,1");
        format!(r#"{{"fileName": "{name}.tmx", "x": {x}, "y": 0{size}}}"#)
    });
    fs::write(folder.path().join("all.world"), format!(r#"{{"maps": [{}]}}"#, maps.join(","))).unwrap();
    folder
}

/// The levels in the order in which they arrive, once the focus is at `x`.
fn go_to(app: &mut Offscreen, [root, focus]: [Entity; 2], x: f32) -> Vec<String> {
    app.entity(focus).insert((Transform::from_xyz(x, 0.0, 0.0), GlobalTransform::from_xyz(x, 0.0, 0.0)));
    let mut names = Vec::<String>::new();
    app.until("the levels have loaded", |app| {
        let all = app.all::<With<TilemapLevel>>().into_iter().map(|it| app.get::<Name>(it).to_string());
        let new = Vec::from_iter(all.filter(|it| !names.contains(it)));
        assert!(names.is_empty() || new.len() <= 1, "they come one at a time");
        names.extend(new);
        !app.get::<TilemapLevels>(root).is_loading()
    });
    names
}

fn level(app: &mut Offscreen, name: &str) -> Entity {
    app.all::<With<TilemapLevel>>().into_iter().find(|&it| app.get::<Name>(it).as_str() == name).unwrap()
}

#[test]
fn levels_are_read_when_a_focus_nears_and_keep_their_edits_when_it_leaves() {
    let folder = folder(r#", "width": 16, "height": 8"#);
    let mut app = Offscreen::reading(folder.path());
    app.corner_camera();
    let levels = TilemapLevels::new(load(&app, "all.world")).with_reach(30.0);
    let both = [app.spawn((levels, TilemapBackground)), app.spawn(StreamFocus::default())];
    assert_eq!(go_to(&mut app, both, 58.0), ["d", "c", "b"]);
    let b = level(&mut app, "b");
    assert!(app.entity(b).contains::<TilemapBackground>());
    erase(&mut app, b, 1);
    assert_eq!(go_to(&mut app, both, 90.0).len(), 3, "a level stays a little past the reach");

    // It has not been read yet, so this shows with no reload.
    write_map(&folder.path().join("far.tmx"), "tiles.png", "0,1");
    assert_eq!(go_to(&mut app, both, 5000.0), ["far"]);
    let far = level(&mut app, "far");
    assert_eq!(app.get::<Tilemap>(far).layers()[0].get(Cell::new(0, 0)), Value::Empty);
    assert_eq!(app.all::<With<TilemapObject>>().len(), 1);
    let saved = app.app.world_mut().tilemap_edits().unwrap();
    assert_eq!(go_to(&mut app, both, 0.0), ["a", "b"]);
    wait_for_cells(&mut app, [RED, RED, RED, BLACK, BLACK]);
    app.app.world_mut().set_tilemap_edits(Edits::default());
    wait_for_cells(&mut app, [RED, RED, RED, RED, BLACK]);
    app.app.world_mut().set_tilemap_edits(Edits::from_bytes(&saved.to_bytes().unwrap()).unwrap());
    wait_for_cells(&mut app, [RED, RED, RED, BLACK, BLACK]);
}

#[test]
fn levels_follow_a_camera_and_reload_with_their_edits_in_a_world_that_gives_no_sizes() {
    let folder = folder("");
    let mut app = Offscreen::watching(folder.path());
    app.corner_camera();
    let root = app.spawn(TilemapLevels::new(load(&app, "all.world")).with_reach(0.0));
    wait_for_cells(&mut app, [RED; 8]);
    app.until("all are measured", |app| !app.get::<TilemapLevels>(root).is_loading());
    assert_eq!(app.all::<With<TilemapLevel>>().len(), 4);
    let b = level(&mut app, "b");
    erase(&mut app, b, 0);
    fs::write(folder.path().join("b.tmx"), "<map").unwrap();
    app.until("the half-saved level has failed", |app| app.get::<TilemapLevels>(root).has_failed());
    write_map(&folder.path().join("b.tmx"), "tiles.png", "2,2");
    wait_for_cells(&mut app, [RED, RED, BLACK, GREEN]);
    write_tiles(folder.path(), [BLUE, WHITE]);
    wait_for_cells(&mut app, [BLUE, BLUE, BLACK, WHITE]);
    assert_eq!(level(&mut app, "b"), b);
    fs::write(folder.path().join("all.world"), r#"{"maps": [{"fileName": "b.tmx", "x": 0, "y": 0}]}"#)
        .unwrap();
    wait_for_cells(&mut app, [BLACK, WHITE, BLACK, BLACK]);
}

#[test]
fn a_level_that_cannot_be_read_is_told_of_and_tried_again() {
    let folder = tempfile::tempdir().unwrap();
    let level = |name: &str, depth: i32, rest: &str| {
        format!(
            r#"{{"identifier": "{name}", "iid": "{name}", "uid": {depth}, "worldDepth": {depth}, "worldX": 0, "worldY": 0, "pxWid": 16, "pxHei": 16, {rest}}}"#
        )
    };
    let levels = [("cellar", 0), ("attic", 1)]
        .map(|(name, depth)| level(name, depth, &format!(r#""externalRelPath": "{name}.ldtkl""#)));
    let project = format!(
        r#"{{"jsonVersion": "1.5.3", "worldLayout": "Free", "externalLevels": true, "defs": {{}}, "levels": [{}]}}"#,
        levels.join(",")
    );
    fs::write(folder.path().join("house.ldtk"), project).unwrap();
    let mut app = Offscreen::reading(folder.path());
    let levels = TilemapLevels::new(load(&app, "house.ldtk")).with_depth(1);
    let both = [app.spawn(levels.clone()), app.spawn(StreamFocus::default())];
    assert!(go_to(&mut app, both, 0.0).is_empty() && app.get::<TilemapLevels>(both[0]).has_failed());
    fs::write(folder.path().join("attic.ldtkl"), level("attic", 1, r#""layerInstances": []"#)).unwrap();
    app.entity(both[0]).insert(levels);
    assert_eq!(go_to(&mut app, both, 0.0), ["attic"]);
    assert!(!app.get::<TilemapLevels>(both[0]).has_failed());
    app.entity(both[1]).insert(GlobalTransform::from_xyz(f32::NAN, 0.0, 0.0));
    app.app.update();
    assert_eq!(app.all::<With<TilemapLevel>>(), []);
}
