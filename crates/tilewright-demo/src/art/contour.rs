//! The outlines of terrain parts.
//!
//! An outline is a level of a field that is 1 at the corners in the mask and 0 at the others. Along a side
//! of the tile the field depends on that side's corners alone, so parts that can meet always join.

use std::f32::consts::PI;

use crate::random::{ease, lerp, speckle};

const SIDE: f32 = crate::CELL as f32;

/// Smooth noise from -1 to 1 that repeats with the tile, with `knots` random values along each side.
pub fn tiling_noise(salt: u64, knots: i32, x: f32, y: f32) -> f32 {
    let (x, y) = (x * knots as f32 / SIDE, y * knots as f32 / SIDE);
    let (left, top) = (x.floor(), y.floor());
    let knot = |right: i32, down: i32| {
        speckle(salt, (left as i32 + right).rem_euclid(knots), (top as i32 + down).rem_euclid(knots))
    };
    let (across, down) = (ease(0.0, 1.0, x - left), ease(0.0, 1.0, y - top));
    2.0 * lerp(lerp(knot(0, 0), knot(1, 0), across), lerp(knot(0, 1), knot(1, 1), across), down) - 1.0
}

/// The shape of one part of one terrain.
#[derive(Clone, Copy)]
pub struct Contour {
    pub mask: u32,
    pub salt: u64,
    /// Chooses the bumps away from the sides, so that all variants of a salt join.
    pub variant: u64,
    /// How far the outline strays, in pixels.
    pub roughness: f32,
}

impl Contour {
    /// About how many pixels a point lies inside the outline, from -6 to 6.
    pub fn depth(self, x: f32, y: f32) -> f32 {
        self.depth_between(x, y, [0.0, SIDE])
    }

    /// As [`depth`](Self::depth), with the change from top to bottom corners squeezed between two `rows`.
    pub fn depth_between(self, x: f32, y: f32, rows: [f32; 2]) -> f32 {
        // A straight blend gives stars and a fully eased one gives staircases.
        let soften = |share: f32| lerp(share, ease(0.0, 1.0, share), 0.45);
        let across = soften((x / SIDE).clamp(0.0, 1.0));
        let down = soften(((y - rows[0]) / (rows[1] - rows[0])).clamp(0.0, 1.0));
        let corner = |bit: u32| (self.mask >> bit & 1) as f32;
        let field = lerp(lerp(corner(0), corner(1), across), lerp(corner(2), corner(3), across), down);

        let shared = 0.7 * tiling_noise(self.salt, 3, x, y) + 0.5 * tiling_noise(self.salt + 1, 7, x, y);
        let away_from_sides = (PI * x / SIDE).sin() * (PI * y / SIDE).sin();
        let own = away_from_sides
            * tiling_noise(self.salt + 2 + u64::from(self.mask) + 10_000 * self.variant, 3, x, y);
        let near_outline = 4.0 * field * (1.0 - field);
        12.0 * (field - 0.5) + near_outline * self.roughness * (shared + 1.1 * own)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_that_can_meet_agree_along_their_side() {
        for rows in [[0.0, SIDE], [0.0, 9.0], [7.0, SIDE]] {
            let depth = |mask, x, y| {
                Contour { mask, salt: 7, variant: u64::from(mask % 3), roughness: 2.0 }
                    .depth_between(x, y, rows)
            };
            for (a, b) in (0..16).flat_map(|a| (0..16).map(move |b| (a, b))) {
                for along in (0..16).map(|pixel| pixel as f32 + 0.5) {
                    if a >> 1 & 0b101 == b & 0b101 {
                        assert!(
                            (depth(a, SIDE, along) - depth(b, 0.0, along)).abs() < 1e-3,
                            "{a} left of {b}"
                        );
                    }
                    if a >> 2 == b & 0b11 {
                        assert!((depth(a, along, SIDE) - depth(b, along, 0.0)).abs() < 1e-3, "{a} above {b}");
                    }
                }
            }
        }
    }
}
