//! Reading and writing cells.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tilewright::{Cell, CellRect, Error, LayerId, LayerKind, Map, Tile, Value};

use crate::support::{BLUE, RED, swatches};

fn numbers() -> (Map, LayerId) {
    let mut map = Map::new([16, 16]).unwrap();
    let layer = map.add_layer("cost", LayerKind::Numbers);
    (map, layer)
}

#[derive(Clone, Debug)]
enum Step {
    Scatter,
    Fill(u32),
    Write,
    Snapshot,
}

const WINDOW: u32 = 200;

fn steps() -> impl Strategy<Value = Vec<(Step, [u32; 4], u64)>> {
    let step = prop_oneof![
        Just(Step::Scatter),
        (0..3u32).prop_map(Step::Fill),
        Just(Step::Write),
        Just(Step::Snapshot)
    ];
    let side = || prop_oneof![0..5u32, 0..140u32];
    let rect = (0..60u32, 0..60u32, side(), side()).prop_map(<[u32; 4]>::from);
    prop::collection::vec((step, rect, any::<u64>()), 1..14)
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn edits_and_snapshots_agree_with_a_hash_map(
        corner in prop::sample::select(vec![-100, 4000, i32::MIN, i32::MAX - WINDOW as i32 + 1]),
        steps in steps(),
    ) {
        let ((mut map, id), mut model) = (numbers(), HashMap::new());
        let mut snapshots = vec![(map.clone(), model.clone())];
        for (step, [x, y, width, height], seed) in steps {
            let rect = CellRect::new(corner + x as i32, corner + y as i32, width, height);
            let mut rng = fastrand::Rng::with_seed(seed);
            let greatest = u32::MAX >> rng.u32(..32);
            match step {
                Step::Scatter => {
                    for cell in rect.cells().step_by(rng.usize(1..30)) {
                        let number = rng.u32(..=greatest);
                        map.layer_mut(id).set(cell, number).unwrap();
                        model.insert(cell, number);
                    }
                }
                Step::Fill(number) => {
                    map.layer_mut(id).fill(rect, number).unwrap();
                    model.extend(rect.cells().map(|cell| (cell, number)));
                }
                Step::Write => {
                    let cells: Vec<u32> = rect.cells().map(|_| rng.u32(..=greatest)).collect();
                    map.layer_mut(id).write(rect, &cells).unwrap();
                    model.extend(rect.cells().zip(cells));
                }
                Step::Snapshot => snapshots.push((map.clone(), model.clone())),
            }
        }
        snapshots.push((map.clone(), model.clone()));

        let window = CellRect::new(corner, corner, WINDOW, WINDOW);
        let number = |model: &HashMap<Cell, u32>, cell| model.get(&cell).copied().unwrap_or(0);
        for (snapshot, then) in &snapshots {
            let mut read = vec![9u32; (WINDOW * WINDOW) as usize];
            snapshot.layer(id).read(window, &mut read).unwrap();
            let changes = map.layer(id).changes_since(snapshot.layer(id));
            for (cell, read) in window.cells().zip(read) {
                prop_assert_eq!((read, snapshot.layer(id).get(cell)), (number(then, cell), Value::Number(read)));
                prop_assert!(read == number(&model, cell) || changes.iter().any(|rect| rect.contains(cell)));
            }
        }
    }
}

#[test]
fn changes_are_the_box_around_what_differs() {
    let (mut map, id) = numbers();
    map.layer_mut(id).fill(CellRect::new(-5000, -5000, 10_000, 10_000), 1).unwrap();
    let snapshot = map.clone();
    map.layer_mut(id).set(Cell::new(70, -3), 2).unwrap();
    map.layer_mut(id).set(Cell::new(9, 9), 2).unwrap();
    map.layer_mut(id).set(Cell::new(9, 9), 1).unwrap();
    assert_eq!(map.layer(id).changes_since(snapshot.layer(id)), [CellRect::new(70, -3, 1, 1)]);
}

#[test]
fn uniform_land_is_nearly_free_and_erased_land_is_free() {
    let (mut map, id) = numbers();
    map.layer_mut(id).fill(CellRect::new(0, 0, 8192, 8192), 7).unwrap();
    assert!(map.layer(id).cell_bytes() < 8192 * 8192 / 100);
    map.layer_mut(id).fill(CellRect::new(i32::MIN, i32::MIN, u32::MAX, u32::MAX), Value::Empty).unwrap();
    assert_eq!(map.layer(id).cell_bytes(), 0);
    map.layer_mut(id).set(Cell::new(i32::MAX, i32::MIN), 1).unwrap();
    map.layer_mut(id).set(Cell::new(i32::MAX, i32::MIN), 0).unwrap();
    assert_eq!(map.layer(id).cell_bytes(), 0);
}

#[test]
fn a_snapshot_goes_to_another_thread() {
    let (mut map, id) = numbers();
    map.layer_mut(id).set(Cell::new(1, 2), 3).unwrap();
    let snapshot = map.clone();
    map.layer_mut(id).set(Cell::new(1, 2), 4).unwrap();
    let read =
        std::thread::scope(|scope| scope.spawn(|| snapshot.layer(id).get(Cell::new(1, 2))).join().unwrap());
    assert_eq!(read, Value::Number(3));
}

#[test]
fn bad_writes_are_refused_and_change_nothing() {
    let mut other = Map::new([8, 8]).unwrap();
    let foreign = swatches(&mut other, &[RED, BLUE]).tile(1);
    let mut map = Map::bounded([8, 8], CellRect::new(0, 0, 4, 4)).unwrap();
    let own = swatches(&mut map, &[RED]).tile(0);
    let id = map.add_layer("walls", LayerKind::Tiles);
    let (mut layer, two) = (map.layer_mut(id), CellRect::new(0, 0, 2, 1));

    assert!(matches!(layer.set(Cell::new(4, 0), own), Err(Error::OutOfBounds { .. })));
    assert!(matches!(layer.fill(CellRect::new(-1, 0, 2, 2), own), Err(Error::OutOfBounds { .. })));
    assert_eq!(
        layer.set(Cell::new(0, 0), 5).unwrap_err().to_string(),
        "layer \"walls\" holds tiles, not numbers"
    );
    assert!(matches!(layer.write(two, &[own, foreign]), Err(Error::Invalid(_))));
    assert!(matches!(layer.write(two, &[own]), Err(Error::Invalid(_))));
    assert!(matches!(layer.read(two, &mut [0u32; 2]), Err(Error::WrongKind { .. })));
    assert!(matches!(layer.read(two, &mut [None::<Tile>; 3]), Err(Error::Invalid(_))));
    assert_eq!(layer.cell_bytes(), 0);

    let (mut endless, id) = numbers();
    assert!(matches!(
        endless.layer_mut(id).fill(CellRect::new(0, 0, 1 << 20, 1 << 20), 1),
        Err(Error::TooLarge(_))
    ));
    assert!(matches!(
        endless.layer_mut(id).fill(CellRect::new(i32::MAX, 0, 2, 1), 1),
        Err(Error::OutOfBounds { .. })
    ));
}
