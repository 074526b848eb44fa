//! Objects as entities, in an app with no renderer.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_tilewright::{Tilemap, TilemapAsset, TilemapFile, TilemapObject, TilewrightPlugin};
use tilewright::{LayerId, LayerKind, MapPoint, Object, Property};

use crate::support::patterned;

fn chest(id: u32, gold: i64) -> Object {
    let properties = [("gold", Property::Int(gold))].into_iter().collect();
    Object::new(id, MapPoint::new(20.0, 30.0)).with_class("chest").with_properties(properties)
}

fn server(objects: Vec<Object>) -> (App, Entity, LayerId) {
    let (mut app, (mut map, _)) = (App::new(), patterned());
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), TransformPlugin, TilewrightPlugin::default()));
    let layer = map.add_layer("things", LayerKind::Objects);
    map.set_origin(MapPoint::new(1000.0, 0.0));
    map.layer_mut(layer).set_offset([1.0, 2.0]).set_objects(objects).unwrap();
    let entity = app.world_mut().spawn((Tilemap::new(map), Transform::from_xyz(0.0, 100.0, 7.0))).id();
    app.update();
    (app, entity, layer)
}

/// With their gold, from the poorest.
fn chests(app: &mut App) -> Vec<(i64, Entity)> {
    let mut objects = app.world_mut().query::<(&TilemapObject, Entity)>();
    let gold = |chest: &TilemapObject| chest.properties().get("gold").and_then(Property::as_int).unwrap();
    let mut chests: Vec<_> = objects.iter(app.world()).map(|(chest, entity)| (gold(chest), entity)).collect();
    chests.sort();
    chests
}

#[test]
fn an_object_is_a_child_at_its_place() {
    let (mut app, map, layer) = server(vec![chest(1, 5).with_rotation(FRAC_PI_2.into()).with_visible(false)]);
    let [(5, entity)] = chests(&mut app)[..] else { panic!("there is one chest, with 5 gold") };
    let chest = app.world().entity(entity);
    let transform = chest.get::<GlobalTransform>().unwrap();
    assert_eq!(transform.translation(), Vec3::new(1021.0, 68.0, 8.0));
    assert!(transform.right().abs_diff_eq(Vec3::NEG_Y, 1e-6), "it is turned clockwise");
    assert_eq!(chest.get::<Name>().unwrap().as_str(), "chest");
    assert_eq!(chest.get::<TilemapObject>().unwrap().layer(), layer);
    assert_eq!((chest.get(), chest.get()), (Some(&ChildOf(map)), Some(&Visibility::Hidden)));

    app.world_mut().entity_mut(map).insert(Anchor::TOP_LEFT);
    app.update();
    assert_eq!(app.world().get::<GlobalTransform>(entity).unwrap().translation(), Vec3::new(21.0, 68.0, 8.0));
}

#[test]
fn only_the_objects_that_change_get_new_entities() {
    let (mut app, map, layer) = server(vec![chest(1, 10), chest(2, 20), chest(3, 30), chest(4, 40)]);
    let before = chests(&mut app);
    app.world_mut().despawn(before[0].1);
    let objects = vec![chest(5, 50), chest(3, 31), chest(2, 20), chest(1, 10)];
    app.world_mut().get_mut::<Tilemap>(map).unwrap().layer_mut(layer).set_objects(objects).unwrap();
    app.update();
    let after = chests(&mut app);
    assert_eq!(after.iter().map(|chest| chest.0).collect::<Vec<_>>(), [20, 31, 50]);
    assert_eq!(after[0], before[1]);

    app.world_mut().entity_mut(map).remove::<Tilemap>();
    app.update();
    assert_eq!(chests(&mut app), []);
}

#[test]
fn objects_go_with_their_map_or_their_layer() {
    let (mut app, map, _) = server(vec![chest(1, 10)]);
    app.world_mut().entity_mut(map).insert(Tilemap::new(patterned().0));
    app.update();
    assert_eq!(chests(&mut app), []);

    let (mut app, map, _) = server(vec![chest(1, 10), chest(2, 20)]);
    let taken = chests(&mut app)[0].1;
    app.world_mut().entity_mut(taken).remove::<ChildOf>();
    app.world_mut().despawn(map);
    assert_eq!(chests(&mut app), []);
}

#[test]
fn inserting_a_file_again_restarts_its_level() {
    let (mut app, entity, layer) = server(vec![chest(1, 10), chest(2, 20)]);
    let map = tilewright::Map::clone(app.world().get::<Tilemap>(entity).unwrap());
    let file = TilemapFile::new(app.world_mut().add_asset::<TilemapAsset>(map));
    app.world_mut().entity_mut(entity).insert(file.clone());
    app.update();
    let before = chests(&mut app);
    app.world_mut().despawn(before[0].1);
    app.world_mut().get_mut::<Tilemap>(entity).unwrap().layer_mut(layer).set_opacity(0.5);

    app.world_mut().entity_mut(entity).insert(file);
    app.update();
    let after = chests(&mut app);
    assert_eq!(after.iter().map(|chest| chest.0).collect::<Vec<_>>(), [10, 20]);
    assert_ne!(after[1], before[1]);
    assert_eq!(app.world().get::<Tilemap>(entity).unwrap().layer(layer).opacity(), 1.0);
}
