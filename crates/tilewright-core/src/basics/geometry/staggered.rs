//! Hexagonal grids, and staggered ones, whose cells are hexagons with two sides of length 0.
//!
//! Everything is worked out for staggered rows. For columns, x and y are swapped on the way in and out. As in
//! Tiled, half a cell is rounded down to whole pixels.

use glam::{DAffine2, DMat2, DVec2, I64Vec2, UVec2, Vec2, Vec2Swizzles};

use super::Stagger;
use super::topology::Shift;
use crate::basics::area::Area;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Staggered {
    columns: bool,
    /// 1 if even rows are the ones moved.
    even: i64,
    half_width: f64,
    /// The height of a sloping side.
    slope: f64,
    /// The distance from one row to the next.
    step: f64,
}

impl Staggered {
    pub(super) fn new(size: UVec2, stagger: Stagger, side: u32) -> Result<Self, String> {
        let Shift { columns, even } = Shift::of(stagger);
        let size = if columns { size.yx() } else { size };
        if size.min_element() < 2 || side > size.y {
            return Err("a cell needs two pixels each way, and a side cannot be longer than the cell".into());
        }
        let slope = (size.y - side) / 2;
        Ok(Self {
            columns,
            even: even.into(),
            half_width: (size.x / 2).into(),
            slope: slope.into(),
            step: (slope + side).into(),
        })
    }

    #[inline]
    fn swapped<V: Vec2Swizzles>(&self, vector: V) -> V {
        if self.columns { vector.yx() } else { vector }
    }

    #[inline]
    fn shift(&self, row: i64) -> i64 {
        (row + self.even) & 1
    }

    fn half_box(&self) -> DVec2 {
        self.swapped(DVec2::new(self.half_width, (self.step + self.slope) / 2.0))
    }

    #[inline]
    pub(super) fn center(&self, cell: I64Vec2) -> DVec2 {
        let I64Vec2 { x, y } = self.swapped(cell);
        self.swapped(DVec2::new((2 * x + self.shift(y)) as f64 * self.half_width, y as f64 * self.step))
            + self.half_box()
    }

    #[inline]
    pub(super) fn foot(&self, cell: I64Vec2) -> DVec2 {
        self.center(cell) + self.half_box() * DVec2::new(-1.0, 1.0)
    }

    pub(super) fn outline(&self, cell: I64Vec2) -> Vec<DVec2> {
        let (x, tip, side) =
            (self.half_width, (self.step + self.slope) / 2.0, (self.step - self.slope) / 2.0);
        let corners = [(0.0, -tip), (x, -side), (x, side), (0.0, tip), (-x, side), (-x, -side)];
        let mut outline =
            corners.map(|corner| self.center(cell) + self.swapped(DVec2::from(corner))).to_vec();
        outline.dedup();
        if self.columns {
            outline.reverse();
        }
        outline
    }

    #[inline]
    pub(super) fn cell_at(&self, point: DVec2) -> I64Vec2 {
        let DVec2 { x, y } = self.swapped(point);
        let along = |row: i64| (x / self.half_width - self.shift(row) as f64) / 2.0;
        let mut row = (y / self.step).floor() as i64;
        let from_tip = (along(row).rem_euclid(1.0) * 2.0 - 1.0).abs();
        if y - row as f64 * self.step < from_tip * self.slope {
            row -= 1;
        }
        self.swapped(I64Vec2::new(along(row).floor() as i64, row))
    }

    #[inline]
    pub(super) fn row_and_column(&self, cell: I64Vec2) -> (i64, i64) {
        (if self.columns { 2 * cell.y + self.shift(cell.x) } else { cell.y }, cell.x)
    }

    pub(super) fn pixel_from_node(&self) -> DAffine2 {
        let spacing = self.swapped(DVec2::new(self.half_width, self.step));
        DAffine2::from_mat2_translation(DMat2::from_diagonal(spacing), self.half_box())
    }

    /// For a shader: half a cell's width, the height of a sloping side, the step from row to row, and 1 if even rows are
    /// moved. With them comes whether x and y are swapped.
    pub fn constants(&self) -> ([f32; 4], bool) {
        ([self.half_width, self.slope, self.step, self.even as f64].map(|it| it as f32), self.columns)
    }

    /// The two cells that a node lies between, or twice the one whose centre it is.
    #[inline]
    pub fn cells_of_node(&self, node: I64Vec2) -> [I64Vec2; 2] {
        let I64Vec2 { x, y } = self.swapped(node);
        [0, 1].map(|up| self.swapped(I64Vec2::new((x - self.shift(y) + up) >> 1, y)))
    }

    /// `cells`, with one more at each end of every staggered row.
    pub fn widened(&self, cells: Area) -> Area {
        let I64Vec2 { x, y } = self.swapped(I64Vec2::X);
        cells.spread(Area { x0: -x, y0: -y, x1: x, y1: y })
    }

    /// Whether a node is a cell's centre.
    #[inline]
    pub fn is_center(&self, node: I64Vec2) -> bool {
        (node.x + node.y + self.even) & 1 == 0
    }

    /// The normal of the edge between the cells at nodes 0,0 and 1,1, in node space, pointing towards the second.
    pub fn edge_normal(&self) -> Vec2 {
        self.swapped(Vec2::new((self.slope / self.step) as f32, 1.0))
    }
}
