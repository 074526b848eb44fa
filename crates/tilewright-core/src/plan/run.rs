//! A run of layers, which share one overview, as steps: its tiles, its overview under and over them, and its sprites.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::DVec2;

use super::detail::Detail;
use super::{FusedRun, LayerView, Plan, SpritePlan, Step, ViewParams};
use crate::basics::area::Area;
use crate::model::cells::CHUNK_SHIFT;
use crate::overview::{FarView, OverviewStyle, Run};
use crate::raster::filtering::MipBlend;
use crate::{Blend, Layer, LayerId, LayerKind};

/// A fused run with a material is drawn again in every frame, which pays only if it has fewer texels than the screen.
const WIDEST_PIXEL_FOR_FUSED_MATERIALS: f64 = 0.7;
const MAX_FUSED_REACH: u32 = 64;

/// The layers of each run. Hidden layers count, so that showing one updates a pyramid instead of starting another.
pub(super) fn spans(params: ViewParams, lit: &Range<usize>) -> Vec<Range<usize>> {
    let layers = params.map.layers();
    let has_sprites =
        |layer: &Layer| params.sprites.is_some_and(|sprites| sprites.list(layer.id()).is_some());
    let is_alone = |layer: &Layer| {
        layer.blend() != Blend::Normal
            || matches!(layer.kind(), LayerKind::Colors | LayerKind::Image)
            || has_materials(params, layer)
    };
    let splits = params.splits.iter().filter_map(|&id| params.map.layer_position(id));
    let splits: Vec<usize> = splits.chain([lit.start, lit.end]).collect();
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (at, layer) in
        layers.iter().enumerate().filter(|(_, layer)| layer.is_drawable() || has_sprites(layer))
    {
        let joins = |span: &&mut Range<usize>| {
            let below = &layers[span.end - 1];
            let is_split = splits.iter().any(|split| (span.end..=at).contains(split));
            below.parallax() == layer.parallax()
                && !(is_split || has_sprites(below) || is_alone(below) || is_alone(layer))
        };
        match spans.last_mut().filter(joins) {
            Some(span) => span.end = at + 1,
            None => spans.push(at..at + 1),
        }
    }
    spans
}

fn has_materials(params: ViewParams, layer: &Layer) -> bool {
    params.materials && !layer.materials().is_empty()
}

/// Adds the steps of one run, which has at least one layer. Unless the map is in view, only sprites are drawn.
pub(super) fn push_steps<'a>(params: ViewParams<'a>, layers: &'a [Layer], plan: &mut Plan<'a>) {
    let (ViewParams { map, camera, window, space, .. }, in_view) = (params, !plan.clip.pixels.is_empty());
    let steps = &mut plan.steps;
    let last = &layers[layers.len() - 1];
    let mut sprites = params.sprites.and_then(|sprites| {
        SpritePlan::new(
            sprites,
            last,
            camera,
            window,
            sprites.material(last.id()).filter(|_| params.materials),
        )
    });
    let shown =
        layers.iter().filter(|_| in_view).filter_map(|layer| Some((layer, layer.shown_tint(params.space)?)));
    let reach = if has_materials(params, last) { last.material_reach() } else { 0 };
    let widened = ViewParams { window: camera.widened(window, reach), ..params };
    let overview = RunOverview::new(widened, layers, shown.clone().map(|(layer, _)| layer));
    let weight = overview.as_ref().map_or(0.0, |overview| overview.detail.overview_weight);
    let near = shown.filter(|_| weight < 1.0);

    let unloaded = overview.as_ref().and_then(|it| it.where_unloaded(near.clone().map(|(layer, _)| layer)));
    steps.extend(unloaded.map(Step::Overview));
    let view = |(layer, tint)| LayerView {
        map,
        layer,
        tint,
        camera: *camera,
        center: camera.center_over(layer),
        window,
        space,
        has_materials: has_materials(params, layer),
    };
    let has_sprites_among =
        |layer: &Layer| layer.y_sorted() && params.sprites.is_some_and(|it| it.list(layer.id()).is_some());
    let is_magnified = camera.pixel_size().max_element() <= WIDEST_PIXEL_FOR_FUSED_MATERIALS;
    let can_fuse = |layer: &Layer| {
        let gains = !has_materials(params, layer)
            || (is_magnified && reach <= MAX_FUSED_REACH && !layer.needs_quads());
        gains && !has_sprites_among(layer) && layer.can_fuse(&map.art)
    };
    let views: Vec<(LayerView, bool)> = near.map(view).map(|view| (view, can_fuse(view.layer))).collect();
    let is_whole = |shift: DVec2| shift == shift.round();
    for views in views.chunk_by(|a, b| a.1 && b.1 && is_whole(a.0.layer.shift() - b.0.layer.shift())) {
        let first = steps.len();
        views.iter().for_each(|(view, _)| view.push_steps(weight > 0.0, steps));
        if views[0].1 && first < steps.len() {
            plan.fused
                .extend(FusedRun::new(views.iter().map(|&(view, _)| view).collect(), first..steps.len()));
        } else if let Some(Step::Quads(quads, among)) = steps.get_mut(first) {
            // Once the overview fades in, it would cover sprites that were drawn among the tiles.
            *among = sprites.take_if(|sprites| sprites.id == quads.id && quads.is_sorted() && weight == 0.0);
        }
    }
    if let Some(overview) = overview {
        let far =
            (weight > 0.0).then(|| overview.far_view(overview.top, overview.detail.overview, weight, None));
        steps.push(Step::Fallback(Fallback(overview)));
        steps.extend(far.map(Step::Overview));
    }
    steps.extend(sprites.map(Step::Sprites));
}

/// The overview of a run, to draw in place of pages that have not reached the back end.
pub struct Fallback<'a>(RunOverview<'a>);

impl Fallback<'_> {
    /// The overview in the display tiles that are `missing` of each layer.
    pub fn far_view(&self, missing: &[(LayerId, Area)]) -> Option<FarView> {
        let boxes = missing.iter().map(|&(id, tiles)| {
            let layer = self.0.params.map.layer(id);
            let corners =
                tiles.grown(1, 1).corners().map(|at| layer.geometry.pixel_from_node().transform_point2(at));
            let [least, .., most] = Area::around(corners).corners();
            (layer, [least, most])
        });
        (!missing.is_empty()).then(|| self.0.within(self.0.top, boxes, self.0.detail.overview.level))
    }
}

/// A run's overview in one view.
struct RunOverview<'a> {
    params: ViewParams<'a>,
    layers: &'a [Layer],
    /// The lowest and the highest layer that show.
    bottom: LayerId,
    top: LayerId,
    style: OverviewStyle,
    detail: Detail,
    /// The snapshot of the layers, taken only if some of the overview is drawn.
    snapshot: OnceLock<Arc<Run>>,
}

impl<'a> RunOverview<'a> {
    /// Gives nothing if no layer is `shown`, or the run needs no overview.
    fn new(
        params: ViewParams<'a>,
        layers: &'a [Layer],
        shown: impl Iterator<Item = &'a Layer> + Clone,
    ) -> Option<Self> {
        let style = OverviewStyle::of(shown.clone())?;
        let (bottom, top) = (shown.clone().next()?, shown.clone().last()?);
        let detail = Detail::new(style.texel_of(shown), params.camera);
        // The overview fades in by covering the tiles. In any other mode the two would both count.
        let detail = if top.blend() == Blend::Normal { detail } else { detail.without_fading() };
        Some(Self {
            params,
            layers,
            bottom: bottom.id(),
            top: top.id(),
            style,
            detail,
            snapshot: OnceLock::new(),
        })
    }

    /// The overview where generated cells of these layers are not loaded.
    fn where_unloaded(&self, layers: impl Iterator<Item = &'a Layer>) -> Option<FarView> {
        let (ViewParams { camera, window, .. }, mut boxes) = (self.params, Vec::new());
        for layer in layers.filter(|layer| self.params.camera.center_over(layer).is_finite()) {
            let Some(generated) = &layer.content.generated else { continue };
            let pixels = camera.seen_pixels(camera.center_over(layer), window);
            let chunks =
                layer.geometry.cells_under(pixels).intersection(layer.cells).blocks(CHUNK_SHIFT).points();
            let unloaded = chunks.filter(|chunk| !generated.loaded.contains(chunk));
            // The chunks are widened, because the terrain beside them draws back from cells that it takes for empty.
            let cells = unloaded.map(|(x, y)| Area::block(x, y, CHUNK_SHIFT).grown(2, 2));
            boxes.extend(cells.map(|cells| (layer, layer.geometry.extent(cells))));
        }
        (!boxes.is_empty()).then(|| {
            // Anything finer than two cells to a texel costs as much as loading.
            let Detail { overview_weight, overview } = self.detail;
            let level = if overview_weight == 0.0 { self.run().cell_level + 1 } else { overview.level };
            self.within(self.bottom, boxes.into_iter(), level)
        })
    }

    /// The overview within these boxes, each in the pixels of its layer.
    fn within(
        &self,
        layer: LayerId,
        boxes: impl Iterator<Item = (&'a Layer, [DVec2; 2])>,
        level: u32,
    ) -> FarView {
        let run = self.run();
        let texels = |(layer, corners): (&Layer, [DVec2; 2])| {
            Area::around(corners.map(|corner| (corner + layer.appearance.offset - run.anchor) / run.texel))
        };
        let only = Area::disjoint(&boxes.map(texels).collect::<Vec<_>>());
        self.far_view(layer, MipBlend { level, coarser: 0.0 }, 1.0, Some(only))
    }

    fn run(&self) -> &Arc<Run> {
        self.snapshot
            .get_or_init(|| Arc::new(Run::new(self.params.map, self.layers, self.style, self.params.space)))
    }

    fn far_view(&self, layer: LayerId, levels: MipBlend, weight: f32, only: Option<Vec<Area>>) -> FarView {
        let (ViewParams { map, camera, window, .. }, run, first) =
            (self.params, self.run().clone(), &self.layers[0]);
        let center = camera.center_with_parallax(first) - first.common.origin - run.anchor;
        // A clipped map is a level among others, and a colour layer may be fog that must hide all under it.
        let is_fog = |layer: &Layer| layer.kind() == LayerKind::Colors && layer.visible();
        let has_hard_edges = map.clip().is_some() || map.layers().iter().any(is_fog);
        let blend = first.blend();
        FarView { layer, run, camera: *camera, center, window, levels, weight, blend, has_hard_edges, only }
    }
}
