//! The picture of uniform land, which is painted once and then repeated.

use glam::Vec4;
use rustc_hash::FxHashMap;

use super::OverviewStyle;
use super::budget::{Budget, CELLS_PER_JOB};
use super::rasterizer::{PIECE_SHIFT, Rasterizer};
use super::run::Run;
use crate::basics::area::Area;
use crate::display::uniform::{Period, UniformCells};
use crate::model::cells::CellPlanes;

/// The most samples in one repeat.
const LARGEST: u64 = 1 << 16;
/// Land that does not repeat, as with random variants, is taken for its mean colour once a texel is `1 << MEAN_SHIFT`
/// cells a side. So many cells differ from that mean by about a rounding at most.
const MEAN_SHIFT: u32 = 7;
/// Samples lie on multiples of this fraction of a pixel.
const SUBPIXELS: u64 = 256;

/// One repeat of a picture.
pub(super) struct Tiling {
    period: Period,
    colors: Vec<Vec4>,
}

impl Tiling {
    #[inline]
    pub fn at(&self, x: i64, y: i64) -> Vec4 {
        let (x, y) = self.period.wrap(x, y);
        self.colors[self.period.area().index(x, y)]
    }

    fn halved(&self) -> Self {
        let mean = |(x, y)| Area::block(x, y, 1).points().map(|(x, y)| self.at(x, y)).sum::<Vec4>() / 4.0;
        let period = self.period.in_steps_of([2; 2]);
        Self { period, colors: period.area().points().map(mean).collect() }
    }
}

/// The patterns that a job has met, for one level of one run.
pub(super) struct Patterns<'a> {
    run: &'a Run,
    level: u32,
    finer: u32,
    /// By the cells of each layer: the samples, and as many of their mipmaps as have been asked for.
    known: FxHashMap<Vec<UniformCells>, Option<Vec<Tiling>>>,
    known_samples: usize,
}

impl<'a> Patterns<'a> {
    /// A texel of level 0 is `1 << finer` samples across.
    pub fn new(run: &'a Run, level: u32, finer: u32) -> Self {
        Self { run, level, finer, known: FxHashMap::default(), known_samples: 0 }
    }

    /// The means of squares of `1 << shift` samples a side, where the run's layers hold these cells.
    pub fn get(&mut self, cells: Vec<UniformCells>, shift: u32, budget: &mut Budget) -> Option<&Tiling> {
        if !self.known.contains_key(&cells) {
            if self.known_samples > 2 * LARGEST as usize {
                (self.known, self.known_samples) = Default::default();
            }
            let samples = self.paint(&cells, budget);
            self.known_samples += samples.as_ref().map_or(0, |it| it.colors.len());
            self.known.insert(cells.clone(), samples.map(|samples| vec![samples]));
        }
        let mips = self.known.get_mut(&cells)?.as_mut()?;
        while mips.len() <= shift as usize {
            mips.push(mips[mips.len() - 1].halved());
        }
        Some(&mips[shift as usize])
    }

    /// The period in samples.
    fn period(&self, cells: &[UniformCells]) -> Option<Period> {
        let run = self.run;
        run.run_layers.iter().zip(cells).try_fold(Period::ONE, |all, (run_layer, cells)| {
            let spacing = match run.style {
                OverviewStyle::Aligned => run.style.texel(&run_layer.layer.geometry),
                _ => run.texel / f64::from(1 << self.finer),
            };
            let subpixels = Period(cells.period(&run_layer.layer, &run.art)?.0.map(|side| side * SUBPIXELS));
            all.and(subpixels.in_steps_of((spacing * SUBPIXELS as f64).as_u64vec2().into()))
        })
    }

    /// Paints land of its own at the origin, so that a pattern does not depend on where it was first met.
    fn paint(&self, cells: &[UniformCells], budget: &mut Budget) -> Option<Tiling> {
        let period = self.period(cells).filter(|period| period.area().count() <= LARGEST);
        let area = match period {
            Some(period) => period.area(),
            None if self.level < self.run.cell_level + MEAN_SHIFT => return None,
            None => Area::block(0, 0, (self.run.cell_level + MEAN_SHIFT).clamp(9, 10)),
        };
        let (run, mut layers) = (self.run.without_bounds(), Vec::new());
        for (index, cells) in cells.iter().enumerate().filter(|(_, cells)| !cells.is_empty()) {
            let filled = run.cells_under(&run.run_layers[index], area.blocks(self.finer));
            if filled.is_empty() || !Area::ALL_CELLS.covers(filled.grown(1, 1)) {
                return None;
            }
            layers.push((index, CellPlanes::uniform(filled, cells.word, cells.tint)));
        }

        let (mut rasterizer, mut spent) = (Rasterizer::new(&run, self.finer), 0);
        let mut colors = vec![Vec4::ZERO; period.map_or(1, |_| area.count() as usize)];
        for (x, y) in area.blocks(PIECE_SHIFT).points() {
            let piece = Area::block(x, y, PIECE_SHIFT).intersection(area);
            rasterizer.start(piece);
            spent += layers.iter().map(|(index, planes)| rasterizer.paint(*index, planes)).sum::<u64>();
            let rows = (piece.y0..piece.y1).map(|y| (y, rasterizer.row(piece.x0, y, piece.width())));
            if period.is_some() {
                rows.for_each(|(y, row)| colors[area.index(piece.x0, y)..][..row.len()].copy_from_slice(row));
            } else {
                colors[0] +=
                    rows.map(|(_, row)| row.iter().sum::<Vec4>()).sum::<Vec4>() / area.count() as f32;
            }
        }
        // The next job paints it again, so it must leave some of the budget for getting on.
        budget.spent += spent.min(CELLS_PER_JOB / 2);
        Some(Tiling { period: period.unwrap_or(Period::ONE), colors })
    }
}
