//! Making the tiles that a store lacks, depth first, so that memory holds one block and a few tiles of each level
//! above it.

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::pixmap::Pixmap;
use super::pyramid::{Pyramid, TILE_SIZE, TileId};
use super::store::TileStore;
use crate::shared::args::{Backend, Filter, SceneArgs};
use crate::shared::draw::framing::Framing;
use crate::shared::draw::strips::StripRenderer;
use crate::shared::progress;
use crate::shared::scene::Scene;

/// A block is drawn as one picture, of the deepest tiles that lie this many levels under one tile: 8x8.
const BLOCK_LEVELS: u32 = 3;

pub fn build(scene: &Scene, scene_args: &SceneArgs, pyramid: &Pyramid, store: &TileStore) -> Result<()> {
    let progress = progress::bar("Drawing", pyramid.count_under(TileId::TOP, pyramid.deepest) as u64);
    let block = Pixmap::default();
    Builder { scene, scene_args, pyramid, store, progress, picture: None, block }.make(TileId::TOP).map(drop)
}

struct Builder<'a> {
    scene: &'a Scene,
    scene_args: &'a SceneArgs,
    pyramid: &'a Pyramid,
    store: &'a TileStore,
    /// Counts the deepest tiles.
    progress: ProgressBar,
    picture: Option<StripRenderer>,
    block: Pixmap,
}

impl Builder<'_> {
    /// Sees to it that a tile and all under it are written, and gives the tile unless it is empty.
    fn make(&mut self, id: TileId) -> Result<Option<Pixmap>> {
        if !self.pyramid.contains(id) {
            return Ok(None);
        }
        let stored = self.store.read(id);
        let tile = if id.z + BLOCK_LEVELS >= self.pyramid.deepest {
            self.progress.inc(self.pyramid.count_under(id, self.pyramid.deepest) as u64);
            // Only drawing tells a tile that is missing from one that is empty.
            if stored.is_some() && self.has_all_under(id) {
                return Ok(stored);
            }
            self.draw_block(id)?;
            self.write_block(id)?
        } else {
            let mut children = Pixmap::clear([2 * TILE_SIZE; 2]);
            for position in [[0, 0], [1, 0], [0, 1], [1, 1]] {
                if let Some(tile) = self.make(id.below(1, position))? {
                    children.put(position, &tile);
                }
            }
            children.downsampled().tile([0, 0])
        };
        if let (None, Some(tile)) = (stored, &tile) {
            self.store.write(id, tile.clone())?;
        }
        Ok(tile)
    }

    fn has_all_under(&self, id: TileId) -> bool {
        let children = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|position| id.below(1, position));
        let mut children = children.into_iter().filter(|&child| self.pyramid.contains(child));
        children.all(|child| self.store.has(child) && self.has_all_under(child))
    }

    fn draw_block(&mut self, id: TileId) -> Result<()> {
        let region = self.pyramid.region_under(id).context("a block lies outside the region")?;
        let framing = Framing::new(self.scene, region, self.pyramid.scale(), Filter::Nearest)?;
        let picture = match &mut self.picture {
            Some(picture) => picture,
            None => {
                self.picture.insert(StripRenderer::new(self.scene, self.scene_args, &framing, Backend::Cpu)?)
            }
        };
        picture.reframe(&framing);
        self.block.size = framing.size.map(|side| side as usize);
        picture.draw_all(&mut self.block.rgba)
    }

    /// Writes the missing tiles under `id` from the block, and gives the tile `id` unless it is empty.
    fn write_block(&self, id: TileId) -> Result<Option<Pixmap>> {
        let (levels, mut mips) = (self.pyramid.deepest - id.z, Vec::<Pixmap>::new());
        for _ in 0..levels {
            mips.push(mips.last().unwrap_or(&self.block).downsampled());
        }
        let pixmaps = [&self.block].into_iter().chain(&mips).zip((1..=levels).rev());
        let tiles: Vec<_> = pixmaps
            .flat_map(|(pixmap, down)| {
                pixmap.tile_positions().map(move |at| (pixmap, at, id.below(down, at)))
            })
            .collect();
        let store = self.store;
        let missing = tiles.into_par_iter().with_max_len(1).filter(|&(.., id)| !store.has(id));
        missing
            .try_for_each(|(pixmap, at, id)| pixmap.tile(at).map_or(Ok(()), |tile| store.write(id, tile)))?;
        Ok(mips.last().unwrap_or(&self.block).tile([0, 0]))
    }
}
