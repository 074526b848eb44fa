//! Every kind of camera and transform gives the picture that the CPU renderer does.

use std::f32::consts::FRAC_PI_2;
use std::time::Duration;

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{CompositingSpace, Hdr, Viewport};
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy::time::TimeUpdateStrategy;
use bevy::window::RequestRedraw;
use bevy_tilewright::{Tilemap, TilemapFilter, TilemapSprites, TilemapStats, to_tilewright_image};
use tilewright::{Cell, CellRect, Filter, LayerKind, Map, MapPoint, Sprites, TilesetOptions, Value};

use crate::offscreen::Offscreen;
use crate::support::*;

#[test]
fn hdr_and_multisampling_leave_the_picture_alone() {
    let (mut app, (map, _)) = (Offscreen::empty(), patterned());
    let expected = on_cpu(&map, &Sprites::new(), &tilewright::Camera::new(SIZE));
    let camera = app.corner_camera();
    app.spawn(Tilemap::new(map));
    for hdr in [false, true] {
        if hdr {
            app.entity(camera).insert(Hdr);
        }
        for msaa in [Msaa::Off, Msaa::Sample4] {
            app.entity(camera).insert(msaa);
            assert_same(&format!("hdr-{hdr}-{msaa:?}"), &expected, &app.settled());
        }
    }
}

#[test]
fn layers_blend_in_the_cameras_compositing_space() {
    let (mut app, mut map) = (Offscreen::empty(), Map::new([8, 8]).unwrap());
    let veil = add_filled(&mut map, CellRect::new(0, 0, 4, 4), WHITE);
    map.layer_mut(veil).set_opacity(0.5);
    let camera = app.corner_camera();
    app.spawn(Tilemap::new(map));
    assert!(rgb(&app.settled(), 5, 5)[0].abs_diff(188) <= 1, "half of white's light");
    app.entity(camera).insert(CompositingSpace::Srgb);
    assert!(rgb(&app.settled(), 5, 5)[0].abs_diff(128) <= 1, "half of white's stored value");
}

#[test]
fn the_map_and_the_camera_take_any_transform() {
    let (mut app, (map, _)) = (Offscreen::empty(), patterned());
    let camera = app.camera();
    let camera = app.spawn((camera, CompositingSpace::Srgb));
    let entity = app.spawn((Tilemap::new(map.clone()), Anchor::CENTER));
    let mut centered = tilewright::Camera::new(SIZE);
    centered.set_center(MapPoint::new(48.0, 36.0));
    let check = |app: &mut Offscreen, name, change: &dyn Fn(&mut tilewright::Camera)| {
        let mut expected = centered;
        change(&mut expected);
        assert_same(name, &on_cpu(&map, &Sprites::new(), &expected), &app.settled());
    };
    check(&mut app, "centered", &|_| {});
    app.entity(entity).insert(Transform::from_xyz(10.0, 5.0, 0.0));
    check(&mut app, "moved", &|camera| _ = camera.set_center(MapPoint::new(38.0, 41.0)));
    app.entity(entity).insert(Transform::from_rotation(Quat::from_rotation_z(-FRAC_PI_2)));
    check(&mut app, "turned", &|camera| _ = camera.set_axes([0.0, 1.0], [-1.0, 0.0]));
    app.entity(entity).insert(Transform::from_scale(Vec3::new(-2.0, 1.0, 1.0)));
    check(&mut app, "mirrored", &|camera| _ = camera.set_axes([-2.0, 0.0], [0.0, 1.0]));

    app.entity(entity).insert(Transform::IDENTITY);
    let zoom =
        |scale| Projection::from(OrthographicProjection { scale, ..OrthographicProjection::default_2d() });
    app.entity(camera).insert(zoom(1.0 / 3.0));
    check(&mut app, "zoomed", &|camera| _ = camera.set_zoom(3.0));
    app.entity(camera).insert(zoom(0.4));
    app.entity(entity).insert(TilemapFilter(Filter::Smooth));
    check(&mut app, "smooth", &|camera| _ = camera.set_zoom(2.5).set_filter(Filter::Smooth));

    app.entity(entity).insert(Transform::from_scale(Vec3::ZERO));
    assert_eq!(rgb(&app.settled(), 64, 48), BLACK);
}

#[test]
fn each_camera_draws_its_own_render_layers_in_its_own_viewport() {
    let mut app = Offscreen::empty();
    let [red, _green] = [(RED, 0), (GREEN, 1)].map(|(color, layer)| {
        let mut map = Map::new([8, 8]).unwrap();
        add_filled(&mut map, CellRect::new(0, 0, 2, 2), color);
        app.spawn((Tilemap::new(map), RenderLayers::layer(layer)))
    });
    let views = [([0, 0], 0, 0.0), ([64, 0], 1, 0.0), ([64, 48], 0, 16.0)];
    for (order, (corner, layer, x)) in (0..).zip(views) {
        let viewport =
            Viewport { physical_position: corner.into(), physical_size: [64, 48].into(), ..default() };
        let (camera, settings) = (app.camera(), Camera { order, viewport: Some(viewport), ..default() });
        app.spawn((camera, settings, RenderLayers::layer(layer), Transform::from_xyz(x, 0.0, 0.0)));
    }
    let squares = |shown: &[([u32; 2], [u8; 3])]| {
        image::RgbaImage::from_fn(SIZE[0], SIZE[1], |x, y| {
            let is_here =
                |([left, top], _): &&([u32; 2], _)| x.wrapping_sub(*left) < 16 && y.wrapping_sub(*top) < 16;
            let [r, g, b] = shown.iter().find(is_here).map_or(BLACK, |square| square.1);
            // No camera draws the bottom left quarter.
            [r, g, b, if x < 64 && y >= 48 { 0 } else { 255 }].into()
        })
    };
    let opaque = |mut picture: image::RgbaImage| {
        picture.pixels_mut().for_each(|pixel| pixel[3] = 255);
        picture
    };
    let all = squares(&[([32, 24], RED), ([96, 24], GREEN), ([80, 72], RED)]);
    assert_same("cameras", &opaque(all), &opaque(app.settled()));
    app.entity(red).insert(Visibility::Hidden);
    assert_same("hidden", &opaque(squares(&[([96, 24], GREEN)])), &opaque(app.next()));
}

#[test]
fn edits_and_batched_sprites_show_in_the_same_frame() {
    let (mut app, (mut map, ground)) = (Offscreen::empty(), patterned());
    app.corner_camera();
    let entity = app.spawn(Tilemap::new(map.clone()));
    app.settle();

    let mut sprites = Sprites::new();
    let image = sprites.add_image(&to_tilewright_image(&Image::default()).unwrap()).unwrap();
    sprites
        .layer_mut(ground)
        .push(tilewright::Sprite::new(image, MapPoint::new(30.0, 20.0)).with_scale([6.0, 4.0]));
    map.layer_mut(ground).set(Cell::new(7, 2), Value::Empty).unwrap();
    app.get_mut::<Tilemap>(entity).layer_mut(ground).set(Cell::new(7, 2), Value::Empty).unwrap();
    app.entity(entity).insert(TilemapSprites(sprites.clone()));
    let (picture, camera) = (app.next(), tilewright::Camera::new(SIZE));
    assert_eq!([rgb(&picture, 30, 18), rgb(&picture, 60, 20)], [WHITE, BLACK]);
    assert_same("edited", &on_cpu(&map, &sprites, &camera), &picture);
    assert_eq!(app.app.world().resource::<TilemapStats>().get().sprites_drawn, 1);

    app.entity(entity).remove::<TilemapSprites>();
    assert_same("no-sprites", &on_cpu(&map, &Sprites::new(), &camera), &app.next());
    app.entity(entity).despawn();
    assert_eq!(rgb(&app.next(), 5, 5), BLACK);
}

#[test]
fn animations_follow_virtual_time() {
    let (mut app, mut map) = (Offscreen::empty(), Map::new([8, 8]).unwrap());
    let frame_time = Duration::from_millis(100);
    let options = TilesetOptions::default().animation(0, [(0, frame_time), (1, frame_time)]);
    let tiles =
        map.add_collection("lamp", [(0, flat([8, 8], RED)), (1, flat([8, 8], GREEN))], &options).unwrap();
    let layer = map.add_layer("lamps", LayerKind::Tiles);
    map.layer_mut(layer).set(Cell::new(0, 0), tiles.tile(0)).unwrap();
    app.app.insert_resource(TimeUpdateStrategy::ManualDuration(frame_time));
    app.corner_camera();
    app.spawn(Tilemap::new(map));
    app.settle();
    let two_frames = |app: &mut Offscreen| [(); 2].map(|()| rgb(&app.next(), 4, 4));
    assert!([[RED, GREEN], [GREEN, RED]].contains(&two_frames(&mut app)));
    app.app.world_mut().resource_mut::<Time<Virtual>>().pause();
    assert!([[RED; 2], [GREEN; 2]].contains(&two_frames(&mut app)));
}

#[test]
fn a_change_asks_for_a_few_more_frames_and_then_the_app_rests() {
    let mut app = Offscreen::empty();
    let camera = app.corner_camera();
    app.spawn(Tilemap::new(patterned().0));
    app.settle();
    let asks = [(); 4].map(|()| {
        app.entity(camera).insert(Transform::from_xyz(60.0, -40.0, 0.0));
        app.app.world_mut().resource_mut::<Messages<RequestRedraw>>().clear();
        app.app.update();
        !app.app.world().resource::<Messages<RequestRedraw>>().is_empty()
    });
    assert_eq!(asks, [true, true, false, false]);
}
