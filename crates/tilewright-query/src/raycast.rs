//! Rays, which step from chunk to chunk and test the walls of each.

use glam::{DVec2, I64Vec2};
use tilewright_core::{Cell, Error, MapPoint};

use crate::{Colliders, checked, point, source};

/// A ray or a sweep may cross this many chunks.
const MAX_STEPS: usize = 1 << 12;

/// Where a ray meets something solid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The point.
    pub point: MapPoint,
    /// The unit vector that points out of the wall, or 0,0 if the ray starts inside it.
    pub normal: [f64; 2],
    /// How far along the ray it lies, from 0 to 1.
    pub fraction: f64,
    /// The cell behind the point, in the first level that has one there. [`Colliders::source`] tells more.
    pub cell: Option<Cell>,
}

pub(crate) fn too_far() -> Error {
    Error::TooLarge(format!("nothing was met within {MAX_STEPS} chunks, and a query goes no further"))
}

pub(crate) fn steps() -> std::ops::Range<usize> {
    0..MAX_STEPS
}

impl Colliders {
    /// The first solid point on the line between two others. Rays pass through one-way platforms.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] for an end that is not finite, and [`Error::TooLarge`] if it crosses 4,096 empty chunks.
    pub fn raycast(&mut self, from: MapPoint, to: MapPoint) -> Result<Option<Hit>, Error> {
        let (start, end) = (checked(from)?, checked(to)?);
        let ray = end - start;
        // A ray that leaves a surface does not start inside it.
        let first = start + ray.clamp_length_max(1.0 / 1024.0);
        if self.is_solid(first) {
            return Ok(Some(Hit { point: from, normal: [0.0; 2], fraction: 0.0, cell: self.cell_at(first) }));
        }
        let (mut key, last) = (I64Vec2::from(self.key_at(start)), I64Vec2::from(self.key_at(end)));
        let (step, ahead) =
            ((last - key).signum(), DVec2::select(ray.cmpgt(DVec2::ZERO), self.size.as_dvec2(), DVec2::ZERO));
        for _ in steps() {
            let local = start - self.corner(key.into());
            if let Some((fraction, along)) = first_wall(&self.shapes(key.into()).walls, local, ray) {
                let (at, normal) = (start + ray * fraction, -along.perp().normalize());
                let cell = self.cell_at(source::behind(at, normal, ray));
                return Ok(Some(Hit { point: point(at), normal: (normal + 0.0).into(), fraction, cell }));
            }
            if key == last {
                return Ok(None);
            }
            let leaves = (ahead - local).abs() * DVec2::new(ray.y, ray.x).abs();
            let axis = usize::from(key.x == last.x || (key.y != last.y && leaves.y < leaves.x));
            key[axis] += step[axis];
        }
        Err(too_far())
    }
}

/// The fraction of the ray at which it first enters a wall, and that wall's direction.
#[inline]
fn first_wall(walls: &[[DVec2; 2]], start: DVec2, ray: DVec2) -> Option<(f64, DVec2)> {
    let mut first = None;
    for &[from, to] in walls {
        // Two walls that share an end find it on the same side, so no ray slips between them.
        let [a, b] = [from, to].map(|end| ray.perp_dot(end - start));
        if (a >= 0.0) & (b <= 0.0) & (a != b) {
            let fraction = (from - start).perp_dot(to - from) / (b - a);
            if fraction >= 0.0 && fraction <= first.map_or(1.0, |(least, _)| least) {
                first = Some((fraction, to - from));
            }
        }
    }
    first
}
