//! A flood fill outwards from the goal, which runs while the search works from the start, to learn early that they
//! never meet.
//!
//! It fills the goal's room, and stops if it comes to the start. If the room is closed and the nearest cell is
//! wanted, it takes the open cells around the goal in order of distance, and fills the room of each in turn. The
//! first of them that the search reaches is the nearest.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::FxHashMap;

use crate::jump::Board;
use crate::lattice::Lattice;
use crate::queue::bits;
use crate::{Ground, Point, table_bytes};

/// The search takes this many steps for each cell that is filled.
const STEPS_PER_CELL: u64 = 32;

#[derive(Default)]
pub struct GoalFill {
    start: Point,
    goal: Point,
    /// The nearest open cell to the goal that is not known to be cut off from the start.
    candidate: Option<Point>,
    met_start: bool,
    goal_is_cut_off: bool,
    /// Whether the goal's room borders on cells that are not loaded.
    met_unloaded: bool,
    /// Steps of the search that it has yet to match.
    credit: u64,
    filling: VecDeque<Point>,
    filled: CellSet,
    around: BinaryHeap<Reverse<(u64, Point)>>,
    listed: CellSet,
}

/// A set of cells, in words of 8x8.
#[derive(Default)]
struct CellSet(FxHashMap<Point, u64>);

impl CellSet {
    /// Adds a cell, and tells whether it is new.
    fn insert(&mut self, (x, y): Point) -> bool {
        let (word, bit) = (self.0.entry((x >> 3, y >> 3)).or_default(), 1 << ((y & 7) << 3 | x & 7));
        std::mem::replace(word, *word | bit) & bit == 0
    }
}

impl GoalFill {
    pub fn new(start: Point, goal: Point, goal_is_open: bool) -> Self {
        let candidate = goal_is_open.then_some(goal);
        Self { start, goal, candidate, goal_is_cut_off: !goal_is_open, ..Self::default() }
    }

    pub fn goal_is_cut_off(&self) -> bool {
        self.goal_is_cut_off
    }

    pub fn met_unloaded(&self) -> bool {
        self.met_unloaded
    }

    pub fn candidate(&self) -> Option<Point> {
        self.candidate
    }

    /// Does its share for this many steps of the search. It returns early on finding a room closed.
    pub fn advance(&mut self, steps: u64, board: &mut Board, ground: &Ground, lattice: &Lattice) {
        let mut is_open = |at| {
            let node_id = board.locate(ground, at);
            board.pages[node_id.slot()].is_open(node_id.index())
        };
        self.credit += steps;
        while self.credit >= STEPS_PER_CELL && !self.met_start {
            let Some(candidate) = self.candidate else {
                // Until there is a candidate the search has nothing to find, so this gets an equal share.
                self.credit -= 1;
                self.candidate =
                    self.next_around(lattice).filter(|&at| is_open(at) && self.filled.insert(at));
                self.filling.extend(self.candidate);
                continue;
            };
            if self.filled.0.is_empty() {
                self.filled.insert(candidate);
                self.filling.push_back(candidate);
            }
            let Some(at) = self.filling.pop_front() else {
                (self.candidate, self.goal_is_cut_off) = (None, true);
                return;
            };
            self.credit -= STEPS_PER_CELL;
            self.met_start = at == self.start;
            for next in bits(lattice.connecting().into()).map(|direction| lattice.step(at, direction)) {
                if !self.filled.insert(next) {
                    continue;
                } else if is_open(next) {
                    self.filling.push_back(next);
                } else if !self.goal_is_cut_off {
                    self.met_unloaded |= ground.contains(next) && !ground.is_loaded(next);
                }
            }
        }
    }

    /// Every cell of the plane, from the goal outwards.
    fn next_around(&mut self, lattice: &Lattice) -> Option<Point> {
        if self.listed.insert(self.goal) {
            self.around.push(Reverse((0, self.goal)));
        }
        let Reverse((_, at)) = self.around.pop()?;
        for next in bits(lattice.allowed(u8::MAX).into()).map(|direction| lattice.step(at, direction)) {
            if self.listed.insert(next) {
                self.around.push(Reverse((lattice.distance(next, self.goal), next)));
            }
        }
        Some(at)
    }

    pub fn heap_bytes(&self) -> usize {
        let lists =
            self.filling.capacity() * size_of::<Point>() + self.around.capacity() * size_of::<(u64, Point)>();
        lists + table_bytes(&self.filled.0) + table_bytes(&self.listed.0)
    }
}
