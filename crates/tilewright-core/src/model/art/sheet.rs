//! Cutting an image into tiles.

use glam::UVec2;

use super::baked_tile::Coverage;
use super::float_image::FloatImage;
use crate::basics::stamp::Stamp;
use crate::{ColorSpace, Error, Image};

/// What decides a sheet's tiles: its image, their size, the margin and the spacing.
pub(super) type SheetKey = (Stamp, UVec2, u32, u32);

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

    /// An image as a sheet of one tile.
    pub fn whole(image: &Image) -> Self {
        Self { image: image.clone(), tile_size: image.size().into(), margin: 0, spacing: 0, grid: UVec2::ONE }
    }

    pub fn key(&self) -> SheetKey {
        (self.image.stamp(), self.tile_size, self.margin, self.spacing)
    }

    pub fn tile_count(&self) -> u64 {
        self.grid.as_u64vec2().element_product()
    }

    /// The top left pixel of a tile, counted in reading order.
    pub fn corner(&self, index: u32) -> UVec2 {
        let position = UVec2::new(index % self.grid.x, index / self.grid.x);
        position * self.tile_size.saturating_add(UVec2::splat(self.spacing)) + self.margin
    }

    pub fn coverage(&self, index: u32) -> Coverage {
        coverage(&self.image, self.corner(index), self.tile_size)
    }

    pub fn tile(&self, index: u32, space: ColorSpace) -> FloatImage {
        FloatImage::cut(&self.image, self.corner(index), self.tile_size, space)
    }
}

/// The coverage of the rectangle of `image` that has this top left pixel and size.
pub(super) fn coverage(image: &Image, corner: UVec2, size: UVec2) -> Coverage {
    let rows = image.rgba().as_chunks::<4>().0.chunks_exact(image.size()[0] as usize);
    let rows = rows.skip(corner.y as usize).take(size.y as usize);
    Coverage::of(rows.flat_map(|row| &row[corner.x as usize..][..size.x as usize]).map(|pixel| pixel[3]))
}
