//! The moves that a search may make on a grid's [`Topology`], and their lengths. Directions are the topology's.

use std::f64::consts::SQRT_2;

use tilewright_core::topology::Topology;

use crate::{Moves, Point};

/// 577 / 408 is within 2.2 millionths of √2, and leaves a node room for costs up to 657,930.
pub const STRAIGHT: u32 = 408;
pub const DIAGONAL: u32 = 577;

/// A bit for each of the four directions that cross an edge of a square.
const EDGES: u8 = 0x0f;

#[derive(Clone)]
pub struct Lattice {
    topology: Topology,
    moves: Moves,
    /// The step in each direction, for cells that are not shifted and for those that are.
    steps: [[Point; 8]; 2],
    /// The length of a move in each direction, in the units that nodes count.
    pub lengths: [u32; 8],
    /// For each set of edges with an open cell beyond, the directions that may be taken.
    allowed: [u8; 16],
}

impl Lattice {
    pub fn new(topology: Topology, moves: Moves) -> Self {
        let hexagons = matches!(topology, Topology::Hexagons(_));
        let moves = if hexagons { Moves::Edges } else { moves };
        let steps =
            [false, true].map(|shifted| std::array::from_fn(|direction| topology.step(shifted, direction)));
        let allowed = std::array::from_fn(|open| {
            let (this, next) = (open as u8, (open >> 1 | open << 3) as u8);
            match moves {
                Moves::Edges => topology.edges().iter().map(|direction| 1 << direction).sum(),
                Moves::Diagonals => EDGES | (this & next) << 4,
                Moves::CutCorners => EDGES | (this | next) << 4,
                Moves::Squeeze => u8::MAX,
            }
        });
        let length = |direction| if direction < 4 { STRAIGHT } else { DIAGONAL };
        let lengths = if moves == Moves::Edges { [1; 8] } else { std::array::from_fn(length) };
        Self { topology, moves, steps, lengths, allowed }
    }

    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// The units in a cost of 1.
    pub fn unit(&self) -> u32 {
        self.lengths[0]
    }

    /// The most columns or rows that one move crosses.
    pub fn reach(&self) -> usize {
        if matches!(self.topology, Topology::Diamonds(_)) { 2 } else { 1 }
    }

    #[inline]
    pub fn steps(&self, at: Point) -> &[Point; 8] {
        &self.steps[usize::from(self.topology.is_shifted(at))]
    }

    #[inline]
    pub fn step(&self, at: Point, direction: usize) -> Point {
        let (dx, dy) = self.steps(at)[direction];
        (at.0 + dx, at.1 + dy)
    }

    /// Undoes a step.
    #[inline]
    pub fn step_back(&self, at: Point, direction: usize) -> Point {
        self.step(at, direction ^ 2)
    }

    /// A bit for each direction that may be taken, given one for each edge with an open cell beyond it.
    #[inline]
    pub fn allowed(&self, open_edges: u8) -> u8 {
        self.allowed[usize::from(open_edges & EDGES)]
    }

    /// The directions that need no other open cell. They alone decide what is connected.
    pub fn connecting(&self) -> u8 {
        self.allowed(0)
    }

    pub fn exact_length(&self, direction: usize) -> f64 {
        if self.lengths[direction] == DIAGONAL { SQRT_2 } else { 1.0 }
    }

    /// The length, in units, of the shortest walk if nothing were in the way.
    #[inline]
    pub fn distance(&self, from: Point, to: Point) -> u64 {
        let (a, b) = self.topology.edges_between(from, to);
        if self.moves == Moves::Edges { a + b } else { octile(a, b) }
    }
}

#[inline]
pub fn octile(a: u64, b: u64) -> u64 {
    a.max(b) * u64::from(STRAIGHT) + a.min(b) * u64::from(DIAGONAL - STRAIGHT)
}
