//! Shows a Tiled map. Save `assets/island.tmx` or its images while it runs, and the picture follows.

use bevy::{prelude::*, sprite::Anchor};
use bevy_tilewright::{TilemapFile, TilewrightPlugin};

fn main() {
    App::new().add_plugins((DefaultPlugins, TilewrightPlugin::default())).add_systems(Startup, setup).run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    let island = TilemapFile::new(assets.load("island.tmx"));
    commands.spawn((island, Anchor::CENTER, Transform::from_scale(Vec3::new(2.0, 2.0, 1.0))));
}
