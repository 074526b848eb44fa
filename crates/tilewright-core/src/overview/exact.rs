//! The true mean of every cell under a texel.

use glam::Vec4;

use super::run::{Member, Run};
use crate::area::Area;
use crate::cells::{CHUNK_SHIFT, Grid};
use crate::plan::{Quarters, Resolved, Source};

/// Level 0 is drawn in pieces of at most this many texels a side, which fit a core's cache.
const PIECE_SIDE: i64 = 128;

/// The premultiplied texels of `area` on `level`, in reading order.
pub(super) fn draw(run: &Run, area: Area, level: u32) -> Vec<Vec4> {
    let grids = grids(run, area.scaled(level));
    let mut painter = Painter {
        run,
        grids: &grids,
        quarters: run.bank.quarters(run.space),
        area,
        level,
        sums: vec![Vec4::ZERO; area.count() as usize],
        piece: Vec::new(),
        tiles: Vec::new(),
        words: Vec::new(),
    };
    painter.visit(area.scaled(level).intersection(run.extent()));
    painter.sums
}

/// Each member's cells, with generated land that is not loaded made for the occasion.
fn grids(run: &Run, area: Area) -> Vec<Grid> {
    let lacking = |member: &Member| {
        let (cells, loaded) =
            (member.cells_under(area).intersection(run.cells), &member.layer.generated.as_ref()?.loaded);
        (!cells.blocks(CHUNK_SHIFT).points().all(|chunk| loaded.contains(&chunk))).then_some(cells)
    };
    let grid = |(member, words): (&Member, Option<Vec<u32>>)| match (
        words,
        lacking(member),
        &member.layer.generated,
    ) {
        (Some(mut words), Some(cells), Some(generated)) => {
            generated.overlay(cells, &mut words);
            Grid::from_words(cells, &words)
        }
        _ => member.layer.grid.clone(),
    };
    run.members.iter().zip(run.generate(1, lacking)).map(grid).collect()
}

struct Painter<'a> {
    run: &'a Run,
    grids: &'a [Grid],
    quarters: &'a Quarters,
    area: Area,
    level: u32,
    sums: Vec<Vec4>,
    /// A piece of level 0, with a border into which tiles may overhang.
    piece: Vec<Vec4>,
    tiles: Vec<Resolved>,
    words: Vec<u32>,
}

impl Painter<'_> {
    /// Halves `part` until it is a piece, and skips what is empty, so that a sparse world costs its cells.
    fn visit(&mut self, part: Area) {
        let has_cells = |(member, grid): (&Member, &Grid)| grid.signature(member.cells_under(part)) != 0;
        if part.is_empty() || !self.run.members.iter().zip(self.grids).any(has_cells) {
            return;
        }
        let (width, height) = (part.x1 - part.x0, part.y1 - part.y0);
        if width.max(height) <= PIECE_SIDE + 2 {
            self.paint(part);
            self.add_to_sums(part);
            return;
        }
        // On the grid of pieces, which is that of chunks.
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

    fn paint(&mut self, part: Area) {
        let bordered = part.grown(1, 1);
        self.piece.clear();
        self.piece.resize(bordered.count() as usize, Vec4::ZERO);
        for (member, grid) in self.run.members.iter().zip(self.grids) {
            let source = self.run.source(member, grid);
            let (shown, corner) = (
                part.intersection(member.texels_of(self.run.cells)),
                member.shift + i64::from(source.is_terrain()),
            );
            let tiles = shown.moved(-corner.x, -corner.y).blocks(1);
            if tiles.is_empty() || grid.signature(member.cells_under(shown)) == 0 {
                continue;
            }
            source.resolve(tiles, &mut self.tiles, &mut self.words);
            let covered = tiles.scaled(1).moved(corner.x, corner.y);
            // Terrain overhangs the map by half a cell. Where that is inside the piece, it is put back after.
            let overhang = covered.intersection(part) != shown;
            let before = overhang.then(|| self.piece.clone());
            let stride = bordered.width();
            for (row, y) in self.tiles.chunks_exact(tiles.width()).zip((covered.y0..).step_by(2)) {
                let (upper, lower) = self.piece[bordered.index(covered.x0, y)..].split_at_mut(stride);
                lay_row(&source, self.quarters, member.tint, row, upper, lower);
            }
            for (before, (x, y)) in before.iter().flatten().zip(bordered.points()) {
                if !shown.contains(x, y) {
                    self.piece[bordered.index(x, y)] = *before;
                }
            }
        }
    }

    fn add_to_sums(&mut self, part: Area) {
        let (bordered, level) = (part.grown(1, 1), self.level);
        let weight = 0.25f32.powi(level as i32);
        // Summed by row and then by piece, so that `f32` does not lose single cells in a large total.
        let texels = part.blocks(level);
        for (x, y) in texels.points() {
            let within = Area::block(x, y, level).intersection(part);
            let rows =
                (within.y0..within.y1).map(|y| &self.piece[bordered.index(within.x0, y)..][..within.width()]);
            self.sums[self.area.index(x, y)] +=
                rows.map(|row| row.iter().sum::<Vec4>()).sum::<Vec4>() * weight;
        }
    }
}

#[inline]
fn lay_row(
    source: &Source,
    quarters: &Quarters,
    tint: Vec4,
    tiles: &[Resolved],
    upper: &mut [Vec4],
    lower: &mut [Vec4],
) {
    let mut last = (Resolved::default(), [Vec4::ZERO; 4]);
    for ((&tile, upper), lower) in
        tiles.iter().zip(upper.as_chunks_mut::<2>().0).zip(lower.as_chunks_mut::<2>().0)
    {
        if tile.is_empty() {
            continue;
        }
        if tile != last.0 {
            last = (tile, quarters.of(tile, source.is_terrain()).map(|quarter| quarter * tint));
        }
        for (below, above) in upper.iter_mut().chain(lower).zip(last.1) {
            *below = above + *below * (1.0 - above.w);
        }
    }
}
