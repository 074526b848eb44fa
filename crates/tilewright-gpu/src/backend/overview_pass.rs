//! From a run's overview to draw calls.

use glam::{DVec2, UVec2};
use rustc_hash::{FxHashMap, FxHashSet};
use tilewright_core::overview::{FAR_PAGE_SIDE, FarView, Overview, Page, PageId};
use tilewright_core::plan::{SampleSource, Sampling, Stamp};
use tilewright_core::{Blend, ColorSpace, Error};

use super::frame::Frame;
use super::material_pass::MaterialBinding;
use super::page_pool::PagePool;
use super::pipelines::Pipelines;
use super::texture::color_format;
use super::variant::{Pass, Variant};
use crate::lru_slots::LruSlots;
use crate::records::{LayerRecord, PatchRecord};

/// The overview's pages on the GPU, in one colour space.
pub(super) struct OverviewPass {
    pub pool: PagePool,
    /// The pool's slots, by the stamp of a page's version.
    pub slots: LruSlots<Stamp>,
    /// The version last uploaded of each page, to show while a newer one waits its turn.
    latest: FxHashMap<PageId, Stamp>,
    /// The slots in which every texel is opaque.
    opaque: FxHashSet<usize>,
}

impl OverviewPass {
    pub fn new(pipelines: &Pipelines, budget: u64, space: ColorSpace) -> Self {
        let pool = PagePool::new(
            color_format(space),
            FAR_PAGE_SIDE,
            budget,
            &pipelines.picture_layout,
            Some(&pipelines.bilinear),
        );
        Self {
            slots: LruSlots::new(pool.capacity()),
            pool,
            latest: FxHashMap::default(),
            opaque: FxHashSet::default(),
        }
    }

    pub fn begin_frame(&mut self) {
        self.slots.begin_frame();
        if self.latest.len() > 2 * self.slots.capacity() {
            self.latest.retain(|_, stamp| self.slots.find(stamp).is_some());
        }
    }

    /// Draws `view`. If it waits, it fails when the generator does.
    pub fn draw(&mut self, frame: &mut Frame, overview: &mut Overview, view: &FarView) -> Result<(), Error> {
        let wait = frame.wait;
        let acquire = |id, page: &std::sync::Arc<Page>, urgent| self.acquire(frame, id, page, urgent);
        let Some(far_draw) = overview.select_pages(view, wait, acquire) else { return Ok(()) };
        if wait {
            far_draw.check()?;
        }
        let stats = &mut frame.budget.stats;
        stats.pages_drawn += far_draw.pages;
        stats.pages_missing += far_draw.missing;
        stats.generator_failed |= far_draw.failure.is_some();
        *if self.slots.has_room() { &mut stats.pages_pending } else { &mut stats.pages_missing } +=
            far_draw.pending;

        let two_levels = far_draw.coarser > 0.0;
        let on_texels = matches!(far_draw.placement.sampling, Sampling::Texel { .. }) && !two_levels;
        // All pages take one shader, since two might not agree on the pixels between them.
        let filtered = !on_texels || far_draw.patches.iter().any(|patch| patch.fine.scale != DVec2::ONE);
        let (set, pixel_from_texel) = (frame.materials_of(view.layer), far_draw.placement.pixel_from_tile);
        let materials = set.map(|set| {
            MaterialBinding::new(frame, set, pixel_from_texel, SampleSource::Overview, UVec2::ZERO)
        });
        let (is_lean, fading) =
            (filtered && far_draw.placement.is_upright() && set.is_none(), far_draw.weight < 1.0);
        let quads = far_draw.patches.iter().map(|patch| {
            let slots = [patch.fine.handle, patch.coarse.handle];
            let may_replace = is_lean && !fading && far_draw.blend == Blend::Normal;
            let opaque = may_replace && slots.iter().all(|slot| self.opaque.contains(slot));
            let quad = PatchRecord::overview(patch, |&slot| self.pool.corner_of(slot));
            ((opaque, slots.map(|slot| self.pool.texture_of(slot))), quad)
        });
        let clipped = frame.screen.needs_clip_test(far_draw.placement.tile_from_screen, false);
        let record = LayerRecord::overview(&far_draw, frame.screen, self.pool.texture_size());
        let reach =
            pixel_from_texel.matrix2.inverse() * DVec2::splat(set.map_or(0, |set| set.reach()).into());
        let record = if is_lean { record.without_margin() } else { record.widened(reach) };
        frame.push((view.layer, far_draw.blend), record, quads.collect(), |frame, (opaque, textures)| {
            let pass =
                if is_lean { Pass::UprightOverview { fading, opaque } } else { Pass::Overview { fading } };
            let variant = Variant { pass, filtered, two_levels, clipped };
            let pipelines = frame.pipeline_set(variant, far_draw.blend, materials.as_ref());
            (pipelines, textures.map(|texture| self.pool.bind_group(texture).clone()))
        });
        Ok(())
    }

    /// The slot of this version of a page, or else of an older one, and whether it is this one.
    fn acquire(&mut self, frame: &mut Frame, id: PageId, page: &Page, urgent: bool) -> Option<(usize, bool)> {
        if let Some(slot) = self.slots.touch(&page.stamp()) {
            return Some((slot, true));
        }
        if (urgent || frame.budget.upload_bytes_left > 0)
            && let Some(slot) = self.slots.allocate(page.stamp())
        {
            self.pool.write(frame.device, frame.queue, slot, page.texels());
            frame.budget.count_upload(self.pool.page_bytes());
            self.latest.insert(id, page.stamp());
            match page.texels().iter().all(|texel| texel[3] == u8::MAX) {
                true => self.opaque.insert(slot),
                false => self.opaque.remove(&slot),
            };
            return Some((slot, true));
        }
        Some((self.slots.touch(self.latest.get(&id)?)?, false))
    }
}
