//! One image while it is being baked: premultiplied floats, so that it is rounded only once.

use glam::{IVec2, UVec2, Vec4};
use rayon::prelude::*;

use super::part_shape::PartShape;
use crate::basics::color::{premultiplied, texel};
use crate::{ColorSpace, Image};

/// Fewer pixels than this are not worth another thread.
const PIXELS_PER_TASK: usize = 1 << 16;

pub(super) struct FloatImage {
    pub size: UVec2,
    pub pixels: Vec<Vec4>,
}

impl FloatImage {
    pub fn from_fn(size: UVec2, pixel: impl Fn(UVec2) -> Vec4 + Sync) -> Self {
        Self { size, pixels: in_reading_order(size, pixel) }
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

    /// The image over its drop shadow: its silhouette in black, moved by `offset`, with the pixels at the edge of
    /// `shape` repeated.
    pub fn over_shadow(&self, shape: PartShape, offset: IVec2, opacity: f32) -> Self {
        Self::from_fn(self.size, |at| {
            let caster = shape.nearest(at.as_ivec2().saturating_sub(offset));
            let (pixel, opacity) = (self.at(at), if shape.contains(at) { opacity } else { 0.0 });
            pixel + Vec4::W * (self.at(caster).w * opacity * (1.0 - pixel.w))
        })
    }

    pub fn shrunk(&self, size: UVec2) -> Self {
        Self::averaged(self.size, size, |at| self.at(at))
    }

    /// An image of size `from`, averaged down to `size`.
    pub fn averaged(from: UVec2, size: UVec2, pixel: impl Fn(UVec2) -> Vec4 + Sync) -> Self {
        Self::from_fn(size, |at| mean_under(at, size, from, &pixel))
    }

    pub fn texels(&self, space: ColorSpace) -> Vec<[u8; 4]> {
        in_reading_order(self.size, |at| texel(self.at(at), space))
    }
}

/// Every pixel of an image of `size`. A large one uses all cores.
pub(super) fn in_reading_order<T: Copy + Default + Send>(
    size: UVec2,
    pixel: impl Fn(UVec2) -> T + Sync,
) -> Vec<T> {
    let (mut pixels, width) = (vec![T::default(); size.element_product() as usize], size.x as usize);
    let fill = |(y, row): (usize, &mut [T])| {
        row.iter_mut().zip(0..).for_each(|(out, x)| *out = pixel(UVec2::new(x, y as u32)));
    };
    if pixels.len() <= PIXELS_PER_TASK {
        pixels.chunks_mut(width).enumerate().for_each(fill);
    } else {
        pixels.par_chunks_mut(width).with_min_len(PIXELS_PER_TASK.div_ceil(width)).enumerate().for_each(fill);
    }
    pixels
}

/// The pixel `at` of an image of size `from` that is averaged down to `size`. Going by area keeps the mean colour when
/// a side is odd.
#[inline]
fn mean_under(at: UVec2, size: UVec2, from: UVec2, pixel: impl Fn(UVec2) -> Vec4) -> Vec4 {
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
