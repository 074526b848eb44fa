//! The true mean of every cell under a texel.

use std::sync::Arc;

use glam::Vec4;

use super::rasterizer::Rasterizer;
use super::run::{Run, RunLayer};
use crate::basics::area::Area;
use crate::model::cells::{CHUNK_SHIFT, CellBuffer, CellPlanes};

/// Samples are painted in pieces of at most this many a side, which fit a core's cache.
const PIECE_SIDE: i64 = 128;

/// The premultiplied texels of `area` on `level`, in reading order.
pub(super) fn draw(run: &Run, area: Area, level: u32, failure: &mut Option<Arc<str>>) -> Vec<Vec4> {
    let planes = planes(run, area.scaled(level), failure);
    let finer = run.style.levels_of_samples(run.texel).saturating_sub(level);
    let mut sums = Sums {
        run,
        planes: &planes,
        rasterizer: Rasterizer::new(run, finer),
        area,
        level: level + finer,
        finer,
        texels: vec![Vec4::ZERO; area.count() as usize],
    };
    sums.visit(area.scaled(level).intersection(run.extent()).scaled(finer));
    sums.texels
}

/// Each layer's cells, with those that are not loaded generated just for this.
fn planes(run: &Run, area: Area, failure: &mut Option<Arc<str>>) -> Vec<CellPlanes> {
    let unloaded = |run_layer: &RunLayer| {
        let (cells, loaded) =
            (run.cells_under(run_layer, area), &run_layer.layer.content.generated.as_ref()?.loaded);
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

/// Texels, as the samples under them are added up.
struct Sums<'a> {
    run: &'a Run,
    planes: &'a [CellPlanes],
    rasterizer: Rasterizer<'a>,
    area: Area,
    /// A texel is `1 << level` samples across.
    level: u32,
    /// A texel of level 0 is `1 << finer` samples across.
    finer: u32,
    texels: Vec<Vec4>,
}

impl Sums<'_> {
    /// Halves `part` until it is a piece, and skips what is empty, so that a sparse world costs its cells.
    fn visit(&mut self, part: Area) {
        let (run, texels) = (self.run, part.blocks(self.finer));
        let shows = |&(index, planes): &(usize, &CellPlanes)| {
            let run_layer = &run.run_layers[index];
            planes.words.signature(run.cells_under(run_layer, texels)) != 0
                || run.overhang_signature(run_layer, planes, texels) != 0
        };
        let mut showing = self.planes.iter().enumerate().filter(shows);
        if part.is_empty() {
            return;
        }
        let (width, height) = (part.x1 - part.x0, part.y1 - part.y0);
        if width.max(height) <= PIECE_SIDE + 2 {
            self.rasterizer.start(part);
            showing.for_each(|(index, planes)| self.rasterizer.paint(index, planes));
            return self.add(part);
        }
        if showing.next().is_none() {
            return;
        }
        // Cuts fall on multiples of the piece's side where they can, so that pieces line up with chunks.
        let cut = |from: i64, to: i64| {
            Some(((from + to + PIECE_SIDE) / 2) & -PIECE_SIDE)
                .filter(|at| (from + 1..to).contains(at))
                .unwrap_or((from + to) / 2)
        };
        let halves = if width > height {
            let x = cut(part.x0, part.x1);
            [Area { x1: x, ..part }, Area { x0: x, ..part }]
        } else {
            let y = cut(part.y0, part.y1);
            [Area { y1: y, ..part }, Area { y0: y, ..part }]
        };
        halves.into_iter().for_each(|half| self.visit(half));
    }

    fn add(&mut self, part: Area) {
        let weight = 0.25f32.powi(self.level as i32);
        // Samples are summed by row and then by piece, so that `f32` does not lose single cells in a large total.
        for (x, y) in part.blocks(self.level).points() {
            let within = Area::block(x, y, self.level).intersection(part);
            let rows = (within.y0..within.y1).map(|y| self.rasterizer.row(within.x0, y, within.width()));
            self.texels[self.area.index(x, y)] +=
                rows.map(|row| row.iter().sum::<Vec4>()).sum::<Vec4>() * weight;
        }
    }
}
