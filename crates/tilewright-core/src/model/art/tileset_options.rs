//! How a tileset is cut, placed and animated.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::{Metadata, WangSet};

/// How a tileset's tiles are cut and placed, and which of them move.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TilesetOptions {
    pub(crate) margin: u32,
    pub(crate) spacing: u32,
    pub(crate) tile_size: Option<[u32; 2]>,
    pub(crate) offset: [i32; 2],
    pub(crate) fit_to_cell: bool,
    pub(crate) keep_aspect: bool,
    pub(crate) animations: BTreeMap<u32, Vec<(u32, Duration)>>,
    pub(crate) metadata: Metadata,
    pub(crate) tile_metadata: BTreeMap<u32, Metadata>,
    pub(crate) wang_sets: Vec<WangSet>,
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

    /// The width and height of a tile, by default the cell's. A tile stands on its cell's bottom left corner,
    /// so a larger one reaches up and to the right.
    #[must_use]
    pub fn tile_size(mut self, pixels: [u32; 2]) -> Self {
        self.tile_size = Some(pixels);
        self
    }

    /// Draws every tile this many pixels further right and down.
    #[must_use]
    pub fn offset(mut self, pixels: [i32; 2]) -> Self {
        self.offset = pixels;
        self
    }

    /// Scales every tile, and its offset, to the size of the cell.
    #[must_use]
    pub fn fit_to_cell(mut self, fit: bool) -> Self {
        self.fit_to_cell = fit;
        self
    }

    /// Where a tile is scaled to a cell or an object, keeps its proportions and centres it.
    #[must_use]
    pub fn keep_aspect(mut self, keep: bool) -> Self {
        self.keep_aspect = keep;
        self
    }

    /// The tileset's own id, class and properties.
    #[must_use]
    pub fn metadata(mut self, metadata: Metadata) -> Self {
        self.metadata = metadata;
        self
    }

    /// The class, properties and collision shapes of the tile at `index`.
    #[must_use]
    pub fn tile_metadata(mut self, index: u32, metadata: Metadata) -> Self {
        self.tile_metadata.insert(index, metadata);
        self
    }

    /// Adds a set of tiles that join by colour.
    #[must_use]
    pub fn wang_set(mut self, set: WangSet) -> Self {
        self.wang_sets.push(set);
        self
    }

    /// Draws the tile at `index` as a loop of `frames`: each the index of a tile and how long it shows.
    #[must_use]
    pub fn animation(mut self, index: u32, frames: impl IntoIterator<Item = (u32, Duration)>) -> Self {
        self.animations.insert(index, frames.into_iter().collect());
        self
    }
}
