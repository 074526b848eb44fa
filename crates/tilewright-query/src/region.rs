//! Sets of polygons in whole steps, on which every operation is exact.

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::Overlay;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use tilewright_core::area::Area;
use tilewright_core::barriers::{STEPS_PER_PIXEL, edges};

/// The longest side of a frame in pixels. With `MARGIN` around it, its steps fit the range of the overlay.
pub(crate) const MAX_SIDE: i64 = 1 << 21;
/// A polygon is cut off this far from its frame.
const MARGIN: f64 = (1 << 20) as f64;

/// Clockwise on the screen around what is inside, and the other way around a hole.
pub(crate) type Ring = Vec<IntPoint<i32>>;

/// The result has no crossings, and no corner that lies on a straight line.
pub(crate) fn overlay(one: &[Ring], other: &[Ring], rule: OverlayRule) -> Vec<Ring> {
    let shapes = Overlay::from_subj_and_clip(one, other).overlay(rule, FillRule::NonZero);
    shapes.into_iter().flatten().collect()
}

#[inline]
pub(crate) fn in_steps(pixels: DVec2) -> IntPoint<i32> {
    let steps = (pixels * STEPS_PER_PIXEL + 0.5).floor();
    IntPoint::new(steps.x as i32, steps.y as i32)
}

#[inline]
pub(crate) fn in_pixels(steps: IntPoint<i32>) -> DVec2 {
    DVec2::new(steps.x.into(), steps.y.into()) / STEPS_PER_PIXEL
}

/// A box of map pixels, from whose corner rings are measured. So they are as exact anywhere on the map.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub corner: DVec2,
    pub size: DVec2,
    /// The pixels in which its rings must be right. They reach past the box, so that edges know their neighbours.
    pub near: Area,
}

impl Frame {
    pub fn new(pixels: Area) -> Self {
        let [corner, .., end] = pixels.corners();
        Self { corner, size: end - corner, near: pixels.grown(1, 1) }
    }

    /// The box between two corners in map pixels.
    pub fn rectangle(&self, corners: [DVec2; 2]) -> Ring {
        let [least, most] =
            corners.map(|at| (at - self.corner).clamp(DVec2::splat(-MARGIN), self.size + MARGIN));
        [least, least.with_x(most.x), most, least.with_y(most.y)].map(in_steps).into()
    }

    /// Whether a box of map pixels is near.
    #[inline]
    pub fn touches(&self, least: DVec2, most: DVec2) -> bool {
        (most - self.corner).min_element() > -1.0 && (least - self.corner - self.size).max_element() < 1.0
    }

    /// The rings of any polygon that is near, by the even-odd rule.
    pub fn polygon(&self, anchor: DVec2, corners: &[DVec2]) -> Vec<Ring> {
        let [least, most] = [DVec2::min, DVec2::max].map(|it| corners.iter().copied().fold(corners[0], it));
        if !self.touches(anchor + least, anchor + most) {
            return Vec::new();
        }
        let mut corners = Vec::from_iter(corners.iter().map(|&corner| anchor - self.corner + corner));
        if (most - least).max_element() > MARGIN - 2.0 {
            for axis in [DVec2::X, DVec2::Y] {
                corners = cut(&cut(&corners, -axis, MARGIN), axis, self.size.dot(axis) + MARGIN);
            }
        }
        let ring: Ring = corners.into_iter().map(in_steps).collect();
        Overlay::from_subj(&ring).overlay(OverlayRule::Subject, FillRule::EvenOdd).concat()
    }
}

/// The part of a polygon that lies at most `limit` along `axis`.
fn cut(polygon: &[DVec2], axis: DVec2, limit: f64) -> Vec<DVec2> {
    let kept = |[from, to]: [DVec2; 2]| {
        let [a, b] = [from, to].map(|at| at.dot(axis) - limit);
        [(a <= 0.0).then_some(from), ((a <= 0.0) != (b <= 0.0)).then(|| from.lerp(to, a / (a - b)))]
    };
    edges(polygon).flat_map(kept).flatten().collect()
}
