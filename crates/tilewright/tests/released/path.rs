//! The module `path`.

use std::fmt::{Debug, Display};
use std::hash::Hash;

use tilewright::path::{
    BLOCKED, Costs, DistanceField, Ground, Moves, Obstacle, Options, Outcome, Path, Searcher,
};
use tilewright::{Cell, CellRect, Error, GridKind, LayerId, Map, Metadata, Terrain, Tile};

use crate::AutoTraits;

const _: () = assert!(BLOCKED == 0);

fn costs() {
    implements!(Costs: Clone + Debug + Default + AutoTraits);
    let _: fn(Costs, Terrain, u32) -> Costs = Costs::terrain;
    let _: fn(Costs, Tile, u32) -> Costs = Costs::tile;
    let _: fn(Costs, LayerId, u32, u32) -> Costs = Costs::number;
    let _: fn(Costs, LayerId, u32) -> Costs = Costs::layer;
    let _: fn(Costs, LayerId) -> Costs = Costs::cost_layer;
    let _: fn(Costs, u32) -> Costs = Costs::otherwise;
    let _: fn(Costs, u32) -> Costs = Costs::empty;
    let _: fn(Costs, u32) -> Costs = Costs::not_loaded;
    let _: fn(&Costs, &Map) -> Ground = Costs::on;

    fn tiles(it: Costs, map: &Map, cost: impl FnMut(&Metadata) -> Option<u32>) -> Costs {
        Costs::tiles(it, map, cost)
    }
}

fn distance_field() {
    implements!(DistanceField: Clone + Debug + AutoTraits);
    let _: fn(&DistanceField, Cell) -> Option<f64> = DistanceField::cost;
    let _: fn(&DistanceField, Cell) -> Option<Cell> = DistanceField::next;
    let _: fn(&DistanceField) -> bool = DistanceField::is_complete;
    let _: fn(&DistanceField) -> bool = DistanceField::met_unloaded;
}

fn ground() {
    implements!(Ground: Clone + Debug + Send + Sync + Unpin);
    let _: fn(Ground, GridKind) -> Ground = Ground::grid;
    let _: fn(Ground, CellRect) -> Ground = Ground::within;
    let _: fn(&Ground, Cell) -> u32 = Ground::cost;

    fn from_fn(cost: impl Fn(Cell) -> u32 + Send + Sync + 'static) -> Ground {
        Ground::from_fn(cost)
    }
    fn uniform(is_open: impl Fn(Cell) -> bool + Send + Sync + 'static) -> Ground {
        Ground::uniform(is_open)
    }
}

fn moves() {
    implements!(Moves: Copy + Debug + Default + Eq + Hash + AutoTraits);
    let _ = [Moves::Edges, Moves::Diagonals, Moves::CutCorners, Moves::Squeeze];
}

fn obstacle() {
    implements!(Obstacle: Copy + Debug + Display + Eq + Hash + AutoTraits);
    let _ = [
        Obstacle::StartOutside,
        Obstacle::GoalOutside,
        Obstacle::StartBlocked,
        Obstacle::GoalBlocked,
        Obstacle::NoWay,
        Obstacle::NotLoaded,
    ];
}

fn options() {
    implements!(Options: Clone + Debug + Default + AutoTraits);
    let _: fn(Options, Moves) -> Options = Options::moves;
    let _: fn(Options, bool) -> Options = Options::nearest;
    let _: fn(Options, u64) -> Options = Options::budget;
}

fn outcome() {
    implements!(Outcome: Clone + Debug + PartialEq + AutoTraits);
    let _: Outcome = Outcome::OutOfBudget;
    let _: fn(Path) -> Outcome = Outcome::Found;
    let _: fn(Outcome) -> Option<(Obstacle, Option<Path>)> = |it| match it {
        Outcome::Unreachable { obstacle, nearest, .. } => Some((obstacle, nearest)),
        _ => None,
    };
    let _: fn(Outcome) -> Option<Path> = Outcome::found;
}

fn path() {
    implements!(Path: Clone + Debug + PartialEq + AutoTraits);
    let _: fn(&Path) -> &[Cell] = Path::cells;
    let _: fn(&Path) -> f64 = Path::cost;
    let _: fn(&Path) -> bool = Path::met_unloaded;
}

fn searcher() {
    implements!(Searcher: Debug + Default + Send + Sync + Unpin);
    let _: fn(Options) -> Searcher = Searcher::new;
    let _: fn(&mut Searcher, &Ground, Cell, Cell) -> Result<Outcome, Error> = Searcher::find;
    let _: fn(&mut Searcher, &Ground, Cell, Cell) = Searcher::start;
    let _: fn(&mut Searcher, u64) -> Result<Outcome, Error> = Searcher::resume;
    let _: fn(&mut Searcher) = Searcher::cancel;
    let _: fn(&Searcher) -> Option<Path> = Searcher::best_so_far;
    let _: fn(&Searcher) -> u64 = Searcher::steps;
    let _: fn(&Searcher) -> usize = Searcher::peak_bytes;
    let _: fn(&mut Searcher, &Ground, &[Cell], f64) -> Result<DistanceField, Error> =
        Searcher::distance_field;
}
