//! From a run's overview to draw calls.

use rustc_hash::FxHashMap;
use tilewright_core::overview::{FAR_PAGE_SIDE, FarView, Overview, Page, PageId};
use tilewright_core::plan::{Sampling, Stamp};
use tilewright_core::{ColorSpace, Error};

use super::frame::Frame;
use super::page_pool::PagePool;
use super::pipelines::Pipelines;
use super::texture::color_format;
use super::variant::{Pass, Variant};
use crate::lru_slots::LruSlots;
use crate::records::{LayerRecord, PatchRecord};

/// The overview's pages on the GPU, in one colour space.
pub(super) struct OverviewPass {
    pub shelves: PagePool,
    /// By the stamp of a page's version.
    pub places: LruSlots<Stamp>,
    /// The version last uploaded of each page, to show while a newer one waits its turn.
    latest: FxHashMap<PageId, Stamp>,
}

impl OverviewPass {
    pub fn new(pipelines: &Pipelines, budget: u64, space: ColorSpace) -> Self {
        let shelves = PagePool::new(
            color_format(space),
            FAR_PAGE_SIDE,
            budget,
            &pipelines.overview_layout,
            Some(&pipelines.bilinear),
        );
        Self { places: LruSlots::new(shelves.capacity()), shelves, latest: FxHashMap::default() }
    }

    pub fn begin_frame(&mut self) {
        self.places.begin_frame();
        if self.latest.len() > 2 * self.places.capacity() {
            self.latest.retain(|_, stamp| self.places.find(stamp).is_some());
        }
    }

    /// Draws `view`. If it waits, it fails when the generator does.
    pub fn draw(
        &mut self,
        frame: &mut Frame,
        overview: &mut Overview,
        view: &FarView,
        wait: bool,
    ) -> Result<(), Error> {
        let hold = |id, page: &std::sync::Arc<Page>, urgent| self.hold(frame, id, page, urgent);
        let Some(cover) = overview.cover(view, wait, hold) else { return Ok(()) };
        if wait {
            cover.check()?;
        }
        let stats = &mut frame.budget.stats;
        stats.pages_drawn += cover.patches.len();
        stats.pages_missing += cover.missing;
        stats.generator_failed |= cover.failure.is_some();
        *if self.places.has_room() { &mut stats.pages_pending } else { &mut stats.pages_missing } +=
            cover.pending;

        let two_levels = cover.coarser > 0.0;
        let on_texels = matches!(cover.placement.sampling, Sampling::Texel { .. }) && !two_levels;
        let quads = cover.patches.iter().map(|patch| {
            let shelves = [&patch.fine, &patch.coarse].map(|page| self.shelves.shelf_of(page.handle));
            let quad = PatchRecord::overview(&cover.placement, patch, |&place| self.shelves.corner_of(place));
            ((!on_texels || patch.fine.scale != 1.0, shelves), quad)
        });
        let clipped = frame.screen.needs_clip_test(cover.placement.tile_from_screen, false);
        let record = LayerRecord::overview(&cover, frame.screen, self.shelves.shelf_size());
        frame.list.push((view.layer, cover.blend), record, quads.collect(), |(filtered, shelves)| {
            let variant = Variant {
                pass: Pass::Overview { fading: cover.weight < 1.0 },
                filtered,
                two_levels,
                clipped,
            };
            let pipelines = frame.pipelines.get(frame.device, frame.target, variant, cover.blend);
            (pipelines, shelves.map(|shelf| self.shelves.bind_group(shelf).clone()))
        });
        Ok(())
    }

    /// The place of this version of a page, or else of an older one, and whether it is this one.
    fn hold(&mut self, frame: &mut Frame, id: PageId, page: &Page, urgent: bool) -> Option<(usize, bool)> {
        if let Some(place) = self.places.keep(&page.stamp()) {
            return Some((place, true));
        }
        if (urgent || frame.budget.allowance > 0)
            && let Some(place) = self.places.take(page.stamp())
        {
            self.shelves.write(frame.device, frame.queue, place, page.texels());
            frame.budget.count_upload(self.shelves.page_bytes());
            self.latest.insert(id, page.stamp());
            return Some((place, true));
        }
        Some((self.places.keep(self.latest.get(&id)?)?, false))
    }
}
