//! Tilesets and their animations.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use super::sheet::Sheet;
use super::{Art, check_tile_count};
use crate::{Error, Image, Tile};

/// How an image is cut into a tileset, and which of its tiles move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TilesetOptions {
    pub(crate) margin: u32,
    pub(crate) spacing: u32,
    pub(crate) animations: BTreeMap<u32, Vec<(u32, Duration)>>,
}

impl TilesetOptions {
    /// Pixels above and to the left of the first tile.
    #[must_use]
    pub fn margin(mut self, pixels: u32) -> Self {
        self.margin = pixels;
        self
    }

    /// Pixels between tiles.
    #[must_use]
    pub fn spacing(mut self, pixels: u32) -> Self {
        self.spacing = pixels;
        self
    }

    /// Draws the tile at `index` as a loop of `frames`: each the index of a tile and how long it shows.
    #[must_use]
    pub fn animation(mut self, index: u32, frames: impl IntoIterator<Item = (u32, Duration)>) -> Self {
        self.animations.insert(index, frames.into_iter().collect());
        self
    }
}

/// An image cut into tiles, from [`Map::add_tileset`](crate::Map::add_tileset). Clones are cheap.
#[derive(Clone, Debug)]
pub struct Tileset(pub(super) Arc<TilesetArt>);

#[derive(Debug)]
pub(super) struct TilesetArt {
    name: String,
    pub sheet: Sheet,
    margin: u32,
    spacing: u32,
    /// The number, in the map, of the tile at index 0.
    pub first_number: u32,
    pub animations: BTreeMap<u32, Vec<(u32, Duration)>>,
}

impl Tileset {
    pub(crate) fn new(name: &str, image: &Image, options: &TilesetOptions, art: &Art) -> Result<Self, Error> {
        let sheet = Sheet::new(image, art.cell_size, options.margin, options.spacing)?;
        let count = sheet.tile_count();
        check_tile_count(count, art.cell_size)?;
        for (&index, frames) in &options.animations {
            let mut used = frames.iter().map(|&(frame, _)| frame).chain([index]);
            if let Some(missing) = used.find(|&index| u64::from(index) >= count) {
                return Err(Error::Invalid(format!(
                    "an animation uses the tile at index {missing}, but the tileset has only {count} tiles"
                )));
            }
            if frames.is_empty() {
                return Err(Error::Invalid(format!(
                    "the animation of the tile at index {index} has no frames"
                )));
            }
        }
        let TilesetOptions { margin, spacing, animations } = options.clone();
        let first_number = art.tile_count() + 1;
        Ok(Self(Arc::new(TilesetArt { name: name.into(), sheet, margin, spacing, first_number, animations })))
    }

    /// The options that it was added with.
    pub(crate) fn options(&self) -> TilesetOptions {
        let TilesetArt { margin, spacing, ref animations, .. } = *self.0;
        TilesetOptions { margin, spacing, animations: animations.clone() }
    }

    /// The name that it was added with.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The image that it is cut from.
    pub fn image(&self) -> &Image {
        &self.0.sheet.image
    }

    /// The number of tiles in a row of the image.
    pub fn columns(&self) -> u32 {
        self.0.sheet.grid.x
    }

    /// The number of tiles.
    #[inline]
    pub fn tile_count(&self) -> u32 {
        self.0.sheet.grid.element_product()
    }

    /// The tile at `index`, counted from 0 in reading order.
    #[inline]
    pub fn tile(&self, index: u32) -> Option<Tile> {
        (index < self.tile_count()).then(|| NonZeroU32::new(self.0.first_number + index).map(Tile))?
    }

    pub(crate) fn is_animated(&self) -> bool {
        !self.0.animations.is_empty()
    }

    pub(crate) fn index_of(&self, tile: Tile) -> Option<u32> {
        tile.number().checked_sub(self.0.first_number).filter(|&index| index < self.tile_count())
    }

    #[inline]
    pub(crate) fn last_number(&self) -> u32 {
        self.0.first_number + self.tile_count() - 1
    }
}
