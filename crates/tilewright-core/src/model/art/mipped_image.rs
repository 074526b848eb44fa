//! One picture of any size, as quads show it.

use std::sync::OnceLock;

use glam::{UVec2, Vec4};
use rayon::prelude::*;

use super::canvas::{Canvas, mean_under};
use crate::color::{color_of_texel, premultiplied, texel};
use crate::stamp::Stamp;
use crate::{ColorSpace, Error, Image};

const LONGEST_SIDE: u32 = 16384;
/// Fewer texels than this are not worth another thread.
const TEXELS_TO_A_TASK: usize = 1 << 16;

/// One level of a picture's mipmaps.
pub struct Level {
    /// In texels.
    pub size: UVec2,
    /// Premultiplied RGBA in reading order.
    pub texels: Vec<[u8; 4]>,
}

impl Level {
    fn from_fn(size: UVec2, texel_at: impl Fn(UVec2) -> [u8; 4] + Sync) -> Self {
        let mut texels = vec![[0; 4]; size.element_product() as usize];
        let width = size.x as usize;
        texels.par_chunks_mut(width).with_min_len(TEXELS_TO_A_TASK.div_ceil(width)).enumerate().for_each(
            |(y, row)| {
                row.iter_mut().zip(0..).for_each(|(out, x)| *out = texel_at(UVec2::new(x, y as u32)));
            },
        );
        Self { size, texels }
    }

    /// The texel in a column and row.
    #[inline]
    pub fn at(&self, at: UVec2) -> [u8; 4] {
        self.texels[(at.y * self.size.x + at.x) as usize]
    }
}

/// A premultiplied picture with its own mipmaps.
pub struct Picture {
    /// Differs between any two pictures.
    pub stamp: Stamp,
    /// The picture at its own size.
    pub full: Level,
    /// Whether every texel is.
    pub opaque: bool,
    /// Whether it fills a cell that is not a rectangle. Its outline is then never blurred, since the soft
    /// edges of two neighbours would let the background through.
    pub solid: bool,
    pub(crate) space: ColorSpace,
    smaller: OnceLock<Vec<Level>>,
}

impl Picture {
    fn new(full: Level, space: ColorSpace) -> Self {
        let opaque = full.texels.iter().all(|texel| texel[3] == u8::MAX);
        Self { stamp: Stamp::fresh(), full, opaque, solid: false, space, smaller: OnceLock::new() }
    }

    pub(crate) fn cut(image: &Image, corner: UVec2, size: UVec2, space: ColorSpace) -> Self {
        let texel_at = |at: UVec2| match image.pixel(corner.x + at.x, corner.y + at.y) {
            color if color.a == u8::MAX => [color.r, color.g, color.b, color.a],
            color => texel(premultiplied(color, space), space),
        };
        Self::new(Level::from_fn(size, texel_at), space)
    }

    pub(super) fn of_canvas(canvas: &Canvas, space: ColorSpace) -> Self {
        Self::new(Level::from_fn(canvas.size, |at| texel(canvas.at(at), space)), space)
    }

    /// The number of the level that is one texel.
    #[inline]
    pub fn last_level(&self) -> u32 {
        self.full.size.max_element().next_power_of_two().ilog2()
    }

    /// Each level has half the sides of the one before, rounded up. They are made on first use.
    #[inline]
    pub fn level(&self, level: u32) -> &Level {
        let Some(index) = level.checked_sub(1) else { return &self.full };
        // Not `get_or_init`: shrinking uses the thread pool, whose threads may be the ones waiting here.
        let smaller = self.smaller.get().unwrap_or_else(|| {
            let smaller = self.shrink();
            self.smaller.get_or_init(|| smaller)
        });
        &smaller[index as usize]
    }

    fn shrink(&self) -> Vec<Level> {
        let mut levels: Vec<Level> = Vec::new();
        for _ in 0..self.last_level() {
            let above = levels.last().unwrap_or(&self.full);
            let size = (above.size + 1) / 2;
            let mean = |at| mean_under(at, size, above.size, |at| color_of_texel(above.at(at), self.space));
            levels.push(Level::from_fn(size, |at| texel(mean(at), self.space)));
        }
        levels
    }

    pub(crate) fn mean(&self) -> Vec4 {
        color_of_texel(self.level(self.last_level()).texels[0], self.space)
    }
}

/// Refuses a size that no picture can have.
pub(crate) fn check_picture_size([width, height]: [u32; 2]) -> Result<(), Error> {
    let message =
        || format!("a picture cannot be {width}x{height} pixels: each side is from 1 to {LONGEST_SIDE}");
    match (width.min(height), width.max(height)) {
        (0, _) => Err(Error::Invalid(message())),
        (_, 1..=LONGEST_SIDE) => Ok(()),
        _ => Err(Error::TooLarge(message())),
    }
}
