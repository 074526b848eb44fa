//! Where a tile's image lies: its size, offset and flips as one rectangle, by Tiled's rules.

use glam::Vec2;

use crate::Flip;
use crate::basics::area::Area;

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
