//! A page of the overview, and the job that previews, refines or updates one.

use std::sync::Arc;

use glam::Vec4;

use super::run::{Run, RunId};
use super::{OverviewStyle, exact, sampled};
use crate::basics::area::Area;
use crate::basics::color::texel;
use crate::basics::stamp::Stamp;
use crate::basics::workers::Job;

/// Pages are `1 << FAR_PAGE_SHIFT` texels apart.
pub(super) const FAR_PAGE_SHIFT: u32 = 7;
/// The texels along a page's side, with one of each neighbour's so that filtering needs no second page.
pub const FAR_PAGE_SIDE: usize = (1 << FAR_PAGE_SHIFT) + 2;
/// A page is updated in 4x4 blocks.
const BLOCK_SHIFT: u32 = FAR_PAGE_SHIFT - 2;
const BLOCKS: usize = 16;
/// A background job stops after about this many cells, a few milliseconds, so that urgent ones need not wait.
const CELLS_PER_JOB: u64 = 1 << 19;

/// Identifies a page of a pyramid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PageId {
    pub(super) run: RunId,
    pub(super) level: u32,
    pub(super) x: i64,
    pub(super) y: i64,
}

impl PageId {
    /// The texels that it holds, its border included.
    pub(super) fn texels(self) -> Area {
        Area::block(self.x, self.y, FAR_PAGE_SHIFT).grown(1, 1)
    }

    pub(super) fn parent(self) -> Self {
        Self { level: self.level + 1, x: self.x >> 1, y: self.y >> 1, ..self }
    }

    /// The texels of one of its blocks. Those at the page's edge include its border.
    fn block(self, index: usize) -> Area {
        let (own, all) = (Area::block(self.x, self.y, FAR_PAGE_SHIFT), self.texels());
        let block = Area::block(index as i64 % 4, index as i64 / 4, BLOCK_SHIFT).moved(own.x0, own.y0);
        let widen = |edge: i64, own: i64, all: i64| if edge == own { all } else { edge };
        Area {
            x0: widen(block.x0, own.x0, all.x0),
            y0: widen(block.y0, own.y0, all.y0),
            x1: widen(block.x1, own.x1, all.x1),
            y1: widen(block.y1, own.y1, all.y1),
        }
    }
}

/// One version of a page.
#[derive(Clone)]
pub struct Page {
    stamp: Stamp,
    texels: Vec<[u8; 4]>,
    /// The signature of the cells from which it was last drawn.
    pub(super) signature: Option<u64>,
    /// Whether it is the final picture of those cells.
    pub(super) finished: bool,
    /// For each block, why the generator failed when it was last drawn.
    failures: [Option<Arc<str>>; BLOCKS],
    /// How often its failed blocks have been tried again.
    pub(super) retries: u32,
    /// For each block that has been finished, its signature then.
    blocks: [Option<Option<u64>>; BLOCKS],
    /// Where the last job stopped, so that constant edits cannot starve the later blocks.
    next_block: usize,
}

impl Page {
    /// An id that no other version of any page has.
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// Why the generator failed for a part of it, if it did.
    pub(super) fn failure(&self) -> Option<&Arc<str>> {
        self.failures.iter().flatten().next()
    }

    /// The same page, with the blocks for which the generator failed due to be drawn again.
    pub(super) fn for_retry(&self) -> Self {
        let blocks = std::array::from_fn(|at| self.blocks[at].filter(|_| self.failures[at].is_none()));
        Self { blocks, retries: self.retries.saturating_add(1), ..self.clone() }
    }

    /// Premultiplied RGBA in reading order, [`FAR_PAGE_SIDE`] to a row.
    pub fn texels(&self) -> &[[u8; 4]] {
        &self.texels
    }
}

/// One step of work on a page.
#[derive(Clone)]
pub(super) struct PageJob {
    pub id: PageId,
    pub run: Arc<Run>,
    /// The version to improve on, if there is one.
    pub base: Option<Arc<Page>>,
}

impl PageJob {
    /// The final page, however long that takes.
    pub fn finish(self) -> Page {
        self.work(u64::MAX)
    }

    /// Whether generated cells are sampled. A generator is asked for every cell only while a texel is at most a cell.
    fn is_sampled(&self) -> bool {
        self.run.generation.is_some() && self.id.level > self.run.cell_level
    }

    /// Redraws blocks that are out of date until `cell_budget` is spent. With a budget of 0, it only makes a preview.
    fn work(self, cell_budget: u64) -> Page {
        let Self { id, run, .. } = &self;
        let mut page = self.base.as_deref().cloned().unwrap_or_else(|| Page {
            stamp: Stamp::EMPTY,
            texels: vec![[0; 4]; FAR_PAGE_SIDE * FAR_PAGE_SIDE],
            signature: None,
            finished: false,
            failures: Default::default(),
            retries: 0,
            blocks: [None; BLOCKS],
            next_block: 0,
        });
        (page.stamp, page.signature) = (Stamp::fresh(), run.signature(id.texels().scaled(id.level)));
        if cell_budget == 0 {
            let mut failure = None;
            let colors = sampled::preview(run, id.texels(), id.level, &mut failure);
            page.failures.fill(failure);
            self.store(&mut page, id.texels(), &colors);
            return page;
        }

        let signatures: [_; BLOCKS] =
            std::array::from_fn(|at| Some(run.signature(id.block(at).scaled(id.level))));
        let order = (0..BLOCKS).map(|at| (page.next_block + at) % BLOCKS);
        let mut stale: Vec<usize> = order.filter(|&at| page.blocks[at] != signatures[at]).collect();
        // What a block costs, in cells of a plain layer.
        let level = if self.is_sampled() {
            1
        } else {
            id.level.max(run.style.levels_of_samples(run.texel))
                + u32::from(run.style != OverviewStyle::Aligned)
        };
        let block_cells = Area::block(0, 0, BLOCK_SHIFT + level).count() / 4;
        let mut affordable = (cell_budget / block_cells).max(1);
        // Clear blocks are free.
        stale.retain(|&at| {
            signatures[at] == Some(None) || affordable.checked_sub(1).map(|left| affordable = left).is_some()
        });

        for blocks in stale.chunks(if stale.len() == BLOCKS { BLOCKS } else { 1 }) {
            let area = if blocks.len() == BLOCKS { id.texels() } else { id.block(blocks[0]) };
            let (draw, mut failure) = (if self.is_sampled() { sampled::draw } else { exact::draw }, None);
            self.store(&mut page, area, &draw(run, area, id.level, &mut failure));
            blocks.iter().for_each(|&at| page.failures[at].clone_from(&failure));
        }
        for at in stale {
            page.blocks[at] = signatures[at];
            if signatures[at] != Some(None) {
                page.next_block = at + 1;
            }
        }
        page.finished = page.blocks == signatures;
        page
    }

    fn store(&self, page: &mut Page, area: Area, colors: &[Vec4]) {
        for (colors, y) in colors.chunks_exact(area.width()).zip(area.y0..) {
            let row = &mut page.texels[self.id.texels().index(area.x0, y)..];
            row.iter_mut().zip(colors).for_each(|(out, &color)| *out = texel(color, self.run.space));
        }
    }
}

impl Job for PageJob {
    type Key = PageId;
    type Output = Page;

    fn key(&self) -> PageId {
        self.id
    }

    fn run(self) -> Page {
        // Up to two cells to a texel, the true mean costs little more than a preview.
        let preview = self.base.is_none() && !self.is_sampled() && self.id.level > self.run.cell_level + 1;
        self.work(if preview { 0 } else { CELLS_PER_JOB })
    }
}
