//! Objects and entities that follow each other.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_tilewright::prelude::*;
use tilewright::{Sprites, TilesetOptions};

use crate::offscreen::Offscreen;
use crate::support::*;

#[derive(Component)]
struct Marker;

/// Each object is 8x8 pixels, red on its left and green on its right, with its position at its top left corner.
fn with_objects(places: &[(u32, f64, f64)]) -> (Map, LayerId) {
    let mut map = Map::new([8, 8]).unwrap();
    let art =
        MapImage::from_fn(
            8,
            8,
            |x, _| if x < 4 { MapColor::rgb(255, 0, 0) } else { MapColor::rgb(0, 255, 0) },
        );
    let tile = map.add_tileset("flag", &art, &TilesetOptions::default()).unwrap().tile(0);
    let layer = map.add_layer("things", LayerKind::Objects);
    let object = |&(id, x, y): &(u32, f64, f64)| {
        Object::new(id, MapPoint::new(x, y)).with_size([8.0; 2]).with_tile(tile).with_name(format!("{x}"))
    };
    map.layer_mut(layer).set_objects(places.iter().map(object)).unwrap();
    (map, layer)
}

fn live() -> Offscreen {
    let mut app = Offscreen::with_plugin(TilewrightPlugin::default().live_objects(true));
    app.corner_camera();
    app
}

fn all_named(app: &mut Offscreen, name: &str) -> Vec<Entity> {
    let world = app.app.world_mut();
    let mut objects = world.query::<(Entity, &TilemapObject)>();
    objects.iter(world).filter(|(_, it)| it.name() == name).map(|(entity, _)| entity).collect()
}

fn named(app: &mut Offscreen, name: &str) -> Entity {
    let [entity] = all_named(app, name)[..] else { panic!("there should be one object named {name}") };
    entity
}

#[test]
fn the_picture_follows_an_entity_in_the_same_frame() {
    let mut app = live();
    app.spawn(Tilemap::new(with_objects(&[(1, 8.0, 8.0), (2, 100.0, 8.0)]).0));
    assert_eq!(rgb(&app.settled(), 9, 9), RED);
    let flag = named(&mut app, "8");

    app.get_mut::<Transform>(flag).translation = Vec3::new(40.0, -40.0, 0.0);
    let picture = app.next();
    assert_eq!([(9, 9), (41, 41), (46, 41)].map(|(x, y)| rgb(&picture, x, y)), [BLACK, RED, GREEN]);

    app.get_mut::<Transform>(flag).scale = Vec3::new(-2.0, 1.0, 1.0);
    let picture = app.next();
    assert_eq!([23, 25, 38, 41].map(|x| rgb(&picture, x, 41)), [BLACK, GREEN, RED, BLACK]);

    app.entity(flag)
        .insert(Transform::from_xyz(40.0, -40.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2)));
    let picture = app.next();
    assert_eq!([33, 38, 41].map(|y| rgb(&picture, 44, y)), [GREEN, RED, BLACK]);

    for (visibility, expected) in [(Visibility::Hidden, BLACK), (Visibility::Inherited, RED)] {
        app.entity(flag).insert(visibility);
        assert_eq!(rgb(&app.next(), 44, 38), expected);
    }
    app.entity(flag).despawn();
    assert_same(
        "despawned",
        &on_cpu(&with_objects(&[(2, 100.0, 8.0)]).0, &Sprites::new(), &MapCamera::new(SIZE)),
        &app.next(),
    );
}

#[test]
fn without_the_option_the_picture_stays() {
    let mut app = Offscreen::empty();
    app.corner_camera();
    app.spawn(Tilemap::new(with_objects(&[(1, 8.0, 8.0)]).0));
    let before = app.settled();
    let flag = named(&mut app, "8");
    app.entity(flag).despawn();
    assert_same("not-live", &before, &app.settled());
}

#[test]
fn an_object_is_carried_by_another_parent() {
    let mut app = live();
    app.spawn((Tilemap::new(with_objects(&[(1, 8.0, 8.0)]).0), Transform::from_xyz(4.0, 0.0, 0.0)));
    let hand = app.spawn((Transform::from_xyz(60.0, -20.0, 0.0), Visibility::Inherited));
    app.settle();
    let flag = named(&mut app, "8");
    app.entity(flag).insert((ChildOf(hand), Transform::IDENTITY));
    assert_eq!(rgb(&app.next(), 61, 21), RED);
    app.get_mut::<Transform>(hand).translation.x = 80.0;
    assert_eq!([61, 81].map(|x| rgb(&app.next(), x, 21)), [BLACK, RED]);
    app.entity(hand).insert(Visibility::Hidden);
    assert_eq!(rgb(&app.next(), 81, 21), BLACK);
}

#[test]
fn an_entity_outlives_changes_to_its_object() {
    let (mut app, (map, layer)) = (live(), with_objects(&[(1, 8.0, 8.0), (2, 30.0, 8.0)]));
    let map = app.spawn(Tilemap::new(map));
    app.settle();
    let flag = named(&mut app, "8");
    app.entity(flag).insert(Marker);
    let moved = |it: Object| it.with_position(MapPoint::new(50.1, 60.0)).with_visible(false);
    app.get_mut::<Tilemap>(map).layer_mut(layer).update_object(&1.into(), moved).unwrap();
    app.settle();
    assert!(app.entity(flag).contains::<Marker>());
    assert_eq!(app.get::<Transform>(flag).translation, Vec3::new(50.1, -60.0, 0.0));
    assert_eq!(app.get::<Visibility>(flag), &Visibility::Hidden);
    let position = app.get::<Tilemap>(map).layer(layer).object(&1.into()).unwrap().position();
    assert_eq!(position, MapPoint::new(50.1, 60.0), "it has not been rounded to an f32");

    app.get_mut::<Tilemap>(map).layer_mut(layer).remove_object(&1.into()).unwrap();
    app.settle();
    assert_eq!(all_named(&mut app, "8"), []);
    assert_eq!(app.get::<Tilemap>(map).layer(layer).objects().len(), 1);
}

#[test]
fn objects_that_share_an_id_move_and_go_one_by_one() {
    let (mut app, (map, layer)) = (live(), with_objects(&[(0, 8.0, 8.0), (0, 30.0, 8.0), (0, 50.0, 8.0)]));
    let map = app.spawn(Tilemap::new(map));
    app.settle();
    let [first, second, third] = ["8", "30", "50"].map(|name| named(&mut app, name));
    app.get_mut::<Transform>(third).translation.x = 70.0;
    app.entity(second).despawn();
    app.settle();
    let objects = app.get::<Tilemap>(map).layer(layer).objects();
    assert_eq!(objects.iter().map(|it| it.position().x).collect::<Vec<_>>(), [8.0, 70.0]);
    assert_eq!(["8", "50"].map(|name| named(&mut app, name)), [first, third]);
}

#[test]
fn a_reload_keeps_what_the_game_did_unless_the_file_disagrees() {
    let mut app = live();
    let handle = app
        .app
        .world_mut()
        .add_asset::<TilemapAsset>(with_objects(&[(1, 8.0, 8.0), (2, 30.0, 8.0), (3, 50.0, 8.0)]).0);
    let map = app.spawn(TilemapFile::new(handle.clone()));
    app.settle();
    let [walked, taken, contested] = ["8", "30", "50"].map(|name| named(&mut app, name));
    for entity in [walked, contested] {
        app.get_mut::<Transform>(entity).translation.y = -40.0;
    }
    app.entity(taken).despawn();
    app.settle();

    let saved = with_objects(&[(1, 8.0, 8.0), (2, 30.0, 8.0), (3, 50.0, 70.0), (4, 90.0, 8.0)]).0;
    app.app.world_mut().resource_mut::<Assets<TilemapAsset>>().insert(&handle, saved.clone().into()).unwrap();
    let expected = with_objects(&[(1, 8.0, 40.0), (3, 50.0, 70.0), (4, 90.0, 8.0)]).0;
    assert_same("reloaded", &on_cpu(&expected, &Sprites::new(), &MapCamera::new(SIZE)), &app.settled());
    assert_eq!([walked, contested].map(|it| app.get::<Transform>(it).translation.y), [-40.0, -70.0]);

    app.entity(map).insert(TilemapFile::new(handle));
    assert_same("restarted", &on_cpu(&saved, &Sprites::new(), &MapCamera::new(SIZE)), &app.settled());
}

#[test]
fn despawning_the_objects_of_one_map_leaves_those_of_the_next() {
    let mut app = live();
    let map = app.spawn(Tilemap::new(with_objects(&[(1, 8.0, 8.0)]).0));
    app.settle();
    let (next, layer) = with_objects(&[(1, 30.0, 8.0)]);
    app.entity(map).despawn_related::<Children>().insert(Tilemap::new(next));
    app.settle();
    assert_eq!(app.get::<Tilemap>(map).layer(layer).objects().len(), 1);
    assert_eq!(all_named(&mut app, "30").len(), 1);
}
