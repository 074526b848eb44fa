//! Laying a run's layers over each other, in one piece of samples at a time.

use glam::{DAffine2, DVec2, Vec4};

use super::Style;
use super::run::{Member, Run};
use super::stencils::Stencils;
use crate::area::Area;
use crate::cells::Grid;
use crate::plan::quads::lay_out;
use crate::plan::{Node, Quarters, Resolved, Shading, Source};

pub(super) struct Painter<'a> {
    run: &'a Run,
    /// A texel of level 0 is `1 << finer` samples across.
    finer: u32,
    part: Area,
    /// The part's samples, with a border of one into which aligned tiles may overhang.
    samples: Vec<Vec4>,
    /// For each member.
    stencils: Vec<Stencils>,
    tiles: Vec<Resolved>,
    words: Vec<u32>,
}

impl<'a> Painter<'a> {
    pub fn new(run: &'a Run, finer: u32) -> Self {
        let spacing = run.texel / f64::from(1 << finer);
        let stencils = run.members.iter().map(|member| Stencils::new(run, member, spacing)).collect();
        Self {
            run,
            finer,
            part: Area::default(),
            samples: Vec::new(),
            stencils,
            tiles: Vec::new(),
            words: Vec::new(),
        }
    }

    /// Starts a clear piece.
    pub fn start(&mut self, part: Area) {
        self.part = part;
        self.samples.clear();
        self.samples.resize(part.grown(1, 1).count() as usize, Vec4::ZERO);
    }

    /// Some of its premultiplied samples.
    #[inline]
    pub fn row(&self, x: i64, y: i64, length: usize) -> &[Vec4] {
        &self.samples[self.part.grown(1, 1).index(x, y)..][..length]
    }

    /// Lays the member at `index`, with the cells of `grid`, over the piece.
    pub fn paint(&mut self, index: usize, grid: &Grid) {
        let (run, bordered) = (self.run, self.part.grown(1, 1));
        let member = &run.members[index];
        match run.style {
            Style::Aligned => self.paint_quarters(member, grid),
            Style::Colors => self.paint_colors(member, grid),
            Style::Upright | Style::Sloped => {
                let pixels = run.pixels_under(member, self.part.blocks(self.finer));
                for laid in lay_out(&member.layer, grid, &run.art, pixels) {
                    self.stencils[index].lay(run, &laid, bordered, &mut self.samples);
                }
            }
        }
    }

    fn paint_quarters(&mut self, member: &Member, grid: &Grid) {
        let (run, part, bordered) = (self.run, self.part, self.part.grown(1, 1));
        let source = Source::new(&member.layer, grid, run.art.bank());
        let shown = part.intersection(member.extent(run.texel, run.style));
        let corner = member.whole_shift() + i64::from(source.is_terrain());
        let tiles = shown.moved(-corner.x, -corner.y).blocks(1);
        if tiles.is_empty() {
            return;
        }
        source.resolve(tiles, &mut self.tiles, &mut self.words);
        let covered = tiles.scaled(1).moved(corner.x, corner.y);
        // Terrain overhangs the map by half a cell. Where that is inside the piece, it is put back after.
        let before = (covered.intersection(part) != shown).then(|| self.samples.clone());
        let quarters = run.art.bank().quarters(run.space);
        for (row, y) in self.tiles.chunks_exact(tiles.width()).zip((covered.y0..).step_by(2)) {
            let (upper, lower) = self.samples[bordered.index(covered.x0, y)..].split_at_mut(bordered.width());
            lay_row(&source, quarters, member.tint, row, upper, lower);
        }
        for (before, (x, y)) in before.iter().flatten().zip(bordered.points()) {
            if !shown.contains(x, y) {
                self.samples[bordered.index(x, y)] = *before;
            }
        }
    }

    /// A colour layer is alone in its run, so it is not shifted and there is nothing under it.
    fn paint_colors(&mut self, member: &Member, grid: &Grid) {
        let (run, layer, bordered) = (self.run, &member.layer, self.part.grown(1, 1));
        let source = Source::new(layer, grid, run.art.bank());
        let node_from_sample = layer.geometry.pixel_from_node().inverse() * DAffine2::from_scale(run.texel);
        let area =
            Area::around(self.part.corners().map(|at| node_from_sample.transform_point2(at))).grown(0, 1);
        source.resolve(area, &mut self.tiles, &mut self.words);
        let mut last = (Resolved::default(), Node::default());
        let node = |&tile: &Resolved| {
            if tile != last.0 {
                last = (tile, Node::new(tile, run.space));
            }
            last.1
        };
        let nodes: Vec<Node> = self.tiles.iter().map(node).collect();
        let (shading, [least, end]) = (Shading::of(layer), source.clip());
        for (x, y) in self.part.points() {
            // Off the centre by a little, where ties between cells fall evenly to neither side.
            let at = node_from_sample.transform_point2(DVec2::new(x as f64 + 0.5001, y as f64 + 0.50007));
            if (at.cmpge(least) & at.cmplt(end)).all() {
                let (tile, within) = (at.floor().as_i64vec2(), (at - at.floor()).as_vec2());
                let color = shading
                    .color(tile, within, |right, down| nodes[area.index(tile.x + right, tile.y + down)]);
                self.samples[bordered.index(x, y)] = color * member.tint;
            }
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
