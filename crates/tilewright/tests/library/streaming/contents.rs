//! What a streamed map holds and shows: generated cells under the game's edits.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tilewright::{
    Cell, CellRect, GeneratorId, Interest, LayerKind, Samples, StreamEvent, StreamOptions, Streamer, Value,
};

use super::{FAR, ORIGIN, endless, number_at, numbers, only, sliced};
use crate::support::{Backend, Meadow, camera_at};

/// A map whose layers are generated, and the same cells within `rect` written plainly.
fn streamed_and_plain(rect: CellRect) -> [Meadow; 2] {
    let [mut streamed, mut plain] = [(); 2].map(|()| Meadow::new(endless(), CellRect::default(), 3));
    let (terrains, tiles) = (plain.terrains.clone(), plain.tiles.clone());
    let terrain_at = move |cell| terrains.get(number_at(cell) as usize - 1).copied();
    let tile_at = move |cell: Cell| tiles.get((cell.x + 5 * cell.y).rem_euclid(41) as usize).copied();
    let Meadow { ground, details, .. } = plain;
    for cell in rect.cells() {
        plain.map.layer_mut(ground).set(cell, terrain_at(cell)).unwrap();
        plain.map.layer_mut(details).set(cell, tile_at(cell)).unwrap();
    }
    let generator = move |samples: &mut Samples| {
        samples.fill_with(ground, &terrain_at)?;
        samples.fill_with(details, &tile_at)
    };
    streamed.map.set_generator(GeneratorId::new("meadow", 1, 3), &[ground, details], generator).unwrap();
    [streamed, plain]
}

#[test]
fn a_read_tells_empty_from_not_loaded() {
    let mut map = endless();
    let [generated, own] = ["generated", "own"].map(|name| map.add_layer(name, LayerKind::Tiles));
    map.set_generator(GeneratorId::new("void", 1, 0), &[generated], |_: &mut Samples| Ok(())).unwrap();
    map.layer_mut(generated).set(Cell::new(FAR.x + 1, FAR.y), Value::Empty).unwrap();
    sliced(1).wait(&mut map, &[Interest::around(ORIGIN, 0)]);
    let cells = [ORIGIN, FAR, Cell::new(FAR.x + 1, FAR.y)];
    assert_eq!(
        cells.map(|cell| map.layer(generated).get(cell)),
        [Value::Empty, Value::NotLoaded, Value::Empty]
    );
    assert_eq!(map.layer(own).get(FAR), Value::Empty);
}

#[test]
fn edits_and_erasures_come_before_loading_and_outlive_unloading() {
    let (mut map, layer) = numbers(endless());
    let (mut streamer, near) = (sliced(1), [Interest::around(ORIGIN, 10)]);
    let cells = [0, 1, 2, 3, 4].map(|x| Cell::new(x, 0));
    let edit = |map: &mut tilewright::Map, first: usize| {
        map.layer_mut(layer).set(cells[first], 77).unwrap();
        map.layer_mut(layer).set(cells[first + 1], Value::Empty).unwrap();
    };
    edit(&mut map, 0);
    streamer.wait(&mut map, &near);
    edit(&mut map, 2);
    let generated = number_at(cells[4]).into();
    for (interests, untouched) in [(&near[..], generated), (&[], Value::NotLoaded), (&near, generated)] {
        streamer.wait(&mut map, interests);
        let expected = [77.into(), 0.into(), 77.into(), 0.into(), untouched];
        assert_eq!(cells.map(|cell| map.layer(layer).get(cell)), expected);
    }
}

#[test]
fn terrain_joins_a_neighbour_that_arrives_later() {
    let camera = camera_at(-80.0, -80.0, [160, 160]);
    for mut backend in Backend::all() {
        let [mut streamed, mut plain] = streamed_and_plain(CellRect::new(-10, -10, 20, 20));
        for Meadow { map, ground, terrains, .. } in [&mut streamed, &mut plain] {
            map.layer_mut(*ground).fill(CellRect::new(-2, -1, 4, 1), terrains[1]).unwrap();
            map.layer_mut(*ground).set(ORIGIN, Value::Empty).unwrap();
        }
        let (mut streamer, view) = (sliced(1), Interest::view(&streamed.map, &camera));
        for visit in ["on arrival", "after a return"] {
            // Each frame leaves the back end with pages whose neighbours are missing.
            while !streamer.update(&mut streamed.map, &view).is_empty() {
                backend.draw(&streamed.map, &camera);
            }
            backend.draw(&streamed.map, &camera).assert_matches(&backend.draw(&plain.map, &camera), 0, visit);
            streamer.update(&mut streamed.map, &[]);
            backend.draw(&streamed.map, &camera);
        }
    }
}

#[derive(Clone, Debug)]
enum Step {
    Fill(CellRect, u32),
    Write(CellRect),
    Update(Cell, u32),
    Wait(Cell, u32),
    Snapshot,
    Restore(usize),
}

fn step() -> impl Strategy<Value = Step> {
    let cell = || (-200..200, -100..100).prop_map(|(x, y)| Cell::new(x, y));
    let rect =
        |most: u32| (cell(), 1..=most, 1..=most).prop_map(|(at, w, h)| CellRect::new(at.x, at.y, w, h));
    prop_oneof![
        (prop_oneof![rect(1), rect(90)], 0..3u32).prop_map(|(rect, number)| Step::Fill(rect, 100 * number)),
        rect(20).prop_map(Step::Write),
        (cell(), 0..150u32).prop_map(|(cell, radius)| Step::Update(cell, radius)),
        (cell(), 0..150u32).prop_map(|(cell, radius)| Step::Wait(cell, radius)),
        Just(Step::Snapshot),
        any::<usize>().prop_map(Step::Restore),
    ]
}

/// What the map should hold, going by the edits and the streamer's events.
#[derive(Clone, Default)]
struct Model {
    edits: HashMap<Cell, u32>,
    loaded: Vec<CellRect>,
}

impl Model {
    fn hear(&mut self, events: Vec<StreamEvent>) {
        for event in events {
            match event {
                StreamEvent::Loaded(rect) if !self.loaded.contains(&rect) => self.loaded.push(rect),
                StreamEvent::Unloaded(rect) if self.loaded.contains(&rect) => {
                    self.loaded.retain(|&it| it != rect)
                }
                _ => panic!("{event:?} makes no sense with {:?} loaded", self.loaded),
            }
        }
    }

    fn get(&self, cell: Cell) -> Value {
        let generated = || self.loaded.iter().any(|rect| rect.contains(cell)).then(|| number_at(cell));
        self.edits.get(&cell).copied().or_else(generated).map_or(Value::NotLoaded, Value::Number)
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn edits_snapshots_and_streaming_agree_with_a_hash_map(
        steps in prop::collection::vec(step(), 1..40),
        threads in 0..3usize,
    ) {
        let ((mut map, layer), mut model) = (numbers(endless()), Model::default());
        let options = StreamOptions::default().threads(threads).loads_per_update(3).unload_margin(20);
        let mut streamer = Streamer::new(options);
        let mut snapshots = vec![(map.clone(), model.clone())];
        for step in steps {
            match step {
                Step::Fill(rect, number) => {
                    map.layer_mut(layer).fill(rect, number).unwrap();
                    model.edits.extend(rect.cells().map(|cell| (cell, number)));
                }
                Step::Write(rect) => {
                    let numbers: Vec<_> = rect.cells().map(|cell| number_at(cell) - 1).collect();
                    map.layer_mut(layer).write(rect, &numbers).unwrap();
                    model.edits.extend(rect.cells().zip(numbers));
                }
                Step::Update(cell, radius) => {
                    model.hear(streamer.update(&mut map, &[Interest::around(cell, radius)]));
                }
                Step::Wait(cell, radius) => {
                    model.hear(streamer.wait(&mut map, &[Interest::around(cell, radius)]));
                    prop_assert!(map.is_loaded(only(Cell::new(cell.x + radius as i32, cell.y))));
                }
                Step::Snapshot => snapshots.push((map.clone(), model.clone())),
                Step::Restore(index) => (map, model) = snapshots[index % snapshots.len()].clone(),
            }
        }
        snapshots.push((map, model));
        for (map, model) in &snapshots {
            let spread = CellRect::new(-300, -200, 600, 400).cells().step_by(23);
            for cell in spread.chain(model.edits.keys().copied()) {
                prop_assert_eq!(map.layer(layer).get(cell), model.get(cell), "at {:?}", cell);
            }
        }
    }
}
