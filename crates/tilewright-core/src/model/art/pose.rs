//! Where a tile's image lies: its size, offset and flips as one rectangle, by Tiled's rules.

use std::num::NonZeroU32;

use glam::{DVec2, Vec2};

use super::Art;
use crate::basics::area::Area;
use crate::{Flip, Tile};

/// A turned rectangle, placed from the foot of its cell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pose {
    pub center: Vec2,
    /// Half its width and height, negative where it is mirrored.
    pub half: Vec2,
    /// The cosine and sine of its clockwise turn.
    pub turn: Vec2,
}

impl Pose {
    /// An image of `size` about `center`, flipped in place.
    #[inline]
    pub fn flipped(center: Vec2, size: Vec2, flip: Flip) -> Self {
        let sign = |mirror| if flip.contains(mirror) { -0.5 } else { 0.5 };
        let (across, down) = (sign(Flip::HORIZONTAL), sign(Flip::VERTICAL));
        let (half, turn) = match flip.contains(Flip::DIAGONAL) {
            false => (size * Vec2::new(across, down), Vec2::X),
            true => (size * Vec2::new(down, -across), Vec2::Y),
        };
        const SINE: f32 = 0.866_025_4;
        let sixths = match (flip.contains(Flip::ROTATE_60), flip.contains(Flip::ROTATE_120)) {
            (false, false) => return Self { center, half, turn },
            (true, false) => Vec2::new(0.5, SINE),
            (false, true) => Vec2::new(-0.5, SINE),
            (true, true) => Vec2::NEG_X,
        };
        Self { center, half, turn: sixths.rotate(turn) }
    }

    /// The unit vectors along which the image's own x and y run.
    pub fn axes(&self) -> [Vec2; 2] {
        [self.turn * self.half.x.signum(), self.turn.perp() * self.half.y.signum()]
    }

    /// Half the size of the upright box around it.
    #[inline]
    pub fn reach(&self) -> Vec2 {
        let (half, turn) = (self.half.abs(), self.turn.abs());
        Vec2::new(half.dot(turn), half.x * turn.y + half.y * turn.x)
    }

    /// The whole pixels that it touches.
    pub fn pixels(&self) -> Area {
        Area::around([self.center - self.reach(), self.center + self.reach()].map(|at| at.as_dvec2()))
    }
}

impl Art {
    /// Whether each texel of each frame of the tile `number` covers whole pixels, in this `pose` from `foot`.
    pub fn is_pixel_aligned(&self, number: u32, pose: Pose, foot: DVec2) -> bool {
        let Some((tileset, tile)) = self.tileset_of(number).zip(NonZeroU32::new(number).map(Tile)) else {
            return true;
        };
        let frames = tileset.index_of(tile).and_then(|index| tileset.options().animations.get(&index));
        let frames = frames.into_iter().flatten().filter_map(|&(index, _)| tileset.tile(index));
        let scale = |tile: Tile| pose.half * 2.0 / tileset.pixels(tile.number()).2.as_vec2();
        let corner = foot + (pose.center - pose.reach()).as_dvec2();
        pose.turn.element_product() == 0.0
            && corner == corner.round()
            && frames.chain([tile]).map(scale).all(|scale| scale == scale.round())
    }
}
