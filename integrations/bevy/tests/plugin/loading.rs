//! Maps through the asset server.

use std::fs;
use std::path::Path;

use bevy::asset::LoadState;
use bevy::camera::Viewport;
use bevy::prelude::*;
use bevy_tilewright::{Tilemap, TilemapAsset, TilemapFile, TilemapObject};
use tilewright::{Cell, Sprites, Value};

use crate::offscreen::Offscreen;
use crate::support::*;

pub fn write_tiles(folder: &Path, colors: [[u8; 3]; 2]) {
    image::RgbImage::from_fn(16, 8, |x, _| colors[x as usize / 8].into())
        .save(folder.join("tiles.png"))
        .unwrap();
}

pub fn write_map(path: &Path, image: &str, cells: &str) {
    let text = format!(
        r#"<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
            <tileset firstgid="1" name="tiles" tilewidth="8" tileheight="8"><image source="{image}"/></tileset>
            <layer name="ground" width="2" height="1"><data encoding="csv">{cells}</data></layer>
            <objectgroup name="things"><object id="1" name="door" x="4" y="6"/></objectgroup>
        </map>"#
    );
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

pub fn load<A: Asset>(app: &Offscreen, path: &'static str) -> Handle<A> {
    app.app.world().resource::<AssetServer>().load(path)
}

#[track_caller]
pub fn wait_for_cells<const N: usize>(app: &mut Offscreen, colors: [[u8; 3]; N]) {
    app.until(&format!("the cells are {colors:?}"), |app| {
        let picture = app.picture();
        (0..).zip(colors).all(|(cell, color)| rgb(&picture, 8 * cell + 4, 4) == color)
    });
}

#[test]
fn the_examples_map_looks_as_it_does_from_the_disk() {
    let mut app = Offscreen::empty();
    let camera = app.camera();
    app.spawn((camera, bevy::camera::CompositingSpace::Srgb, Transform::from_xyz(320.0, -200.0, 0.0)));
    let entity = app.spawn(TilemapFile::new(load(&app, "island.tmx")));
    app.until("it has loaded", |app| app.entity(entity).contains::<Tilemap>());
    let map = tilewright::load(examples_assets().join("island.tmx")).unwrap();
    let mut camera = tilewright::Camera::new(SIZE);
    camera.set_center(tilewright::MapPoint::new(320.0, 200.0));
    assert_same("island", &on_cpu(&map, &Sprites::new(), &camera), &app.settled());
}

#[test]
fn a_map_reloads_when_it_or_its_image_is_saved_and_outlives_a_bad_save() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("maps/one.tmx");
    write_tiles(folder.path(), [RED, GREEN]);
    write_map(&path, "../tiles.png", "1,2");
    let mut app = Offscreen::watching(folder.path());
    app.corner_camera();
    let handle = load(&app, "maps/one.tmx");
    app.spawn(TilemapFile::new(handle.clone()));
    wait_for_cells(&mut app, [RED, GREEN]);
    let door = |app: &mut Offscreen| {
        let world = app.app.world_mut();
        world.query_filtered::<Entity, With<TilemapObject>>().single(world).unwrap()
    };
    let first_door = door(&mut app);

    write_map(&path, "../tiles.png", "2,1");
    wait_for_cells(&mut app, [GREEN, RED]);
    write_map(&path, "../tiles.png", "2,oops");
    app.until("the reload fails", |app| {
        app.app.world().resource::<AssetServer>().load_state(&handle).is_failed()
    });
    wait_for_cells(&mut app, [GREEN, RED]);
    write_map(&path, "../tiles.png", "1,1");
    wait_for_cells(&mut app, [RED, RED]);
    write_tiles(folder.path(), [BLUE, WHITE]);
    wait_for_cells(&mut app, [BLUE, BLUE]);
    assert_eq!(door(&mut app), first_door);
}

#[test]
fn each_entity_edits_its_own_copy_from_the_frame_in_which_it_arrives() {
    let (mut app, (map, ground)) = (Offscreen::empty(), patterned());
    let handle = app.app.world_mut().add_asset::<TilemapAsset>(map);
    let [edited, other] = [(); 2].map(|()| app.spawn(TilemapFile::new(handle.clone())));
    app.app.update();
    app.get_mut::<Tilemap>(edited).layer_mut(ground).set(Cell::new(0, 0), Value::Empty).unwrap();
    app.settle();
    let is_erased = |entity| app.get::<Tilemap>(entity).layer(ground).get(Cell::new(0, 0)) == Value::Empty;
    assert_eq!([edited, other].map(is_erased), [true, false]);
}

/// Two maps of two cells, side by side, which the world finds by a pattern.
fn world_folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    write_tiles(folder.path(), [RED, GREEN]);
    write_map(&folder.path().join("part-0-0.tmx"), "tiles.png", "1,1");
    write_map(&folder.path().join("part-1-0.tmx"), "tiles.png", "2,1");
    let world =
        r#"{"patterns": [{"regexp": "part-(\\d+)-(\\d+)\\.tmx", "multiplierX": 16, "multiplierY": 8}]}"#;
    fs::write(folder.path().join("all.world"), world).unwrap();
    folder
}

#[test]
fn the_levels_of_a_world_lie_side_by_side() {
    let folder = world_folder();
    let mut app = Offscreen::watching(folder.path());
    app.corner_camera();
    let handle = load(&app, "all.world");
    for index in 0..2 {
        app.spawn(TilemapFile::new(handle.clone()).with_level_index(index));
    }
    wait_for_cells(&mut app, [RED, RED, GREEN, RED]);
    let levels = app.app.world().resource::<Assets<TilemapAsset>>().get(&handle).unwrap().levels();
    assert_eq!(levels.iter().map(|level| level.name()).collect::<Vec<_>>(), ["part-0-0", "part-1-0"]);
}

#[test]
fn a_level_is_chosen_by_name_and_reloads() {
    let folder = world_folder();
    let mut app = Offscreen::watching(folder.path());
    app.corner_camera();
    let file = TilemapFile::new(load(&app, "all.world"));
    let entity = app.spawn(file.clone().with_level("part-1-0"));
    wait_for_cells(&mut app, [BLACK, BLACK, GREEN, RED]);
    app.settle();
    write_tiles(folder.path(), [BLUE, WHITE]);
    wait_for_cells(&mut app, [BLACK, BLACK, WHITE, BLUE]);
    app.entity(entity).insert(file.clone().with_level("part-0-0"));
    wait_for_cells(&mut app, [BLUE, BLUE, BLACK, BLACK]);

    let lost = [file.clone().with_level("cellar"), file.with_level_index(2)].map(|file| app.spawn(file));
    app.settle();
    assert!(lost.into_iter().all(|entity| !app.entity(entity).contains::<Tilemap>()));
}

#[test]
fn a_manifest_loads_and_reloads_though_its_extension_is_not_ours() {
    let folder = tempfile::tempdir().unwrap();
    write_tiles(folder.path(), [RED, GREEN]);
    let manifest = "tile_size = 8\n[[layer]]\nname = 'ground'\ntiles = 'cells.csv'\ntileset = 'tiles.png'\n";
    fs::write(folder.path().join("map.toml"), manifest).unwrap();
    fs::write(folder.path().join("cells.csv"), "2,1\n").unwrap();
    let mut app = Offscreen::watching(folder.path());
    app.corner_camera();
    app.spawn(TilemapFile::new(load(&app, "map.toml")));
    wait_for_cells(&mut app, [GREEN, RED]);
    fs::write(folder.path().join("cells.csv"), "1,2\n").unwrap();
    wait_for_cells(&mut app, [RED, GREEN]);
}

#[test]
fn a_material_reloads_and_outlives_a_mistake_and_a_camera_is_lit() {
    let folder = tempfile::tempdir().unwrap();
    write_tiles(folder.path(), [[255, 255, 0], [0, 0, 255]]);
    let write = |color: &str| {
        fs::write(
            folder.path().join("m.wgsl"),
            format!("fn shade(s: Surface) -> vec3f {{ return {color}; }}"),
        )
        .unwrap();
    };
    let manifest = "tile_size = 8\n[[layer]]\nname = 'a'\ntiles = 'cells.csv'\ntileset = 'tiles.png'\nmaterial = [{ wgsl = 'm.wgsl' }]";
    fs::write(folder.path().join("map.toml"), manifest).unwrap();
    fs::write(folder.path().join("cells.csv"), "1,2\n").unwrap();
    write("s.color.bgr");
    let mut app = Offscreen::watching(folder.path());
    let (camera, handle) = (app.corner_camera(), load(&app, "map.toml"));
    app.spawn(TilemapFile::new(handle.clone()));
    wait_for_cells(&mut app, [[0, 255, 255], [255, 0, 0]]);
    write("oops");
    app.until("the reload fails", |app| {
        app.app.world().resource::<AssetServer>().load_state(&handle).is_failed()
    });
    wait_for_cells(&mut app, [[0, 255, 255], [255, 0, 0]]);
    write("s.color.rgb");
    wait_for_cells(&mut app, [[255, 255, 0], [0, 0, 255]]);

    let mut lighting = tilewright::Lighting::new(tilewright::Color::rgb(255, 0, 0));
    let lamp = tilewright::Light::new(tilewright::MapPoint::new(12.0, 4.0), tilewright::Color::WHITE, 4.0);
    lighting.lights_mut().push(lamp.with_softness(0.0));
    app.entity(camera).insert(bevy_tilewright::TilemapLighting(lighting));
    wait_for_cells(&mut app, [[255, 0, 0], [0, 0, 255]]);
}

#[test]
fn an_error_names_the_file_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let assets = folder.path().join("assets");
    write_tiles(folder.path(), [RED, GREEN]);
    write_map(&assets.join("outside.tmx"), "../tiles.png", "1,2");
    write_map(&assets.join("bad.tmx"), "tiles.png", "1,oops");
    write_tiles(&assets, [RED, GREEN]);
    let mut app = Offscreen::watching(&assets);
    for (path, expected) in
        [("outside.tmx", ["tiles.png", "outside the asset folder"]), ("bad.tmx", ["bad.tmx", "oops"])]
    {
        let (handle, server) =
            (load::<TilemapAsset>(&app, path), app.app.world().resource::<AssetServer>().clone());
        app.until("it has loaded or failed", |_| {
            matches!(server.load_state(&handle), LoadState::Loaded | LoadState::Failed(_))
        });
        let LoadState::Failed(error) = server.load_state(&handle) else { panic!("{path} has loaded") };
        assert!(expected.iter().all(|part| error.to_string().contains(part)), "{error}");
    }
}

#[test]
fn an_ldtk_level_is_cut_off_at_its_edge_and_nothing_else_is() {
    let folder = tempfile::tempdir().unwrap();
    write_tiles(folder.path(), [RED, GREEN]);
    let project = r#"{"jsonVersion": "1.5.3", "defaultGridSize": 8, "worldLayout": "Free",
        "defs": {"tilesets": [{"uid": 1, "identifier": "T", "relPath": "tiles.png", "pxWid": 16, "tileGridSize": 8}]},
        "levels": [{"identifier": "Hall", "iid": "hall", "uid": 2,
            "worldX": 8, "worldY": 0, "pxWid": 11, "pxHei": 8,
            "layerInstances": [{"__identifier": "Walls", "__type": "Tiles", "__cWid": 2, "__cHei": 1, "__gridSize": 8,
                "__tilesetDefUid": 1, "layerDefUid": 0,
                "gridTiles": [{"px": [0, 0], "src": [0, 0]}, {"px": [8, 0], "src": [8, 0]}]}]}]}"#;
    fs::write(folder.path().join("house.ldtk"), project).unwrap();
    let mut app = Offscreen::watching(folder.path());
    let camera = app.corner_camera();
    app.spawn(TilemapFile::new(load(&app, "house.ldtk")));
    app.spawn((Sprite::from_color(bevy_color(BLUE), Vec2::splat(8.0)), Transform::from_xyz(28.0, -4.0, 9.0)));
    wait_for_cells(&mut app, [BLACK, RED]);
    let picture = app.settled();
    assert_eq!([18, 19, 28].map(|x| rgb(&picture, x, 4)), [GREEN, BLACK, BLUE]);

    let right_half =
        Viewport { physical_position: [64, 0].into(), physical_size: [64, 96].into(), ..default() };
    app.get_mut::<Camera>(camera).viewport = Some(right_half);
    app.entity(camera).insert(Transform::from_xyz(32.0, -48.0, 0.0));
    let picture = app.settled();
    assert_eq!([18, 19, 28].map(|x| rgb(&picture, 64 + x, 4)), [GREEN, BLACK, BLUE]);
    app.entity(camera).insert(Transform::from_xyz(5000.0, 5000.0, 0.0));
    assert_eq!(rgb(&app.settled(), 82, 4), BLACK);
}
