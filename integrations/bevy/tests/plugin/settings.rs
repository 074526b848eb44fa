//! Rules, materials, light, fog and hidden layers as components.

use bevy::camera::Viewport;
use bevy::prelude::*;
use bevy_tilewright::prelude::*;
use tilewright::Project;

use crate::offscreen::Offscreen;
use crate::support::*;

/// 16x12 white cells, with the number 1 in column 8 of the layer `walls`.
fn room() -> Map {
    let cells = CellRect::new(0, 0, 16, 12);
    let mut map = Map::bounded([8, 8], cells).unwrap();
    let (floor, walls) = (add_filled(&mut map, cells, WHITE), map.add_layer("walls", LayerKind::Numbers));
    map.layer_mut(floor).set_name("floor");
    map.layer_mut(walls).fill(CellRect::new(8, 0, 1, 12), 1).unwrap();
    map
}

fn walls() -> TilemapBarriers {
    TilemapBarriers::default().layer("walls", Barrier::WALL)
}

#[test]
fn rules_and_materials_follow_their_components_and_are_no_edits() {
    let (mut app, mut map) = (Offscreen::empty(), room());
    app.corner_camera();
    flat_tile(&mut map, [8, 8], RED);
    map.add_layer("bricks", LayerKind::Tiles);
    let rules = Rules::new(&map.tilesets()[1], [Rule::new("1").unwrap().tiles([0])]).unwrap();
    let file = TilemapFile::new(app.app.world_mut().add_asset(map)).keep_edits().with_save_name("room");
    let entity = app.spawn(file);
    assert_eq!(rgb(&app.settled(), 68, 4), WHITE);
    let dye =
        MapMaterial::new("dye", "var<private> dye: vec3f; fn shade(s: Surface) -> vec3f { return dye; }")
            .unwrap();
    let materials = TilemapMaterials::default().with("floor", dye);
    app.entity(entity).insert((TilemapRules::default().with("bricks", "walls", rules), materials));
    app.get_mut::<TilemapMaterials>(entity).get_mut("floor").unwrap().set("dye", &[0.0, 1.0, 0.0]).unwrap();
    let picture = app.settled();
    assert_eq!([4, 68].map(|x| rgb(&picture, x, 4)), [GREEN, RED]);
    app.get_mut::<TilemapMaterials>(entity).get_mut("floor").unwrap().set("dye", &[0.0, 0.0, 1.0]).unwrap();
    assert_eq!(rgb(&app.next(), 4, 4), BLUE);
    assert!(app.app.world_mut().tilemap_edits().unwrap().map("room#").unwrap().is_empty());
    app.entity(entity).remove::<TilemapMaterials>();
    assert_eq!(rgb(&app.settled(), 4, 4), WHITE);
}

#[test]
fn a_light_goes_with_its_entity_and_walls_cast_its_shadow() {
    let mut app = Offscreen::empty();
    let camera = app.corner_camera();
    app.entity(camera).insert(TilemapLighting::new(Color::BLACK));
    let map = app.spawn((Tilemap::new(room()), walls(), Transform::from_xyz(-16.0, 0.0, 0.0)));
    let mut light = TilemapLight::new(bevy_color(GREEN), 200.0);
    light.softness = 0.0;
    let lamp = app.spawn((light, Transform::from_xyz(20.0, -48.0, 0.0)));
    let seen = |app: &mut Offscreen| {
        let picture = app.settled();
        [[20, 10], [20, 90], [90, 48]].map(|[x, y]| rgb(&picture, x, y))
    };
    assert_eq!(seen(&mut app), [GREEN, GREEN, BLACK]);
    app.entity(map).remove::<TilemapBarriers>();
    assert_eq!(seen(&mut app), [GREEN; 3]);
    app.entity(lamp).insert(light.with_cone(1.0));
    app.get_mut::<Transform>(lamp).rotate_z(std::f32::consts::FRAC_PI_2);
    assert_eq!(seen(&mut app), [GREEN, BLACK, BLACK]);
    app.entity(lamp).insert(Visibility::Hidden);
    assert_eq!(seen(&mut app), [BLACK; 3]);
}

#[test]
fn fog_lifts_across_levels_and_a_save_remembers_but_does_not_see() {
    let (mut app, mut right) = (Offscreen::empty(), room());
    let camera = app.corner_camera();
    right.set_origin(MapPoint::new(128.0, 0.0));
    let project =
        app.app.world_mut().add_asset(Project::from_levels([("left", room()), ("right", right)]).unwrap());
    let root =
        app.spawn((TilemapLevels::new(project), walls(), TilemapFog::new(bevy_color(RED), bevy_color(BLUE))));
    let viewer = app.spawn((FogViewer::new(30), Transform::from_xyz(100.0, -48.0, 0.0)));
    app.until("both have loaded", |app| !app.get::<TilemapLevels>(root).is_loading());
    app.get_mut::<Transform>(camera).translation.x = 160.0;
    let seen = |app: &mut Offscreen| {
        let picture = app.settled();
        [110, 160, 220].map(|x| rgb(&picture, x - 96, 48))
    };
    assert_eq!(seen(&mut app), [WHITE, WHITE, RED]);
    let saved = app.app.world_mut().tilemap_edits().unwrap();
    app.get_mut::<Transform>(viewer).translation.x = 230.0;
    assert_eq!(seen(&mut app), [BLUE, BLUE, WHITE]);
    app.entity(viewer).despawn();
    app.app.world_mut().set_tilemap_edits(saved);
    assert_eq!(seen(&mut app), [BLUE, BLUE, RED]);
    app.entity(root).remove::<TilemapFog>();
    assert_eq!(seen(&mut app), [WHITE; 3]);
}

#[test]
fn opaque_fog_leaves_no_outline_from_afar() {
    let mut app = Offscreen::empty();
    let camera = app.camera();
    app.spawn((camera, Transform::from_scale(Vec3::new(4.5, 4.5, 1.0))));
    app.spawn((Tilemap::new(room()), TilemapFog::default()));
    assert!(app.settled().pixels().all(|pixel| pixel.0[..3] == BLACK));
}

#[test]
fn one_camera_hides_a_layer_that_another_shows_from_near_and_far() {
    let (mut app, mut map) = (Offscreen::empty(), room());
    let roof = add_filled(&mut map, CellRect::new(0, 0, 16, 12), RED);
    map.layer_mut(roof).set_name("roof");
    app.spawn((Tilemap::new(map), bevy::sprite::Anchor::CENTER));
    let cameras = [0, 1].map(|order| {
        let viewport = Viewport {
            physical_position: [64 * order, 0].into(),
            physical_size: [64, 96].into(),
            ..default()
        };
        let camera = app.camera();
        app.spawn((camera, Camera { order: order as isize, viewport: Some(viewport), ..default() }))
    });
    app.entity(cameras[0]).insert(HiddenLayers::new(["roof"]));
    for scale in [0.5, 9.0] {
        cameras.into_iter().for_each(|it| app.get_mut::<Transform>(it).scale = Vec3::new(scale, scale, 1.0));
        let picture = app.settled();
        assert_eq!([32, 96].map(|x| rgb(&picture, x, 48)), [WHITE, RED], "at {scale}");
    }
}
