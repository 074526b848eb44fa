//! A page of the overview, and the job that previews, refines or updates one.

use std::sync::Arc;

use glam::Vec4;

use super::budget::{Budget, CELLS_PER_JOB};
use super::run::{Run, RunId};
use super::{exact, sampled};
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
    /// The work so far on the next block, if the last job stopped inside it.
    draft: Option<Draft>,
    /// Whether it has proved too much to draw whole in one job.
    is_costly: bool,
}

/// Some of a page's texels, partly drawn.
#[derive(Clone)]
struct Draft {
    progress: Progress,
    /// The signature of its cells, unless they have changed on the way. Then it is still finished and shown, so that
    /// constant edits cannot starve it, and is drawn again later.
    signature: Option<Option<u64>>,
    failure: Option<Arc<str>>,
}

#[derive(Clone)]
enum Progress {
    Exact(exact::Sums),
    Sampled(sampled::Mixture),
}

impl Page {
    /// An id that no page with other texels has.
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
        let mut page = Self { blocks, retries: self.retries.saturating_add(1), ..self.clone() };
        page.draft.take_if(|draft| draft.failure.is_some());
        page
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
        self.work(&mut Budget::new(u64::MAX))
    }

    /// Whether generated cells are sampled. A generator is asked for every cell only while a texel is at most a cell.
    fn is_sampled(&self) -> bool {
        self.run.generation.is_some() && self.id.level > self.run.cell_level
    }

    /// Redraws blocks that are out of date until the budget is spent. A new page has a preview for the rest.
    pub fn work(&self, budget: &mut Budget) -> Page {
        let Self { id, run, .. } = self;
        let mut page = self.base.as_deref().cloned().unwrap_or_else(|| Page {
            stamp: Stamp::fresh(),
            texels: vec![[0; 4]; FAR_PAGE_SIDE * FAR_PAGE_SIDE],
            signature: None,
            finished: false,
            failures: Default::default(),
            retries: 0,
            blocks: [None; BLOCKS],
            next_block: 0,
            draft: None,
            is_costly: false,
        });
        page.signature = run.signature(id.texels().scaled(id.level));
        if budget.left() > 0 {
            self.refine(&mut page, budget);
        }
        if self.base.is_none() && !page.finished {
            let mut failure = None;
            let colors = sampled::preview(run, id.texels(), id.level, &mut failure);
            for at in (0..BLOCKS).filter(|&at| page.blocks[at].is_none()).collect::<Vec<_>>() {
                let part = id.block(at).points().map(|(x, y)| colors[id.texels().index(x, y)]);
                self.store(&mut page, id.block(at), &part.collect::<Vec<_>>());
                page.failures[at].clone_from(&failure);
            }
        }
        page
    }

    fn refine(&self, page: &mut Page, budget: &mut Budget) {
        let Self { id, run, .. } = self;
        let signatures: [_; BLOCKS] =
            std::array::from_fn(|at| Some(run.signature(id.block(at).scaled(id.level))));
        let mut painter = exact::Painter::new(run, id.level);

        // Drawing a page whole asks a generator once, and lays out no quad twice.
        let is_all_stale = page.draft.is_none() && (0..BLOCKS).all(|at| page.blocks[at] != signatures[at]);
        if is_all_stale && !page.is_costly && (self.is_sampled() || painter.takes_whole(id.texels(), budget))
        {
            let mut draft = self.start(&painter, id.texels(), None, budget);
            page.is_costly = !self.advance(&mut painter, page, id.texels(), &mut draft, budget);
            if !page.is_costly {
                page.blocks = signatures;
                page.failures.fill(draft.failure);
            }
        }

        let next_stale = |page: &Page| {
            let mut order = (0..BLOCKS).map(|at| (page.next_block + at) % BLOCKS);
            order.find(|&at| page.blocks[at] != signatures[at])
        };
        while let Some(at) = next_stale(page).filter(|_| budget.left() > 0) {
            let (area, signature) = (id.block(at), signatures[at]);
            let resumed = page.draft.take().filter(|_| at == page.next_block);
            if signature == Some(None) {
                self.store(page, area, &vec![Vec4::ZERO; area.count() as usize]);
                (page.blocks[at], page.failures[at]) = (signature, None);
                continue;
            }
            let mut draft = resumed.unwrap_or_else(|| self.start(&painter, area, signature, budget));
            draft.signature.take_if(|before| Some(*before) != signature);
            if self.advance(&mut painter, page, area, &mut draft, budget) {
                (page.blocks[at], page.failures[at]) = (draft.signature, draft.failure);
                page.next_block = (at + 1) % BLOCKS;
            } else {
                (page.draft, page.next_block) = (Some(draft), at);
            }
        }
        page.finished = page.blocks == signatures;
        page.draft.take_if(|_| page.finished);
    }

    fn start(
        &self,
        painter: &exact::Painter,
        area: Area,
        signature: Option<Option<u64>>,
        budget: &mut Budget,
    ) -> Draft {
        let mut failure = None;
        let progress = match self.is_sampled() {
            true => {
                Progress::Sampled(sampled::Mixture::new(&self.run, area, self.id.level, budget, &mut failure))
            }
            false => Progress::Exact(painter.start(area)),
        };
        Draft { progress, signature, failure }
    }

    /// Works on the draft of `area` within the budget. If that completes it, it stores it and gives true.
    fn advance(
        &self,
        painter: &mut exact::Painter,
        page: &mut Page,
        area: Area,
        draft: &mut Draft,
        budget: &mut Budget,
    ) -> bool {
        // A map may have gained or lost its generator since the last job.
        if matches!(draft.progress, Progress::Sampled(_)) != self.is_sampled() {
            *draft = self.start(painter, area, None, budget);
        }
        let colors = match &mut draft.progress {
            Progress::Exact(sums) => {
                painter.advance(sums, budget, &mut draft.failure).then_some(&sums.texels)
            }
            Progress::Sampled(mixture) => mixture.advance(&self.run, budget).then_some(&mixture.texels),
        };
        colors.map(|colors| self.store(page, area, colors)).is_some()
    }

    fn store(&self, page: &mut Page, area: Area, colors: &[Vec4]) {
        page.stamp = Stamp::fresh();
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
        self.work(&mut Budget::new(if preview { 0 } else { CELLS_PER_JOB }))
    }
}
