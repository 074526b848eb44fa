//! Orthogonal, isometric and oblique grids: a square grid under a linear map.

use glam::{DAffine2, DMat2, DVec2, I64Vec2, UVec2};

const MAX_SKEW: u32 = 4096;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sheared {
    /// The steps in pixels from a cell to the next in its row, and to the next in its column.
    axes: DMat2,
    /// The corner of cell 0,0 from which both axes run along its sides.
    first_corner: DVec2,
    first_foot: DVec2,
    /// Whether the screen's rows run along the grid's diagonals.
    diamonds: bool,
}

impl Sheared {
    pub fn oblique(size: UVec2, skew: [i32; 2]) -> Result<Self, String> {
        let size = size.as_dvec2();
        let axes = DMat2::from_cols_array(&[size.x, skew[1].into(), skew[0].into(), size.y]);
        if skew.iter().any(|skew| skew.unsigned_abs() > MAX_SKEW)
            || axes.determinant() < size.element_product() / 64.0
        {
            return Err(format!("a skew is at most {MAX_SKEW} pixels, and must not fold the cells flat"));
        }
        Ok(Self { axes, first_corner: DVec2::ZERO, first_foot: axes.y_axis, diamonds: false })
    }

    pub fn isometric(size: UVec2) -> Self {
        let half = size.as_dvec2() / 2.0;
        Self {
            axes: DMat2::from_cols(half, half.with_x(-half.x)),
            first_corner: half.with_y(0.0),
            // Tiled rounds half of an odd height twice, both times downwards, which sets its tiles a pixel lower.
            first_foot: DVec2::new(0.0, (size.y + size.y % 2).into()),
            diamonds: true,
        }
    }

    #[inline]
    pub fn foot(&self, cell: I64Vec2) -> DVec2 {
        self.axes * cell.as_dvec2() + self.first_foot
    }

    #[inline]
    pub fn center(&self, cell: I64Vec2) -> DVec2 {
        self.axes * (cell.as_dvec2() + 0.5) + self.first_corner
    }

    pub fn outline(&self, cell: I64Vec2) -> Vec<DVec2> {
        let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];
        corners.map(|corner| self.axes * (cell.as_dvec2() + corner) + self.first_corner).to_vec()
    }

    #[inline]
    pub fn cell_at(&self, point: DVec2) -> I64Vec2 {
        // Dividing last keeps a point on an edge exactly there.
        let (at, DMat2 { x_axis, y_axis }) = (point - self.first_corner, self.axes);
        (DVec2::new(at.perp_dot(y_axis), x_axis.perp_dot(at)) / self.axes.determinant()).floor().as_i64vec2()
    }

    #[inline]
    pub fn row_and_column(&self, cell: I64Vec2) -> (i64, i64) {
        (if self.diamonds { cell.x + cell.y } else { cell.y }, cell.x)
    }

    pub fn pixel_from_node(&self) -> DAffine2 {
        DAffine2::from_mat2_translation(self.axes, self.center(I64Vec2::ZERO))
    }
}
