//! The generated world, as its users see it.

use std::collections::BTreeMap;
use std::time::Duration;

use tilewright::{Camera, Cell, CellRect, GeneratorId, Interest, Map, MapPoint, Sprite, Streamer, Value};
use tilewright_demo::Creatures;

/// The demo with this many cells loaded around its start.
fn loaded(width: u32, height: u32) -> (Map, CellRect) {
    let mut map = tilewright_demo::map();
    let start = map.cell_at(map.start()).unwrap();
    let rect = CellRect::new(start.x - width as i32 / 2, start.y - height as i32 / 2, width, height);
    Streamer::default().wait(&mut map, &[Interest::rect(rect)]);
    (map, rect)
}

#[test]
fn the_demo_is_endless_and_starts_with_nothing_loaded() {
    let map = tilewright_demo::map();
    assert_eq!((map.bounds(), map.generator_id()), (None, Some(&GeneratorId::new("tilewright-demo", 1, 1))));
    assert!(map.layers().iter().all(|layer| layer.cell_bytes() == 0));
}

#[test]
fn creatures_wander_without_leaps_and_go_round_what_stands() {
    let (map, _) = loaded(256, 256);
    let (trees, mut creatures) = (map.layer(map.find_layer("trees").unwrap()), Creatures::of(&map).unwrap());
    let camera = *Camera::new([1920, 1080]).set_center(map.start());
    let mut at = |tenths: u64| -> Vec<MapPoint> {
        let sprites = creatures.sprites(&camera, Duration::from_millis(100 * tenths));
        sprites.layer(trees.id()).iter().map(Sprite::position).collect()
    };
    let (first, mut before) = (at(0), at(0));
    assert!(trees.y_sorted() && first.len() > 40, "{} creatures", first.len());
    for now in (1..300).map(&mut at) {
        for (from, to) in before.iter().zip(&now) {
            // A fox makes 2.9 pixels in that time, and stands on whole ones.
            assert!((to.x - from.x).hypot(to.y - from.y) <= 3.0, "from {from:?} to {to:?}");
            assert_eq!(trees.get(map.cell_at(*to).unwrap()), Value::Empty);
        }
        before = now;
    }
    assert!(first.iter().zip(&before).filter(|(from, to)| from != to).count() > first.len() / 2);
}

#[test]
fn a_creature_is_the_same_in_any_view_and_no_other_map_has_any() {
    let (map, time) = (tilewright_demo::map(), Duration::from_secs(77));
    let (layer, mut creatures) = (map.find_layer("trees").unwrap(), Creatures::of(&map).unwrap());
    let mut seen = |size, zoom, center| {
        creatures.sprites(Camera::new(size).set_center(center).set_zoom(zoom), time).layer(layer).to_vec()
    };
    let (all, part) = (seen([1920, 1080], 1.0, map.start()), seen([900, 700], 1.0, map.start()));
    let is_in_part = |sprite: &&Sprite| {
        (sprite.position().x - map.start().x).abs() < 460.0
            && (sprite.position().y - map.start().y).abs() < 370.0
    };
    assert!(part.iter().any(|sprite| is_in_part(&sprite)));
    assert!(all.iter().filter(is_in_part).eq(part.iter().filter(is_in_part)));
    assert_eq!(seen([1920, 1080], 0.1, map.start()), []);
    seen([400, 300], 1.0, map.cell_center(Cell::new(i32::MAX, i32::MIN)));
    assert!(Creatures::of(&Map::new([16, 16]).unwrap()).is_none());
}

#[test]
fn the_first_view_has_a_coast_a_hamlet_a_forest_and_a_mountain() {
    let (map, view) = loaded(120, 68);
    let ground = map.layer(map.find_layer("ground").unwrap());
    let mut counts = BTreeMap::new();
    for cell in view.cells() {
        let Value::Terrain(terrain) = ground.get(cell) else { panic!("{cell:?} is empty") };
        let (_, name) = map.terrains().find(|&(other, _)| other == terrain).unwrap();
        *counts.entry(name).or_insert(0) += 1;
    }
    for name in ["Shelf", "Lagoon", "Beach", "Meadow", "Dirt", "ForestFloor", "Rock", "Snowfield"] {
        assert!(counts.get(name).is_some_and(|&count| count >= 40), "too little {name} in {counts:?}");
    }
}
