//! Making the tiles, depth first, so that memory holds one block and a few tiles of each level above it.
//!
//! From the level of blocks up, a tile is written after all that lie under it. So a run that finds such a tile
//! has nothing left to do there.

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::folder::Folder;
use super::pyramid::{Pyramid, SIDE, TileId};
use super::sheet::Sheet;
use crate::args::{Backend, Filter, LookArgs};
use crate::progress;
use crate::render::framing::Framing;
use crate::render::picture::Picture;
use crate::stage::Stage;

/// A block is drawn as one picture, of the deepest tiles that lie this many levels under one tile: 8x8.
const BLOCK_LEVELS: u32 = 3;

pub fn build(stage: &Stage, look: &LookArgs, pyramid: &Pyramid, folder: &Folder) -> Result<()> {
    let progress = progress::bar("Drawing", pyramid.count_under(TileId::TOP, pyramid.deepest) as u64);
    let block = Sheet::default();
    Builder { stage, look, pyramid, folder, progress, picture: None, block }.make(TileId::TOP).map(drop)
}

struct Builder<'a> {
    stage: &'a Stage,
    look: &'a LookArgs,
    pyramid: &'a Pyramid,
    folder: &'a Folder,
    /// Counts the deepest tiles.
    progress: ProgressBar,
    picture: Option<Picture>,
    block: Sheet,
}

impl Builder<'_> {
    /// Sees to it that a tile and all under it are written, and gives it unless it is empty.
    fn make(&mut self, id: TileId) -> Result<Option<Sheet>> {
        let count = self.pyramid.count_under(id, self.pyramid.deepest) as u64;
        if count == 0 {
            return Ok(None);
        }
        if let Some(tile) = self.folder.read_tile(id) {
            self.progress.inc(count);
            return Ok(Some(tile));
        }
        let sheet = if id.z + BLOCK_LEVELS >= self.pyramid.deepest {
            self.draw_block(id)?;
            let sheet = self.write_block(id)?;
            self.progress.inc(count);
            sheet
        } else {
            let mut four = Sheet::clear([2 * SIDE; 2]);
            for place in [[0, 0], [1, 0], [0, 1], [1, 1]] {
                if let Some(tile) = self.make(id.below(1, place))? {
                    four.put(place, &tile);
                }
            }
            Some(four.halved())
        };
        let sheet = sheet.as_ref().unwrap_or(&self.block);
        if let Some(tile) = sheet.tile([0, 0]) {
            self.folder.write_tile(id, tile)?;
        }
        Ok(sheet.tile([0, 0]))
    }

    fn draw_block(&mut self, id: TileId) -> Result<()> {
        let region = self.pyramid.under(id).context("a block lies outside the region")?;
        let framing = Framing::of(self.stage, region, self.pyramid.scale(), Filter::Nearest)?;
        let picture = match &mut self.picture {
            Some(picture) => picture,
            None => self.picture.insert(Picture::new(self.stage, self.look, &framing, Backend::Cpu)?),
        };
        picture.reframe(&framing);
        self.block.size = framing.size.map(|side| side as usize);
        picture.whole(&mut self.block.rgba)
    }

    /// Writes the tiles that lie under `id`, and gives its own pixels unless those are the block's.
    fn write_block(&self, id: TileId) -> Result<Option<Sheet>> {
        let (levels, mut halves) = (self.pyramid.deepest - id.z, Vec::<Sheet>::new());
        for _ in 0..levels {
            halves.push(halves.last().unwrap_or(&self.block).halved());
        }
        let sheets = [&self.block].into_iter().chain(&halves).zip((1..=levels).rev());
        let tiles: Vec<_> =
            sheets.flat_map(|(sheet, down)| sheet.places().map(move |place| (sheet, down, place))).collect();
        let folder = self.folder;
        tiles.into_par_iter().with_max_len(1).try_for_each(|(sheet, down, place)| {
            sheet.tile(place).map_or(Ok(()), |tile| folder.write_tile(id.below(down, place), tile))
        })?;
        Ok(halves.pop())
    }
}
