//! One tile while it is being made: premultiplied floats, so that it is rounded only once.

use glam::{IVec2, UVec2, Vec4};

use super::part_shape::PartShape;
use crate::color::premultiplied;
use crate::{ColorSpace, Image};

pub(super) struct Canvas {
    pub size: UVec2,
    pub pixels: Vec<Vec4>,
}

impl Canvas {
    pub fn from_fn(size: UVec2, pixel: impl Fn(UVec2) -> Vec4) -> Self {
        let mut pixels = Vec::with_capacity(size.element_product() as usize);
        for y in 0..size.y {
            pixels.extend((0..size.x).map(|x| pixel(UVec2::new(x, y))));
        }
        Self { size, pixels }
    }

    /// A part of `image`, which repeats past its edges.
    pub fn cut(image: &Image, corner: UVec2, size: UVec2, space: ColorSpace) -> Self {
        let period = UVec2::from(image.size());
        Self::from_fn(size, |at| {
            let at = (corner + at) % period;
            premultiplied(image.pixel(at.x, at.y), space)
        })
    }

    pub fn at(&self, at: UVec2) -> Vec4 {
        self.pixels[(at.y * self.size.x + at.x) as usize]
    }

    /// Over its own outline in black, moved by `offset` with the pixels at the edge of `shape` repeated.
    pub fn over_shadow(&self, shape: PartShape, offset: IVec2, opacity: f32) -> Self {
        Self::from_fn(self.size, |at| {
            let caster = shape.nearest(at.as_ivec2().saturating_sub(offset));
            let (pixel, opacity) = (self.at(at), if shape.contains(at) { opacity } else { 0.0 });
            pixel + Vec4::W * (self.at(caster).w * opacity * (1.0 - pixel.w))
        })
    }

    pub fn shrunk(&self, size: UVec2) -> Self {
        Self::from_fn(size, |at| mean_under(at, size, self.size, |at| self.at(at)))
    }
}

/// The pixel `at` of a picture of size `from` that is averaged down to `size`. Going by area keeps the mean
/// colour when a side is odd.
#[inline]
pub(super) fn mean_under(at: UVec2, size: UVec2, from: UVec2, pixel: impl Fn(UVec2) -> Vec4) -> Vec4 {
    // In units of 1/`to` of a source pixel, so that every edge is a whole number.
    let shares = |at: u32, from: u32, to: u32| {
        let (start, end) = (at * from, (at + 1) * from);
        (start / to..end.div_ceil(to))
            .map(move |source| (source, (end.min((source + 1) * to) - start.max(source * to)) as f32))
    };
    let mut sum = Vec4::ZERO;
    for (y, height) in shares(at.y, from.y, size.y) {
        for (x, width) in shares(at.x, from.x, size.x) {
            sum += pixel(UVec2::new(x, y)) * (width * height);
        }
    }
    sum / from.element_product() as f32
}
