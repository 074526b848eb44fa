//! Edits through reloads, changes of level and saved games.

use std::fs;

use bevy::prelude::*;
use bevy_tilewright::prelude::*;

use crate::loading::{load, wait_for_cells, write_map, write_tiles};
use crate::offscreen::Offscreen;
use crate::support::*;

pub fn erase(app: &mut Offscreen, map: Entity, column: i32) {
    let mut map = app.get_mut::<Tilemap>(map);
    let ground = map.find_layer("ground").unwrap();
    map.layer_mut(ground).set(Cell::new(column, 0), Value::Empty).unwrap();
}

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    write_tiles(folder.path(), [RED, GREEN]);
    write_map(&folder.path().join("one.tmx"), "tiles.png", "1,1");
    write_map(&folder.path().join("two.tmx"), "tiles.png", "2,2");
    folder
}

#[test]
fn a_changed_image_costs_no_edit_and_a_changed_map_only_if_they_are_not_kept() {
    let folder = folder();
    let mut app = Offscreen::watching(folder.path());
    app.corner_camera();
    // What an observer adds is no edit, or it would be there twice.
    app.app.add_observer(|loaded: On<TilemapLoaded>, mut maps: Query<&mut Tilemap>| {
        maps.get_mut(loaded.entity).unwrap().add_layer("marks", LayerKind::Numbers);
    });
    let file = TilemapFile::new(load(&app, "one.tmx"));
    let maps = [app.spawn(file.clone()), app.spawn((file.keep_edits(), Transform::from_xyz(16.0, 0.0, 0.0)))];
    wait_for_cells(&mut app, [RED; 4]);
    maps.into_iter().for_each(|map| erase(&mut app, map, 0));
    write_tiles(folder.path(), [BLUE, WHITE]);
    wait_for_cells(&mut app, [BLACK, BLUE, BLACK, BLUE]);
    write_map(&folder.path().join("one.tmx"), "tiles.png", "2,2");
    wait_for_cells(&mut app, [WHITE, WHITE, BLACK, WHITE]);
    assert_eq!(maps.map(|map| app.get::<Tilemap>(map).layers().len()), [3; 2]);
}

#[test]
fn edits_wait_for_their_level_and_a_save_has_those_of_the_same_frame() {
    let (folder, doors) = (folder(), Offscreen::all::<With<TilemapObject>>);
    let (slot, mut app) = (folder.path().join("slot"), Offscreen::reading(folder.path()));
    app.corner_camera();
    let [one, two] = ["one.tmx", "two.tmx"].map(|path| TilemapFile::new(load(&app, path)).keep_edits());
    let map = app.spawn(one.clone());
    wait_for_cells(&mut app, [RED, RED]);
    erase(&mut app, map, 0);
    let door = doors(&mut app)[0];
    app.entity(door).despawn();
    app.entity(map).despawn();

    let map = app.spawn(two.clone());
    wait_for_cells(&mut app, [GREEN, GREEN]);
    erase(&mut app, map, 1);
    let door = doors(&mut app)[0];
    app.get_mut::<Transform>(door).translation.x = 11.0;
    app.app.world_mut().save_tilemap_edits(&slot).unwrap();
    app.entity(map).insert(one.clone());
    wait_for_cells(&mut app, [BLACK, RED]);
    assert_eq!(doors(&mut app), []);

    app.app.world_mut().set_tilemap_edits(Edits::default());
    wait_for_cells(&mut app, [RED, RED]);
    assert_eq!(doors(&mut app).len(), 1);
    fs::write(folder.path().join("notes"), "no save").unwrap();
    let fault = app.app.world_mut().load_tilemap_edits(folder.path().join("notes")).unwrap_err();
    assert!(fault.to_string().contains("notes"), "{fault}");
    app.app.world_mut().load_tilemap_edits(&slot).unwrap();
    wait_for_cells(&mut app, [BLACK, RED]);
    app.entity(map).insert(two);
    wait_for_cells(&mut app, [GREEN, BLACK]);
    assert_eq!(app.position::<TilemapObject>().x, 11.0);

    // Saved games hold these names.
    let saved = Edits::open(&slot).unwrap();
    assert!(
        ["one.tmx#one", "two.tmx#two"].into_iter().all(|key| saved.map(key).is_some_and(|it| !it.is_empty()))
    );
}

#[test]
fn a_moved_object_outlasts_a_changed_map_and_then_a_changed_image() {
    let folder = folder();
    let mut app = Offscreen::watching_live(folder.path());
    app.corner_camera();
    app.spawn(TilemapFile::new(load(&app, "one.tmx")));
    wait_for_cells(&mut app, [RED, RED]);
    let door = app.all::<With<TilemapObject>>()[0];
    app.get_mut::<Transform>(door).translation.x = 11.0;
    write_map(&folder.path().join("one.tmx"), "tiles.png", "2,2");
    wait_for_cells(&mut app, [GREEN, GREEN]);
    write_tiles(folder.path(), [BLUE, WHITE]);
    wait_for_cells(&mut app, [WHITE, WHITE]);
    assert_eq!(app.position::<TilemapObject>().x, 11.0);
}
