//! Choosing a tile for each cell. Every layer is gone through twice: to collect its tiles, which come first in a file,
//! and again as its rows are written. So no cells are kept, and memory follows the tiles.

use tilewright_core::area::Area;
use tilewright_core::store::BLOCK_SHIFT;
use tilewright_core::{Layer, LayerKind, Map};

use super::Result;
use super::layers::Look;
use super::tiles::Tiles;
use super::window::Window;
use crate::export::document::TakeRow;
use crate::export::warnings::Warnings;

pub(super) struct Tiler<'a> {
    pub map: &'a Map,
    pub window: &'a Window,
    pub tiles: &'a mut Tiles,
    pub warnings: &'a mut Warnings,
}

impl Tiler<'_> {
    /// Adds the tiles that a layer of cells needs, and takes from `look` whatever they have baked in. `take` gets each row
    /// as flipped indices of the used tiles.
    pub fn rows(&mut self, layer: &Layer, look: &mut Look, take: TakeRow<'_>) -> Result<()> {
        match layer.kind() {
            LayerKind::Numbers => self.number_rows(layer, take),
            _ => self.tile_rows(layer, look, take),
        }
    }

    /// Gives `take` the rows that `fill` writes over zeros, for one block of the source's cells at a time.
    pub fn by_blocks(
        &mut self,
        take: TakeRow<'_>,
        mut fill: impl FnMut(&mut Self, Area, &mut [u32]) -> Result<()>,
    ) -> Result<()> {
        let (all, mut rows, mut words) = (self.window.cells, Vec::new(), Vec::new());
        let blocks = all.blocks(BLOCK_SHIFT);
        for y in blocks.y0..blocks.y1 {
            let band = Area { y0: y, y1: y + 1, ..blocks }.scaled(BLOCK_SHIFT).intersection(all);
            rows.resize(band.count() as usize, 0);
            for block in (blocks.x0..blocks.x1).map(|x| Area::block(x, y, BLOCK_SHIFT).intersection(all)) {
                words.clear();
                words.resize(block.count() as usize, 0);
                fill(self, block, &mut words)?;
                for (row, y) in words.chunks_exact(block.width()).zip(block.y0..) {
                    rows[band.index(block.x0, y)..][..row.len()].copy_from_slice(row);
                }
            }
            rows.chunks_exact_mut(band.width()).try_for_each(&mut *take)?;
        }
        Ok(())
    }
}
