//! Grounds without bounds, and land that is not loaded.

use tilewright_core::{Cell, CellRect, Error, GeneratorId, Interest, Map, Samples, StreamOptions, Streamer};
use tilewright_path::{Ground, Obstacle, Options, Outcome, Searcher};

use crate::support::{WALL, World, unreachable};

#[test]
fn a_search_along_an_endless_wall_runs_out_of_budget() {
    let mut searcher = Searcher::default();
    let parted = Ground::uniform(|cell| cell.x != 0);
    assert_eq!(searcher.find(&parted, Cell::new(-5, 0), Cell::new(5, 0)), Ok(Outcome::OutOfBudget));

    let mut searcher = Searcher::new(Options::default().budget(50_000));
    let parted = Ground::from_fn(|cell| if cell.x == 0 { 0 } else { 2 });
    assert_eq!(searcher.find(&parted, Cell::new(-5, 0), Cell::new(5, 0)), Ok(Outcome::OutOfBudget));
    assert_eq!(searcher.best_so_far().unwrap().cells().last(), Some(&Cell::new(-1, 0)));
    let field = searcher.distance_field(&parted, &[Cell::new(5, 0)], f64::INFINITY).unwrap();
    assert_eq!((field.is_complete(), field.cost(Cell::new(8, 0))), (false, Some(6.0)));
}

#[test]
fn the_ends_of_the_range_of_cells_are_walls() {
    for ground in World::on(Map::new([1, 1]).unwrap()).grounds() {
        let mut searcher = Searcher::default();
        for (end, inwards) in [(i32::MAX, -100), (i32::MIN, 100)] {
            let outcome = searcher.find(&ground, Cell::new(end, end), Cell::new(end, end + inwards));
            assert_eq!(outcome.unwrap().found().unwrap().cost(), 100.0);
        }
        let across = searcher.find(&ground, Cell::new(i32::MIN, 0), Cell::new(i32::MAX, 0));
        assert!(matches!(across, Err(Error::TooLarge(_))));
    }
}

#[test]
fn land_that_is_not_loaded_is_blocked_unless_it_is_given_a_cost() {
    for engine in 0..2 {
        let mut world = World::on(Map::new([1, 1]).unwrap());
        let nothing = |_: &mut Samples| Ok(());
        world.map.set_generator(GeneratorId::new("flat", 1, 0), &[world.layer], nothing).unwrap();
        let (from, to) = (Cell::new(10, 10), Cell::new(1000, 10));
        let mut streamer = Streamer::new(StreamOptions::default().threads(0));
        let mut searcher = Searcher::new(Options::default().nearest(true));
        let mut find = |world: &World| searcher.find(&world.grounds()[engine], from, to).unwrap();
        assert_eq!(unreachable(find(&world)), (Obstacle::NotLoaded, None));

        for ends in [&[from][..], &[from, to]] {
            streamer
                .wait(&mut world.map, &ends.iter().map(|&end| Interest::around(end, 5)).collect::<Vec<_>>());
            let (obstacle, nearest) = unreachable(find(&world));
            assert_eq!(
                (obstacle, nearest.unwrap().cells().last()),
                (Obstacle::NotLoaded, Some(&Cell::new(63, 10)))
            );
        }
        let hopeful = world.walls.clone().not_loaded(1).on(&world.map);
        let path = Searcher::default().find(&hopeful, from, to).unwrap().found().unwrap();
        assert_eq!((path.cost(), path.met_unloaded()), (990.0, true));

        streamer.wait(&mut world.map, &[Interest::rect(CellRect::new(-300, -300, 1600, 600))]);
        let path = find(&world).found().unwrap();
        assert_eq!((path.cost(), path.met_unloaded()), (990.0, false));

        world.fill(CellRect::new(999, 9, 3, 3), WALL);
        world.fill(CellRect::new(1000, 10, 1, 1), 0);
        assert_eq!(unreachable(find(&world)).0, Obstacle::NoWay);
    }
}
