//! The randomness in organic outlines. Positions are in tiles.

use glam::{IVec2, Vec2};

use crate::basics::area::Area;
use crate::model::art::random::hash;

const VORONOI_CELLS_PER_TILE: f32 = 3.5;

/// A random vector for a lattice node, from -1 to 1 along each axis.
fn random(seed: u64, node: IVec2) -> Vec2 {
    let bits = hash(hash(seed as i64, node.x.into()) as i64, node.y.into());
    Vec2::new(f32::from(bits as i16), f32::from((bits >> 16) as i16)) / 32768.0
}

/// A smooth random field of vectors no longer than 1.
pub(super) fn noise_offset(seed: u64, point: Vec2) -> Vec2 {
    let octave = |waves: f32, seed: u64| {
        // The lattice is shifted, since its lines would otherwise fall on the cells' edges.
        let at = point * waves + random(seed, IVec2::MAX);
        let (node, within) = (at.floor().as_ivec2(), at - at.floor());
        let ease = within * within * (3.0 - 2.0 * within);
        let row = |down: IVec2| random(seed, node + down).lerp(random(seed, node + down + IVec2::X), ease.x);
        row(IVec2::ZERO).lerp(row(IVec2::Y), ease.y)
    };
    // With steeper noise, an outline would fold over itself and shed specks.
    (octave(2.4, seed) * 1.15 + octave(5.5, !seed) * 0.3).clamp_length_max(1.0)
}

/// The signed distance from the border of the Voronoi cells whose centres are `inside`. It is positive within them.
pub(super) fn voronoi_distance(seed: u64, point: Vec2, inside: impl Fn(Vec2) -> bool) -> f32 {
    let shift = random(seed, IVec2::MAX);
    let first = (point * VORONOI_CELLS_PER_TILE - shift).round().as_i64vec2();
    let mut nearest = [None::<Vec2>; 2];
    for (x, y) in Area::new(first.x, first.y, 1, 1).grown(2, 2).points() {
        let node = IVec2::new(x as i32, y as i32);
        let center = (node.as_vec2() + shift + random(seed, node) * 0.35) / VORONOI_CELLS_PER_TILE;
        let best = &mut nearest[usize::from(inside(center))];
        if best.is_none_or(|best| center.distance_squared(point) < best.distance_squared(point)) {
            *best = Some(center);
        }
    }
    match nearest {
        [Some(without), Some(within)] => {
            (point - within.midpoint(without)).dot((within - without).normalize())
        }
        [None, _] => f32::MAX,
        [_, None] => f32::MIN,
    }
}
