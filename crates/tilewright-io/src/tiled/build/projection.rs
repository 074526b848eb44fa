//! From the pixels in which Tiled stores objects to those of a layer.
//!
//! On an isometric grid Tiled measures along the two diagonals, with a cell's height to a cell on both. On an
//! oblique one it measures before the skew.

use tilewright_core::{GridKind, MapPoint, Object, Shape};

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Projection {
    /// Where 0,0 lands.
    pub origin: [f64; 2],
    /// Where a step along x goes, and one along y.
    axes: [[f64; 2]; 2],
}

impl Projection {
    pub const NONE: Self = Self { origin: [0.0; 2], axes: [[1.0, 0.0], [0.0, 1.0]] };

    pub fn of(grid: GridKind, cell_size: [u32; 2]) -> Self {
        let [width, height] = cell_size.map(f64::from);
        match grid {
            GridKind::Isometric => {
                let across = width / height / 2.0;
                Self { origin: [(width / 2.0).floor(), 0.0], axes: [[across, 0.5], [-across, 0.5]] }
            }
            GridKind::Oblique([x, y]) => {
                Self { origin: [0.0; 2], axes: [[1.0, f64::from(y) / width], [f64::from(x) / height, 1.0]] }
            }
            _ => Self::NONE,
        }
    }

    pub fn point(&self, point: [f64; 2]) -> MapPoint {
        let [x, y] = self.step(point);
        MapPoint::new(self.origin[0] + x, self.origin[1] + y)
    }

    /// The shape as it shows. A box or a curve that is sheared becomes a polygon; tiles and text stay upright.
    pub fn shape(&self, shape: Shape, size: [f64; 2]) -> Shape {
        let steps = |points: Vec<[f64; 2]>| points.into_iter().map(|point| self.step(point)).collect();
        match shape {
            _ if self.axes == Self::NONE.axes => shape,
            Shape::Polygon(points) => Shape::Polygon(steps(points)),
            Shape::Polyline(points) => Shape::Polyline(steps(points)),
            Shape::Rectangle | Shape::Ellipse | Shape::Capsule if size != [0.0; 2] => {
                let outline = Object::new(0, MapPoint::default()).with_size(size).with_shape(shape).outline();
                Shape::Polygon(outline.into_iter().map(|point| self.step([point.x, point.y])).collect())
            }
            _ => shape,
        }
    }

    /// The point that Tiled stores for one of the layer.
    #[cfg(feature = "export")]
    pub fn inverse_point(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        self.inverse_step([x - self.origin[0], y - self.origin[1]])
    }

    #[cfg(feature = "export")]
    pub fn inverse_step(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [[a, b], [c, d]] = self.axes;
        [x * d - y * c, y * a - x * b].map(|it| it / (a * d - b * c))
    }

    fn step(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| x * self.axes[0][axis] + y * self.axes[1][axis])
    }
}
