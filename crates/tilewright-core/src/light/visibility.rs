//! What a point sees, as wedges.
//!
//! The plane is cut into four quadrants along its diagonals. In each, a direction is a *slope* from -1 to 1, and the
//! inverse of the depth at which a ray meets an edge is linear in that slope. So the nearest edges are the upper envelope
//! of some lines. Edges may cross, and two that share a corner leave no gap.

use std::f64::consts::FRAC_PI_8;

use glam::{DVec2, Vec2};

/// The direction of depth in each quadrant.
const AXES: [DVec2; 4] = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];

/// A triangle that a light reaches. A point's *depth* is along the axis, and its *side* a quarter turn clockwise of that.
#[derive(Clone, Copy, Debug)]
pub struct Wedge {
    /// A unit vector along x or y.
    pub axis: Vec2,
    /// It has the points whose side, over their depth, is from the first up to the second.
    pub slopes: Vec2,
    /// It has the points whose depth and side, in map pixels, have a dot product with this of less than 1.
    pub far_edge: Vec2,
}

/// The nearest edge, from a slope up to that of the next piece.
#[derive(Clone, Copy)]
struct Piece {
    start: f64,
    edge: DVec2,
}

#[derive(Default)]
pub(super) struct Visibility {
    quadrants: [Vec<Piece>; 4],
    scratch: Vec<Piece>,
}

impl Visibility {
    /// Starts again with an octagon around the circle of this radius.
    pub fn reset(&mut self, radius: f64) {
        let piece = |start, angle| Piece { start, edge: DVec2::from_angle(angle) / radius };
        for pieces in &mut self.quadrants {
            pieces.clear();
            pieces.extend([piece(-1.0, -FRAC_PI_8), piece(0.0, FRAC_PI_8)]);
        }
    }

    /// Hides what lies behind an edge that runs clockwise around the point. Its ends are measured from the point.
    pub fn block(&mut self, ends: [DVec2; 2]) {
        for (quadrant, axis) in AXES.into_iter().enumerate() {
            let [from, to] = ends.map(|end| DVec2::new(axis.dot(end), axis.perp_dot(end)));
            let slope = |end: DVec2, limit: f64| {
                let ray = DVec2::new(1.0, limit);
                let crosses = from.perp_dot(ray) >= 0.0 && ray.perp_dot(to) >= 0.0;
                if end.y.abs() < end.x { Some(end.y / end.x) } else { crosses.then_some(limit) }
            };
            if let Some((start, end)) =
                slope(from, -1.0).zip(slope(to, 1.0)).filter(|(start, end)| start < end)
            {
                self.insert(quadrant, [start, end], (from - to).perp() / from.perp_dot(to));
            }
        }
    }

    fn insert(&mut self, quadrant: usize, [start, end]: [f64; 2], edge: DVec2) {
        let (pieces, new) = (&mut self.quadrants[quadrant], &mut self.scratch);
        let first = pieces.partition_point(|piece| piece.start <= start) - 1;
        let last = pieces.partition_point(|piece| piece.start < end);
        for at in first..last {
            let (old, next) = (pieces[at], pieces.get(at + 1).map_or(1.0, |next| next.start));
            let (from, to, gain) = (old.start.max(start), next.min(end), edge - old.edge);
            let [is_nearer_first, is_nearer_last] = [from, to].map(|slope| gain.x + gain.y * slope > 0.0);
            let crossing =
                if is_nearer_first == is_nearer_last { to } else { (-gain.x / gain.y).clamp(from, to) };
            let stretches = [
                (old.start, from, false),
                (from, crossing, is_nearer_first),
                (crossing, to, is_nearer_last),
                (to, next, false),
            ];
            for (start, _, is_nearer) in stretches.into_iter().filter(|(start, end, _)| start < end) {
                new.push(Piece { start, edge: if is_nearer { edge } else { old.edge } });
            }
        }
        new.dedup_by(|later, earlier| later.edge == earlier.edge);
        pieces.splice(first..last, new.drain(..));
    }

    /// The wedges, with edges that lie in one line joined.
    pub fn wedges(&self) -> impl Iterator<Item = Wedge> {
        self.quadrants.iter().zip(AXES).flat_map(|(pieces, axis)| {
            let runs = pieces.chunk_by(|a, b| a.edge.as_vec2() == b.edge.as_vec2()).map(|run| run[0]);
            let ends = runs.clone().skip(1).map(|piece| piece.start).chain([1.0]);
            runs.zip(ends).map(move |(Piece { start, edge }, end)| Wedge {
                axis: axis.as_vec2(),
                slopes: DVec2::new(start, end).as_vec2(),
                far_edge: edge.as_vec2(),
            })
        })
    }
}
