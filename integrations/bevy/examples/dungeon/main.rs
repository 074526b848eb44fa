//! A top-down game. Fetch the key from the hut, unlock the cave, and push and dig your way past the ghost to the chest.
//!
//! The arrows walk, Space digs, F5 saves and F9 loads.

mod game;
mod levels;

use bevy::prelude::*;

fn main() {
    let game = game::Dungeon { save_file: "dungeon.save".into() };
    App::new().add_plugins((DefaultPlugins, game)).add_systems(Update, show_goal).run();
}

fn show_goal(player: Single<&game::Player, Changed<game::Player>>, mut window: Single<&mut Window>) {
    window.title = match (player.has_won, player.has_key) {
        (true, _) => "The chest is yours!",
        (_, true) => "Unlock the cave, and find the chest. Space digs.",
        _ => "Find the key",
    }
    .into();
}
