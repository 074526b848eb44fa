//! Jump point search, for squares that all cost the same and diagonals that cut no corner.
//!
//! Of the equally short ways to a cell, only the one that takes its diagonals first is followed. So a straight
//! run need only stop where a wall beside it ends, which a few operations find in a word of cells. A diagonal
//! is walked cell by cell, with a straight run to either side, and its cells are marked but not queued.
//!
//! Runs are cut short in open country, where they would otherwise read the whole world for a few steps' walk.

mod board;

use std::f64::consts::SQRT_2;

pub use self::board::Board;
use tilewright_core::topology::SQUARE_STEPS;

use self::board::OWNED;
use crate::lattice::{DIAGONAL, STRAIGHT, octile};
use crate::node::{Node, Place};
use crate::queue::Queue;
use crate::{Ground, Path, Point, Progress, SIDE, cell_of};

/// A straight run stops at the first sheet's edge after this many cells.
const LONGEST_RUN: u32 = 96;
const LONGEST_DIAGONAL: u32 = 16;
/// From a node that costs less than this, nothing that its expansion reaches can overflow.
const SAFE_BELOW: u32 = Node::LIMIT - (LONGEST_RUN + SIDE as u32) * STRAIGHT - LONGEST_DIAGONAL * DIAGONAL;

/// A search's own state, beside its nodes on the board.
pub struct Jump {
    start: Place,
    goal: Place,
    goal_point: Point,
    /// The closed node that is nearest to the goal, and its estimate.
    nearest: (u64, Place),
}

struct Runner<'a> {
    board: &'a mut Board,
    ground: &'a Ground,
    queue: &'a mut Queue,
    goal_point: Point,
    /// For rows and for columns: the goal's sheet and line as one number, and its bit there.
    goal_lines: [(usize, u64); 2],
    goal: Place,
}

fn estimate(from: Point, to: Point) -> u64 {
    octile(from.0.abs_diff(to.0), from.1.abs_diff(to.1))
}

/// The index that is one step away in the same sheet.
#[inline(always)]
fn beside(index: usize, way: usize) -> usize {
    (index as i64 + SQUARE_STEPS[way].1 * SIDE as i64 + SQUARE_STEPS[way].0) as usize
}

impl Jump {
    /// Both cells must be open.
    pub fn new(board: &mut Board, ground: &Ground, queue: &mut Queue, from: Point, to: Point) -> Self {
        let (start, goal) = (board.locate(ground, from), board.locate(ground, to));
        board.improve(start, Node::open(0, 0));
        queue.reset(estimate(from, to));
        queue.push(estimate(from, to), start);
        Self { start, goal, goal_point: to, nearest: (u64::MAX, start) }
    }

    /// Works until the board's tally has this many steps.
    pub fn run(&mut self, board: &mut Board, ground: &Ground, queue: &mut Queue, until: u64) -> Progress {
        let Self { goal, goal_point, .. } = *self;
        let (x, y) = (goal.index() % SIDE, goal.index() / SIDE);
        let goal_lines = [(y, x), (x, y)].map(|(line, along)| (goal.slot() * SIDE + line, 1 << along));
        let mut runner = Runner { board, ground, queue, goal_point, goal_lines, goal };
        while runner.board.tally.steps < until {
            let Some((key, place)) = runner.queue.pop() else { return Progress::Exhausted };
            let Some(node) = runner.board.close(place) else { continue };
            let cost = node.cost();
            self.nearest = self.nearest.min((key - u64::from(cost), place));
            if place == goal {
                return Progress::Found;
            } else if cost >= SAFE_BELOW {
                runner.board.tally.overflowed = true;
                return Progress::Exhausted;
            }
            runner.board.tally.steps += 1;
            match node.direction() {
                _ if place == self.start => runner.set_out(place),
                0 => runner.go_on::<0, 1, 4, 3, 7>(place, cost),
                1 => runner.go_on::<1, 2, 5, 0, 4>(place, cost),
                2 => runner.go_on::<2, 3, 6, 1, 5>(place, cost),
                3 => runner.go_on::<3, 0, 7, 2, 6>(place, cost),
                way => {
                    runner.straight_by(way % 4, place, cost);
                    runner.straight_by((way + 1) % 4, place, cost);
                    runner.diagonal_by(way, place, cost);
                }
            }
        }
        Progress::Paused
    }

    /// The way to the closed node that is nearest to the goal, which is the goal once it is found.
    pub fn path(&self, board: &Board, ground: &Ground) -> Path {
        let (mut slot, mut index) = (self.nearest.1.slot(), self.nearest.1.index());
        let (mut at, mut node) = (board.sheets[slot].point(index), board.sheets[slot].node(index));
        let mut cells = Vec::with_capacity((node.cost() / STRAIGHT + 1) as usize);
        cells.push(cell_of(at));
        let (mut left, mut diagonals) = (node.cost(), 0);
        while left > 0 {
            let (way, (dx, dy)) = (node.direction(), SQUARE_STEPS[node.direction()]);
            (at, index) = ((at.0 - dx, at.1 - dy), beside(index, way ^ 2));
            let past = |along: usize| i64::from(along > OWNED) - i64::from(along == 0);
            let (right, down) = (past(index % SIDE), past(index / SIDE));
            if (right, down) != (0, 0) {
                slot = board.beyond(slot, (right, down)).expect("the search came through that sheet");
                index = (index as i64 - (down * SIDE as i64 + right) * OWNED as i64) as usize;
            }
            cells.push(cell_of(at));
            left -= if way < 4 { STRAIGHT } else { DIAGONAL };
            diagonals += usize::from(way >= 4);
            // The jump began at the first node that accounts for the rest of the cost.
            let passed = board.sheets[slot].node(index);
            if passed.cost() <= left {
                (node, left) = (passed, passed.cost());
            }
        }
        cells.reverse();
        let length = (cells.len() - 1 - diagonals) as f64 + diagonals as f64 * SQRT_2;
        Path { cells, cost: length * f64::from(ground.least_cost), met_unloaded: board.tally.met_unloaded }
    }
}

impl Runner<'_> {
    fn set_out(&mut self, start: Place) {
        for edge in 0..4 {
            self.straight_by(edge, start, 0);
            self.diagonal_by(4 + edge, start, 0);
        }
    }

    /// Goes on from the end of a straight run, and turns to each side on which a wall has just ended.
    #[inline(always)]
    fn go_on<
        const WAY: usize,
        const RIGHT: usize,
        const HALF_RIGHT: usize,
        const LEFT: usize,
        const HALF_LEFT: usize,
    >(
        &mut self,
        place: Place,
        cost: u32,
    ) {
        let (sheet, index) = (&self.board.sheets[place.slot()], place.index());
        let wall_ends =
            |side| sheet.is_open(beside(index, side)) & !sheet.is_open(beside(beside(index, side), WAY ^ 2));
        let (right, left) = (wall_ends(RIGHT), wall_ends(LEFT));
        self.straight::<WAY>(place, cost);
        if right {
            self.straight::<RIGHT>(place, cost);
            self.diagonal_by(HALF_RIGHT, place, cost);
        }
        if left {
            self.straight::<LEFT>(place, cost);
            self.diagonal_by(HALF_LEFT, place, cost);
        }
    }

    #[inline(never)]
    fn straight_by(&mut self, way: usize, from: Place, cost: u32) {
        match way {
            0 => self.straight::<0>(from, cost),
            1 => self.straight::<1>(from, cost),
            2 => self.straight::<2>(from, cost),
            _ => self.straight::<3>(from, cost),
        }
    }

    #[inline(always)]
    fn diagonal_by(&mut self, way: usize, from: Place, cost: u32) {
        match way {
            4 => self.diagonal::<4, 0, 1>(from, cost),
            5 => self.diagonal::<5, 2, 1>(from, cost),
            6 => self.diagonal::<6, 2, 3>(from, cost),
            _ => self.diagonal::<7, 0, 3>(from, cost),
        }
    }

    /// Queues the first cell this way that is the goal or has a wall ending beside it, if there is one.
    #[inline(always)]
    fn straight<const WAY: usize>(&mut self, from: Place, cost: u32) {
        let (axis, forwards) = (WAY % 2, WAY < 2);
        let (x, y) = (from.index() % SIDE, from.index() / SIDE);
        let (line, mut along) = if axis == 0 { (y, x) } else { (x, y) };
        let (mut slot, mut length) = (from.slot(), 0);
        let (goal_line, goal_bit) = self.goal_lines[axis];
        loop {
            let lines = &self.board.sheets[slot].lines[axis];
            let open = lines[line];
            let wall_ends = |side: u64| side & !if forwards { side << 1 } else { side >> 1 };
            let turns = wall_ends(lines[line.wrapping_sub(1) % SIDE]) | wall_ends(lines[(line + 1) % SIDE]);
            let stops = turns | !open | if slot * SIDE + line == goal_line { goal_bit } else { 0 };
            let stop = if forwards {
                (stops & !1 << along | 1 << (SIDE - 1)).trailing_zeros() as usize
            } else {
                (stops & ((1 << along) - 1) | 1).ilog2() as usize
            };
            if open >> stop & 1 == 0 {
                return;
            }
            length += stop.abs_diff(along) as u32;
            along = stop;
            if !(1..=OWNED).contains(&stop) {
                slot = self.board.cross(self.ground, slot, WAY);
                if length < LONGEST_RUN {
                    // The cell is looked at again as the next sheet's own.
                    (along, length) = (SIDE - 1 - stop, length - 1);
                    continue;
                }
                along = stop.abs_diff(OWNED);
            }
            let index = if axis == 0 { line * SIDE + along } else { along * SIDE + line };
            return self.open(Place::new(slot, index), Node::open(cost + length * STRAIGHT, WAY));
        }
    }

    #[inline(never)]
    fn diagonal<const WAY: usize, const ACROSS: usize, const DOWN: usize>(
        &mut self,
        from: Place,
        mut cost: u32,
    ) {
        let (mut slot, mut index) = (from.slot(), from.index());
        for length in 1..=LONGEST_DIAGONAL {
            let is_open = |way| self.board.sheets[slot].is_open(beside(index, way));
            if !(is_open(WAY) & is_open(ACROSS) & is_open(DOWN)) {
                return;
            }
            (index, cost) = (beside(index, WAY), cost + DIAGONAL);
            for (edge, along, stride) in [(ACROSS, index % SIDE, 1), (DOWN, index / SIDE, SIDE)] {
                if along == if edge < 2 { SIDE - 1 } else { 0 } {
                    slot = self.board.cross(self.ground, slot, edge);
                    index = if edge < 2 { index - OWNED * stride } else { index + OWNED * stride };
                }
            }
            let (place, node) = (Place::new(slot, index), Node::open(cost, WAY));
            if place == self.goal || length == LONGEST_DIAGONAL {
                return self.open(place, node);
            } else if !self.board.improve(place, node.closed()) {
                return;
            }
            self.board.tally.steps += 1;
            self.straight::<ACROSS>(place, cost);
            self.straight::<DOWN>(place, cost);
        }
    }

    #[inline(always)]
    fn open(&mut self, place: Place, node: Node) {
        if self.board.improve(place, node) {
            let at = self.board.sheets[place.slot()].point(place.index());
            self.queue.push(u64::from(node.cost()) + estimate(at, self.goal_point), place);
        }
    }
}
