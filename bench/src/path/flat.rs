//! The baselines' map: a flat array, with our moves in whole-number costs. The `pathfinding` crate searches it too.

use tilewright::Cell;
use tilewright::path::Ground;
use tilewright::{CellRect, path::BLOCKED};

pub const STRAIGHT: u32 = 408;
pub const DIAGONAL: u32 = 577;

/// The cost of the shortest way over open ground.
pub fn octile(dx: u32, dy: u32) -> u32 {
    dx.max(dy) * STRAIGHT + dx.min(dy) * (DIAGONAL - STRAIGHT)
}

/// Costs in reading order, inside a blocked border that spares the search any test of bounds.
pub struct Flat {
    pub stride: u32,
    pub costs: Vec<u8>,
}

impl Flat {
    /// `bounds` starts at 0,0.
    pub fn new(ground: &Ground, bounds: CellRect) -> Self {
        let bordered = CellRect::new(-1, -1, bounds.width() + 2, bounds.height() + 2);
        Self {
            stride: bordered.width(),
            costs: bordered.cells().map(|cell| ground.cost(cell) as u8).collect(),
        }
    }

    pub fn index(&self, cell: Cell) -> u32 {
        (cell.y + 1) as u32 * self.stride + (cell.x + 1) as u32
    }

    fn cost(&self, index: u32) -> u32 {
        self.costs[index as usize].into()
    }

    /// The cost of the cheapest path, by the crate's `astar`, which keeps its nodes in a hash map.
    pub fn find_with_crate(&self, from: Cell, to: Cell) -> Option<f64> {
        let (stride, goal) = (self.stride, self.index(to));
        let successors = |&at: &u32| {
            let edges = [at + 1, at + stride, at - 1, at - stride];
            let moves: [(u32, u32); 8] = std::array::from_fn(|way| {
                let (this, next) = (edges[way % 4], edges[(way + 1) % 4]);
                if way < 4 {
                    return (this, self.cost(this) * STRAIGHT);
                }
                let (corner, free) =
                    (this + next - at, self.cost(this) != BLOCKED && self.cost(next) != BLOCKED);
                (corner, if free { self.cost(corner) * DIAGONAL } else { BLOCKED })
            });
            moves.into_iter().filter(|&(_, cost)| cost != BLOCKED)
        };
        let (goal_x, goal_y) = (goal % stride, goal / stride);
        let estimate = |&at: &u32| octile((at % stride).abs_diff(goal_x), (at / stride).abs_diff(goal_y));
        let found =
            pathfinding::directed::astar::astar(&self.index(from), successors, estimate, |&at| at == goal);
        found.map(|(_, cost)| f64::from(cost) / f64::from(STRAIGHT))
    }

    /// For each index, a number that only connected cells share, or 0 if it is blocked.
    pub fn components(&self) -> Vec<u32> {
        let (mut labels, mut stack) = (vec![0; self.costs.len()], Vec::new());
        for seed in 0..self.costs.len() as u32 {
            stack.push(seed);
            while let Some(at) = stack.pop() {
                if self.cost(at) != BLOCKED && labels[at as usize] == 0 {
                    labels[at as usize] = seed;
                    stack.extend([at + self.stride, at - self.stride, at + 1, at - 1]);
                }
            }
        }
        labels
    }
}
