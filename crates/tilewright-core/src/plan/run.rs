//! A run of layers in a view: its tiles, and its overview under and over them.

use std::cell::OnceCell;
use std::sync::Arc;

use super::detail::Detail;
use super::{LayerPlan, Levels, Placement, Shot, Source, tint};
use crate::area::Area;
use crate::cells::CHUNK_SHIFT;
use crate::overview::{FarView, Run};
use crate::{Layer, LayerId, LayerKind};

/// The overview's level under generated land that is not loaded. Anything finer costs as much as loading.
const UNLOADED_LEVEL: u32 = 2;

/// Adjacent layers with the same parallax. Draw its [underlay](Self::underlay), its `layers`, and then its
/// [overlay](Self::overlay).
pub struct RunPlan<'a> {
    /// The layers whose tiles can show, from bottom to top. There are none from afar.
    pub layers: Vec<LayerPlan<'a>>,
    /// The lowest layer that is drawn.
    pub bottom: LayerId,
    /// The highest.
    pub top: LayerId,
    shot: Shot<'a>,
    all: &'a [Layer],
    detail: Detail,
    snapshot: OnceCell<Arc<Run>>,
}

impl<'a> RunPlan<'a> {
    pub(super) fn new(shot: Shot<'a>, all: &'a [Layer], detail: Detail) -> Option<Self> {
        let Shot { map, camera, window, space, .. } = shot;
        let drawn = all.iter().filter_map(|layer| Some((layer, tint(layer, space)?)));
        let (bottom, top) = (drawn.clone().next()?.0.id(), drawn.clone().next_back()?.0.id());
        let layers = drawn.filter(|_| detail.overview_weight < 1.0).filter_map(|(layer, tint)| {
            let source =
                Source::new(&layer.grid, layer.kind() == LayerKind::Terrain, map.area(), map.art.bank());
            let placement = Placement::tiles(
                camera,
                window,
                camera.center_over(layer),
                &source,
                detail.overview_weight > 0.0,
            )?;
            Some(LayerPlan { id: layer.id(), source, placement, tint })
        });
        Some(Self { layers: layers.collect(), bottom, top, shot, all, detail, snapshot: OnceCell::new() })
    }

    /// The overview, once the camera is far enough out.
    pub fn overlay(&self) -> Option<FarView> {
        let Detail { overview_weight, overview } = self.detail;
        (overview_weight > 0.0).then(|| self.far_view(overview, overview_weight, None))
    }

    /// The overview where tiles are lacking: on land that is not loaded, and in the display tiles that the back
    /// end has `missing` of a layer.
    pub fn underlay(&self, missing: &[(LayerId, Area)]) -> Option<FarView> {
        let map = self.shot.map;
        let mut lacking = Vec::new();
        let mut level = self.detail.overview.level;
        for plan in &self.layers {
            let layer = map.layer(plan.id);
            let mut cells: Vec<Area> =
                missing.iter().filter(|(id, _)| *id == plan.id).map(|&(_, tiles)| tiles).collect();
            if let Some(generated) = &layer.generated {
                let chunks =
                    plan.placement.visible.grown(0, 1).intersection(map.area()).blocks(CHUNK_SHIFT).points();
                cells.extend(
                    chunks
                        .filter(|chunk| !generated.loaded.contains(chunk))
                        .map(|(x, y)| Area::block(x, y, CHUNK_SHIFT)),
                );
                if self.detail.overview_weight == 0.0 {
                    level = UNLOADED_LEVEL;
                }
            }
            // Wider, because the terrain beside them draws back from cells that it takes for empty.
            let shift =
                (2.0 * (layer.offset - self.all[0].offset) / map.art.cell_size.as_dvec2()).round().as_ivec2();
            lacking.extend(
                cells
                    .into_iter()
                    .map(|cells| cells.grown(2, 2).scaled(1).moved(shift.x.into(), shift.y.into())),
            );
        }
        (!lacking.is_empty())
            .then(|| self.far_view(Levels { level, coarser: 0.0 }, 1.0, Some(Area::disjoint(&lacking))))
    }

    fn far_view(&self, levels: Levels, weight: f32, only: Option<Vec<Area>>) -> FarView {
        let Shot { map, camera, window, space, .. } = self.shot;
        let run = self.snapshot.get_or_init(|| Arc::new(Run::new(map, self.all, space))).clone();
        FarView {
            run,
            camera: *camera,
            center: camera.center_over(&self.all[0]),
            window,
            levels,
            weight,
            only,
        }
    }
}
