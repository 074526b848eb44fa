//! Which cells are neighbours on each grid.
//!
//! Every grid is treated as one of squares, with eight directions: 0 to 3 cross the edges in turn, and `4 + n`
//! crosses the corner between edges `n` and `n + 1`. A staggered grid is such squares turned by 45°. A
//! hexagonal one is the same, except that two opposite corners have become edges and the other two are gone.

use super::{GridKind, Stagger};

/// A column and a row, or a step between two cells.
type Point = (i64, i64);

/// The step in each direction on a grid of squares.
pub const SQUARE_STEPS: [Point; 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// How a grid's cells touch, whatever their size and skew.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    /// An orthogonal, isometric or oblique grid.
    Squares,
    /// A staggered grid.
    Diamonds(Shift),
    /// A hexagonal grid.
    Hexagons(Shift),
}

/// Which rows or columns are moved by half a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shift {
    pub(super) columns: bool,
    pub(super) even: bool,
}

impl Topology {
    /// The topology of a kind of grid.
    #[inline]
    pub fn of(grid: GridKind) -> Self {
        match grid {
            GridKind::Staggered(stagger) | GridKind::Hexagonal(stagger, 0) => {
                Self::Diamonds(Shift::of(stagger))
            }
            GridKind::Hexagonal(stagger, _) => Self::Hexagons(Shift::of(stagger)),
            GridKind::Orthogonal | GridKind::Isometric | GridKind::Oblique(_) => Self::Squares,
        }
    }

    /// The directions that cross an edge, in the order in which [`Map::neighbors`](crate::Map::neighbors) gives them.
    #[inline]
    pub fn edges(self) -> &'static [usize] {
        match self {
            Self::Squares => &[3, 0, 1, 2],
            Self::Diamonds(_) => &[2, 3, 0, 1],
            Self::Hexagons(_) => &[2, 3, 0, 1, 7, 5],
        }
    }

    /// Whether a cell is in a row or column that is moved by half a cell.
    #[inline]
    pub fn is_shifted(self, cell: Point) -> bool {
        matches!(self, Self::Diamonds(shift) | Self::Hexagons(shift) if shift.halves(cell).0 & 1 == 1)
    }

    /// The step in a direction, from a cell that is [shifted](Self::is_shifted) or not.
    #[inline]
    pub fn step(self, shifted: bool, direction: usize) -> Point {
        self.step_from_axes(shifted, SQUARE_STEPS[direction])
    }

    /// The step in columns and rows that goes this far along the two axes of squares.
    #[inline]
    pub fn step_from_axes(self, shifted: bool, (a, b): Point) -> Point {
        let (Self::Diamonds(shift) | Self::Hexagons(shift)) = self else { return (a, b) };
        let (along, across) = ((a - b + i64::from(shifted)).div_euclid(2), a + b);
        if shift.columns { (across, along) } else { (along, across) }
    }

    /// How far one cell lies from another along the two axes of squares.
    pub fn axes_between(self, from: Point, to: Point) -> Point {
        let apart = |from: Point, to: Point| (to.0 - from.0, to.1 - from.1);
        let (Self::Diamonds(shift) | Self::Hexagons(shift)) = self else { return apart(from, to) };
        let (along, across) = apart(shift.halves(from), shift.halves(to));
        ((across + along) / 2, (across - along) / 2)
    }

    /// The cells that share an edge with one.
    #[inline]
    pub fn neighbors(self, cell: Point) -> impl Iterator<Item = Point> {
        let steps = self.edges().iter().map(move |&direction| self.step(self.is_shifted(cell), direction));
        steps.map(move |(dx, dy)| (cell.0 + dx, cell.1 + dy))
    }

    /// How many edges lie between two cells along each of the two axes of squares. On hexagons, the first is the
    /// fewest edges in all, and the second is 0.
    #[inline]
    pub fn edges_between(self, from: Point, to: Point) -> (u64, u64) {
        let apart = |a: Point, b: Point| (a.0.abs_diff(b.0), a.1.abs_diff(b.1));
        match self {
            Self::Squares => apart(from, to),
            Self::Diamonds(shift) => {
                let (along, across) = apart(shift.halves(from), shift.halves(to));
                ((along + across) / 2, along.abs_diff(across) / 2)
            }
            Self::Hexagons(shift) => {
                let (along, across) = apart(shift.halves(from), shift.halves(to));
                (across + along.saturating_sub(across) / 2, 0)
            }
        }
    }
}

impl Shift {
    #[inline]
    pub(super) fn of(stagger: Stagger) -> Self {
        Self {
            columns: matches!(stagger, Stagger::OddColumns | Stagger::EvenColumns),
            even: matches!(stagger, Stagger::EvenRows | Stagger::EvenColumns),
        }
    }

    /// A cell's doubled coordinates: half cells along its shifted row or column, and whole rows or columns across.
    #[inline]
    fn halves(self, (x, y): Point) -> Point {
        let (along, across) = if self.columns { (y, x) } else { (x, y) };
        (2 * along + ((across & 1) ^ i64::from(self.even)), across)
    }
}
