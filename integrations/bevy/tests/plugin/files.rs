//! What a game gets from a map's files, in an app with no renderer.

use std::time::{Duration, Instant};
use std::{fs, thread};

use bevy::asset::LoadState;
use bevy::prelude::*;
use bevy_tilewright::{Tilemap, TilemapFile, TilemapObject, TilewrightPlugin};
use tempfile::TempDir;
use tilewright::{LoadOptions, Property};

use crate::log;

/// An asset folder with `tiles.png` and an empty folder `maps`.
struct Game(TempDir);

impl Game {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("maps")).unwrap();
        image::RgbImage::new(16, 8).save(folder.path().join("tiles.png")).unwrap();
        Self(folder)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn write_map(&self, name: &str, content: &str) {
        let grid = "orientation='orthogonal' width='8' height='4' tilewidth='8' tileheight='8'";
        self.write(name, &format!("<map {grid}>{content}</map>"));
    }

    /// Runs an app until it has spawned the map and its objects, or gives the error.
    fn load(&self, path: &'static str, options: LoadOptions) -> Result<App, String> {
        let (mut app, file_path) = (App::new(), self.0.path().to_str().unwrap().into());
        let assets = AssetPlugin { file_path, watch_for_changes_override: Some(false), ..default() };
        app.add_plugins((MinimalPlugins, assets, TilewrightPlugin::default().load_options(options)));
        let (server, start) = (app.world().resource::<AssetServer>().clone(), Instant::now());
        let handle = server.load(path);
        let entity = app.world_mut().spawn(TilemapFile::new(handle.clone())).id();
        while !app.world().entity(entity).contains::<Tilemap>() {
            if let LoadState::Failed(error) = server.load_state(&handle) {
                return Err(error.to_string());
            }
            assert!(start.elapsed() < Duration::from_secs(60), "{path} never loads");
            thread::sleep(Duration::from_millis(1));
            app.update();
        }
        Ok(app)
    }
}

fn tileset(tiles: &str) -> String {
    format!(
        "<tileset firstgid='1' tilewidth='8' tileheight='8'><image source='../tiles.png'/>{tiles}</tileset>"
    )
}

#[test]
fn a_tile_object_has_the_class_of_its_tile_and_the_defaults_of_that_class() {
    let game = Game::new();
    game.write(
        "game.tiled-project",
        r#"{"folders": ["."], "propertyTypes": [{"name": "chest", "type": "class", "useAs": ["object", "tile"],
            "members": [{"name": "gold", "type": "int", "value": 1}]}]}"#,
    );
    let gold = |gold| format!("<properties><property name='gold' type='int' value='{gold}'/></properties>");
    let tiles = tileset(&format!("<tile id='0' type='chest'/><tile id='1' type='chest'>{}</tile>", gold(5)));
    let objects = format!(
        "<object id='1' gid='1'/><object id='2' gid='2'/><object id='3' gid='2'>{}</object>",
        gold(9)
    );
    game.write_map("maps/vault.tmx", &format!("{tiles}<objectgroup>{objects}</objectgroup>"));

    let mut app = game.load("maps/vault.tmx", default()).unwrap();
    let mut objects = app.world_mut().query::<&TilemapObject>();
    let chests = objects.iter(app.world()).filter(|object| object.class() == "chest");
    let mut gold: Vec<_> =
        chests.map(|chest| chest.properties().get("gold").and_then(Property::as_int)).collect();
    gold.sort();
    assert_eq!(gold, [Some(1), Some(5), Some(9)]);
}

#[test]
fn a_game_can_refuse_files_outside_a_folder_of_its_assets() {
    let game = Game::new();
    game.write_map("maps/outside.tmx", &tileset(""));
    game.write_map("maps/inside.tmx", &tileset("").replace("../", ""));
    fs::copy(game.0.path().join("tiles.png"), game.0.path().join("maps/tiles.png")).unwrap();
    let confined = || LoadOptions::default().within("maps");
    assert_eq!(game.load("maps/outside.tmx", default()).err(), None);
    assert_eq!(game.load("maps/inside.tmx", confined()).err(), None);
    let error = game.load("maps/outside.tmx", confined()).unwrap_err();
    assert!(error.contains("tiles.png") && error.contains("outside the allowed folder"), "{error}");
}

#[test]
fn a_world_loads_without_what_is_lost_and_logs_a_warning_for_each() {
    log::start();
    let game = Game::new();
    game.write_map(
        "maps/here.tmx",
        "<objectgroup><object id='1' template='lost&#10;template.tx'/></objectgroup>",
    );
    game.write(
        "all.world",
        r#"{"maps": [{"fileName": "maps/gone.tmx"}, {"fileName": "maps/here.tmx", "x": 64}]}"#,
    );
    assert_eq!(game.load("all.world", default()).err(), None);
    let log = log::text();
    for name in ["gone.tmx", "template.tx"] {
        assert!(log.lines().any(|line| line.contains("WARN") && line.contains(name)), "{name}: {log}");
    }
}
