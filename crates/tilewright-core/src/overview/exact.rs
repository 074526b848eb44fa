//! The true mean of every cell under a texel.

use std::sync::Arc;

use glam::Vec4;

use super::OverviewStyle;
use super::budget::Budget;
use super::pattern::Patterns;
use super::quadtree::{Node, QuadtreeWalk};
use super::rasterizer::{PIECE_SHIFT, Rasterizer};
use super::run::{Run, RunLayer};
use crate::basics::area::Area;
use crate::display::uniform::UniformCells;
use crate::model::cells::{CHUNK_SHIFT, CellBuffer, CellPlanes, MOST_CHUNKS_COMPARED};

/// A piece may be a little larger than usual, so that a page's border needs none of its own.
const LARGEST_PIECE: i64 = (1 << PIECE_SHIFT) + 8;
/// What a look at a chunk costs, in cells.
const CHUNK_COST: u64 = 4;

/// Texels, as the samples under them are added up. It holds no cells, so later cells may finish it.
#[derive(Clone)]
pub(super) struct Sums {
    area: Area,
    /// A texel of level 0 is `1 << finer` samples across.
    finer: u32,
    /// The samples that are still to be added.
    walk: QuadtreeWalk,
    /// Premultiplied, in reading order.
    pub texels: Vec<Vec4>,
}

/// Paints one level of a run.
pub(super) struct Painter<'a> {
    run: &'a Run,
    level: u32,
    finer: u32,
    rasterizer: Rasterizer<'a>,
    patterns: Option<Patterns<'a>>,
}

impl<'a> Painter<'a> {
    pub fn new(run: &'a Run, level: u32) -> Self {
        let finer = run.style.levels_of_samples(run.texel).saturating_sub(level);
        // With few samples to a texel, painting costs little more than copying. Generated land has few here.
        let patterns =
            (level + finer >= 2 && run.generation.is_none()).then(|| Patterns::new(run, level, finer));
        Self { run, level, finer, rasterizer: Rasterizer::new(run, finer), patterns }
    }

    /// Whether `area` may be painted in one go, within the budget and to the same bits as in parts.
    pub fn takes_whole(&self, area: Area, budget: &Budget) -> bool {
        let samples = area.scaled(self.level + self.finer).count();
        let cells = if self.run.style == OverviewStyle::Aligned { samples / 4 } else { samples };
        self.patterns.is_none() && cells.saturating_mul(self.run.run_layers.len() as u64) <= budget.left()
    }

    pub fn start(&self, area: Area) -> Sums {
        let walk = QuadtreeWalk::new(area.scaled(self.level + self.finer));
        Sums { area, finer: self.finer, walk, texels: vec![Vec4::ZERO; area.count() as usize] }
    }

    /// Adds samples until the budget is spent, and says whether all are in.
    pub fn advance(&mut self, sums: &mut Sums, budget: &mut Budget, failure: &mut Option<Arc<str>>) -> bool {
        if sums.finer != self.finer {
            *sums = self.start(sums.area);
        }
        let planes = planes(self.run, sums.area.scaled(self.level), failure);
        while let Some(node) = sums.walk.pop() {
            self.visit(node, &planes, sums, budget);
            if budget.left() == 0 {
                break;
            }
        }
        sums.walk.is_done()
    }

    /// Skips what is empty and repeats what is uniform, so that a world costs its detail.
    fn visit(&mut self, node: Node, planes: &[CellPlanes], sums: &mut Sums, budget: &mut Budget) {
        let (run, part) = (self.run, node.part.intersection(self.run.extent().scaled(self.finer)));
        if part.is_empty() {
            return;
        }
        let texels = node.part.blocks(self.finer);
        let uniform = |(run_layer, planes): (&RunLayer, &CellPlanes)| {
            let cells = run.cells_under(run_layer, texels);
            budget.spent += CHUNK_COST * cells.blocks(CHUNK_SHIFT).count().min(MOST_CHUNKS_COMPARED);
            let is_alone = run.overhang_signature(run_layer, planes, texels) == 0;
            is_alone.then(|| UniformCells::of(&run_layer.layer, planes, cells))?
        };
        let layers: Vec<Option<UniformCells>> = run.run_layers.iter().zip(planes).map(uniform).collect();
        let shows = |&index: &usize| !layers[index].is_some_and(UniformCells::is_empty);
        let showing = (0..layers.len()).filter(shows);
        if showing.clone().next().is_none() {
            return;
        }

        let level = self.level + self.finer;
        let shift = node.shift.min(level);
        if let (Some(patterns), Some(cells)) = (&mut self.patterns, layers.iter().copied().collect())
            && let Some(means) = patterns.get(cells, shift, budget)
        {
            let (up, squares) = (level - shift, node.part.blocks(shift));
            let weight = 0.25f32.powi(up as i32);
            for (x, y) in squares.points() {
                sums.texels[sums.area.index(x >> up, y >> up)] += means.at(x, y) * weight;
            }
            budget.spent += squares.count();
        } else if (part.x1 - part.x0).max(part.y1 - part.y0) > LARGEST_PIECE {
            sums.walk.split(node);
        } else {
            self.rasterizer.start(part);
            budget.spent += showing.map(|index| self.rasterizer.paint(index, &planes[index])).sum::<u64>();
            self.add(part, sums);
        }
    }

    fn add(&self, part: Area, sums: &mut Sums) {
        let level = self.level + self.finer;
        let weight = 0.25f32.powi(level as i32);
        // Samples are summed by row and then by piece, so that `f32` does not lose single cells in a large total.
        for (x, y) in part.blocks(level).points() {
            let within = Area::block(x, y, level).intersection(part);
            let rows = (within.y0..within.y1).map(|y| self.rasterizer.row(within.x0, y, within.width()));
            sums.texels[sums.area.index(x, y)] +=
                rows.map(|row| row.iter().sum::<Vec4>()).sum::<Vec4>() * weight;
        }
    }
}

/// Each layer's cells, with those that are not loaded generated just for this.
fn planes(run: &Run, area: Area, failure: &mut Option<Arc<str>>) -> Vec<CellPlanes> {
    let unloaded = |run_layer: &RunLayer| {
        let (layer, mut cells) = (&run_layer.layer, run.cells_under(run_layer, area));
        let loaded = &layer.content.generated.as_ref()?.loaded;
        // Rules say beforehand how far their tiles are moved, and that is never far.
        if layer.is_derived() && layer.hints.offsets != Area::default() {
            cells = cells
                .union(layer.stacks_showing_in(run.pixels_under(run_layer, area)))
                .intersection(layer.cells);
        }
        (!cells.blocks(CHUNK_SHIFT).points().all(|chunk| loaded.contains(&chunk))).then_some(cells)
    };
    let planes =
        |(run_layer, made): (&RunLayer, Option<CellBuffer>)| match (made, &run_layer.layer.content.generated)
        {
            (Some(mut cells), Some(generated)) => {
                generated.overlay(&mut cells);
                CellPlanes::new(&cells)
            }
            _ => run_layer.layer.content.planes.clone(),
        };
    run.run_layers.iter().zip(run.generate(1, unloaded, failure)).map(planes).collect()
}
