//! The kinds of grid: where cells lie, and in what order they are drawn.
//!
//! There are two families. In a [sheared](sheared) grid every cell is the same parallelogram, and in a
//! [staggered](staggered) one every other row or column is moved by half a cell. Positions here are *layer pixels*:
//! map pixels before the map's origin and the layer's offset are added.

mod sheared;
mod staggered;
pub mod topology;

use glam::{DAffine2, DVec2, I64Vec2, UVec2};

use self::sheared::Sheared;
pub(crate) use self::staggered::Staggered;
use crate::basics::area::Area;
use crate::{Cell, Error};

/// A tile and its mipmaps must fit the 2048 texels that every GPU offers.
const MAX_CELL_SIDE: u32 = 1024;

/// How cells are laid out. The cell's size is that of the box around it, before any skew.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GridKind {
    /// Rectangles.
    #[default]
    Orthogonal,
    /// Diamonds. Columns count down to the right, and rows down to the left.
    Isometric,
    /// Diamonds in a zigzag, so that a rectangle of cells is a rectangle on the screen.
    Staggered(Stagger),
    /// Hexagons, with the length in pixels of the two sides that are upright (if rows are staggered) or level.
    Hexagonal(Stagger, u32),
    /// Parallelograms: each row lies this many pixels further right, and each column this many further down.
    Oblique([i32; 2]),
}

/// Which rows lie half a cell to the right, or which columns half a cell down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Stagger {
    OddRows,
    EvenRows,
    OddColumns,
    EvenColumns,
}

/// The way along a row of the screen, and then from row to row, in which tiles are laid over each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it")]
#[non_exhaustive]
pub enum DrawOrder {
    #[default]
    RightDown,
    RightUp,
    LeftDown,
    LeftUp,
}

#[derive(Clone, Copy, Debug)]
enum Family {
    Sheared(Sheared),
    Staggered(Staggered),
}

/// Calls a method that both families have.
macro_rules! either {
    ($geometry:expr, $grid:ident => $call:expr) => {
        match &$geometry.family {
            Family::Sheared($grid) => $call,
            Family::Staggered($grid) => $call,
        }
    };
}

/// A grid of cells of one size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Geometry {
    pub kind: GridKind,
    pub size: UVec2,
    family: Family,
}

impl Geometry {
    pub fn new(kind: GridKind, size: [u32; 2]) -> Result<Self, Error> {
        let [width, height] = size;
        if !size.iter().all(|side| (1..=MAX_CELL_SIDE).contains(side)) {
            return Err(Error::Invalid(format!(
                "a cell cannot be {width}x{height} pixels: each side is from 1 to {MAX_CELL_SIDE}"
            )));
        }
        let size = UVec2::from(size);
        let family = match kind {
            GridKind::Orthogonal => Sheared::oblique(size, [0, 0]).map(Family::Sheared),
            GridKind::Oblique(skew) => Sheared::oblique(size, skew).map(Family::Sheared),
            GridKind::Isometric => Ok(Family::Sheared(Sheared::isometric(size))),
            GridKind::Staggered(stagger) => Staggered::new(size, stagger, 0).map(Family::Staggered),
            GridKind::Hexagonal(stagger, side) => Staggered::new(size, stagger, side).map(Family::Staggered),
        };
        let family = family.map_err(|why| {
            Error::Invalid(format!("cells of {width}x{height} pixels cannot lie on this grid: {why}"))
        })?;
        Ok(Self { kind, size, family })
    }

    #[inline]
    pub fn is_orthogonal(&self) -> bool {
        self.kind == GridKind::Orthogonal
    }

    pub fn staggered(&self) -> Option<&Staggered> {
        match &self.family {
            Family::Staggered(grid) => Some(grid),
            Family::Sheared(_) => None,
        }
    }

    /// Where the bottom left corner of a cell's tile stands.
    #[inline]
    pub fn foot(&self, x: i64, y: i64) -> DVec2 {
        either!(self, grid => grid.foot(I64Vec2::new(x, y)))
    }

    #[inline]
    pub fn center(&self, x: i64, y: i64) -> DVec2 {
        either!(self, grid => grid.center(I64Vec2::new(x, y)))
    }

    /// A cell's corners, clockwise.
    pub fn outline(&self, x: i64, y: i64) -> Vec<DVec2> {
        either!(self, grid => grid.outline(I64Vec2::new(x, y)))
    }

    /// The cell under a finite point.
    #[inline]
    pub fn cell_at(&self, point: DVec2) -> I64Vec2 {
        const FAR: DVec2 = DVec2::splat((1u64 << 50) as f64);
        either!(self, grid => grid.cell_at(point.clamp(-FAR, FAR)))
    }

    /// The cell under a point, if it is one of `cells`.
    pub fn cell_within(&self, point: DVec2, cells: Area) -> Option<Cell> {
        let I64Vec2 { x, y } = point.is_finite().then(|| self.cell_at(point))?;
        cells.contains(x, y).then(|| Cell::new(x as i32, y as i32))
    }

    /// The key by which cells are sorted for drawing.
    #[inline]
    pub fn draw_order_key(&self, x: i64, y: i64, order: DrawOrder) -> (i64, i64) {
        let (row, along) = either!(self, grid => grid.row_and_column(I64Vec2::new(x, y)));
        match order {
            DrawOrder::RightDown => (row, along),
            DrawOrder::RightUp => (-row, along),
            DrawOrder::LeftDown => (row, -along),
            DrawOrder::LeftUp => (-row, -along),
        }
    }

    /// The step from a cell to the next one straight down the screen.
    pub fn step_down(&self) -> I64Vec2 {
        match self.kind {
            GridKind::Isometric => I64Vec2::ONE,
            GridKind::Staggered(Stagger::OddRows | Stagger::EvenRows)
            | GridKind::Hexagonal(Stagger::OddRows | Stagger::EvenRows, _) => I64Vec2::new(0, 2),
            _ => I64Vec2::Y,
        }
    }

    /// A cell's area in square pixels.
    pub fn cell_area(&self) -> f64 {
        let nodes_per_cell = if self.staggered().is_some() { 2.0 } else { 1.0 };
        self.pixel_from_node().matrix2.determinant().abs() * nodes_per_cell
    }

    /// The lattice of *nodes*: cells' centres, and in a staggered row also the points halfway between them.
    pub fn pixel_from_node(&self) -> DAffine2 {
        either!(self, grid => grid.pixel_from_node())
    }

    /// The least and greatest corners of the box around `cells`, which is not empty.
    pub fn extent(&self, cells: Area) -> [DVec2; 2] {
        // Two rows and columns are tried at each edge, since on a staggered grid either may stick out.
        let ends = |from: i64, to: i64| [from, (from + 1).min(to - 1), (to - 2).max(from), to - 1];
        let rims =
            ends(cells.x0, cells.x1).into_iter().flat_map(|x| ends(cells.y0, cells.y1).map(|y| (x, y)));
        rims.flat_map(|(x, y)| self.outline(x, y))
            .fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[least, most], at| [least.min(at), most.max(at)])
    }

    /// The box of pixels around the [feet](Self::foot) of `cells`.
    pub fn feet(&self, cells: Area) -> Area {
        if cells.is_empty() {
            return cells;
        }
        let slack = if self.staggered().is_some() { self.size.max_element().into() } else { 0 };
        Area::around(cells.corner_points().map(|(x, y)| self.foot(x, y))).grown(slack, slack + 1)
    }

    /// A box around the cells that lie under `pixels`, which includes all whose feet do.
    pub fn cells_under(&self, pixels: Area) -> Area {
        if pixels.is_empty() {
            return Area::default();
        }
        let cells = pixels.corners().map(|corner| self.cell_at(corner));
        cells
            .into_iter()
            .map(|cell| Area::new(cell.x, cell.y, 1, 1))
            .fold(Area::default(), Area::union)
            .grown(1, 1)
    }
}
