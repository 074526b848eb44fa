//! The top-down example, played from start to end.

#[path = "../../examples/dungeon/game.rs"]
mod game;
#[path = "../../examples/dungeon/levels.rs"]
mod levels;

use std::time::Duration;

use bevy::prelude::KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, F5, F9, Space};
use bevy::prelude::*;
use bevy_tilewright::prelude::*;

use self::game::{Crate, Dungeon, Ghost, Player, START};
use crate::offscreen::Offscreen;
use crate::play;
use crate::support::*;

/// Walks along one axis to the middle of a column or row. Cells are counted from the yard's corner.
#[track_caller]
fn walk(game: &mut Offscreen, key: KeyCode, cell: f32) {
    let middle = 16.0 * cell + 8.0;
    game.hold(&[key], &format!("{key:?} has led to cell {cell}"), |game| {
        let at = game.position::<Player>();
        match key {
            ArrowRight => at.x > middle - 2.0,
            ArrowLeft => at.x < middle + 2.0,
            ArrowUp => -at.y < middle + 2.0,
            _ => -at.y > middle - 2.0,
        }
    });
}

fn has(game: &mut Offscreen, class: &str) -> bool {
    game.all::<With<TilemapObject>>().into_iter().any(|it| game.get::<TilemapObject>(it).class() == class)
}

fn player(game: &mut Offscreen) -> &Player {
    let entity = game.all::<With<Player>>()[0];
    game.get(entity)
}

fn in_cave(game: &mut Offscreen, layer: &str, [x, y]: [i32; 2]) -> Value {
    let cave = game.all::<With<Tilemap>>().into_iter().find(|&it| game.get::<Name>(it).as_str() == "cave");
    let cave = game.get::<Tilemap>(cave.expect("the cave is loaded"));
    cave.layer(cave.find_layer(layer).unwrap()).get(Cell::new(x, y))
}

#[test]
fn the_dungeon_can_be_won_saved_and_loaded() {
    let folder = tempfile::tempdir().unwrap();
    let start = || {
        let mut game =
            play::start(Dungeon { save_file: folder.path().join("slot") }, Duration::from_millis(50));
        game.until("the yard has loaded", |game| has(game, "key"));
        game
    };
    let mut game = start();
    assert!(!has(&mut game, "ghost"), "the cave is too far to load");
    game.hold_for(&[F9], 2);
    game.hold_for(&[ArrowLeft], 12);
    assert!((game.position::<Player>().x - 21.0).abs() < 0.1, "a wall stops it");

    walk(&mut game, ArrowRight, 8.0);
    let is_blue = |[r, _, b]: [u8; 3]| b > r.saturating_add(40);
    let tunic = |picture: &image::RgbaImage| is_blue(rgb(picture, 648, 370));
    assert!(!tunic(&game.screenshot("dungeon-yard")), "the tree below hides it");
    walk(&mut game, ArrowRight, 22.0);
    game.hold_for(&[ArrowRight], 6);
    assert!(has(&mut game, "door") && game.position::<Player>().x < 368.0, "the door is locked");

    walk(&mut game, ArrowLeft, 15.0);
    walk(&mut game, ArrowUp, 3.0);
    let hut = game.screenshot("dungeon-hut");
    assert!(tunic(&hut), "the roof opens over the player");
    walk(&mut game, ArrowRight, 17.0);
    assert!(player(&mut game).has_key && !has(&mut game, "key"));
    walk(&mut game, ArrowLeft, 15.0);
    walk(&mut game, ArrowDown, 6.0);
    walk(&mut game, ArrowRight, 21.0);
    game.until("the cave has loaded", |game| has(game, "ghost"));
    let ghost = game.position::<Ghost>();
    walk(&mut game, ArrowRight, 27.0);
    game.hold_for(&[ArrowRight], 6);
    assert!(!has(&mut game, "door"));
    let pushed = game.position::<Crate>();
    assert_eq!(pushed.x, 456.0, "the crate is pushed up to the earth");
    assert_eq!(game.position::<Ghost>(), ghost, "the ghost has no way to the player");

    walk(&mut game, ArrowDown, 7.0);
    walk(&mut game, ArrowRight, 28.0);
    let above = in_cave(&mut game, "wall tiles", [5, 6]);
    for column in 29..=32 {
        game.hold_for(&[ArrowRight], 2);
        game.hold_for(&[Space], 1);
        walk(&mut game, ArrowRight, column as f32);
    }
    assert_eq!(in_cave(&mut game, "wall tiles", [5, 7]), Value::Empty);
    assert_ne!(in_cave(&mut game, "wall tiles", [5, 6]), above, "the earth above the hole shows its face");
    game.hold_for(&[F5], 1);
    let saved = game.position::<Player>();

    let mut game = start();
    game.hold_for(&[F9], 1);
    game.until("the cave has loaded", |game| has(game, "ghost"));
    assert!(player(&mut game).has_key && !has(&mut game, "key") && !has(&mut game, "door"));
    assert_eq!([game.position::<Player>(), game.position::<Crate>()], [saved, pushed]);
    assert_eq!(in_cave(&mut game, "wall tiles", [5, 7]), Value::Empty);
    game.hold_for(&[ArrowRight], 2);
    walk(&mut game, ArrowUp, 7.0);
    game.hold_for(&[ArrowUp], 2);
    game.hold_for(&[Space], 1);
    walk(&mut game, ArrowUp, 6.0);
    game.hold_for(&[F5], 1);
    let cave = game.screenshot("dungeon-cave");
    let minimap =
        Vec::from_iter((0..48).flat_map(|y| (0..160).map(move |x| (x, y))).map(|(x, y)| rgb(&cave, x, y)));
    assert!(minimap.iter().any(|[r, g, _]| *g > r + 20), "the minimap remembers the yard's grass");
    assert!(!minimap.iter().any(|&[r, g, _]| r > 70 && r / 2 > g), "the minimap has no roof");
    game.hold(&[], "the ghost has caught the player", |game| game.position::<Player>() == START);

    game.hold_for(&[F9], 1);
    game.until("the cave has loaded", |game| has(game, "ghost"));
    walk(&mut game, ArrowRight, 36.0);
    walk(&mut game, ArrowUp, 3.0);
    game.hold(&[ArrowLeft], "it has won", |game| player(game).has_won);
}
