//! Which cells are neighbours on each grid, and how far apart any two are.
//!
//! Every grid is treated as one of squares, with eight directions: 0 to 3 cross the edges in turn, and `4 + n`
//! crosses the corner between edges `n` and `n + 1`. A staggered grid is such squares turned by 45°. A
//! hexagonal one is the same, except that two opposite corners have become edges and the other two are gone.

use std::f64::consts::SQRT_2;

use tilewright_core::{GridKind, Stagger};

use crate::{Moves, Point};

/// 577 / 408 is within 2.2 millionths of √2, and leaves a node room for costs up to 657,930.
pub const STRAIGHT: u32 = 408;
pub const DIAGONAL: u32 = 577;

pub const SQUARE_STEPS: [Point; 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
const EDGES: u8 = 0x0f;
/// The edges, and the two corners that lie along a row or column of hexagons.
const HEXAGON: u8 = 0xaf;

/// Which rows or columns are moved by half a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shift {
    pub columns: bool,
    pub even: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Squares,
    Diamonds(Shift),
    Hexagons(Shift),
}

impl Shape {
    pub fn of(grid: GridKind) -> Self {
        let shift = |stagger| Shift {
            columns: matches!(stagger, Stagger::OddColumns | Stagger::EvenColumns),
            even: matches!(stagger, Stagger::EvenRows | Stagger::EvenColumns),
        };
        match grid {
            GridKind::Staggered(stagger) | GridKind::Hexagonal(stagger, 0) => Self::Diamonds(shift(stagger)),
            GridKind::Hexagonal(stagger, _) => Self::Hexagons(shift(stagger)),
            _ => Self::Squares,
        }
    }
}

#[derive(Clone)]
pub struct Lattice {
    shape: Shape,
    moves: Moves,
    /// For cells that are not shifted, and for those that are.
    steps: [[Point; 8]; 2],
    /// Of each direction, in the units that nodes count.
    pub lengths: [u32; 8],
    /// For each set of edges with an open cell beyond, the directions that may be taken.
    allowed: [u8; 16],
}

impl Lattice {
    pub fn new(shape: Shape, moves: Moves) -> Self {
        let hexagons = matches!(shape, Shape::Hexagons(_));
        let moves = if hexagons { Moves::Edges } else { moves };
        let steps = [0, 1].map(|shifted| {
            SQUARE_STEPS.map(|(a, b)| {
                let (Shape::Diamonds(shift) | Shape::Hexagons(shift)) = shape else { return (a, b) };
                let (along, across) = ((a - b + shifted).div_euclid(2), a + b);
                if shift.columns { (across, along) } else { (along, across) }
            })
        });
        let allowed = std::array::from_fn(|open| {
            let (this, next) = (open as u8, (open >> 1 | open << 3) as u8);
            match moves {
                Moves::Edges if hexagons => HEXAGON,
                Moves::Edges => EDGES,
                Moves::Diagonals => EDGES | (this & next) << 4,
                Moves::CutCorners => EDGES | (this | next) << 4,
                Moves::Squeeze => u8::MAX,
            }
        });
        let length = |direction| if direction < 4 { STRAIGHT } else { DIAGONAL };
        let lengths = if moves == Moves::Edges { [1; 8] } else { std::array::from_fn(length) };
        Self { shape, moves, steps, lengths, allowed }
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The units in a cost of 1.
    pub fn unit(&self) -> u32 {
        self.lengths[0]
    }

    /// The most columns or rows that one move crosses.
    pub fn reach(&self) -> usize {
        if matches!(self.shape, Shape::Diamonds(_)) { 2 } else { 1 }
    }

    #[inline]
    pub fn steps(&self, at: Point) -> &[Point; 8] {
        match self.shape {
            Shape::Squares => &self.steps[0],
            Shape::Diamonds(shift) | Shape::Hexagons(shift) => &self.steps[shift.halves(at).0 as usize & 1],
        }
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
        let apart = |a: Point, b: Point| (a.0.abs_diff(b.0), a.1.abs_diff(b.1));
        let (a, b) = match self.shape {
            Shape::Squares => apart(from, to),
            Shape::Diamonds(shift) => {
                let (along, across) = apart(shift.halves(from), shift.halves(to));
                ((along + across) / 2, along.abs_diff(across) / 2)
            }
            Shape::Hexagons(shift) => {
                let (along, across) = apart(shift.halves(from), shift.halves(to));
                return across + along.saturating_sub(across) / 2;
            }
        };
        if self.moves == Moves::Edges { a + b } else { octile(a, b) }
    }
}

#[inline]
pub fn octile(a: u64, b: u64) -> u64 {
    a.max(b) * u64::from(STRAIGHT) + a.min(b) * u64::from(DIAGONAL - STRAIGHT)
}

impl Shift {
    /// The half cells along a shifted row or column, and the rows or columns across.
    #[inline]
    fn halves(self, (x, y): Point) -> Point {
        let (along, across) = if self.columns { (y, x) } else { (x, y) };
        (2 * along + ((across & 1) ^ i64::from(self.even)), across)
    }
}
