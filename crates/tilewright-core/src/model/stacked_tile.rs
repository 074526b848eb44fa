//! One tile of a cell's stack.

use crate::{Error, Tile};

/// The furthest that a tile may be moved, in map pixels.
pub(crate) const MAX_OFFSET: f32 = 1_048_576.0;

/// One tile of a cell's [stack](crate::Layer::stack). `tile.into()` makes a plain one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StackedTile {
    tile: Tile,
    order: u32,
    offset: [f32; 2],
    opacity: f32,
}

impl StackedTile {
    /// An opaque tile where a plain one would be.
    pub fn new(tile: Tile) -> Self {
        Self { tile, order: 0, offset: [0.0; 2], opacity: 1.0 }
    }

    /// Moved by this many pixels, up to a million.
    #[must_use]
    pub fn with_offset(self, offset: [f32; 2]) -> Self {
        Self { offset, ..self }
    }

    /// With an opacity from 0 to 1.
    #[must_use]
    pub fn with_opacity(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }

    /// Sets its [order](Self::order).
    #[must_use]
    pub fn with_order(self, order: u32) -> Self {
        Self { order, ..self }
    }

    /// What it shows.
    pub fn tile(&self) -> Tile {
        self.tile
    }

    /// How far it is moved, in map pixels.
    pub fn offset(&self) -> [f32; 2] {
        self.offset
    }

    /// From 0 (clear) to 1.
    pub fn opacity(&self) -> f32 {
        self.opacity
    }

    /// When it is drawn. At 0, the default, that is with its cell, in the map's [draw order](crate::DrawOrder). Any
    /// other lies over all of the layer's tiles of a lower order, and among its equals goes by row and then by column.
    pub fn order(&self) -> u32 {
        self.order
    }

    /// Whether it is opaque and lies where a plain tile would.
    pub(crate) fn is_in_place(&self) -> bool {
        self.offset == [0.0; 2] && self.opacity == 1.0
    }

    /// Equal only for tiles that are the same to the bit, and usable as a hash key.
    pub(crate) fn bits(&self) -> [u32; 5] {
        let [x, y] = self.offset.map(f32::to_bits);
        [self.tile.0.get(), self.order, x, y, self.opacity.to_bits()]
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        check_placement(self.offset, self.opacity)
    }
}

pub(crate) fn check_placement(offset: [f32; 2], opacity: f32) -> Result<(), Error> {
    if offset.iter().all(|offset| offset.abs() <= MAX_OFFSET) && (0.0..=1.0).contains(&opacity) {
        return Ok(());
    }
    Err(Error::OutOfRange(format!(
        "a tile's offset is at most {MAX_OFFSET} pixels and its opacity from 0 to 1, not {offset:?} and {opacity}"
    )))
}

impl From<Tile> for StackedTile {
    fn from(tile: Tile) -> Self {
        Self::new(tile)
    }
}
