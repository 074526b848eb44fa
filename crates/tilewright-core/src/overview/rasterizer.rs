//! Compositing a run's layers, in one piece of samples at a time.

use glam::{DAffine2, DVec2, Vec4};

use super::OverviewStyle;
use super::run::{Run, RunLayer};
use super::splats::SplatCache;
use crate::basics::area::Area;
use crate::basics::color::premultiplied;
use crate::display::colors::{Node, Shading};
use crate::display::layout::lay_out;
use crate::display::tiles::{DisplayLayer, DisplayTile};
use crate::model::cells::CellPlanes;
use crate::model::value::tint_of_word;
use crate::raster::quarters::Quarters;

/// Samples are painted in pieces of about `1 << PIECE_SHIFT` a side, which fit a core's cache.
pub(super) const PIECE_SHIFT: u32 = 7;
/// What a quad costs, in cells of a plain layer.
pub(super) const QUAD_COST: u64 = 16;

pub(super) struct Rasterizer<'a> {
    run: &'a Run,
    /// A texel of level 0 is `1 << finer` samples across.
    finer: u32,
    part: Area,
    /// The part's samples, with a border of one into which aligned tiles may overhang.
    samples: Vec<Vec4>,
    /// One cache for each layer of the run.
    splats: Vec<SplatCache>,
    /// The slots' mean colours, fetched on first use.
    quarters: Option<Quarters<'a>>,
    tiles: Vec<DisplayTile>,
    words: Vec<u32>,
}

impl<'a> Rasterizer<'a> {
    pub fn new(run: &'a Run, finer: u32) -> Self {
        let spacing = run.texel / f64::from(1 << finer);
        let splats =
            run.run_layers.iter().map(|run_layer| SplatCache::new(run, run_layer, spacing)).collect();
        Self {
            run,
            finer,
            part: Area::default(),
            samples: Vec::new(),
            splats,
            quarters: None,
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

    /// Part of a row of the piece's premultiplied samples.
    #[inline]
    pub fn row(&self, x: i64, y: i64, length: usize) -> &[Vec4] {
        &self.samples[self.part.grown(1, 1).index(x, y)..][..length]
    }

    /// Composites the run's layer at `index`, with the cells of `planes`, over the piece. Gives the cost in cells.
    pub fn paint(&mut self, index: usize, planes: &CellPlanes) -> u64 {
        let (run, bordered) = (self.run, self.part.grown(1, 1));
        let run_layer = &run.run_layers[index];
        match run.style {
            OverviewStyle::Aligned => self.paint_quarters(run_layer, planes),
            OverviewStyle::Colors => {
                self.paint_colors(run_layer, planes);
                self.part.count()
            }
            OverviewStyle::Upright | OverviewStyle::Sloped => {
                let pixels = run.pixels_under(run_layer, self.part.blocks(self.finer));
                let quads = lay_out(&run_layer.layer, planes, &run.art, pixels);
                for placed in &quads {
                    self.splats[index].composite(run, placed, bordered, &mut self.samples);
                }
                self.part.count().max(QUAD_COST * quads.len() as u64)
            }
        }
    }

    fn paint_quarters(&mut self, run_layer: &RunLayer, planes: &CellPlanes) -> u64 {
        let (run, part, bordered) = (self.run, self.part, self.part.grown(1, 1));
        let source = DisplayLayer::new(&run_layer.layer, planes, run.art.atlas_data());
        let shown = part.intersection(run_layer.extent(run.texel, run.style));
        let corner = run_layer.whole_shift() + i64::from(source.is_terrain());
        let tiles = shown.moved(-corner.x, -corner.y).blocks(1);
        if tiles.is_empty() {
            return 0;
        }
        let covered = tiles.scaled(1).moved(corner.x, corner.y);
        // Terrain overhangs the map by half a cell. Where that is inside the piece, it is put back after.
        let before = (covered.intersection(part) != shown).then(|| self.samples.clone());
        let quarters = self.quarters.get_or_insert_with(|| Quarters::new(run.art.atlas_data(), run.space));
        let cells = tiles.grown(0, 1);
        let tints = source.tints_near(tiles).map(|_| {
            let tints = planes.tints.to_words(cells).into_iter();
            tints.map(|word| premultiplied(tint_of_word(word), run.space)).collect::<Vec<_>>()
        });
        let mut cost = 0;
        for slice in source.bottom_up(tiles) {
            cost += tiles.count();
            slice.resolve(tiles, &mut self.tiles, &mut self.words);
            for (row, y) in self.tiles.chunks_exact(tiles.width()).zip(tiles.y0..) {
                let samples = &mut self.samples[bordered.index(covered.x0, 2 * y + corner.y)..];
                let rows = samples.split_at_mut(bordered.width()).into();
                let Some(tints) = &tints else {
                    composite_row(&slice, quarters, run_layer.tint, row, rows, |_, quarters| quarters);
                    continue;
                };
                // The quarters of a terrain's display tile lie in four cells, and a tile's in one.
                let (tints, step) = (&tints[cells.index(cells.x0, y)..], usize::from(slice.is_terrain()));
                composite_row(&slice, quarters, run_layer.tint, row, rows, |x, quarters| {
                    std::array::from_fn(|at| {
                        quarters[at] * tints[x + step * (at % 2 + at / 2 * cells.width())]
                    })
                });
            }
        }
        for (before, (x, y)) in before.iter().flatten().zip(bordered.points()) {
            if !shown.contains(x, y) {
                self.samples[bordered.index(x, y)] = *before;
            }
        }
        cost
    }

    /// A colour layer is alone in its run, so it is not shifted and there is nothing under it.
    fn paint_colors(&mut self, run_layer: &RunLayer, planes: &CellPlanes) {
        let (run, layer, bordered) = (self.run, &run_layer.layer, self.part.grown(1, 1));
        let source = DisplayLayer::new(layer, planes, run.art.atlas_data());
        let node_from_sample = layer.geometry.pixel_from_node().inverse() * DAffine2::from_scale(run.texel);
        let area =
            Area::around(self.part.corners().map(|at| node_from_sample.transform_point2(at))).grown(0, 1);
        source.resolve(area, &mut self.tiles, &mut self.words);
        let mut last = (DisplayTile::default(), Node::default());
        let node = |&tile: &DisplayTile| {
            if tile != last.0 {
                last = (tile, Node::new(tile, run.space));
            }
            last.1
        };
        let nodes: Vec<Node> = self.tiles.iter().map(node).collect();
        let (shading, [least, end]) = (Shading::of(layer), source.clip());
        for (x, y) in self.part.points() {
            // The sample is nudged off the centre, so that it never lies exactly on an edge between cells.
            let at = node_from_sample.transform_point2(DVec2::new(x as f64 + 0.5001, y as f64 + 0.50007));
            if (at.cmpge(least) & at.cmplt(end)).all() {
                let (tile, within) = (at.floor().as_i64vec2(), (at - at.floor()).as_vec2());
                let color = shading
                    .color(tile, within, |right, down| nodes[area.index(tile.x + right, tile.y + down)]);
                self.samples[bordered.index(x, y)] = color * run_layer.tint;
            }
        }
    }
}

/// Composites a row of display tiles over two rows of samples. `tinted` is given each one's column and quarters.
#[inline]
fn composite_row(
    source: &DisplayLayer,
    quarters: &Quarters,
    tint: Vec4,
    tiles: &[DisplayTile],
    [upper, lower]: [&mut [Vec4]; 2],
    tinted: impl Fn(usize, [Vec4; 4]) -> [Vec4; 4],
) {
    let mut last = (DisplayTile::default(), [Vec4::ZERO; 4]);
    let (upper, lower) = (upper.as_chunks_mut::<2>().0, lower.as_chunks_mut::<2>().0);
    let over = |above: Vec4, below: Vec4| above + below * (1.0 - above.w);
    for (x, &tile) in tiles.iter().enumerate() {
        if tile.is_empty() {
            continue;
        }
        if tile != last.0 {
            last = (tile, quarters.of(tile, source.is_terrain()).map(|quarter| quarter * tint));
        }
        let ([a, b, c, d], upper, lower) = (tinted(x, last.1), &mut upper[x], &mut lower[x]);
        (*upper, *lower) = ([over(a, upper[0]), over(b, upper[1])], [over(c, lower[0]), over(d, lower[1])]);
    }
}
