//! A run of layers in a view: its tiles, its overview under and over them, and its sprites.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;

use super::detail::Detail;
use super::quads::{QuadPlan, seen_pixels};
use super::{LayerPlan, Levels, Shot, SpritePlan, is_drawable, tint};
use crate::area::Area;
use crate::cells::CHUNK_SHIFT;
use crate::overview::{FarView, Run, Style};
use crate::{Blend, Layer, LayerId, LayerKind};

/// How a layer is drawn from near.
pub enum Drawing<'a> {
    /// Each pixel looks up its display tile.
    Grid(LayerPlan<'a>),
    /// Each tile is a quad.
    Quads(QuadPlan<'a>),
}

/// Adjacent layers that share an overview. Draw its [underlay](Self::underlay), its `layers`, its
/// [stand-in](Self::stand_in), its [overlay](Self::overlay) and then its `sprites`.
pub struct RunPlan<'a> {
    /// The layers whose tiles can show, from bottom to top. There are none from afar.
    pub layers: Vec<Drawing<'a>>,
    /// Those that go with its highest layer.
    pub sprites: Option<SpritePlan<'a>>,
    /// The lowest layer that is drawn.
    pub bottom: LayerId,
    /// The highest.
    pub top: LayerId,
    shot: Shot<'a>,
    all: &'a [Layer],
    /// Unless it has no overview.
    style: Option<Style>,
    detail: Detail,
    snapshot: OnceCell<Arc<Run>>,
}

/// The layers of each run. Hidden layers count, so that showing one mends a pyramid instead of starting another.
pub(super) fn spans(shot: Shot) -> Vec<Range<usize>> {
    let layers = shot.map.layers();
    let has_sprites = |layer: &Layer| shot.sprites.is_some_and(|sprites| sprites.list(layer.id()).is_some());
    let is_alone = |layer: &Layer| {
        layer.blend() != Blend::Normal || matches!(layer.kind(), LayerKind::Colors | LayerKind::Image)
    };
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (at, layer) in layers.iter().enumerate().filter(|(_, layer)| is_drawable(layer) || has_sprites(layer))
    {
        let joins = |span: &&mut Range<usize>| {
            let below = &layers[span.end - 1];
            let is_split = shot.splits.iter().any(|split| (span.end..=at).contains(&split.0));
            below.parallax == layer.parallax
                && !(is_split || has_sprites(below) || is_alone(below) || is_alone(layer))
        };
        match spans.last_mut().filter(joins) {
            Some(span) => span.end = at + 1,
            None => spans.push(at..at + 1),
        }
    }
    spans
}

impl<'a> RunPlan<'a> {
    /// `all` is not empty. Unless the map is `in_view`, only sprites are drawn.
    pub(super) fn new(shot: Shot<'a>, all: &'a [Layer], in_view: bool) -> Self {
        let last = &all[all.len() - 1];
        let drawn =
            all.iter().filter(|_| in_view).filter_map(|layer| Some((layer, tint(layer, shot.space)?)));
        let shown = drawn.clone().map(|(layer, _)| layer);
        let style = Style::of(shown.clone());
        let detail =
            style.map_or(Detail::TILES, |style| Detail::new(style.texel_of(shown.clone()), shot.camera));
        // The overview fades in by covering the tiles. In any other mode the two would both count.
        let detail = if last.blend() == Blend::Normal { detail } else { detail.without_fading() };
        let drawing = |(layer, tint): (&'a Layer, _)| match layer.needs_quads() {
            true => QuadPlan::new(shot, layer, tint).map(Drawing::Quads),
            false => LayerPlan::new(shot, layer, tint, detail.overview_weight > 0.0).map(Drawing::Grid),
        };
        Self {
            layers: drawn.filter(|_| detail.overview_weight < 1.0).filter_map(drawing).collect(),
            sprites: shot
                .sprites
                .and_then(|sprites| SpritePlan::new(sprites, last, shot.camera, shot.window)),
            bottom: shown.clone().next().unwrap_or(last).id(),
            top: shown.clone().next_back().unwrap_or(last).id(),
            shot,
            all,
            style,
            detail,
            snapshot: OnceCell::new(),
        }
    }

    /// The layers that are looked up pixel by pixel.
    pub fn grid_layers(&self) -> impl Iterator<Item = &LayerPlan<'a>> {
        self.layers
            .iter()
            .filter_map(|drawing| if let Drawing::Grid(plan) = drawing { Some(plan) } else { None })
    }

    /// The sprites that go among the quads of this layer, and so not after the rest. Once the overview fades
    /// in there are none, as it would cover them.
    pub fn sprites_among(&self, plan: &QuadPlan) -> Option<&SpritePlan<'a>> {
        let sprites = self.sprites.as_ref()?;
        (sprites.id == plan.id && plan.is_sorted() && self.detail.overview_weight == 0.0).then_some(sprites)
    }

    /// The sprites that go after the rest.
    pub fn sprites_on_top(&self) -> Option<&SpritePlan<'a>> {
        let are_among =
            matches!(self.layers.last(), Some(Drawing::Quads(plan)) if self.sprites_among(plan).is_some());
        self.sprites.as_ref().filter(|_| !are_among)
    }

    /// The overview, once the camera is far enough out.
    pub fn overlay(&self) -> Option<FarView> {
        let Detail { overview_weight, overview } = self.detail;
        (overview_weight > 0.0).then(|| self.far_view(overview, overview_weight, None))?
    }

    /// The overview where land is not loaded.
    pub fn underlay(&self) -> Option<FarView> {
        let Shot { camera, window, .. } = self.shot;
        let mut lacking = Vec::new();
        for layer in self.layers.iter().map(|drawing| self.shot.map.layer(drawing.id())) {
            let Some(generated) = &layer.generated else { continue };
            let pixels = seen_pixels(camera, camera.center_over(layer), window);
            let chunks =
                layer.geometry.cells_under(pixels).intersection(layer.cells).blocks(CHUNK_SHIFT).points();
            let unloaded = chunks.filter(|chunk| !generated.loaded.contains(chunk));
            let boxes =
                unloaded.map(|(x, y)| layer.geometry.extent(Area::block(x, y, CHUNK_SHIFT).grown(2, 2)));
            // Wider, because the terrain beside them draws back from cells that it takes for empty.
            lacking.extend(boxes.map(|corners| (layer, corners)));
        }
        // Anything finer than two cells to a texel costs as much as loading.
        let run = (!lacking.is_empty()).then(|| self.run())??;
        let level =
            if self.detail.overview_weight == 0.0 { run.cell_level + 1 } else { self.detail.overview.level };
        self.in_place_of(lacking, level)
    }

    /// The overview in the display tiles that the back end has `missing` of a layer.
    pub fn stand_in(&self, missing: &[(LayerId, Area)]) -> Option<FarView> {
        let boxes = missing.iter().map(|&(id, tiles)| {
            let layer = self.shot.map.layer(id);
            let corners =
                tiles.grown(1, 1).corners().map(|at| layer.geometry.pixel_from_node().transform_point2(at));
            let [least, .., most] = Area::around(corners).corners();
            (layer, [least, most])
        });
        self.in_place_of(boxes.collect(), self.detail.overview.level)
    }

    /// The overview within these boxes, each in the pixels of its layer.
    fn in_place_of(&self, boxes: Vec<(&Layer, [DVec2; 2])>, level: u32) -> Option<FarView> {
        let run = (!boxes.is_empty()).then(|| self.run())??;
        let texels = |(layer, corners): (&Layer, [DVec2; 2])| {
            Area::around(corners.map(|corner| (corner + layer.offset - run.anchor) / run.texel))
        };
        let only = Area::disjoint(&boxes.into_iter().map(texels).collect::<Vec<_>>());
        self.far_view(Levels { level, coarser: 0.0 }, 1.0, Some(only))
    }

    fn run(&self) -> Option<&Arc<Run>> {
        let style = self.style?;
        Some(
            self.snapshot.get_or_init(|| Arc::new(Run::new(self.shot.map, self.all, style, self.shot.space))),
        )
    }

    fn far_view(&self, levels: Levels, weight: f32, only: Option<Vec<Area>>) -> Option<FarView> {
        let (Shot { camera, window, .. }, run, first) = (self.shot, self.run()?.clone(), &self.all[0]);
        let center = camera.center_with_parallax(first) - first.common.origin - run.anchor;
        Some(FarView { run, camera: *camera, center, window, levels, weight, blend: first.blend(), only })
    }
}

impl Drawing<'_> {
    /// Which layer it is.
    pub fn id(&self) -> LayerId {
        match self {
            Self::Grid(plan) => plan.id,
            Self::Quads(plan) => plan.id,
        }
    }
}
