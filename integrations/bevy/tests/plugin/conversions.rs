//! From the cursor to the world to a cell, and back.

use bevy::camera::Viewport;
use bevy::camera::visibility::RenderLayers;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy::window::{PrimaryWindow, WindowResolution};
use bevy_tilewright::{Tilemap, TilemapCursor};
use tilewright::{Cell, MapPoint, ScreenPoint};

use crate::offscreen::Offscreen;
use crate::support::*;

#[test]
fn rows_go_down_from_the_anchor() {
    let mut world = World::new();
    let transform = GlobalTransform::from(Transform::from_xyz(100.0, 50.0, 0.0).with_scale(Vec3::splat(2.0)));
    let plain = Tilemap::new(patterned().0);
    assert_eq!(plain.cell_to_world(&transform, Cell::new(1, 2)), Vec2::new(124.0, 10.0));
    assert_eq!(plain.world_to_cell(&transform, Vec2::new(117.0, 17.0)), Some(Cell::new(1, 2)));
    assert_eq!(plain.world_to_cell(&transform, Vec2::new(117.0, 51.0)), None);

    let anchored = world.spawn((plain, Anchor::BOTTOM_LEFT));
    let anchored = anchored.get::<Tilemap>().unwrap();
    assert_eq!(anchored.world_to_map(&transform, Vec2::new(100.0, 50.0)), MapPoint::new(0.0, 72.0));
    assert_eq!(anchored.map_to_world(&transform, MapPoint::new(96.0, 0.0)), Vec2::new(292.0, 194.0));
}

#[test]
fn a_cell_is_drawn_where_the_conversions_put_it() {
    let (mut app, (mut map, ground)) = (Offscreen::empty(), patterned());
    let (cell, marker) = (Cell::new(8, 3), flat_tile(&mut map, [8, 8], WHITE));
    map.layer_mut(ground).set(cell, marker).unwrap();
    let camera = app.camera();
    let camera =
        app.spawn((camera, Transform::from_xyz(9.0, 4.0, 0.0).with_rotation(Quat::from_rotation_z(0.3))));
    let parent = app.spawn((Visibility::default(), Transform::from_rotation(Quat::from_rotation_z(2.0))));
    let stretched = Transform::from_scale(Vec3::new(1.3, -0.9, 1.0));
    let entity = app.spawn((Tilemap::new(map), Anchor::CENTER, stretched, ChildOf(parent)));
    let picture = app.settled();

    let (tilemap, transform) = (app.get::<Tilemap>(entity), app.get(entity));
    let (camera, camera_transform) = (app.get::<Camera>(camera), app.get(camera));
    let pixel = camera
        .world_to_viewport(camera_transform, tilemap.cell_to_world(transform, cell).extend(0.0))
        .unwrap();
    assert_eq!(rgb(&picture, pixel.x as u32, pixel.y as u32), WHITE);
    let ours = tilemap.camera(transform, camera, camera_transform).unwrap();
    assert_eq!(
        ours.screen_to_cell(ScreenPoint::new(pixel.x.into(), pixel.y.into()), tilemap, ground),
        Some(cell)
    );
}

#[test]
fn the_cursor_belongs_to_the_topmost_viewport_that_shows_a_map() {
    let mut app = Offscreen::empty();
    let resolution = WindowResolution::new(400, 200).with_scale_factor_override(2.0);
    let window = app.spawn((Window { resolution, ..default() }, PrimaryWindow));
    app.spawn(Tilemap::new(patterned().0));
    app.spawn(Camera2d);
    let viewport =
        Some(Viewport { physical_position: [320, 0].into(), physical_size: [80, 80].into(), ..default() });
    let inset = app.spawn((
        Camera2d,
        Camera { order: 1, viewport, ..default() },
        Transform::from_xyz(1000.0, 0.0, 0.0),
    ));
    app.spawn((
        Camera2d,
        Camera { order: 2, ..default() },
        RenderLayers::layer(1),
        Transform::from_xyz(-1000.0, 0.0, 0.0),
    ));
    app.app.update();
    app.app.update();
    let mut under = |cursor: Option<[f32; 2]>| {
        app.get_mut::<Window>(window).set_cursor_position(cursor.map(Vec2::from));
        let point = app.app.world_mut().run_system_once(|cursor: TilemapCursor| cursor.world()).unwrap();
        point.map(|point| point.round().to_array())
    };
    assert_eq!(under(Some([110.0, 70.0])), Some([10.0, -20.0]));
    assert_eq!(under(Some([185.0, 10.0])), Some([1005.0, 10.0]));
    assert_eq!(under(None), None);
    app.get_mut::<Window>(window).set_cursor_position(Some(Vec2::new(185.0, 10.0)));
    let camera = app.app.world_mut().run_system_once(|cursor: TilemapCursor| cursor.camera()).unwrap();
    assert_eq!(camera, Some(inset));
}
