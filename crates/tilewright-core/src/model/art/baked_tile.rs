//! One image that fills a cell, premultiplied and with its mipmaps.

use glam::UVec2;

use super::float_image::FloatImage;
use super::mips::{mip_rects, smaller_levels};
use crate::ColorSpace;
use crate::basics::color::{color_of_texel, texel};

/// How much of its cell an image hides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// No pixel shows.
    Clear,
    /// Some pixels show, and some are not opaque.
    Partial,
    /// Every pixel is opaque.
    Opaque,
}

impl Coverage {
    pub(super) fn of(alphas: impl Iterator<Item = u8>) -> Self {
        match alphas.fold((u8::MAX, 0), |(all, any), alpha| (all & alpha, any | alpha)) {
            (_, 0) => Self::Clear,
            (u8::MAX, _) => Self::Opaque,
            _ => Self::Partial,
        }
    }
}

/// One mip level of every tile of one size.
#[derive(Clone, Copy, Debug)]
pub struct AtlasLevel {
    /// The size of a tile in texels.
    pub size: UVec2,
    /// Where it starts among a tile's texels.
    start: usize,
}

impl AtlasLevel {
    /// The levels of tiles of `size`, from that size down to one texel.
    pub fn all(size: UVec2) -> impl Iterator<Item = Self> {
        mip_rects(size).scan(0, |end, level| {
            let start = std::mem::replace(end, *end + level.size.element_product() as usize);
            Some(Self { size: level.size, start })
        })
    }

    /// A tile's texels in reading order.
    #[inline]
    pub fn texels<'a>(&self, tile: &'a BakedTile) -> &'a [[u8; 4]] {
        &tile.texels[self.start..][..self.size.element_product() as usize]
    }

    /// One of a tile's texels, by its index in reading order.
    #[inline(always)]
    pub fn texel(&self, tile: &BakedTile, index: usize) -> [u8; 4] {
        tile.texels[self.start + index]
    }
}

/// The texels of one tile or terrain part. Linear light is stored on the sRGB curve.
pub struct BakedTile {
    /// How much of its cell it hides.
    pub coverage: Coverage,
    /// Premultiplied RGBA, level after level.
    texels: Box<[[u8; 4]]>,
}

impl BakedTile {
    pub(super) fn new(full: &FloatImage, space: ColorSpace) -> Self {
        let mut texels = Vec::with_capacity(texel_count(full.size));
        let mut store = |level: &FloatImage| texels.extend(level.pixels.iter().map(|&it| texel(it, space)));
        store(full);
        smaller_levels(full.size, |at| full.at(at)).for_each(|level| store(&level));
        let coverage = Coverage::of(texels[..full.pixels.len()].iter().map(|texel| texel[3]));
        Self { coverage, texels: texels.into() }
    }

    pub(super) fn clear(size: UVec2) -> Self {
        Self { coverage: Coverage::Clear, texels: vec![[0; 4]; texel_count(size)].into() }
    }

    /// This tile laid over others of its `size`, the topmost first. `space` is the one that they are all in.
    pub fn over<'a>(&self, lower: impl Iterator<Item = &'a Self>, size: UVec2, space: ColorSpace) -> Self {
        let mut texels = self.texels.clone();
        for tile in lower {
            for (above, &below) in texels.iter_mut().zip(&tile.texels) {
                *above = match above[3] {
                    0 => below,
                    u8::MAX => *above,
                    _ => {
                        let color = color_of_texel(*above, space);
                        texel(color + color_of_texel(below, space) * (1.0 - color.w), space)
                    }
                };
            }
        }
        let coverage = Coverage::of(texels[..size.element_product() as usize].iter().map(|texel| texel[3]));
        Self { coverage, texels }
    }
}

fn texel_count(size: UVec2) -> usize {
    mip_rects(size).map(|level| level.size.element_product() as usize).sum()
}
