//! One baked image of any size, as quads show it.

use std::sync::OnceLock;

use glam::{UVec2, Vec4};

use super::float_image::{FloatImage, in_reading_order};
use super::mips::smaller_levels;
use crate::basics::color::{color_of_texel, premultiplied, texel};
use crate::basics::stamp::Stamp;
use crate::{ColorSpace, Error, Image};

const MAX_SIDE: u32 = 16384;

/// One mip level of an image.
pub struct MipLevel {
    /// Its width and height in texels.
    pub size: UVec2,
    /// Premultiplied RGBA in reading order.
    pub texels: Vec<[u8; 4]>,
}

impl MipLevel {
    fn of(image: &FloatImage, space: ColorSpace) -> Self {
        Self { size: image.size, texels: image.texels(space) }
    }

    fn trimmed(&self) -> [UVec2; 2] {
        let span = |(row, y): (&[[u8; 4]], u32)| {
            let shows = |texel: &[u8; 4]| texel[3] != 0;
            let (first, last) = (row.iter().position(shows)?, row.iter().rposition(shows)?);
            Some([UVec2::new(first as u32, y), UVec2::new(last as u32, y) + 1])
        };
        let spans = self.texels.chunks_exact(self.size.x as usize).zip(0..).filter_map(span);
        spans.reduce(|[least, end], [start, stop]| [least.min(start), end.max(stop)]).unwrap_or_default()
    }

    /// The texel in a column and row.
    #[inline]
    pub fn at(&self, at: UVec2) -> [u8; 4] {
        self.texels[(at.y * self.size.x + at.x) as usize]
    }
}

/// A premultiplied image with its own mipmaps.
pub struct MippedImage {
    /// An id that no other image has.
    pub stamp: Stamp,
    /// The image at its own size.
    pub full: MipLevel,
    /// Whether every texel is opaque.
    pub opaque: bool,
    /// Whether it fills a cell that is not a rectangle. Its outline is then never blurred, since the soft
    /// edges of two neighbours would let the background through.
    pub solid: bool,
    /// The least and the end of the columns and rows that are not clear. Both are 0 if all is.
    pub trimmed: [UVec2; 2],
    pub(crate) space: ColorSpace,
    smaller: OnceLock<Vec<MipLevel>>,
}

impl MippedImage {
    fn new(full: MipLevel, space: ColorSpace) -> Self {
        let opaque = full.texels.iter().all(|texel| texel[3] == u8::MAX);
        let trimmed = if opaque { [UVec2::ZERO, full.size] } else { full.trimmed() };
        Self { stamp: Stamp::fresh(), full, opaque, solid: false, trimmed, space, smaller: OnceLock::new() }
    }

    pub(crate) fn cut(image: &Image, corner: UVec2, size: UVec2, space: ColorSpace) -> Self {
        let texel_at = |at: UVec2| match image.pixel(corner.x + at.x, corner.y + at.y) {
            color if color.a == u8::MAX => [color.r, color.g, color.b, color.a],
            color => texel(premultiplied(color, space), space),
        };
        Self::new(MipLevel { size, texels: in_reading_order(size, texel_at) }, space)
    }

    pub(super) fn of_floats(image: &FloatImage, space: ColorSpace) -> Self {
        Self::new(MipLevel::of(image, space), space)
    }

    /// The number of the level that is one texel.
    #[inline]
    pub fn last_level(&self) -> u32 {
        self.full.size.max_element().next_power_of_two().ilog2()
    }

    /// One of its levels. The smaller ones are made on first use.
    #[inline]
    pub fn level(&self, level: u32) -> &MipLevel {
        let Some(index) = level.checked_sub(1) else { return &self.full };
        // This runs outside `get_or_init` because shrinking uses the thread pool, whose threads may be the ones waiting
        // here.
        let smaller = self.smaller.get().unwrap_or_else(|| {
            let levels = smaller_levels(self.full.size, |at| color_of_texel(self.full.at(at), self.space));
            let smaller = levels.map(|level| MipLevel::of(&level, self.space)).collect();
            self.smaller.get_or_init(|| smaller)
        });
        &smaller[index as usize]
    }

    pub(crate) fn mean(&self) -> Vec4 {
        color_of_texel(self.level(self.last_level()).texels[0], self.space)
    }
}

/// Refuses a size that no image can have.
pub(crate) fn check_image_size([width, height]: [u32; 2]) -> Result<(), Error> {
    let message =
        || format!("a picture cannot be {width}x{height} pixels: each side is from 1 to {MAX_SIDE}");
    match (width.min(height), width.max(height)) {
        (0, _) => Err(Error::Invalid(message())),
        (_, 1..=MAX_SIDE) => Ok(()),
        _ => Err(Error::TooLarge(message())),
    }
}
