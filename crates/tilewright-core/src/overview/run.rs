//! A snapshot of the layers that share one pyramid.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use glam::{DVec2, I64Vec2, Vec4};
use rustc_hash::FxBuildHasher;

use super::OverviewStyle;
use crate::basics::area::Area;
use crate::basics::stamp::Stamp;
use crate::model::art::Art;
use crate::model::cells::{CellBuffer, CellPlanes};
use crate::model::stream::Generation;
use crate::{ColorSpace, Layer, LayerKind, Map};

/// A layer that is further from the rest than this many texels is left out.
const MAX_SHIFT: f64 = (1u64 << 34) as f64;

/// Identifies a run, whatever its cells and appearance. Forks of a map share it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RunId {
    first: Stamp,
    last: Stamp,
    space: ColorSpace,
    texel: [u64; 2],
}

#[derive(Clone)]
pub(super) struct RunLayer {
    pub layer: Layer,
    pub tint: Vec4,
    /// Its offset from the run's anchor, in texels. On an orthogonal grid it is whole, so that cells stay on texels.
    pub shift: DVec2,
}

/// Adjacent layers with the same parallax. Areas here count texels of level 0 unless they come with a level.
#[derive(Clone)]
pub(crate) struct Run {
    pub(super) id: RunId,
    pub(super) style: OverviewStyle,
    /// The offset of the lowest layer that shows, from which positions are counted.
    pub anchor: DVec2,
    /// The size of a texel of level 0, in map pixels.
    pub texel: DVec2,
    /// The level at which a texel is about a cell.
    pub cell_level: u32,
    /// The layers that show.
    pub(super) run_layers: Vec<RunLayer>,
    pub(super) art: Arc<Art>,
    pub(super) space: ColorSpace,
    /// The map's generator, if any of the layers is generated.
    pub(super) generation: Option<Arc<Generation>>,
    /// The box of texels in which the run can show anything.
    extent: Area,
    appearance_hash: u64,
    /// A hash that changes whenever any page might.
    pub(super) version: u64,
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl Run {
    /// Takes a snapshot of `layers`, of which at least one must show.
    pub fn new(map: &Map, layers: &[Layer], style: OverviewStyle, space: ColorSpace) -> Self {
        let shown = layers.iter().filter_map(|layer| Some((layer, layer.shown_tint(space)?)));
        let anchor = shown.clone().next().map_or(DVec2::ZERO, |(layer, _)| layer.appearance.offset);
        let texel = style.texel_of(shown.clone().map(|(layer, _)| layer));
        let run_layer = |(layer, tint): (&Layer, Vec4)| {
            let shift = (layer.appearance.offset - anchor) / texel;
            let shift = if style == OverviewStyle::Sloped { shift } else { shift.round() };
            (shift.length() < MAX_SHIFT).then(|| RunLayer { layer: layer.clone(), tint, shift })
        };
        let run_layers: Vec<RunLayer> = shown.filter_map(run_layer).collect();
        let appearance_hash = run_layers.iter().fold(
            hash((map.art.stamp, style)),
            |appearance_hash, RunLayer { layer, tint, shift }| {
                let numbers = (tint.to_array().map(f32::to_bits), shift.to_array().map(f64::to_bits));
                hash((
                    appearance_hash,
                    layer.identity,
                    numbers,
                    layer.common.order,
                    [layer.y_sorted(), layer.column_sorted(), layer.smooth()],
                ))
            },
        );
        let stamps = run_layers.iter().map(RunLayer::stamps);
        let generated = run_layers.iter().any(|run_layer| run_layer.layer.content.generated.is_some());
        let (first, last) = (layers[0].identity, layers[layers.len() - 1].identity);
        let cell_area =
            run_layers.iter().map(|it| it.layer.geometry.cell_area()).fold(f64::INFINITY, f64::min);
        Self {
            id: RunId { first, last, space, texel: texel.to_array().map(f64::to_bits) },
            style,
            anchor,
            texel,
            cell_level: ((cell_area / texel.element_product()).log2() / 2.0).round().min(8.0) as u32,
            generation: map.generation.clone().filter(|_| generated),
            extent: run_layers
                .iter()
                .map(|run_layer| run_layer.extent(texel, style))
                .fold(Area::default(), Area::union),
            version: stamps.fold(appearance_hash, |sum, stamp| hash((sum, stamp))),
            run_layers,
            art: map.art.clone(),
            space,
            appearance_hash,
        }
    }

    /// The box of texels in which the run can show anything.
    pub(super) fn extent(&self) -> Area {
        self.extent
    }

    /// The corners of its lowest layer of cells, if that is a rectangle.
    pub(super) fn edges(&self) -> Option<[DVec2; 2]> {
        let RunLayer { layer, shift, .. } =
            self.run_layers.iter().find(|it| it.layer.kind() != LayerKind::Objects)?;
        let is_rectangle = layer.geometry.is_orthogonal() && layer.bounds().is_some();
        is_rectangle.then(|| layer.geometry.extent(layer.cells).map(|at| at / self.texel + shift))
    }

    /// The same run with endless layers, for painting other cells than its own.
    pub(super) fn without_bounds(&self) -> Self {
        let mut run = self.clone();
        run.run_layers.iter_mut().for_each(|run_layer| run_layer.layer.cells = Area::ALL_CELLS);
        run
    }

    /// The pixels of a layer under `area`.
    pub(super) fn pixels_under(&self, run_layer: &RunLayer, area: Area) -> Area {
        Area::around(area.corners().map(|corner| (corner - run_layer.shift) * self.texel))
    }

    /// The cells of a layer that the picture of `area` depends on.
    pub(super) fn cells_under(&self, run_layer: &RunLayer, area: Area) -> Area {
        let cells = match self.style {
            // Terrain needs its neighbours, and tiles get them too so that all layers ask a generator for the same.
            OverviewStyle::Aligned => {
                area.moved(-run_layer.whole_shift().x, -run_layer.whole_shift().y).blocks(1).grown(1, 1)
            }
            _ => {
                let showing = run_layer.layer.cells_showing_in(self.pixels_under(run_layer, area));
                run_layer.layer.with_columns_below(showing).grown(0, 1)
            }
        };
        cells.intersection(run_layer.layer.cells)
    }

    /// A signature of what may reach into `area` from afar: a layer's objects, and the stacked tiles of `planes` that
    /// have offsets. It is 0 if there are none.
    pub(super) fn overhang_signature(&self, run_layer: &RunLayer, planes: &CellPlanes, area: Area) -> u64 {
        let layer = &run_layer.layer;
        if layer.kind() != LayerKind::Objects && layer.hints.offsets == Area::default() {
            return 0;
        }
        let pixels = self.pixels_under(run_layer, area);
        let cells = layer.stacks_showing_in(pixels);
        let stacked = if planes.stacks.signature(cells) == 0 { 0 } else { planes.signature(cells) };
        layer.content.objects.signature(pixels).wrapping_add(stacked)
    }

    /// A number that changes when the picture of `area` may have, or nothing if that is clear. Loading and
    /// unloading change no picture, since the generator is asked for what is not loaded.
    pub(super) fn signature(&self, area: Area) -> Option<u64> {
        let (mut signature, mut shows) = (self.appearance_hash, false);
        for run_layer in &self.run_layers {
            let cells = self.cells_under(run_layer, area);
            let content = &run_layer.layer.content;
            let (own, planes) = match &content.generated {
                Some(generated) => (generated.signature(cells), &generated.edits),
                None => (content.planes.signature(cells), &content.planes),
            };
            for own in [own, self.overhang_signature(run_layer, planes, area)] {
                signature = hash((signature, own));
                shows |= own != 0 || (run_layer.layer.content.generated.is_some() && !cells.is_empty());
            }
        }
        shows.then_some(signature)
    }

    /// Asks the generator once for all the layers, in steps, and without edits. Each gets cells that cover what it
    /// asked for, unless it is not generated or the generator failed. Layers that lie far apart get separate calls.
    pub(super) fn generate(
        &self,
        step: u32,
        area_of: impl Fn(&RunLayer) -> Option<Area>,
        failure: &mut Option<Arc<str>>,
    ) -> Vec<Option<CellBuffer>> {
        let Some(generation) = &self.generation else { return vec![None; self.run_layers.len()] };
        let request = |run_layer: &RunLayer| {
            let index = generation.layers().position(|id| id == run_layer.layer.id())?;
            Some((index, area_of(run_layer).filter(|area| !area.is_empty())?))
        };
        let requests: Vec<_> = self.run_layers.iter().map(request).collect();
        let areas = requests.iter().flatten().map(|&(_, area)| area);
        let all = areas.clone().fold(Area::default(), Area::union);
        let together = all.count() <= areas.map(Area::count).max().unwrap_or(0).saturating_mul(2);

        let mut answers: Vec<(Area, Vec<CellBuffer>)> = Vec::new();
        let mut answer = |(index, area): (usize, Area)| {
            let area = if together { all } else { area };
            if !answers.iter().any(|(asked, _)| *asked == area) {
                let layers = generation.run(area, step).map_err(|why| *failure = Some(why.into()));
                answers.push((area, layers.unwrap_or_default()));
            }
            let (_, layers) = answers.iter_mut().find(|(asked, _)| *asked == area)?;
            Some(std::mem::take(layers.get_mut(index)?))
        };
        requests.into_iter().map(|request| answer(request?)).collect()
    }
}

impl RunLayer {
    /// Stamps that change with any edit, but not when generated cells load or unload.
    fn stamps(&self) -> ([Stamp; 3], [Stamp; 2]) {
        let content = &self.layer.content;
        match &content.generated {
            Some(it) => (it.edits.stamps(), [it.edited.stamp(), it.tinted.stamp()]),
            None => (content.planes.stamps(), [content.objects.stamp(), Stamp::EMPTY]),
        }
    }

    pub fn whole_shift(&self) -> I64Vec2 {
        self.shift.as_i64vec2()
    }

    /// The texels in which it can show.
    pub fn extent(&self, texel: DVec2, style: OverviewStyle) -> Area {
        let layer = &self.layer;
        if style == OverviewStyle::Aligned {
            return layer.cells.scaled(1).moved(self.whole_shift().x, self.whole_shift().y);
        }
        Area::around(layer.pixel_extent().corners().map(|corner| corner / texel + self.shift))
    }
}
