//! About one cell for each texel: a quick preview, and all that a generator can give of a wide area.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::{DVec2, Vec4};

use super::budget::{Budget, CELLS_PER_JOB};
use super::palette::{Colors, Palette, mean_of};
use super::quadtree::QuadtreeWalk;
use super::rasterizer::QUAD_COST;
use super::run::{Run, RunLayer};
use crate::basics::area::Area;
use crate::display::quad::PlacedQuad;
use crate::model::cells::{CHUNK_SHIFT, CellBuffer};
use crate::model::objects::ObjectKey;
use crate::{LayerKind, Object};

/// This many objects are drawn in one step, and a preview has no more of a layer.
const OBJECTS_PER_STEP: usize = (CELLS_PER_JOB / QUAD_COST / 4) as usize;
/// What a look at a node of the walk costs, in cells.
const NODE_COST: u64 = 64;

/// The premultiplied texels of `area` on `level`, in reading order, with all layers sampled.
pub(super) fn preview(run: &Run, area: Area, level: u32, failure: &mut Option<Arc<str>>) -> Vec<Vec4> {
    let (texels, shift) = (Texels { area, level }, sample_shift(run, level));
    let mut out = vec![Vec4::ZERO; area.count() as usize];
    for (run_layer, mut cells) in run.run_layers.iter().zip(texels.generate(run, failure)) {
        let content = &run_layer.layer.content;
        match &content.generated {
            Some(generated) => generated.sample(cells.area, shift).overlay(&mut cells),
            None => cells = content.planes.sample(cells.area, shift),
        }
        let colors = Palette::new(run, run_layer).colors(&cells).tinted();
        texels.add_cells(run, run_layer, cells.area, &colors, &mut out);
        let objects = content.objects.some_drawn_in(texels.pixels(run, run_layer), OBJECTS_PER_STEP);
        texels.add_objects(run, run_layer, objects, &mut out);
    }
    out
}

/// A sample stands for a square of `1 << shift` cells a side, and is the first of them.
fn sample_shift(run: &Run, level: u32) -> u32 {
    level.saturating_sub(run.cell_level).min(31)
}

/// Texels of at least a cell, as they are drawn. Generated cells are sampled, and every other cell counts by its share
/// of its texel, so a road shows however the samples fall. It holds no cells, so later cells may finish it.
#[derive(Clone)]
pub(super) struct Mixture {
    place: Texels,
    /// The layers that are still to be drawn, from the lowest.
    layers: VecDeque<LayerMixture>,
    /// Premultiplied, in reading order.
    pub texels: Vec<Vec4>,
}

#[derive(Clone)]
struct LayerMixture {
    index: usize,
    shift: u32,
    sampled: Colors,
    /// For each sample, what the cells counted so far add to it.
    changes: Vec<Vec4>,
    /// The chunks that are still to be counted.
    chunks: QuadtreeWalk,
    next_object: ObjectKey,
}

impl Mixture {
    pub fn new(
        run: &Run,
        area: Area,
        level: u32,
        budget: &mut Budget,
        failure: &mut Option<Arc<str>>,
    ) -> Self {
        let (place, shift) = (Texels { area, level }, sample_shift(run, level));
        let layer = |(index, cells): (usize, CellBuffer)| {
            budget.spent += area.count();
            LayerMixture {
                index,
                shift,
                sampled: Palette::new(run, &run.run_layers[index]).colors(&cells),
                changes: vec![Vec4::ZERO; cells.words.len()],
                chunks: QuadtreeWalk::new(cells.area.scaled(shift).blocks(CHUNK_SHIFT)),
                next_object: 0,
            }
        };
        let layers = place.generate(run, failure).into_iter().enumerate().map(layer).collect();
        Self { place, layers, texels: vec![Vec4::ZERO; area.count() as usize] }
    }

    /// Counts cells and objects until the budget is spent, and says whether all are in.
    pub fn advance(&mut self, run: &Run, budget: &mut Budget) -> bool {
        while let Some(layer) = self.layers.front_mut() {
            if let Some(run_layer) = run.run_layers.get(layer.index) {
                let is_done = match run_layer.layer.kind() {
                    LayerKind::Objects => {
                        layer.add_objects(run, run_layer, self.place, &mut self.texels, budget)
                    }
                    _ => layer.count_cells(run, run_layer, budget),
                };
                if !is_done {
                    return false;
                }
                let mut colors = layer.sampled.tinted();
                colors.iter_mut().zip(&layer.changes).for_each(|(color, change)| *color += change);
                self.place.add_cells(run, run_layer, layer.sampled.area, &colors, &mut self.texels);
            }
            self.layers.pop_front();
        }
        true
    }
}

impl LayerMixture {
    /// Counts the cells that the game has written, until the budget is spent. Says whether that was all.
    fn count_cells(&mut self, run: &Run, run_layer: &RunLayer, budget: &mut Budget) -> bool {
        let (content, mut palette) = (&run_layer.layer.content, Palette::new(run, run_layer));
        // The two marks are not 0 where a cell's value counts, and where its tint does.
        let (planes, marks) = match &content.generated {
            Some(it) => (&it.edits, [&it.edited, &it.tinted]),
            None => (&content.planes, [&content.planes.words, &content.planes.tints]),
        };
        while budget.left() > 0
            && let Some(node) = self.chunks.pop()
        {
            budget.spent += NODE_COST;
            let area = node.part.scaled(CHUNK_SHIFT).intersection(self.sampled.area.scaled(self.shift));
            if marks.iter().all(|marks| marks.signature(area) == 0) {
                continue;
            }
            if node.part.count() > 1 {
                self.chunks.split(node);
                continue;
            }
            let grids = [marks[0], marks[1], &planes.words, &planes.tints];
            let is_uniform = planes.stacks.signature(area) == 0
                && grids.iter().all(|grid| grid.chunk(node.part.x0, node.part.y0).uniform_word().is_some());
            // One cell of a uniform chunk stands for the rest.
            let read = if is_uniform { Area::new(area.x0, area.y0, 1, 1) } else { area };
            let ([written, tinted], own) =
                (marks.map(|marks| marks.to_words(read)), palette.colors(&planes.read(read)));
            for (x, y) in area.blocks(self.shift).points() {
                let (at, sampled) = (self.sampled.area.index(x, y), &self.sampled);
                let change = |cell: usize| {
                    let color = if written[cell] == 0 { sampled.colors[at] } else { own.colors[cell] };
                    let tint = if tinted[cell] == 0 { sampled.tint(at) } else { own.tint(cell) };
                    color * tint - sampled.colors[at] * sampled.tint(at)
                };
                let cells = Area::block(x, y, self.shift).intersection(area);
                let sum = match is_uniform {
                    true => change(0) * cells.count() as f32,
                    false => cells.points().map(|(x, y)| change(area.index(x, y))).sum(),
                };
                self.changes[at] += sum * 0.25f32.powi(self.shift as i32);
            }
            budget.spent += read.count().max(area.blocks(self.shift).count());
        }
        self.chunks.is_done()
    }

    /// Draws objects until the budget is spent, and says whether that was all.
    fn add_objects(
        &mut self,
        run: &Run,
        run_layer: &RunLayer,
        place: Texels,
        out: &mut [Vec4],
        budget: &mut Budget,
    ) -> bool {
        let (table, pixels) = (&run_layer.layer.content.objects, place.pixels(run, run_layer));
        // The index gives objects in no order, so where there are too many to sort, the whole table is read in steps.
        let is_few = self.next_object == 0 && !table.has_more_in(pixels, OBJECTS_PER_STEP);
        while budget.left() > 0 {
            let objects: Vec<_> = match is_few {
                true => table.drawn_in(pixels).collect(),
                false => table.starting_at(self.next_object).take(OBJECTS_PER_STEP).collect(),
            };
            budget.spent += QUAD_COST * objects.len() as u64;
            place.add_objects(run, run_layer, objects.iter().copied(), out);
            match objects.last().filter(|_| !is_few) {
                Some(&(key, _)) => self.next_object = key + 1,
                None => return true,
            }
        }
        false
    }
}

/// An area of one level.
#[derive(Clone, Copy)]
struct Texels {
    area: Area,
    level: u32,
}

impl Texels {
    fn pixels(self, run: &Run, run_layer: &RunLayer) -> Area {
        run.pixels_under(run_layer, self.area.scaled(self.level))
    }

    /// Each layer's samples, without edits. They are empty where the generator gives none.
    fn generate(self, run: &Run, failure: &mut Option<Arc<str>>) -> Vec<CellBuffer> {
        let shift = sample_shift(run, self.level);
        let samples_of = |run_layer: &RunLayer| {
            let layer = &run_layer.layer;
            let Area { x0, y0, .. } = layer.cells.moved((1 << shift) - 1, (1 << shift) - 1).blocks(shift);
            let existing = Area { x0, y0, ..layer.cells.blocks(shift) };
            layer.geometry.cells_under(self.pixels(run, run_layer)).blocks(shift).intersection(existing)
        };
        let generated = run.generate(1 << shift, |run_layer| Some(samples_of(run_layer)), failure);
        let layers = run.run_layers.iter().zip(generated);
        layers.map(|(it, cells)| cells.unwrap_or_else(|| CellBuffer::empty(samples_of(it)))).collect()
    }

    /// Composites over each texel the sample under its centre.
    fn add_cells(self, run: &Run, run_layer: &RunLayer, samples: Area, colors: &[Vec4], out: &mut [Vec4]) {
        let (size, shift) = (run.texel * f64::from(self.level).exp2(), sample_shift(run, self.level));
        for (below, (x, y)) in out.iter_mut().zip(self.area.points()) {
            let center = (DVec2::new(x as f64, y as f64) + 0.5) * size - run_layer.shift * run.texel;
            let at = run_layer.layer.geometry.cell_at(center) >> shift;
            if samples.contains(at.x, at.y) {
                let above = colors[samples.index(at.x, at.y)] * run_layer.tint;
                *below = above + *below * (1.0 - above.w);
            }
        }
    }

    /// Spreads each object's mean colour over the texels that its box touches.
    fn add_objects<'a>(
        self,
        run: &Run,
        run_layer: &RunLayer,
        objects: impl Iterator<Item = (ObjectKey, &'a Object)>,
        out: &mut [Vec4],
    ) {
        let size = run.texel * f64::from(self.level).exp2();
        for placed in objects.filter_map(|(key, object)| PlacedQuad::of_object(key, object, &run.art)) {
            let touched = Area::around(
                placed.pixels().corners().map(|corner| (corner + run_layer.shift * run.texel) / size),
            );
            let share =
                (placed.half.as_dvec2() * 2.0 / size).element_product().abs() / touched.count() as f64;
            let above = mean_of(run, placed.image)
                * run_layer.tint
                * (share.min(1.0) as f32 * f32::from(placed.tint.a) / 255.0);
            for (x, y) in touched.intersection(self.area).points() {
                let below = &mut out[self.area.index(x, y)];
                *below = above + *below * (1.0 - above.w);
            }
        }
    }
}
