//! Cutting an image into tiles.

use glam::UVec2;

use super::float_image::FloatImage;
use crate::{ColorSpace, Error, Image};

/// An image and the grid of tiles on it.
#[derive(Clone, Debug)]
pub(super) struct Sheet {
    pub image: Image,
    pub tile_size: UVec2,
    margin: u32,
    spacing: u32,
    /// Columns and rows.
    pub grid: UVec2,
}

impl Sheet {
    /// As in Tiled, the margin is needed only above and to the left, and leftover pixels are ignored.
    pub fn new(image: &Image, tile_size: UVec2, margin: u32, spacing: u32) -> Result<Self, Error> {
        let fitting = |side: u32, tile: u32| {
            let room = side.checked_sub(margin)?.checked_sub(tile)?;
            Some(room / tile.saturating_add(spacing) + 1)
        };
        let [width, height] = image.size();
        let (Some(columns), Some(rows)) = (fitting(width, tile_size.x), fitting(height, tile_size.y)) else {
            let UVec2 { x, y } = tile_size;
            let inside = if margin > 0 { format!(" inside a margin of {margin}") } else { String::new() };
            return Err(Error::Invalid(format!(
                "a tile of {x}x{y} pixels is larger than its {width}x{height} image{inside}"
            )));
        };
        Ok(Self { image: image.clone(), tile_size, margin, spacing, grid: UVec2::new(columns, rows) })
    }

    pub fn tile_count(&self) -> u64 {
        self.grid.as_u64vec2().element_product()
    }

    /// The top left pixel of a tile, counted in reading order.
    pub fn corner(&self, index: u32) -> UVec2 {
        let position = UVec2::new(index % self.grid.x, index / self.grid.x);
        position * self.tile_size.saturating_add(UVec2::splat(self.spacing)) + self.margin
    }

    pub fn tile(&self, index: u32, space: ColorSpace) -> FloatImage {
        FloatImage::cut(&self.image, self.corner(index), self.tile_size, space)
    }
}
