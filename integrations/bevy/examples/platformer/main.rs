//! A platformer on Avian. Collect the coins, and reach the flag. Run it with `--features avian2d`.
//!
//! The arrows run, Space jumps, and Down drops through a plank. A jump from below breaks a brick.

mod game;
mod level;

use bevy::prelude::*;

fn main() {
    App::new().add_plugins((DefaultPlugins, game::plugin)).add_systems(Update, show_score).run();
}

fn show_score(score: Res<game::Score>, mut window: Single<&mut Window>) {
    if score.is_changed() {
        window.title = format!("Coins: {}{}", score.coins, if score.has_won { ". You made it!" } else { "" });
    }
}
