//! Seeded maps with edits, on which one long-lived searcher must agree with plain Dijkstra.

use std::collections::HashMap;

use fastrand::Rng;
use tilewright_core::{Cell, CellRect, GridKind, Stagger};
use tilewright_path::{BLOCKED, Ground, Moves, Obstacle, Options, Outcome, Path, Searcher};

use crate::support::{Model, WALL, World};

const MOVES: [Moves; 4] = [Moves::Edges, Moves::Diagonals, Moves::CutCorners, Moves::Squeeze];

fn cell_in(random: &mut Rng, rect: CellRect) -> Cell {
    let origin = rect.origin();
    Cell::new(origin.x + random.u32(..rect.width()) as i32, origin.y + random.u32(..rect.height()) as i32)
}

/// Specks, walls and patches.
fn edit(random: &mut Rng, world: &mut World, count: u32) {
    let bounds = world.map.bounds().unwrap();
    for _ in 0..count {
        let [width, height] = [[1, 1], [1, 1], [2, 2], [30, 1], [1, 30], [9, 9]][random.usize(..6)];
        let corner = cell_in(random, bounds);
        let number = [WALL, WALL, WALL, WALL, 0, 2, 3, 7, 40][random.usize(..9)];
        let patch = CellRect::new(corner.x, corner.y, random.u32(1..=width), random.u32(1..=height));
        for cell in patch.cells().filter(|&cell| bounds.contains(cell)) {
            world.map.layer_mut(world.layer).set(cell, number).unwrap();
        }
    }
}

#[track_caller]
fn assert_close(actual: f64, expected: f64) {
    assert!((actual - expected).abs() <= 2e-6 * expected, "{actual} is not {expected}");
}

/// Checks that it is a cheapest path from `from`, and gives its end.
#[track_caller]
fn end_of(path: &Path, from: Cell, model: &Model, truth: &HashMap<Cell, f64>) -> Cell {
    let end = *path.cells().last().unwrap();
    assert_eq!(path.cells()[0], from);
    assert_close(path.cost(), model.walk(path.cells()));
    assert_close(path.cost(), truth[&end]);
    end
}

fn check_searches(random: &mut Rng, searcher: &mut Searcher, ground: &Ground, model: &Model) {
    let bounds = model.bounds;
    let from = cell_in(random, bounds);
    let truth = model.dijkstra(&[from], false);
    let mut nearness_is_checked = false;
    for _ in 0..12 {
        let to = cell_in(random, bounds);
        searcher.start(ground, from, to);
        let outcome = loop {
            match searcher.resume(random.u64(..3000)).unwrap() {
                Outcome::OutOfBudget => {
                    let path = searcher.best_so_far().unwrap();
                    assert_eq!(path.cells()[0], from);
                    assert_close(path.cost(), model.walk(path.cells()));
                }
                outcome => break outcome,
            }
        };
        match outcome {
            Outcome::Found(path) => assert_eq!(end_of(&path, from, model, &truth), to),
            Outcome::Unreachable { obstacle: Obstacle::StartBlocked, nearest: None, .. } => {
                assert!(truth.is_empty())
            }
            Outcome::Unreachable { obstacle, nearest: Some(path), .. } => {
                assert!(!truth.contains_key(&to));
                let is_blocked = (model.cost)(to) == BLOCKED;
                assert_eq!(obstacle, if is_blocked { Obstacle::GoalBlocked } else { Obstacle::NoWay });
                let end = end_of(&path, from, model, &truth);
                if !std::mem::replace(&mut nearness_is_checked, true) {
                    check_nearest(model, to, end, &truth);
                }
            }
            other => panic!("{other:?}"),
        }
    }
}

fn check_nearest(model: &Model, goal: Cell, end: Cell, reachable: &HashMap<Cell, f64>) {
    let bounds = model.bounds;
    let wider =
        CellRect::new(bounds.origin().x - 2, bounds.origin().y - 2, bounds.width() + 4, bounds.height() + 4);
    let plain = Model { cost: &|cell| wider.contains(cell).into(), ..*model };
    let distances = plain.dijkstra(&[goal], false);
    assert_close(distances[&end], reachable.keys().map(|cell| distances[cell]).fold(f64::INFINITY, f64::min));
}

fn check_field(random: &mut Rng, searcher: &mut Searcher, ground: &Ground, model: &Model) {
    let bounds = model.bounds;
    let goals: Vec<_> = (0..random.u32(1..4)).map(|_| cell_in(random, bounds)).collect();
    let reach = [f64::INFINITY, 30.0][random.usize(..2)];
    let (field, truth) =
        (searcher.distance_field(ground, &goals, reach).unwrap(), model.dijkstra(&goals, true));
    assert!(field.is_complete());
    for cell in bounds.cells() {
        let Some(&expected) = truth.get(&cell).filter(|&&cost| cost <= reach) else {
            assert_eq!((field.cost(cell), field.next(cell)), (None, None));
            continue;
        };
        assert_close(field.cost(cell).unwrap(), expected);
        match field.next(cell) {
            Some(next) => assert_close(model.walk(&[cell, next]) + truth[&next], expected),
            None => assert!(goals.contains(&cell)),
        }
    }
}

fn check_world(seed: u64, mut world: World, moves: Moves, weighted: bool, rounds: usize) {
    let mut random = Rng::with_seed(seed);
    let bounds = world.map.bounds().unwrap();
    let cells = bounds.width() * bounds.height();
    let clutter = cells / [8, 16, 40, 600][random.usize(..4)];
    edit(&mut random, &mut world, clutter);
    let mut searcher = Searcher::new(Options::default().moves(moves).nearest(true));
    let plane = world.plane();
    for round in 0..rounds {
        let cost = |cell| match world.map.layer(world.layer).get(cell) {
            tilewright_core::Value::Number(number) if number != WALL && bounds.contains(cell) => {
                if weighted {
                    number.max(1)
                } else {
                    1
                }
            }
            _ => BLOCKED,
        };
        let (ground, model) =
            (&world.grounds()[usize::from(weighted)], Model { bounds, plane: &plane, moves, cost: &cost });
        check_searches(&mut random, &mut searcher, ground, &model);
        if round == 0 {
            check_field(&mut random, &mut searcher, ground, &model);
        }
        edit(&mut random, &mut world, 20);
    }
}

fn small_bounds(seed: u64) -> CellRect {
    let mut random = Rng::with_seed(!seed);
    CellRect::new(random.i32(-70..5), random.i32(-70..5), random.u32(1..90), random.u32(1..90))
}

#[test]
fn weighted_searches_and_fields_agree_on_every_grid() {
    let staggers = [Stagger::OddRows, Stagger::EvenRows, Stagger::OddColumns, Stagger::EvenColumns];
    let grids = [GridKind::Orthogonal, GridKind::Orthogonal, GridKind::Isometric, GridKind::Oblique([4, 0])]
        .into_iter()
        .chain(staggers.map(GridKind::Staggered))
        .chain(staggers.map(|stagger| GridKind::Hexagonal(stagger, 8)))
        .chain([GridKind::Hexagonal(Stagger::OddRows, 0)]);
    for (seed, (grid, moves)) in (0..).zip(grids.flat_map(|grid| MOVES.map(|moves| (grid, moves)))) {
        check_world(seed, World::with_grid(grid, small_bounds(seed)), moves, true, 2);
    }
}

#[test]
fn uniform_searches_agree() {
    for seed in 100..148 {
        let bounds = if seed < 108 { CellRect::new(-130, -70, 260, 140) } else { small_bounds(seed) };
        check_world(
            seed,
            World::new(bounds),
            if seed < 132 { Moves::Diagonals } else { MOVES[seed as usize % 4] },
            false,
            3,
        );
    }
}

#[test]
fn pages_sleep_and_wake_without_changing_an_answer() {
    // A long strip. Its lanes are joined at alternate ends, so the search comes back through every page.
    let bounds = CellRect::new(0, 60, 10_000, 8);
    let mut world = World::new(bounds);
    edit(&mut Rng::with_seed(7), &mut world, 40);
    for (lane, y) in [61, 63, 65].into_iter().enumerate() {
        world.fill(CellRect::new(0, y - 1, 10_000, 1), 0);
        world.fill(CellRect::new(0, y, 10_000, 1), 2);
        world.fill(CellRect::new(lane as i32 % 2, y, 9_999, 1), WALL);
    }
    let (ground, from, to) = (world.weights.on(&world.map), Cell::new(0, 60), Cell::new(5000, 64));
    let model =
        Model { bounds, plane: &world.plane(), moves: Moves::Diagonals, cost: &|cell| ground.cost(cell) };
    let mut searcher = Searcher::default();
    let path = searcher.find(&ground, from, to).unwrap().found().unwrap();
    assert_eq!(end_of(&path, from, &model, &model.dijkstra(&[from], false)), to);
    let pages_awake = 2 * 10_000 / 64 * 32_768;
    assert!(searcher.peak_bytes() < pages_awake * 2 / 3, "{}", searcher.peak_bytes());

    let field = searcher.distance_field(&ground, &[to], f64::INFINITY).unwrap();
    assert_close(field.cost(from).unwrap(), path.cost());
}
