//! One sprite.

use std::time::Duration;

use glam::Vec2;

use super::SpriteImage;
use crate::model::art::animation::nanoseconds;
use crate::{Color, Flip, MapPoint};

/// An image at a position on the map. One with any number that is not finite is not drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    pub(crate) position: MapPoint,
    pub(crate) image: SpriteImage,
    /// When its animation begins, in nanoseconds.
    pub(crate) started: u64,
    pub(crate) anchor: Vec2,
    pub(crate) scale: Vec2,
    pub(crate) rotation: f32,
    pub(crate) tint: Color,
    pub(crate) flip: Flip,
    pub(crate) additive: bool,
}

impl Sprite {
    /// `image` at its own size, standing with the middle of its bottom edge on `position`.
    #[inline]
    pub fn new(image: SpriteImage, position: MapPoint) -> Self {
        Self {
            position,
            image,
            started: 0,
            anchor: Vec2::new(0.5, 1.0),
            scale: Vec2::ONE,
            rotation: 0.0,
            tint: Color::WHITE,
            flip: Flip::NONE,
            additive: false,
        }
    }

    /// Where it is. In a [sorted](crate::Layer::y_sorted) layer it goes by this point's y.
    #[inline]
    pub fn position(&self) -> MapPoint {
        self.position
    }

    /// Moves it.
    #[inline]
    pub fn set_position(&mut self, position: MapPoint) -> &mut Self {
        self.position = position;
        self
    }

    /// The point of the image that lies on its position: 0,0 is the top left corner and 1,1 the bottom right.
    #[inline]
    #[must_use]
    pub fn with_anchor(self, anchor: [f32; 2]) -> Self {
        Self { anchor: anchor.into(), ..self }
    }

    /// Stretches it about its position. A negative factor mirrors it.
    #[inline]
    #[must_use]
    pub fn with_scale(self, scale: [f32; 2]) -> Self {
        Self { scale: scale.into(), ..self }
    }

    /// Turns it clockwise about its position.
    #[inline]
    #[must_use]
    pub fn with_rotation(self, radians: f32) -> Self {
        Self { rotation: radians, ..self }
    }

    /// Flips the image before it is anchored and stretched.
    #[inline]
    #[must_use]
    pub fn with_flip(self, flip: Flip) -> Self {
        Self { flip, ..self }
    }

    /// Multiplies its pixels by a colour, whose alpha fades it.
    #[inline]
    #[must_use]
    pub fn with_tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Adds its colours to what is under it, as a spark does. It still shares its draw call.
    #[inline]
    #[must_use]
    pub fn with_additive(self, additive: bool) -> Self {
        Self { additive, ..self }
    }

    /// The time at which its animation begins, by default 0. Until then it shows the first frame.
    #[inline]
    #[must_use]
    pub fn with_started(self, time: Duration) -> Self {
        Self { started: nanoseconds(time), ..self }
    }
}
