//! From an object's shape to the polygons that block.

use glam::DVec2;

use super::{Barrier, is_in_range};
use crate::{Object, Shape};

/// An open line blocks as a strip of this many pixels.
const LINE_WIDTH: f64 = 1.0 / 8.0;
/// A shape that crosses or touches itself more often blocks as the box around it, since each crossing is a corner of its union.
const MAX_CROSSINGS: usize = 4096;
/// So does one with more pairs of sides above each other than this and 64 for each side, since all are compared.
const MAX_PAIRS: u64 = 1 << 22;

pub(super) type Polygons = Vec<(Vec<DVec2>, Barrier)>;

/// The polygons of a shape whose outline has these corners: itself if it is closed, or a strip for each piece of a line.
pub(super) fn polygons(shape: &Object, corners: Vec<DVec2>, barrier: Barrier) -> Polygons {
    if barrier == Barrier::NONE || !corners.iter().copied().all(is_in_range) {
        return Vec::new();
    }
    if is_tangled(&corners) {
        let [least, most] = [DVec2::min, DVec2::max].map(|it| corners.iter().copied().fold(corners[0], it));
        return vec![(vec![least, least.with_x(most.x), most, least.with_y(most.y)], barrier)];
    }
    if !matches!(shape.shape(), Shape::Polyline(_)) {
        return Vec::from_iter((corners.len() > 2).then_some((corners, barrier)));
    }
    let strip = |&[from, to]: &[DVec2; 2]| {
        // A platform's strip hangs under its line, so that the tops of its pieces join.
        if barrier == Barrier::ONE_WAY {
            let down = DVec2::Y * LINE_WIDTH;
            return Some((vec![from, to, to + down, from + down], barrier));
        }
        let along = (to - from).try_normalize()? * LINE_WIDTH / 2.0;
        let (from, to, side) = (from - along, to + along, along.perp());
        Some((vec![from - side, to - side, to + side, from + side], barrier))
    };
    corners.array_windows().filter_map(strip).collect()
}

fn is_tangled(corners: &[DVec2]) -> bool {
    if corners.len().saturating_pow(2) / 2 <= MAX_CROSSINGS {
        return false;
    }
    let sides = edges(corners).filter(|[a, b]| a != b);
    let mut sides: Vec<_> = sides.map(|[a, b]| if a.x <= b.x { [a, b] } else { [b, a] }).collect();
    sides.sort_unstable_by(|a, b| a[0].x.total_cmp(&b[0].x));
    let beside = |nth: usize| {
        let later = &sides[nth + 1..];
        &later[..later.partition_point(|other| other[0].x <= sides[nth][1].x)]
    };
    if (0..sides.len()).map(|nth| beside(nth).len() as u64).sum::<u64>() > MAX_PAIRS + 64 * sides.len() as u64
    {
        return true;
    }
    let reaches = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
        a.y.min(b.y) <= c.y.max(d.y) && (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) <= 0.0
    };
    let mut meetings = sides.iter().enumerate().flat_map(|(nth, &side)| {
        beside(nth).iter().filter(move |&&other| reaches(side, other) && reaches(other, side))
    });
    // Each side meets the next.
    meetings.nth(MAX_CROSSINGS + sides.len()).is_some()
}

/// A polygon's edges, each from a corner to the next.
pub fn edges<T: Copy>(polygon: &[T]) -> impl Iterator<Item = [T; 2]> {
    polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Whether a point is inside a polygon, by the even-odd rule.
pub fn polygon_contains(polygon: &[DVec2], point: DVec2) -> bool {
    let is_crossed = |&[a, b]: &[DVec2; 2]| {
        (a.y <= point.y) != (b.y <= point.y) && a.x + (point.y - a.y) * (b.x - a.x) / (b.y - a.y) <= point.x
    };
    edges(polygon).filter(is_crossed).count() % 2 == 1
}
