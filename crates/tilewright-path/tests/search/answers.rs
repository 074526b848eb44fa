//! What a search says when there is no path, no budget or no room to count.

use tilewright_core::{Cell, CellRect, Error};
use tilewright_path::{Ground, Moves, Obstacle, Options, Outcome, Searcher};

use crate::support::{WALL, World, unreachable};

const fn at(x: i32, y: i32) -> Cell {
    Cell::new(x, y)
}

#[test]
fn ends_that_are_blocked_or_outside_are_named() {
    let mut world = World::new(CellRect::new(0, 0, 10, 10));
    world.fill(CellRect::new(5, 5, 1, 1), WALL);
    for ground in world.grounds() {
        let mut searcher = Searcher::default();
        for (from, to, expected) in [
            (at(-1, 0), at(1, 1), Obstacle::StartOutside),
            (at(1, 1), at(i32::MAX, i32::MIN), Obstacle::GoalOutside),
            (at(5, 5), at(5, 5), Obstacle::StartBlocked),
            (at(1, 1), at(5, 5), Obstacle::GoalBlocked),
        ] {
            assert_eq!(unreachable(searcher.find(&ground, from, to).unwrap()), (expected, None));
        }
        let stay = searcher.find(&ground, at(2, 3), at(2, 3)).unwrap().found().unwrap();
        assert_eq!((stay.cells(), stay.cost()), (&[at(2, 3)][..], 0.0));
    }
}

#[test]
fn a_goal_in_a_small_room_does_not_flood_the_world() {
    let mut world = World::new(CellRect::new(0, 0, 8000, 8000));
    world.fill(CellRect::new(4000, 4000, 12, 12), WALL);
    world.fill(CellRect::new(4001, 4001, 10, 10), 0);
    for ground in world.grounds() {
        for nearest in [false, true] {
            let mut searcher = Searcher::new(Options::default().nearest(nearest));
            let (obstacle, path) =
                unreachable(searcher.find(&ground, at(3800, 4005), at(4009, 4005)).unwrap());
            assert_eq!(obstacle, Obstacle::NoWay);
            assert_eq!(path.map(|path| *path.cells().last().unwrap()), nearest.then_some(at(4012, 4005)));
            assert!(searcher.steps() < 100_000, "{}", searcher.steps());
        }
    }
}

#[test]
fn a_short_walk_in_open_country_reads_little_of_it() {
    for ground in World::new(CellRect::new(0, 0, 100_000, 100_000)).grounds() {
        let mut searcher = Searcher::default();
        let path = searcher.find(&ground, at(50_000, 50_000), at(50_010, 50_000)).unwrap().found().unwrap();
        assert_eq!(path.cost(), 10.0);
        assert!(searcher.peak_bytes() < 1 << 20, "{}", searcher.peak_bytes());
    }
}

#[test]
fn a_resumed_search_keeps_its_snapshot_and_the_next_sees_the_edit() {
    for engine in 0..2 {
        let (mut world, mut searcher) = (World::new(CellRect::new(0, 0, 2000, 3)), Searcher::default());
        let (from, to) = (at(0, 1), at(1999, 1));
        searcher.start(&world.grounds()[engine], from, to);
        assert_eq!(searcher.resume(3000), Ok(Outcome::OutOfBudget));
        assert!((3000..10_000).contains(&searcher.steps()), "{}", searcher.steps());
        assert!((2..1000).contains(&searcher.best_so_far().unwrap().cells().len()));

        world.fill(CellRect::new(1500, 0, 1, 3), WALL);
        assert_eq!(searcher.resume(u64::MAX).unwrap().found().unwrap().cost(), 1999.0);
        assert_eq!(
            unreachable(searcher.find(&world.grounds()[engine], from, to).unwrap()).0,
            Obstacle::NoWay
        );

        searcher.start(&world.grounds()[engine], from, to);
        assert_eq!(searcher.resume(10), Ok(Outcome::OutOfBudget));
        searcher.cancel();
        assert!(matches!(searcher.resume(10), Err(Error::Invalid(_))) && searcher.best_so_far().is_none());
        assert_eq!(
            searcher.find(&world.grounds()[engine], from, at(9, 1)).unwrap().found().unwrap().cost(),
            9.0
        );
    }
}

#[test]
fn searches_run_in_parallel_on_one_snapshot() {
    let mut world = World::new(CellRect::new(0, 0, 300, 300));
    world.fill(CellRect::new(150, 0, 1, 290), WALL);
    for ground in &world.grounds() {
        let find = |y| Searcher::default().find(ground, at(0, y), at(299, y)).unwrap().found().unwrap();
        let together = std::thread::scope(|scope| {
            [0, 100, 200].map(|y| scope.spawn(move || find(y))).map(|thread| thread.join().unwrap())
        });
        assert_eq!(together, [0, 100, 200].map(find));
    }
}

#[test]
fn a_cost_too_large_to_count_is_an_error_only_if_the_answer_depends_on_it() {
    let cost = |moves, ground: &Ground, to| {
        let outcome = Searcher::new(Options::default().moves(moves)).find(ground, at(0, 0), to);
        outcome.map(|outcome| outcome.found().unwrap().cost())
    };
    let mut world = World::new(CellRect::new(0, 0, 20, 20));
    for (toll, with_diagonals, without) in
        [(400_000, true, true), (650_000, true, true), (660_000, false, true), (u32::MAX, false, false)]
    {
        world.fill(CellRect::new(10, 0, 1, 20), toll);
        let ground = world.weights.on(&world.map);
        for (moves, fits) in [(Moves::Diagonals, with_diagonals), (Moves::Edges, without)] {
            match cost(moves, &ground, at(19, 0)) {
                Ok(cost) => assert_eq!((fits, cost), (true, f64::from(toll) + 18.0)),
                Err(error) => assert!(!fits && matches!(error, Error::TooLarge(_)), "{error}"),
            }
            assert_eq!(cost(moves, &ground, at(9, 0)), Ok(9.0));
        }
        // Without a reach a field has to count every move, the diagonal ones into the toll too.
        let field = |reach| Searcher::default().distance_field(&ground, &[at(0, 0)], reach);
        assert_eq!((field(1000.0).is_ok(), field(f64::INFINITY).is_ok()), (true, toll == 400_000));
    }

    // Out along row 0 and back along row 2, so that the distance alone does not give it away.
    let hairpin = |turn| {
        Ground::uniform(move |Cell { x, y }| y != 1 || x == turn).within(CellRect::new(0, 0, 400_000, 3))
    };
    assert_eq!(cost(Moves::Diagonals, &hairpin(324_000), at(0, 2)), Ok(648_002.0));
    assert!(matches!(cost(Moves::Diagonals, &hairpin(330_000), at(0, 2)), Err(Error::TooLarge(_))));
}
