//! The three coordinate spaces: cells, map pixels and screen pixels. In all of them y points down.

use glam::DVec2;

use crate::basics::area::Area;

/// A position on the map's grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl Cell {
    /// The cell in column `x` and row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }
}

/// A rectangle of cells.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct CellRect {
    origin: Cell,
    width: u32,
    height: u32,
}

impl CellRect {
    /// The rectangle whose top left cell is `x`, `y`.
    pub const fn new(x: i32, y: i32, width: u32, height: u32) -> Self {
        Self { origin: Cell::new(x, y), width, height }
    }

    /// The top left cell.
    pub const fn origin(self) -> Cell {
        self.origin
    }

    /// The number of columns.
    pub const fn width(self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub const fn height(self) -> u32 {
        self.height
    }

    /// Whether `cell` is inside.
    pub fn contains(self, cell: Cell) -> bool {
        Area::from(self).contains(cell.x.into(), cell.y.into())
    }

    /// Its cells in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        Area::from(self).intersection(Area::ALL_CELLS).points().map(|(x, y)| Cell::new(x as i32, y as i32))
    }

    /// The part of `area` in which cells exist.
    pub(crate) fn from_area(area: Area) -> Self {
        let area = area.intersection(Area::ALL_CELLS);
        let side = |from: i64, to: i64| (to - from).clamp(0, u32::MAX.into()) as u32;
        Self::new(area.x0 as i32, area.y0 as i32, side(area.x0, area.x1), side(area.y0, area.y1))
    }
}

impl From<CellRect> for Area {
    #[inline]
    fn from(rect: CellRect) -> Self {
        Self::new(rect.origin.x.into(), rect.origin.y.into(), rect.width.into(), rect.height.into())
    }
}

impl std::fmt::Debug for CellRect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}x{} cells at {},{}", self.width, self.height, self.origin.x, self.origin.y)
    }
}

/// A position in map pixels: the pixels of the art, counted from the top left corner of cell 0,0 unless the
/// map has another [origin](crate::Map::origin).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MapPoint {
    /// Rightwards.
    pub x: f64,
    /// Downwards.
    pub y: f64,
}

impl MapPoint {
    /// The point at `x`, `y`.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub(crate) const fn of(vector: DVec2) -> Self {
        Self::new(vector.x, vector.y)
    }

    #[inline]
    pub(crate) const fn vector(self) -> DVec2 {
        DVec2::new(self.x, self.y)
    }
}

/// A position in physical pixels, counted from the top left corner of a camera's viewport.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScreenPoint {
    /// Rightwards.
    pub x: f64,
    /// Downwards.
    pub y: f64,
}

impl ScreenPoint {
    /// The point at `x`, `y`.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }
}
