//! Random edits, snapshots, streaming, saves and reloads, against a hash map.

use std::collections::HashMap;

use fastrand::Rng;
use tilewright_core::{CellRect, Flip, LayerKind, Map};

use crate::support::*;

/// Over the corners of four blocks.
const FIELD: CellRect = CellRect::new(-12, -12, 24, 24);
const FAR: [i32; 4] = [i32::MIN, -1000, 5000, i32::MAX];

#[derive(Clone)]
struct State {
    map: Map,
    tilesets: Vec<String>,
    terrains: Vec<String>,
    layers: Vec<(String, LayerKind)>,
    written: HashMap<(String, i32, i32), Named>,
}

impl State {
    /// The same art and layers in a new order, as a later version of a game has them.
    fn rebuilt(&self, rng: &mut Rng, generated: bool) -> Self {
        let mut it = Self { map: Map::new([2, 2]).unwrap(), ..self.clone() };
        rng.shuffle(&mut it.tilesets);
        rng.shuffle(&mut it.terrains);
        rng.shuffle(&mut it.layers);
        it.tilesets.iter().for_each(|name| add_art(&mut it.map, &[(name, rng.u32(4..9))], &[]));
        it.terrains.iter().for_each(|name| add_art(&mut it.map, &[], &[name]));
        for (name, kind) in &it.layers {
            it.map.add_layer(name, *kind);
        }
        if generated {
            it.map = with_meadow(it.map, meadow_id());
        }
        it
    }

    fn edit(&mut self, rng: &mut Rng) {
        let (layer, kind) = rng.choice(&self.layers).unwrap();
        let flips = [Flip::NONE, Flip::DIAGONAL, Flip::VERTICAL, Flip::HORIZONTAL, Flip::ROTATE_270];
        let named = match kind {
            _ if rng.u8(..3) == 0 => Named::Nothing,
            LayerKind::Tiles => {
                tile(rng.choice(&self.tilesets).unwrap(), rng.u32(..4), flips[rng.usize(..5)])
            }
            LayerKind::Terrain => terrain(rng.choice(&self.terrains).unwrap()),
            _ => Named::Number(u32::MAX >> rng.u32(..32)),
        };
        let rect = match rng.u8(..4) {
            0 => CellRect::new(FAR[rng.usize(..4)], FAR[rng.usize(..4)], 1, 1),
            1 => CellRect::new(rng.i32(-12..=0), rng.i32(-12..=0), rng.u32(1..=12), rng.u32(1..=12)),
            _ => CellRect::new(rng.i32(-12..12), rng.i32(-12..12), 1, 1),
        };
        let (id, value) = (self.map.find_layer(layer).unwrap(), value(&self.map, &named));
        self.map.layer_mut(id).fill(rect, value).unwrap();
        self.written.extend(rect.cells().map(|cell| ((layer.clone(), cell.x, cell.y), named.clone())));
    }

    fn grow(&mut self, rng: &mut Rng) {
        // Few names, so that forks give the same one to different things.
        let name = format!("new {}", rng.u8(..4));
        match rng.u8(..3) {
            0 if !self.tilesets.contains(&name) => {
                add_art(&mut self.map, &[(&name, rng.u32(4..9))], &[]);
                self.tilesets.push(name);
            }
            1 if !self.terrains.contains(&name) => {
                add_art(&mut self.map, &[], &[&name]);
                self.terrains.push(name);
            }
            2 if self.map.find_layer(&name).is_none() => {
                let kind = LAYERS[rng.usize(..3)].1;
                self.map.add_layer(&name, kind);
                self.layers.push((name, kind));
            }
            _ => {}
        }
    }

    fn check(&self, map: &Map, seed: u64) {
        assert_eq!(map.layers().len(), self.layers.len(), "seed {seed}");
        let far = FAR.into_iter().flat_map(|x| FAR.map(|y| (x, y)));
        for (x, y) in FIELD.cells().map(|cell| (cell.x, cell.y)).chain(far) {
            for (layer, _) in &self.layers {
                let unwritten = match layer.as_str() {
                    _ if map.generator_id().is_none() => Named::Nothing,
                    "ground" | "cost" if !map.is_loaded(CellRect::new(x, y, 1, 1)) => Named::NotLoaded,
                    "ground" => terrain("grass"),
                    "cost" => Named::Number(9),
                    _ => Named::Nothing,
                };
                let expected = self.written.get(&(layer.clone(), x, y)).unwrap_or(&unwritten);
                assert_eq!(get(map, layer, x, y), *expected, "seed {seed}: {layer} at {x},{y}");
            }
        }
    }
}

fn run(seed: u64) {
    let (mut rng, generated, place) = (Rng::with_seed(seed), seed % 2 == 1, Place::new());
    let first = State {
        map: small_map(),
        tilesets: vec!["props".into(), "walls".into()],
        terrains: vec!["grass".into(), "water".into()],
        layers: LAYERS.map(|(name, kind)| (name.into(), kind)).into(),
        written: HashMap::new(),
    };
    let mut state = first.rebuilt(&mut rng, generated);
    let (mut file, mut saved, mut snapshots) = (place.create(&state.map), state.clone(), vec![state.clone()]);
    for _ in 0..200 {
        match rng.u8(..20) {
            0 => snapshots.push(state.clone()),
            1 => state = rng.choice(&snapshots).unwrap().clone(),
            2 | 3 => state.grow(&mut rng),
            4 => stream(&mut state.map, CellRect::new(rng.i32(-100..100), rng.i32(-100..100), 40, 40)),
            5..=7 => {
                saved = if rng.bool() { &state } else { rng.choice(&snapshots).unwrap() }.clone();
                match rng.u8(..8) {
                    0 => file.save_as(&place.path, &saved.map, &plain().replace(true)).unwrap(),
                    _ => file.save(&saved.map, &plain()).unwrap(),
                }
                saved.check(&place.load(), seed);
            }
            8 => {
                state.check(&state.map, seed);
                (file, state) = (place.open(), saved.rebuilt(&mut rng, generated));
                file.load_into(&mut state.map).unwrap();
                state.check(&state.map, seed);
            }
            _ => state.edit(&mut rng),
        }
    }
}

#[test]
fn every_save_and_reload_agrees_with_a_hash_map() {
    (0..16).for_each(run);
}
