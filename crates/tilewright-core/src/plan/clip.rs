//! The screen pixels that a map's layers may draw on.

use std::ops::Range;

use glam::{DAffine2, DVec2};

use crate::basics::area::Area;
use crate::basics::axes::PixelSteps;
use crate::{Camera, Map};

/// A tolerance in screen pixels, so that rounding does not give a level one more column.
const SLACK: f64 = 0.01;

/// A map's [clip rectangle](Map::clip) on the screen. It has every pixel that the rectangle touches, so that no seam
/// opens between two levels.
#[derive(Clone, Copy, Debug)]
pub struct Clip {
    /// The box around it, within the window.
    pub pixels: Area,
    /// If the camera is turned: from screen pixels to a space in which it runs from 0 to 1 along both axes.
    pub turned: Option<DAffine2>,
}

impl Clip {
    /// A clip that keeps all of `window`.
    pub fn none(window: Area) -> Self {
        Self { pixels: window, turned: None }
    }

    pub(crate) fn new(map: &Map, camera: &Camera, window: Area) -> Self {
        let Some([least, most]) = map.clip().map(|corners| corners.map(|corner| corner.vector())) else {
            return Self::none(window);
        };
        if !most.cmpgt(least).all() {
            return Self::none(Area::default());
        }
        let step = camera.map_from_screen();
        let margin = (step.x_axis.abs() + step.y_axis.abs()) * (0.5 - SLACK);
        let (least, size) = (least - margin, most - least + 2.0 * margin);
        let at_screen_corner = camera.center().vector() - least - step * camera.half_viewport();
        let unit_from_screen =
            DAffine2::from_scale(size.recip()) * DAffine2::from_mat2_translation(step, at_screen_corner);
        let corners =
            Area::new(0, 0, 1, 1).corners().map(|at| unit_from_screen.inverse().transform_point2(at));
        let pixels = Area::around(corners.map(DVec2::round)).intersection(window);
        let is_inside = |at| {
            let at = unit_from_screen.transform_point2(at);
            at.min_element() >= 0.0 && at.max_element() <= 1.0
        };
        let is_upright = step.is_upright();
        let is_box = is_upright || pixels.corners().into_iter().all(is_inside);
        Self { pixels, turned: (!is_box).then_some(unit_from_screen) }
    }

    /// Its columns in one of the rows of its box.
    #[inline]
    pub fn columns(&self, y: i64) -> Range<i64> {
        let (mut start, mut end) = (self.pixels.x0, self.pixels.x1);
        let Some(unit_from_screen) = self.turned else { return start..end };
        let first = unit_from_screen.transform_point2(DVec2::new(0.5, y as f64 + 0.5));
        for (at, step) in first.to_array().into_iter().zip(unit_from_screen.x_axis.to_array()) {
            // A step of 0 gives two infinities, which keep the whole row or none of it.
            let (zero, one) = (-at / step, (1.0 - at) / step);
            (start, end) = (start.max(zero.min(one).ceil() as i64), end.min(zero.max(one).ceil() as i64));
        }
        start..end
    }
}
