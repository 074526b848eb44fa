//! The coordinates that a brush works in, in which it has one shape wherever it is.
//!
//! On most grids they are the cells' own. Where every other row is moved, each row's numbers are shifted instead
//! by half a cell more than those of the row above. Staggered columns count as rows.

use tilewright::{Cell, GridKind, Stagger};

use crate::shared::internals::Area;

/// A position along a row, and the number of that row. It may lie outside the map.
pub type LatticePoint = [i64; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lattice {
    Squares,
    Staggered { stagger: Stagger, hexagons: bool },
}

impl Lattice {
    pub fn of(grid: GridKind) -> Self {
        match grid {
            GridKind::Staggered(stagger) => Self::Staggered { stagger, hexagons: false },
            GridKind::Hexagonal(stagger, side) => Self::Staggered { stagger, hexagons: side > 0 },
            _ => Self::Squares,
        }
    }

    pub fn place_of(self, cell: [i64; 2]) -> LatticePoint {
        let [along, row] = self.row_major(cell);
        [along - self.shift(row), row]
    }

    fn cell_at(self, [along, row]: LatticePoint) -> [i64; 2] {
        self.row_major([along + self.shift(row), row])
    }

    /// The cell at a point, unless that lies past every cell.
    pub fn cell(self, at: LatticePoint) -> Option<Cell> {
        let [x, y] = self.cell_at(at);
        Some(Cell::new(x.try_into().ok()?, y.try_into().ok()?))
    }

    /// The cells that one row of lattice points covers.
    pub fn cells_of(self, row: Area) -> Area {
        let [[x0, y0], [x, y]] = [row.x0, row.x1 - 1].map(|along| self.cell_at([along, row.y0]));
        Area { x0, y0, x1: x + 1, y1: y + 1 }
    }

    /// The number of moves along a straight line, each to a cell that touches the last.
    pub fn steps(self, from: LatticePoint, to: LatticePoint) -> i64 {
        let [along, down] = [to[0] - from[0], to[1] - from[1]];
        let slanted = if self == Self::Squares { 0 } else { (along + down).abs() };
        along.abs().max(down.abs()).max(slanted)
    }

    /// The point on the straight line from `from` to `to` after `step` moves.
    pub fn along_line(self, from: LatticePoint, to: LatticePoint, step: i64) -> LatticePoint {
        let ([along, down], steps) = ([to[0] - from[0], to[1] - from[1]], self.steps(from, to));
        let [x, y] =
            [along, down].map(|whole| (whole as f64 * step as f64 / steps.max(1) as f64).round() as i64);
        // On a staggered grid the cell at +1,+1 does not touch, so such a line changes one coordinate a move.
        let y = if steps > along.abs().max(down.abs()) { step * down.signum() - x } else { y };
        [from[0] + x, from[1] + y]
    }

    fn row_major(self, [x, y]: [i64; 2]) -> [i64; 2] {
        match self {
            Self::Staggered { stagger: Stagger::OddColumns | Stagger::EvenColumns, .. } => [y, x],
            _ => [x, y],
        }
    }

    fn shift(self, row: i64) -> i64 {
        match self {
            Self::Squares => 0,
            Self::Staggered { stagger: Stagger::OddRows | Stagger::OddColumns, .. } => row.div_euclid(2),
            Self::Staggered { .. } => (row + 1).div_euclid(2),
        }
    }
}
