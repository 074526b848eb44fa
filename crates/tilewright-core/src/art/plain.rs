//! The rounded outlines that turn one seamless texture into all of a terrain's parts.
//!
//! Each quarter of a part lies in one cell. An outline runs along the cells' edges and bends only near the
//! middle of the part, where the four cells meet, so parts always agree along their own edges.

use glam::{UVec2, Vec2};

use super::canvas::Canvas;
use super::part_shape::PartShape;

/// Of a bend, as a share of the tile's shorter side.
const RADIUS: f32 = 0.4375;
/// Tiles up to this size are taken for pixel art, whose edges are hard.
const LARGEST_PIXEL_ART: u32 = 32;

/// `texture`, cut to the corners in `mask`.
pub(super) fn rounded(texture: &Canvas, shape: PartShape, mask: u32) -> Canvas {
    // Diamonds that meet must not both be soft.
    let hard = shape.diamond || texture.size.max_element() <= LARGEST_PIXEL_ART;
    Canvas::from_fn(texture.size, |at| {
        let cover = if shape.contains(at) { cover(mask, at, shape) } else { 0.0 };
        texture.at(at) * if hard { cover.round() } else { cover }
    })
}

fn cover(mask: u32, at: UVec2, shape: PartShape) -> f32 {
    let from_middle = (shape.within(at) - 0.5) * shape.sides();
    let corner = u32::from(from_middle.x >= 0.0) + 2 * u32::from(from_middle.y >= 0.0);
    let holds = |corner: u32| mask >> corner & 1 == 1;
    let radius = RADIUS * shape.sides().min_element();
    let past_bend = (radius - from_middle.abs()).max(Vec2::ZERO).length() - radius;
    let inside_bend = (0.5 - past_bend).clamp(0.0, 1.0);
    match (holds(corner), holds(corner ^ 1), holds(corner ^ 2)) {
        // Cells that touch only at a corner are joined by a neck, so that a diagonal line is unbroken.
        (true, false, false) if !holds(corner ^ 3) => inside_bend,
        (true, ..) => 1.0,
        (false, true, true) => 1.0 - inside_bend,
        (false, ..) => 0.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cover(mask: u32, at: UVec2, size: UVec2) -> f32 {
        super::cover(mask, at, PartShape { size, diamond: false })
    }

    #[test]
    fn parts_that_can_meet_agree_along_their_edge() {
        for size in [UVec2::splat(16), UVec2::splat(24), UVec2::new(16, 32), UVec2::splat(64)] {
            let last = size - 1;
            for (a, b) in (0..16).flat_map(|a| (0..16).map(move |b| (a, b))) {
                let agree = |p: UVec2, q: UVec2| (cover(a, p, size) - cover(b, q, size)).abs() < 1e-3;
                if a >> 1 & 0b101 == b & 0b101 {
                    assert!((0..size.y).all(|y| agree(UVec2::new(last.x, y), UVec2::new(0, y))), "{a} {b}");
                }
                if a >> 2 == b & 0b11 {
                    assert!((0..size.x).all(|x| agree(UVec2::new(x, last.y), UVec2::new(x, 0))), "{a} {b}");
                }
            }
        }
    }

    #[test]
    fn corners_are_rounded_off_and_filled_in() {
        let (size, near_middle) = (UVec2::splat(16), UVec2::splat(7));
        assert_eq!(cover(0b0001, UVec2::ZERO, size), 1.0);
        assert_eq!(cover(0b0001, near_middle, size), 0.0);
        assert_eq!(cover(0b1110, UVec2::ZERO, size), 0.0);
        assert_eq!(cover(0b1110, near_middle, size), 1.0);
    }
}
