//! The platformer, played from start to end.

#[path = "../../examples/platformer/game.rs"]
mod game;
#[path = "../../examples/platformer/level.rs"]
mod level;

use std::time::Duration;

use bevy::prelude::KeyCode::{ArrowDown, ArrowRight, Space};
use bevy::prelude::*;
use bevy_tilewright::prelude::*;

use self::game::{Player, Score};
use crate::offscreen::Offscreen;
use crate::play;
use crate::support::*;

#[track_caller]
fn run_to(game: &mut Offscreen, keys: &[KeyCode], column: f32) {
    game.hold(keys, &format!("it is at column {column}"), |game| {
        game.position::<Player>().x > 16.0 * column + 6.0
    });
}

/// Waits, and gives the row on whose top it then stands.
fn floor(game: &mut Offscreen) -> f32 {
    game.hold_for(&[], 28);
    ((-game.position::<Player>().y + 8.0) / 16.0 * 10.0).round() / 10.0
}

fn score(game: &Offscreen) -> (u32, bool) {
    let score = game.app.world().resource::<Score>();
    (score.coins, score.has_won)
}

#[test]
fn the_platformer_can_be_won() {
    let mut game = play::start(game::plugin, Duration::from_micros(31_250));
    game.until("it has loaded", |game| !game.all::<With<Player>>().is_empty());
    assert_eq!(floor(&mut game), 8.0);
    run_to(&mut game, &[ArrowRight], 7.5);
    game.hold_for(&[], 3);
    let on_slope = game.position::<Player>();
    game.hold_for(&[], 20);
    assert!(
        on_slope.y > -112.0 && game.position::<Player>().distance(on_slope) < 0.5,
        "it stands still on a slope"
    );
    let picture = game.screenshot("platformer");
    assert_eq!(rgb(&picture, 640, 4), [130, 190, 240]);
    run_to(&mut game, &[ArrowRight], 25.0);
    assert_eq!((floor(&mut game), score(&game)), (8.0, (1, false)));

    for row in [5.0, 3.0] {
        game.hold_for(&[Space], 2);
        assert_eq!(floor(&mut game), row, "it jumps through a plank, and lands on it");
    }
    assert_eq!(score(&game).0, 2);
    game.hold_for(&[ArrowDown], 20);
    assert_eq!(floor(&mut game), 8.0);

    run_to(&mut game, &[ArrowRight], 38.0);
    game.hold_for(&[Space], 2);
    assert_eq!(floor(&mut game), 8.0);
    let map = game.all::<With<Tilemap>>()[0];
    let bricks = |game: &Offscreen| {
        [37, 38, 39].map(|x| game.get::<Tilemap>(map).layers()[0].get(Cell::new(x, 5)) != Value::Empty)
    };
    assert_eq!(bricks(&game), [true, false, true]);

    game.hold(&[ArrowRight], "it has fallen into the pit", |game| score(game).0 == 0);
    assert_eq!((floor(&mut game), bricks(&game)), (8.0, [true; 3]));
    run_to(&mut game, &[ArrowRight], 42.0);
    run_to(&mut game, &[ArrowRight, Space], 43.0);
    game.hold(&[ArrowRight], "it has won", |game| score(game).1);
}
