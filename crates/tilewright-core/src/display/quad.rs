//! An image on a turned rectangle: a sprite, or a tile that does not just fill a cell of an orthogonal grid.

use bytemuck::{Pod, Zeroable};
use glam::{DAffine2, DVec2, Vec2};

use crate::basics::area::Area;
use crate::model::art::Art;
use crate::model::art::pose::Pose;
use crate::model::objects::ObjectKey;
use crate::{Cell, Color, Object};

/// Set in [`Quad::image`] if the quad adds its colours to what is under it.
pub const ADDITIVE: u32 = 1 << 31;

/// One image on a turned rectangle, as the GPU gets it. Lengths are map pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    /// Its centre, measured from the origin of its frame.
    pub center: [f32; 2],
    /// Half its width and height, negative where it is mirrored.
    pub half: [f32; 2],
    /// The cosine and sine of its clockwise turn.
    pub turn: [f32; 2],
    /// Its number in an image table, and [`ADDITIVE`].
    pub image: u32,
    /// The colour that multiplies its image, in sRGB with straight alpha.
    pub tint: [u8; 4],
}

impl Quad {
    /// A box around the screen pixels that it can touch. `to_screen` is the inverse of the frame's transform.
    #[inline]
    pub fn pixels(&self, to_screen: &DAffine2) -> Area {
        let reach = Pose { center: Vec2::ZERO, half: self.half.into(), turn: self.turn.into() }.reach();
        let center = to_screen.transform_point2(Vec2::from(self.center).as_dvec2());
        let reach = to_screen.matrix2.abs() * reach.as_dvec2();
        Area::around([center - reach, center + reach])
    }
}

/// What a quad belongs to.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Owner {
    Cell(Cell),
    /// A terrain's display tile, which belongs to the four cells around it.
    Junction,
    Object(ObjectKey),
    Image,
}

/// A [`Quad`] in layer pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlacedQuad {
    pub center: DVec2,
    /// The y by which it is sorted.
    pub base: f64,
    pub half: Vec2,
    pub turn: Vec2,
    pub image: u32,
    /// The colour that multiplies its image, in sRGB with straight alpha.
    pub tint: Color,
    pub owner: Owner,
}

impl PlacedQuad {
    #[inline]
    pub fn new(foot: DVec2, Pose { center, half, turn }: Pose, image: u32, owner: Owner) -> Self {
        Self { center: foot + center.as_dvec2(), base: foot.y, half, turn, image, tint: Color::WHITE, owner }
    }

    /// The quad for an object's tile, if that is drawn.
    pub fn of_object(key: ObjectKey, object: &Object, art: &Art) -> Option<Self> {
        let (pose, image) = (object.tile_pose(art)?, object.tile()?.number());
        Some(Self::new(object.position().vector(), pose, image, Owner::Object(key)).faded(object.opacity()))
    }

    pub fn faded(self, opacity: f32) -> Self {
        Self { tint: Color { a: (opacity * f32::from(self.tint.a)).round() as u8, ..self.tint }, ..self }
    }

    /// Half the size of the upright box around it.
    #[inline]
    pub fn reach(&self) -> DVec2 {
        Pose { center: Vec2::ZERO, half: self.half, turn: self.turn }.reach().as_dvec2()
    }

    /// The whole pixels that it touches.
    pub fn pixels(&self) -> Area {
        Area::around([self.center - self.reach(), self.center + self.reach()])
    }

    #[inline]
    pub fn touches(&self, [least, .., most]: [DVec2; 4]) -> bool {
        let reach = self.reach();
        ((self.center + reach).cmpgt(least) & (self.center - reach).cmplt(most)).all()
    }

    #[inline]
    pub fn quad(&self, origin: DVec2) -> Quad {
        Quad {
            center: (self.center - origin).as_vec2().into(),
            half: self.half.into(),
            turn: self.turn.into(),
            image: self.image,
            tint: [self.tint.r, self.tint.g, self.tint.b, self.tint.a],
        }
    }
}
