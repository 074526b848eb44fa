//! Path search.
//!
//! [`Costs`] turn a map into a [`Ground`], on which a [`Searcher`] runs one of two engines: `jump` where all cells cost
//! the same, and otherwise `astar`. Beside either, `goal_fill` floods outwards from the goal to learn whether it is
//! walled in.
//!
//! This crate is internal: only what the `tilewright` crate exports is public, and the rest may change in
//! any release.

mod astar;
mod costs;
mod field;
mod goal_fill;
mod ground;
mod jump;
mod lattice;
mod node;
mod options;
mod outcome;
mod queue;
mod searcher;

pub use costs::{BLOCKED, Costs};
pub use field::DistanceField;
pub use ground::Ground;
pub use options::{Moves, Options};
pub use outcome::{Obstacle, Outcome, Path};
pub use searcher::Searcher;

/// A page of either engine is an array of this many rows and columns.
const SIDE: usize = 1 << SHIFT;
const SHIFT: u32 = 6;
const CELLS: usize = SIDE * SIDE;
/// What reading a page from the ground takes of a budget. It is more than the time alone would justify, so
/// that a budget also bounds memory.
const PAGE_STEPS: u64 = 1024;

/// A cell's column and row, wide enough to step past the last cell.
type Point = (i64, i64);

fn point_of(cell: tilewright_core::Cell) -> Point {
    (cell.x.into(), cell.y.into())
}

/// The cell of a point, which must be open and so within `i32`.
fn cell_of((x, y): Point) -> tilewright_core::Cell {
    tilewright_core::Cell::new(x as i32, y as i32)
}

/// How far an engine got.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Found,
    /// It has been everywhere that it can go.
    Exhausted,
    Paused,
}

/// What an engine has done and met since its search began.
#[derive(Clone, Copy, Default)]
struct SearchStats {
    steps: u64,
    met_unloaded: bool,
    /// It left out a move whose cost so far would not fit a node.
    overflowed: bool,
}

fn vec_bytes<T>(items: &Vec<T>) -> usize {
    items.capacity() * size_of::<T>()
}

fn table_bytes<K, V>(table: &rustc_hash::FxHashMap<K, V>) -> usize {
    // A table keeps an eighth of its buckets free, and a control byte for each.
    table.capacity() * 8 / 7 * (size_of::<(K, V)>() + 1)
}
