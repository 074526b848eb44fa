//! Covering a view with the best pages at hand, and asking for better ones.

use std::sync::Arc;

use glam::{DVec2, I64Vec2};

use super::cache::{Found, Overview};
use super::edges::Edges;
use super::page::{FAR_PAGE_SHIFT, Page, PageId};
use super::{Run, TOP_LEVEL};

use crate::basics::area::Area;
use crate::raster::filtering::MipBlend;
use crate::raster::placement::Placement;
use crate::{Blend, Camera, Error, LayerId};

/// Levels this far above the one shown get previews first, so that the picture sharpens in steps.
const STEP_UP: u32 = 2;

/// A run of layers as one camera sees it from afar.
pub struct FarView {
    /// The layer with which it is drawn.
    pub layer: LayerId,
    pub(crate) run: Arc<Run>,
    pub(crate) camera: Camera,
    /// The map pixel of the run in the middle of the view.
    pub(crate) center: DVec2,
    /// The screen pixels to draw.
    pub(crate) window: Area,
    pub(crate) levels: MipBlend,
    pub(crate) weight: f32,
    pub(crate) blend: Blend,
    /// Whether the edge of a bounded map is hard. Otherwise a pixel on it has the mean of both sides.
    pub(crate) has_hard_edges: bool,
    /// Disjoint areas of level 0, if only those are to be drawn.
    pub(crate) only: Option<Vec<Area>>,
}

/// What to draw for a [`FarView`]. `T` is a back end's handle on a page.
pub struct FarDraw<T> {
    /// Its "display tiles" are the texels of the level that the view wants.
    pub placement: Placement,
    /// The weight of each patch's coarse page.
    pub coarser: f32,
    /// Below 1 while it fades in over the tiles. Only pixels more than 15/16 opaque are drawn then, on a ramp:
    /// the rest would add to the tiles under them instead of replacing them.
    pub weight: f32,
    /// How it combines with what is under it.
    pub blend: Blend,
    /// The parts of the view to draw, which do not overlap.
    pub patches: Vec<Patch<T>>,
    /// The number of pages that they are cut from.
    pub pages: usize,
    /// The number of pages that later frames will improve.
    pub pending: usize,
    /// The number of pages that the back end had no room for, even at the coarsest.
    pub missing: usize,
    /// The generator's error, if it failed for a page in view.
    pub failure: Option<Arc<str>>,
}

impl<T> FarDraw<T> {
    /// Fails if the generator did for a page in view.
    pub fn check(&self) -> Result<(), Error> {
        self.failure
            .as_ref()
            .map_or(Ok(()), |why| Err(Error::Invalid(format!("land in view could not be made: {why}"))))
    }
}

/// A part of the view, and the two pages that are blended there.
pub struct Patch<T> {
    /// It has the pixels whose centres lie between these corners, in texels from the placement's origin.
    pub bounds: [DVec2; 2],
    /// The wanted page, or the nearest coarser one.
    pub fine: PageRef<T>,
    /// The next coarser page, or the fine one again.
    pub coarse: PageRef<T>,
}

/// A page, and how to get from a position in a placement to one in the page's own texels.
#[derive(Clone)]
pub struct PageRef<T> {
    /// What the back end gave for it.
    pub handle: T,
    /// 1 for the level that the view wants, and less for those above. It is 0 across an edge of the map.
    pub scale: DVec2,
    /// The offset in the page's texels, which is added after scaling.
    pub offset: DVec2,
}

impl FarView {
    fn placement(&self, level: u32) -> Option<Placement> {
        let texel = self.run.texel * f64::from(level).exp2();
        // Filtering spreads the last texel over half of the next.
        let extent = self.run.extent().blocks(level).grown(1, 1);
        Placement::overview(&self.camera, self.window, self.center, texel, extent)
    }

    fn edges(&self, placement: &Placement, level: u32) -> Option<Edges> {
        let (corners, origin) =
            (self.run.edges().filter(|_| self.has_hard_edges)?, placement.origin.as_dvec2());
        let [least, .., most] = self.run.extent().corners();
        Some(Edges {
            corners: corners.map(|at| at / f64::from(level).exp2() - origin),
            origin,
            overhangs: (least.cmplt(corners[0].floor()) | most.cmpgt(corners[1].ceil())).any(),
        })
    }

    /// The parts of a page to draw.
    fn parts(&self, placement: &Placement, id: PageId) -> Vec<Area> {
        let page = Area::block(id.x, id.y, FAR_PAGE_SHIFT).intersection(placement.visible);
        let Some(only) = &self.only else { return vec![page] };
        // Rounding every edge the same way keeps the areas disjoint.
        let edge = |at: i64| (at + (1 << id.level >> 1)) >> id.level;
        let parts = only.iter().map(|area| Area {
            x0: edge(area.x0),
            y0: edge(area.y0),
            x1: edge(area.x1),
            y1: edge(area.y1),
        });
        parts.map(|part| part.intersection(page)).filter(|part| !part.is_empty()).collect()
    }

    /// The pages of `level` in view or within `margin` texels of it, those nearest the middle first.
    fn pages(&self, level: u32, margin: i64) -> Vec<PageId> {
        let Some(placement) = self.placement(level).filter(|_| level <= TOP_LEVEL) else { return Vec::new() };
        let pages = placement.visible.grown(margin, margin).blocks(FAR_PAGE_SHIFT).points();
        let shown =
            pages.filter(|&(x, y)| placement.shows(Area::block(x, y, FAR_PAGE_SHIFT).grown(margin, margin)));
        let mut pages: Vec<_> = shown.map(|(x, y)| PageId { run: self.run.id, level, x, y }).collect();
        let middle = placement.origin >> FAR_PAGE_SHIFT;
        pages.sort_by_key(|id| (I64Vec2::new(id.x, id.y) - middle).abs().element_sum());
        pages
    }

    /// The first level from `level` up at which the view is no larger than a page.
    fn fallback_level_above(&self, level: u32) -> u32 {
        let side = |placement: Placement| placement.visible.width().max(placement.visible.height()) as u64;
        let pages_across = self.placement(level).map_or(1, side).div_ceil(1 << FAR_PAGE_SHIFT);
        (level + pages_across.next_power_of_two().ilog2()).min(TOP_LEVEL)
    }
}

impl Overview {
    /// Selects the pages to draw for `view`. With `wait`, every page is final. Otherwise pages are built in the
    /// background and a coarser one stands in, at worst from a fallback level of a few previews that are made at once
    /// if need be.
    ///
    /// `acquire` gives the back end's handle on a page, or nothing if it cannot take the page now. Its last
    /// argument marks pages that it should take whatever the cost. It also says whether the handle is of this
    /// version of the page.
    pub fn select_pages<T: Clone>(
        &mut self,
        view: &FarView,
        wait: bool,
        mut acquire: impl FnMut(PageId, &Arc<Page>, bool) -> Option<(T, bool)>,
    ) -> Option<FarDraw<T>> {
        let (MipBlend { level, coarser }, pages) = self.choose_level(view, wait);
        let placement = view.placement(level)?;
        let pages: Vec<_> = pages
            .into_iter()
            .map(|id| (id, view.parts(&placement, id)))
            .filter(|(_, parts)| !parts.is_empty())
            .collect();
        let mut needed: Vec<PageId> =
            pages.iter().filter(|_| coarser > 0.0).map(|(id, _)| id.parent()).collect();
        let mut seen = rustc_hash::FxHashSet::default();
        needed.retain(|&id| seen.insert(id));
        needed.extend(pages.iter().map(|&(id, _)| id));

        let top = if wait {
            self.finish_now(&view.run, needed.into_iter());
            level + u32::from(coarser > 0.0)
        } else {
            let fallback_level = self.request_pages(view, level, needed);
            for id in view.pages(fallback_level, 0) {
                if let Found::Provisional(page, _) | Found::Final(page, _) = self.find(&view.run, id) {
                    acquire(id, &page, true);
                }
            }
            fallback_level.max(level + 1)
        };

        let mut far_draw = FarDraw {
            placement,
            coarser,
            weight: view.weight,
            blend: view.blend,
            patches: Vec::new(),
            pages: 0,
            pending: 0,
            missing: 0,
            failure: None,
        };
        let edges = view.edges(&placement, level);
        for (id, parts) in pages {
            let mut best_from = |first: PageId| {
                let mut id = first;
                while id.level <= top {
                    let (page, is_final) = match self.find(&view.run, id) {
                        Found::Clear => return Some(None),
                        Found::Absent => (None, false),
                        Found::Provisional(page, _) => (Some(page), false),
                        Found::Final(page, _) => (Some(page), true),
                    };
                    if let Some(failure) = page.as_ref().and_then(|page| page.failure().cloned()) {
                        far_draw.failure = Some(failure);
                    }
                    if let Some((handle, current)) = page.and_then(|page| acquire(id, &page, wait)) {
                        return Some(Some((
                            page_ref(handle, id, level, &placement),
                            id == first && is_final && current,
                        )));
                    }
                    id = id.parent();
                }
                None
            };
            let Some(fine) = best_from(id) else {
                far_draw.missing += 1;
                continue;
            };
            let Some((fine, fine_settled)) = fine else { continue };
            let coarse = (coarser > 0.0).then(|| best_from(id.parent())).flatten().flatten();
            let (coarse, coarse_settled) = coarse.unwrap_or_else(|| (fine.clone(), coarser == 0.0));
            far_draw.pending += usize::from(!(fine_settled && coarse_settled));
            far_draw.pages += parts.len();
            for texels in parts {
                let [least, .., most] = texels.moved(-placement.origin.x, -placement.origin.y).corners();
                let patch = Patch { bounds: [least, most], fine: fine.clone(), coarse: coarse.clone() };
                match edges {
                    Some(edges) => edges.cut(&patch, &mut far_draw.patches),
                    None => far_draw.patches.push(patch),
                }
            }
        }
        Some(far_draw)
    }

    /// The level that the view wants, or unless it waits, the first above that fits the budget.
    fn choose_level(&mut self, view: &FarView, wait: bool) -> (MipBlend, Vec<PageId>) {
        let mut levels = if view.levels.level < TOP_LEVEL {
            view.levels
        } else {
            MipBlend { level: TOP_LEVEL, coarser: 0.0 }
        };
        loop {
            let pages = view.pages(levels.level, 0);
            // The levels above add a third, and their margins and fallback levels a few more.
            let claim = pages.len() * 3 / 2 + 12;
            if wait || self.claimed + claim <= self.capacity || pages.len() <= 4 || levels.level == TOP_LEVEL
            {
                self.claimed += claim;
                return (levels, pages);
            }
            levels = MipBlend { level: levels.level + 1, coarser: 0.0 };
        }
    }

    /// Queues the `needed` pages behind coarser previews, and gives a level at which none in view is absent.
    fn request_pages(&mut self, view: &FarView, level: u32, needed: Vec<PageId>) -> u32 {
        let finest_fallback = view.fallback_level_above(level);
        let coarsest_fallback = (finest_fallback + STEP_UP).min(TOP_LEVEL);
        let is_whole = |fallback_level: &u32| {
            view.pages(*fallback_level, 0)
                .into_iter()
                .all(|id| !matches!(self.find(&view.run, id), Found::Absent))
        };
        let fallback_level = (finest_fallback..=coarsest_fallback).find(is_whole).unwrap_or_else(|| {
            self.preview_now(&view.run, view.pages(finest_fallback, 0).into_iter());
            finest_fallback
        });
        // These have a margin, so that a camera which moves or zooms out finds its next fallback pages ready.
        for level in [coarsest_fallback, finest_fallback, level + STEP_UP] {
            self.request(&view.run, view.pages(level, 32).into_iter(), false);
        }
        self.request(&view.run, needed.into_iter(), true);
        self.submit();
        fallback_level
    }
}

fn page_ref<T>(handle: T, id: PageId, wanted_level: u32, placement: &Placement) -> PageRef<T> {
    let (scale, texels) = (f64::from(wanted_level as i32 - id.level as i32).exp2(), id.texels());
    PageRef {
        handle,
        scale: DVec2::splat(scale),
        offset: placement.origin.as_dvec2() * scale - I64Vec2::new(texels.x0, texels.y0).as_dvec2(),
    }
}
