//! A level's background and depth, and its tiles as Bevy's sprites.

use std::fs;

use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_tilewright::prelude::*;
use tilewright::Sprites;

use crate::offscreen::Offscreen;
use crate::support::*;

#[test]
fn a_background_lies_under_its_level_and_goes_with_its_component() {
    let mut map = Map::bounded([8, 8], CellRect::new(0, 0, 4, 4)).unwrap();
    add_filled(&mut map, CellRect::new(0, 0, 1, 1), RED);
    map.set_background(MapColor::rgb(0, 0, 255));
    let mut app = Offscreen::empty();
    app.corner_camera();
    let entity = app.spawn((Tilemap::new(map), TilemapBackground));
    let picture = app.settled();
    assert_eq!([4, 31, 32].map(|x| rgb(&picture, x, 4)), [RED, BLUE, BLACK]);
    app.entity(entity).remove::<TilemapBackground>();
    assert_eq!(rgb(&app.settled(), 31, 4), BLACK);

    let mut endless = Map::new([8, 8]).unwrap();
    endless.set_background(MapColor::rgb(0, 255, 0));
    app.spawn((Tilemap::new(endless), TilemapBackground));
    assert_eq!(rgb(&app.settled(), 100, 90), GREEN);
}

#[test]
fn a_level_of_more_depth_covers_one_of_less() {
    let folder = tempfile::tempdir().unwrap();
    let level = |name: &str, depth: i32, color: &str| {
        format!(
            r#"{{"identifier": "{name}", "iid": "{name}", "uid": {depth}, "worldDepth": {depth}, "__bgColor": "{color}",
            "worldX": 0, "worldY": 0, "pxWid": 16, "pxHei": 16, "layerInstances": []}}"#
        )
    };
    let (attic, cellar) = (level("attic", 1, "#ff0000"), level("cellar", 0, "#00ff00"));
    let project = format!(
        r#"{{"jsonVersion": "1.5.3", "worldLayout": "Free", "defs": {{}}, "levels": [{attic}, {cellar}]}}"#
    );
    fs::write(folder.path().join("house.ldtk"), project).unwrap();
    let mut app = Offscreen::watching(folder.path());
    app.corner_camera();
    let file =
        TilemapFile::new(app.app.world().resource::<AssetServer>().load("house.ldtk")).with_depth_step(10);
    let attic = app.spawn((file.clone().with_level("attic"), TilemapBackground));
    app.spawn((file.with_level("cellar"), TilemapBackground, Transform::from_xyz(8.0, 0.0, 5.0)));
    app.until("it has loaded", |app| app.entity(attic).contains::<Tilemap>());
    let picture = app.settled();
    assert_eq!([12, 20].map(|x| rgb(&picture, x, 4)), [RED, GREEN]);
}

#[test]
fn a_tile_looks_the_same_as_a_sprite_with_every_flip() {
    let (mut app, (mut map, ground)) = (Offscreen::empty(), patterned());
    app.corner_camera();
    let tile = map.tilesets()[0].tile(1).unwrap();
    map.layer_mut(ground).fill(CellRect::new(0, 0, 12, 9), Value::Empty).unwrap();
    let tilemap = Tilemap::new(map.clone());
    for bits in 0..8 {
        let flips = [Flip::HORIZONTAL, Flip::VERTICAL, Flip::DIAGONAL].into_iter().enumerate();
        let flip = flips.filter(|(at, _)| bits >> at & 1 == 1).fold(Flip::NONE, |all, (_, one)| all | one);
        map.layer_mut(ground).set(Cell::new(bits, 0), tile.with_flip(flip)).unwrap();
        let sprite =
            tilemap.tile_sprite(tile.with_flip(flip), &mut app.app.world_mut().resource_mut()).unwrap();
        app.spawn((sprite, Anchor::TOP_LEFT, Transform::from_xyz(8.0 * bits as f32, 0.0, 0.0)));
    }
    assert_same("tile-sprites", &on_cpu(&map, &Sprites::new(), &MapCamera::new(SIZE)), &app.settled());

    let part = Property::Tile { tileset: "set".into(), origin: [8, 0], size: [8, 8] };
    let images = &mut app.app.world_mut().resource_mut();
    assert_eq!(
        tilemap.property_sprite(&part, images).unwrap().image,
        tilemap.tile_sprite(tile, images).unwrap().image
    );
}
