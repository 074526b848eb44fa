//! The generated world, as its users see it.

use std::collections::BTreeMap;

use tilewright::{CellRect, GeneratorId, Interest, Map, Streamer, Tile, Value};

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
fn a_tall_prop_is_never_cut() {
    let (map, rect) = loaded(256, 256);
    let [feet, boughs, tops] = ["details", "boughs", "treetops"].map(|name| {
        let mut tiles = vec![None; 256 * 256];
        map.layer(map.find_layer(name).unwrap()).read(rect, &mut tiles).unwrap();
        tiles
    });
    let index = |tile: Option<Tile>| Some(map.tile_source(tile?)?.1);
    // A picture's tiles are numbered from its foot up, so each must stand on the one before it.
    for (upper, lower) in [(&tops, &boughs), (&boughs, &feet)] {
        let stacked = upper.iter().zip(&lower[256..]).filter(|(upper, _)| upper.is_some());
        assert!(stacked.clone().count() > 1000);
        for (&upper, &lower) in stacked {
            assert_eq!(index(upper), index(lower).map(|index| index + 1));
        }
    }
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
