//! What a transform from screen pixels does to the axes.

use glam::{DMat2, DVec2};

/// Questions about a matrix whose columns are the steps to the next pixel on the right, and to the next below.
pub trait PixelSteps {
    /// Whether rows stay rows and columns stay columns.
    fn is_upright(&self) -> bool;
    /// The width and height of a pixel.
    fn pixel_size(&self) -> DVec2;
}

impl PixelSteps for DMat2 {
    fn is_upright(&self) -> bool {
        self.x_axis.y == 0.0 && self.y_axis.x == 0.0
    }

    fn pixel_size(&self) -> DVec2 {
        DVec2::new(self.row(0).length(), self.row(1).length())
    }
}
