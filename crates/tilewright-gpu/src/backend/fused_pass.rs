//! From a fused run to draw calls: those that bring its picture up to date, and those that show it.
//!
//! Each layer's own draws stay in the view too, since `render` may be given a range that cuts the run.

use glam::{DVec2, I64Vec2};
use tilewright_core::area::Area;
use tilewright_core::plan::{BlockSet, Clip, FusedRun, Sampling, Step};
use tilewright_core::{Blend, LayerId};

use super::Target;
use super::draws::{Draw, Fill};
use super::frame::Frame;
use super::grid_pass::GridPass;
use super::quad_lists::ViewQuads;
use super::quad_pass::draw_within;
use super::run_cache::{Picture, Refresh, RunCache, RunCaches};
use super::texture::color_format;
use super::tile_atlas::Atlas;
use super::variant::{Pass, Variant};
use crate::records::{LayerRecord, PatchRecord, Screen};
use crate::scroll::{split_at_seams, unwrapped};

/// A pan uploads pages this many texels before they come into view, in frames that have uploaded less than this.
const PREFETCH_TEXELS: i64 = 384;
const PREFETCH_BYTES: u64 = 64 << 10;

/// Where the layers of a run come from.
pub(super) struct Sources<'a, 'm> {
    pub grid: &'a mut GridPass,
    pub atlas: &'a mut Atlas<'m>,
    pub quads: &'a ViewQuads,
}

/// What a fused run's picture is drawn into, for a view of `target`.
pub(super) fn cache_target(target: Target) -> Target {
    Target::new(color_format(target.color_space)).color_space(target.color_space)
}

/// The draws that show `run`, unless its layers must be drawn one by one. The frame's list must have no draws.
/// Its caches move from the first of `caches`, which are the last frame's, to the second.
pub(super) fn draw(
    frame: &mut Frame,
    [old, new]: [&mut RunCaches; 2],
    run: &FusedRun,
    sources: &mut Sources,
) -> Option<Vec<Draw>> {
    let key = |run: &FusedRun| (run.bottom(), run.level);
    let mut updated = |frame: &mut Frame, run: &FusedRun| {
        let cache = new.entry(key(run)).or_insert(old.remove(&key(run)).unwrap_or_default());
        update(frame, cache, run, sources)
    };
    let picture = match updated(frame, run) {
        Refresh::Direct => return None,
        Refresh::Empty => return Some(Vec::new()),
        Refresh::Cached(picture, _) => picture,
    };
    let coarse = match run.coarser.as_ref().map(|(run, _)| updated(frame, run)) {
        Some(Refresh::Cached(picture, _)) => Some(picture),
        _ => None,
    };
    show(frame, &new[&key(run)], (&picture, coarse.as_ref()), run);
    Some(std::mem::take(&mut frame.list.draws))
}

/// Brings one level of a run up to date, if it can. No block is stale afterwards.
fn update(frame: &mut Frame, cache: &mut RunCache, run: &FusedRun, sources: &mut Sources) -> Refresh {
    let (picture, stale) = match cache.refresh(frame, run) {
        Refresh::Cached(picture, stale) => (picture, stale),
        uncached => return uncached,
    };
    if let Some(stale) = stale {
        let (target, screen, [width, height]) = (frame.target, frame.screen, picture.size.to_array());
        let clip = Clip::none(Area::new(0, 0, width.into(), height.into()));
        (frame.target, frame.screen) =
            (cache_target(target), Screen { viewport: [width, height], multisampled: false, clip });
        let light = frame.light.take();
        let is_whole =
            unwrapped(cache.held, picture.size).all(|part| fill(frame, (cache, &stale), run, part, sources));
        (frame.target, frame.screen, frame.light) = (target, screen, light);

        let draws = std::mem::take(&mut frame.list.draws);
        if !is_whole {
            cache.invalidate();
            return Refresh::Direct;
        }
        frame.list.fills.push(Fill { texture: picture.view.clone(), draws });
    }
    prefetch(frame, std::mem::replace(&mut cache.visible, run.placement.visible), run, sources);
    Refresh::Cached(picture, None)
}

/// Draws the `stale` blocks among `texels`, which lie in the texture from `corner` on. Says whether all that they show
/// was on the GPU.
fn fill(
    frame: &mut Frame,
    (cache, stale): (&RunCache, &BlockSet),
    run: &FusedRun,
    (texels, corner): (Area, I64Vec2),
    Sources { grid, atlas, quads }: &mut Sources,
) -> bool {
    let areas = stale.areas(texels);
    let bounds = areas.iter().copied().fold(Area::default(), Area::union);
    if bounds.is_empty() {
        return true;
    }
    frame.budget.stats.texels_redrawn += areas.iter().map(|area| area.count()).sum::<u64>();
    let in_texture = |blocks: &BlockSet| -> Vec<Area> {
        blocks.areas(bounds).into_iter().map(|area| area.moved(-corner.x, -corner.y)).collect()
    };

    let cleared = in_texture(&stale.combined(&cache.tracker.opaque(), |stale, opaque| stale && !opaque));
    let pipelines = frame.pipeline_set(Variant::plain(Pass::Clear), Blend::Normal, None);
    let patches = cleared.into_iter().map(|area| ((), PatchRecord::pixels(area, 0))).collect();
    frame.list.push((run.bottom(), Blend::Normal), LayerRecord::texels(frame.screen), patches, |()| {
        (pipelines.clone(), [])
    });

    let plan = run.plan(bounds, corner);
    let mut pages = grid.load(frame, atlas, &plan).into_iter();
    let shown = |id: LayerId| {
        let index = run.layers().position(|other| other == id).unwrap_or(0);
        stale.combined(&cache.tracker.shown(index), |stale, shown| stale && shown)
    };
    plan.steps.iter().all(|step| match step {
        Step::Grid(layer) => {
            let (keys, areas) = (pages.next().unwrap_or_default(), in_texture(&shown(layer.id)));
            grid.draw_within(frame, atlas, (layer, &keys), &areas)
        }
        Step::Quads(layer, _) => {
            let areas = in_texture(&shown(layer.id));
            areas.is_empty() || draw_within(frame, quads, layer, &areas)
        }
        Step::Sprites(_) | Step::Overview(_) | Step::Fallback(_) => true,
    })
}

/// Uploads a few of the pages that a pan from `before` is heading for. A whole column would otherwise come in one frame.
fn prefetch(frame: &mut Frame, before: Area, run: &FusedRun, Sources { grid, atlas, .. }: &mut Sources) {
    let (visible, left) = (run.placement.visible, frame.budget.upload_bytes_left);
    let allowed = PREFETCH_BYTES.saturating_sub(frame.budget.stats.bytes_uploaded).min(left);
    let moved = I64Vec2::new(visible.x0 - before.x0, visible.y0 - before.y0).signum() * PREFETCH_TEXELS;
    if allowed > 0 && moved != I64Vec2::ZERO && !before.intersection(visible).is_empty() {
        let ahead = visible.union(visible.moved(moved.x, moved.y));
        frame.budget.upload_bytes_left = allowed;
        grid.load(frame, atlas, &run.plan(ahead, I64Vec2::new(ahead.x0, ahead.y0)));
        frame.budget.upload_bytes_left += left - allowed;
    }
}

/// Draws the occupied blocks of the picture, blended with that of the `coarse` level if there is one.
fn show(
    frame: &mut Frame,
    cache: &RunCache,
    (picture, coarse): (&Picture, Option<&Picture>),
    run: &FusedRun,
) {
    let (placement, mut patches) = (&run.placement, Vec::new());
    let (filtered, upright) =
        (matches!(placement.sampling, Sampling::Filtered { .. }), placement.is_upright());
    let local = |area: Area| area.moved(-placement.origin.x, -placement.origin.y);
    for zone in run.zones() {
        let texels = zone.texels.grown(1, 1).intersection(placement.visible);
        for (texels, corner, wraps) in split_at_seams(texels, picture.size, if filtered { 2 } else { 0 }) {
            for (blocks, opaque) in cache.shown.0.iter().zip([false, upright]) {
                for area in blocks.areas(texels) {
                    let [least, .., most]: [DVec2; 4] = local(area).corners();
                    let bounds = [least.max(zone.bounds[0]), most.min(zone.bounds[1])];
                    let readable = local(if filtered { zone.texels } else { area });
                    let patch = PatchRecord::fused(bounds, readable, placement.origin - corner);
                    patches.extend(bounds[0].cmplt(bounds[1]).all().then_some(((opaque, wraps), patch)));
                }
            }
        }
    }
    let clipped = frame.screen.needs_clip_test(placement.tile_from_screen, false);
    let mut record = LayerRecord::fused(placement, frame.screen, picture.size);
    if let Some(((coarser, weight), coarse)) = run.coarser.as_ref().zip(coarse) {
        record = record.with_coarser(placement, coarser.placement.origin, coarse.size, *weight);
    }
    frame.push((run.top(), Blend::Normal), record, patches, |frame, (opaque, wraps)| {
        let pass = match placement.whole_zoom() {
            Some(_) => Pass::WholeFused { opaque },
            None => Pass::Fused { upright, shrunk: run.is_shrunk(), opaque },
        };
        let variant = Variant { pass, filtered, two_levels: coarse.is_some(), clipped };
        let pipelines = frame.pipeline_set(variant, Blend::Normal, None);
        (
            pipelines,
            [&picture.bind_groups[usize::from(wraps)], &coarse.unwrap_or(picture).bind_groups[1]]
                .map(Clone::clone),
        )
    });
}
