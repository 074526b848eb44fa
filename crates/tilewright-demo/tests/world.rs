//! The generated world, as its users see it.

use std::collections::BTreeMap;

use tilewright::{Cell, CellRect, Map, Tile, Value};
use tilewright_demo::{Generator, SEED, START, Samples};

fn generator(seed: u64) -> (Map, Generator) {
    let mut map = Map::new([16, 16]).unwrap();
    let generator = Generator::new(&mut map, seed).unwrap();
    (map, generator)
}

/// Samples `part` of a square of `side` cells again, every `step` cells, and compares all layers.
fn assert_agrees(generator: &Generator, whole: (Cell, u32, &Samples), part: CellRect, step: u32) {
    let ((origin, side, whole), offset) = (whole, part.origin());
    let corner = Cell::new(origin.x + offset.x, origin.y + offset.y);
    let samples = generator.sample(corner, part.width(), part.height(), step);
    for index in 0..part.width() * part.height() {
        let (x, y) =
            (offset.x as u32 + index % part.width() * step, offset.y as u32 + index / part.width() * step);
        let (index, in_whole) = (index as usize, (y * side + x) as usize);
        assert_eq!(samples.ground[index], whole.ground[in_whole], "ground at {x}, {y}, step {step}");
        for (tiles, all_tiles) in samples.props.iter().zip(&whole.props) {
            assert_eq!(tiles[index], all_tiles[in_whole], "prop at {x}, {y}, step {step}");
        }
    }
}

#[test]
fn a_cell_is_the_same_however_the_world_is_cut_or_stepped() {
    let (_, generator) = generator(SEED);
    let corners = [(START.x - 128, START.y - 128), (i32::MIN, i32::MIN), (i32::MAX - 255, i32::MAX - 255)];
    for origin in corners.map(|(x, y)| Cell::new(x, y)) {
        let whole = (origin, 256, &generator.sample(origin, 256, 256, 1));
        for part in
            [CellRect::new(3, 101, 253, 70), CellRect::new(131, 0, 1, 256), CellRect::new(0, 150, 256, 1)]
        {
            assert_agrees(&generator, whole, part, 1);
        }
        for step in [2, 4, 16, 64] {
            assert_agrees(&generator, whole, CellRect::new(1, 1, 256 / step, 256 / step), step);
        }
    }
}

#[test]
fn the_far_corners_of_the_world_have_land_and_sea() {
    let (map, generator) = generator(SEED);
    for corner in [i32::MIN, i32::MAX - (1 << 16)] {
        let ground = generator.sample(Cell::new(corner, corner), 64, 64, 1024).ground;
        for name in ["Abyss", "ForestFloor", "Rock"] {
            assert!(ground.contains(&map.find_terrain(name)), "no {name} near {corner}");
        }
    }
}

#[test]
fn another_seed_gives_another_world() {
    let [one, other] = [SEED, SEED + 1].map(|seed| generator(seed).1.sample(START, 32, 32, 64).ground);
    assert!(one.iter().zip(&other).filter(|(one, other)| one != other).count() > one.len() / 2);
}

#[test]
fn a_tall_prop_is_never_cut() {
    let (map, generator) = generator(SEED);
    let Samples { props: [feet, boughs, tops], .. } =
        generator.sample(Cell::new(START.x - 128, START.y - 128), 256, 256, 1);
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
    let map = tilewright_demo::map();
    assert_eq!((map.bounds(), map.cell_at(map.start())), (None, Some(START)));
    let ground = map.layer(map.find_layer("ground").unwrap());
    let mut counts = BTreeMap::new();
    for cell in CellRect::new(START.x - 60, START.y - 34, 120, 68).cells() {
        let Value::Terrain(terrain) = ground.get(cell) else { panic!("{cell:?} is empty") };
        let (_, name) = map.terrains().find(|&(other, _)| other == terrain).unwrap();
        *counts.entry(name).or_insert(0) += 1;
    }
    for name in ["Shelf", "Lagoon", "Beach", "Meadow", "Dirt", "ForestFloor", "Rock", "Snowfield"] {
        assert!(counts.get(name).is_some_and(|&count| count >= 40), "too little {name} in {counts:?}");
    }
}
