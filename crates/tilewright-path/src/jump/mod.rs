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
use crate::node::{Node, NodeId};
use crate::queue::Queue;
use crate::{Ground, Path, Point, Progress, SIDE, cell_of};

/// A straight run stops at the first page's edge after this many cells.
const LONGEST_RUN: u32 = 96;
const LONGEST_DIAGONAL: u32 = 16;
/// From a node that costs less than this, nothing that its expansion reaches can overflow.
const SAFE_BELOW: u32 = Node::LIMIT - (LONGEST_RUN + SIDE as u32) * STRAIGHT - LONGEST_DIAGONAL * DIAGONAL;

/// A search's own state, beside its nodes on the board.
pub struct Jump {
    start: NodeId,
    goal: NodeId,
    goal_point: Point,
    /// The closed node that is nearest to the goal, and its estimate.
    nearest: (u64, NodeId),
}

struct Runner<'a> {
    board: &'a mut Board,
    ground: &'a Ground,
    queue: &'a mut Queue,
    goal_point: Point,
    /// For rows and for columns: the goal's page and line as one number, and its bit there.
    goal_lines: [(usize, u64); 2],
    goal: NodeId,
}

fn heuristic(from: Point, to: Point) -> u64 {
    octile(from.0.abs_diff(to.0), from.1.abs_diff(to.1))
}

/// The index that is one step away in the same page.
#[inline(always)]
fn neighbor(index: usize, direction: usize) -> usize {
    (index as i64 + SQUARE_STEPS[direction].1 * SIDE as i64 + SQUARE_STEPS[direction].0) as usize
}

impl Jump {
    /// Starts a search between two cells, which must both be open.
    pub fn new(board: &mut Board, ground: &Ground, queue: &mut Queue, from: Point, to: Point) -> Self {
        let (start, goal) = (board.locate(ground, from), board.locate(ground, to));
        board.improve(start, Node::open(0, 0));
        queue.reset(heuristic(from, to));
        queue.push(heuristic(from, to), start);
        Self { start, goal, goal_point: to, nearest: (u64::MAX, start) }
    }

    /// Works until the board has counted `until` steps in all.
    pub fn run(&mut self, board: &mut Board, ground: &Ground, queue: &mut Queue, until: u64) -> Progress {
        let Self { goal, goal_point, .. } = *self;
        let (x, y) = (goal.index() % SIDE, goal.index() / SIDE);
        let goal_lines = [(y, x), (x, y)].map(|(line, along)| (goal.slot() * SIDE + line, 1 << along));
        let mut runner = Runner { board, ground, queue, goal_point, goal_lines, goal };
        while runner.board.stats.steps < until {
            let Some((key, node_id)) = runner.queue.pop() else { return Progress::Exhausted };
            let Some(node) = runner.board.close(node_id) else { continue };
            let cost = node.cost();
            self.nearest = self.nearest.min((key - u64::from(cost), node_id));
            if node_id == goal {
                return Progress::Found;
            } else if cost >= SAFE_BELOW {
                runner.board.stats.overflowed = true;
                return Progress::Exhausted;
            }
            runner.board.stats.steps += 1;
            match node.direction() {
                _ if node_id == self.start => runner.expand_start(node_id),
                0 => runner.expand_straight::<0, 1, 4, 3, 7>(node_id, cost),
                1 => runner.expand_straight::<1, 2, 5, 0, 4>(node_id, cost),
                2 => runner.expand_straight::<2, 3, 6, 1, 5>(node_id, cost),
                3 => runner.expand_straight::<3, 0, 7, 2, 6>(node_id, cost),
                direction => {
                    runner.straight_by(direction % 4, node_id, cost);
                    runner.straight_by((direction + 1) % 4, node_id, cost);
                    runner.diagonal_by(direction, node_id, cost);
                }
            }
        }
        Progress::Paused
    }

    /// The way to the closed node that is nearest to the goal, which is the goal once it is found.
    pub fn path(&self, board: &Board, ground: &Ground) -> Path {
        let (mut slot, mut index) = (self.nearest.1.slot(), self.nearest.1.index());
        let (mut at, mut node) = (board.pages[slot].point(index), board.pages[slot].node(index));
        let mut cells = Vec::with_capacity((node.cost() / STRAIGHT + 1) as usize);
        cells.push(cell_of(at));
        let (mut left, mut diagonals) = (node.cost(), 0);
        while left > 0 {
            let (direction, (dx, dy)) = (node.direction(), SQUARE_STEPS[node.direction()]);
            (at, index) = ((at.0 - dx, at.1 - dy), neighbor(index, direction ^ 2));
            let past = |along: usize| i64::from(along > OWNED) - i64::from(along == 0);
            let (right, down) = (past(index % SIDE), past(index / SIDE));
            if (right, down) != (0, 0) {
                slot = board.beyond(slot, (right, down)).expect("the search came through that sheet");
                index = (index as i64 - (down * SIDE as i64 + right) * OWNED as i64) as usize;
            }
            cells.push(cell_of(at));
            left -= if direction < 4 { STRAIGHT } else { DIAGONAL };
            diagonals += usize::from(direction >= 4);
            // The jump began at the first node that accounts for the rest of the cost.
            let passed = board.pages[slot].node(index);
            if passed.cost() <= left {
                (node, left) = (passed, passed.cost());
            }
        }
        cells.reverse();
        let length = (cells.len() - 1 - diagonals) as f64 + diagonals as f64 * SQRT_2;
        Path { cells, cost: length * f64::from(ground.least_cost), met_unloaded: board.stats.met_unloaded }
    }
}

impl Runner<'_> {
    fn expand_start(&mut self, start: NodeId) {
        for edge in 0..4 {
            self.straight_by(edge, start, 0);
            self.diagonal_by(4 + edge, start, 0);
        }
    }

    /// Goes on from the end of a straight run, and turns to each side on which a wall has just ended.
    #[inline(always)]
    fn expand_straight<
        const DIRECTION: usize,
        const RIGHT: usize,
        const HALF_RIGHT: usize,
        const LEFT: usize,
        const HALF_LEFT: usize,
    >(
        &mut self,
        node_id: NodeId,
        cost: u32,
    ) {
        let (page, index) = (&self.board.pages[node_id.slot()], node_id.index());
        let wall_ends = |side| {
            page.is_open(neighbor(index, side))
                & !page.is_open(neighbor(neighbor(index, side), DIRECTION ^ 2))
        };
        let (right, left) = (wall_ends(RIGHT), wall_ends(LEFT));
        self.straight::<DIRECTION>(node_id, cost);
        if right {
            self.straight::<RIGHT>(node_id, cost);
            self.diagonal_by(HALF_RIGHT, node_id, cost);
        }
        if left {
            self.straight::<LEFT>(node_id, cost);
            self.diagonal_by(HALF_LEFT, node_id, cost);
        }
    }

    #[inline(never)]
    fn straight_by(&mut self, direction: usize, from: NodeId, cost: u32) {
        match direction {
            0 => self.straight::<0>(from, cost),
            1 => self.straight::<1>(from, cost),
            2 => self.straight::<2>(from, cost),
            _ => self.straight::<3>(from, cost),
        }
    }

    #[inline(always)]
    fn diagonal_by(&mut self, direction: usize, from: NodeId, cost: u32) {
        match direction {
            4 => self.diagonal::<4, 0, 1>(from, cost),
            5 => self.diagonal::<5, 2, 1>(from, cost),
            6 => self.diagonal::<6, 2, 3>(from, cost),
            _ => self.diagonal::<7, 0, 3>(from, cost),
        }
    }

    /// Queues the first cell this way that is the goal or has a wall ending beside it, if there is one.
    #[inline(always)]
    fn straight<const DIRECTION: usize>(&mut self, from: NodeId, cost: u32) {
        let (axis, forwards) = (DIRECTION % 2, DIRECTION < 2);
        let (x, y) = (from.index() % SIDE, from.index() / SIDE);
        let (line, mut along) = if axis == 0 { (y, x) } else { (x, y) };
        let (mut slot, mut length) = (from.slot(), 0);
        let (goal_line, goal_bit) = self.goal_lines[axis];
        loop {
            let lines = &self.board.pages[slot].lines[axis];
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
                slot = self.board.cross(self.ground, slot, DIRECTION);
                if length < LONGEST_RUN {
                    // The cell is looked at again as the next page's own.
                    (along, length) = (SIDE - 1 - stop, length - 1);
                    continue;
                }
                along = stop.abs_diff(OWNED);
            }
            let index = if axis == 0 { line * SIDE + along } else { along * SIDE + line };
            return self.open(NodeId::new(slot, index), Node::open(cost + length * STRAIGHT, DIRECTION));
        }
    }

    #[inline(never)]
    fn diagonal<const DIRECTION: usize, const ACROSS: usize, const DOWN: usize>(
        &mut self,
        from: NodeId,
        mut cost: u32,
    ) {
        let (mut slot, mut index) = (from.slot(), from.index());
        for length in 1..=LONGEST_DIAGONAL {
            let is_open = |direction| self.board.pages[slot].is_open(neighbor(index, direction));
            if !(is_open(DIRECTION) & is_open(ACROSS) & is_open(DOWN)) {
                return;
            }
            (index, cost) = (neighbor(index, DIRECTION), cost + DIAGONAL);
            for (edge, along, stride) in [(ACROSS, index % SIDE, 1), (DOWN, index / SIDE, SIDE)] {
                if along == if edge < 2 { SIDE - 1 } else { 0 } {
                    slot = self.board.cross(self.ground, slot, edge);
                    index = if edge < 2 { index - OWNED * stride } else { index + OWNED * stride };
                }
            }
            let (node_id, node) = (NodeId::new(slot, index), Node::open(cost, DIRECTION));
            if node_id == self.goal || length == LONGEST_DIAGONAL {
                return self.open(node_id, node);
            } else if !self.board.improve(node_id, node.closed()) {
                return;
            }
            self.board.stats.steps += 1;
            self.straight::<ACROSS>(node_id, cost);
            self.straight::<DOWN>(node_id, cost);
        }
    }

    #[inline(always)]
    fn open(&mut self, node_id: NodeId, node: Node) {
        if self.board.improve(node_id, node) {
            let at = self.board.pages[node_id.slot()].point(node_id.index());
            self.queue.push(u64::from(node.cost()) + heuristic(at, self.goal_point), node_id);
        }
    }
}
