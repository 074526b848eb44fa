//! About one cell for each texel: a quick preview, and all that a generator can give of a wide area.

use std::sync::Arc;
use std::time::Duration;

use glam::{DVec2, Vec4};
use rustc_hash::FxHashMap;

use super::OverviewStyle;
use super::run::{Run, RunLayer};
use crate::basics::area::Area;
use crate::basics::color::premultiplied;
use crate::display::quad::PlacedQuad;
use crate::display::tiles::DisplayLayer;
use crate::model::art::image_table::part_number;
use crate::model::cells::{CHUNK_SHIFT, CellBuffer, CellPlanes, Grid, by_cell};
use crate::model::value::{Stored, TILE_NUMBER, tint_of_word};
use crate::raster::quarters::Quarters;
use crate::{Color, LayerKind};

/// The premultiplied texels of `area` on `level`, in reading order. A texel is at least a cell there. Generated cells
/// are sampled, and every other cell counts by its share of its texel, so a road shows however the samples fall.
pub(super) fn draw(run: &Run, area: Area, level: u32, failure: &mut Option<Arc<str>>) -> Vec<Vec4> {
    paint(run, area, level, true, failure)
}

/// As [`draw`], but quicker, since all layers are sampled.
pub(super) fn preview(run: &Run, area: Area, level: u32, failure: &mut Option<Arc<str>>) -> Vec<Vec4> {
    paint(run, area, level, false, failure)
}

fn paint(run: &Run, area: Area, level: u32, counts_all: bool, failure: &mut Option<Arc<str>>) -> Vec<Vec4> {
    // A sample stands for a square of `1 << shift` cells a side, and is the first of them.
    let shift = level.saturating_sub(run.cell_level).min(31);
    let samples_of = |run_layer: &RunLayer| {
        let Area { x0, y0, .. } =
            run_layer.layer.cells.moved((1 << shift) - 1, (1 << shift) - 1).blocks(shift);
        let existing = Area { x0, y0, ..run_layer.layer.cells.blocks(shift) };
        let pixels = run.pixels_under(run_layer, area.scaled(level));
        run_layer.layer.geometry.cells_under(pixels).blocks(shift).intersection(existing)
    };
    let generated = run.generate(1 << shift, |run_layer| Some(samples_of(run_layer)), failure);
    let mut texels = vec![Vec4::ZERO; area.count() as usize];
    for (run_layer, generated) in run.run_layers.iter().zip(generated) {
        let (layer, content) = (&run_layer.layer, &run_layer.layer.content);
        let mut palette =
            Palette { run, run_layer, quarters: None, last: (0, Vec4::ZERO), known: Default::default() };
        let cells = generated.unwrap_or_else(|| match content.generated.is_none() && !counts_all {
            true => content.planes.sample(samples_of(run_layer), shift),
            false => CellBuffer::empty(samples_of(run_layer)),
        });
        let (samples, sampled) = (cells.area, palette.colors(&cells));
        let counted = match &content.generated {
            Some(it) => Some((&it.edits, [&it.edited, &it.tinted])),
            None => counts_all.then_some((&content.planes, [&content.planes.words, &content.planes.tints])),
        };
        let colors = match counted {
            Some((planes, marks)) => mix_in(planes, marks, &sampled, shift, &mut palette),
            None => sampled.tinted(),
        };
        let size = run.texel * f64::from(level).exp2();
        for (below, (x, y)) in texels.iter_mut().zip(area.points()) {
            let at = layer
                .geometry
                .cell_at((DVec2::new(x as f64, y as f64) + 0.5) * size - run_layer.shift * run.texel)
                >> shift;
            if samples.contains(at.x, at.y) {
                let above = colors[samples.index(at.x, at.y)] * run_layer.tint;
                *below = above + *below * (1.0 - above.w);
            }
        }
        if layer.kind() == LayerKind::Objects {
            add_objects(run, run_layer, area, level, &mut texels);
        }
    }
    texels
}

/// The premultiplied colours of an area's cells or samples, with their tints kept apart.
struct Colors {
    area: Area,
    colors: Vec<Vec4>,
    /// Each cell's tint. It is empty if there are none.
    tints: Vec<Vec4>,
}

impl Colors {
    #[inline]
    fn tint(&self, at: usize) -> Vec4 {
        self.tints.get(at).copied().unwrap_or(Vec4::ONE)
    }

    fn tinted(&self) -> Vec<Vec4> {
        self.colors.iter().enumerate().map(|(at, color)| color * self.tint(at)).collect()
    }
}

/// The `sampled` colours, with the cells of `planes` mixed in, each by its share of its sample. The two `marks` are not
/// 0 where a cell's value counts, and where its tint does.
fn mix_in(
    planes: &CellPlanes,
    marks: [&Grid; 2],
    sampled: &Colors,
    shift: u32,
    palette: &mut Palette,
) -> Vec<Vec4> {
    let (cells, share, mut colors) =
        (sampled.area.scaled(shift), 0.25f32.powi(shift as i32), sampled.tinted());
    let mut chunks = marks.map(|marks| marks.chunks_in(cells)).concat();
    chunks.sort_unstable_by_key(|&(x, y)| (y, x));
    chunks.dedup();
    for (x, y) in chunks {
        let area = Area::block(x, y, CHUNK_SHIFT).intersection(cells);
        let ([written, tinted], own) =
            (marks.map(|marks| marks.to_words(area)), palette.colors(&planes.read(area)));
        for (cell, (x, y)) in area.points().enumerate().filter(|&(cell, _)| written[cell] | tinted[cell] != 0)
        {
            let at = sampled.area.index(x >> shift, y >> shift);
            let color = if written[cell] == 0 { sampled.colors[at] } else { own.colors[cell] };
            let tint = if tinted[cell] == 0 { sampled.tint(at) } else { own.tint(cell) };
            colors[at] += (color * tint - sampled.colors[at] * sampled.tint(at)) * share;
        }
    }
    colors
}

/// Spreads each object's mean colour over the texels that its box touches.
fn add_objects(run: &Run, run_layer: &RunLayer, area: Area, level: u32, texels: &mut [Vec4]) {
    let size = run.texel * f64::from(level).exp2();
    let objects = run_layer.layer.content.objects.drawn_in(run.pixels_under(run_layer, area.scaled(level)));
    for placed in objects.filter_map(|(key, object)| PlacedQuad::of_object(key, object, &run.art)) {
        let touched = Area::around(
            placed.pixels().corners().map(|corner| (corner + run_layer.shift * run.texel) / size),
        );
        let share = (placed.half.as_dvec2() * 2.0 / size).element_product().abs() / touched.count() as f64;
        let above = mean_of(run, placed.image)
            * run_layer.tint
            * (share.min(1.0) as f32 * f32::from(placed.tint.a) / 255.0);
        for (x, y) in touched.intersection(area).points() {
            let below = &mut texels[area.index(x, y)];
            *below = above + *below * (1.0 - above.w);
        }
    }
}

fn mean_of(run: &Run, image: u32) -> Vec4 {
    run.art.image_table().image_at(image, Duration::ZERO, run.space).map_or(Vec4::ZERO, |image| image.mean())
}

/// A cache of each word's mean colour, for a cell whose neighbours hold the same word.
struct Palette<'a> {
    run: &'a Run,
    run_layer: &'a RunLayer,
    /// The slots' mean colours, fetched on first use.
    quarters: Option<Quarters<'a>>,
    last: (u32, Vec4),
    known: FxHashMap<u32, Vec4>,
}

impl Palette<'_> {
    fn colors(&mut self, cells: &CellBuffer) -> Colors {
        let mut colors: Vec<Vec4> = cells.words.iter().map(|&word| self.color(word)).collect();
        for stack in by_cell(&cells.stacks) {
            let tiles = stack.iter().map(|(_, it)| self.color(it.tile().0.get()) * it.opacity());
            colors[cells.index(stack[0].0)] =
                tiles.fold(Vec4::ZERO, |below, above| above + below * (1.0 - above.w));
        }
        let tints =
            cells.tints.iter().map(|&word| premultiplied(tint_of_word(word), self.run.space)).collect();
        Colors { area: cells.area, colors, tints }
    }

    #[inline]
    fn color(&mut self, word: u32) -> Vec4 {
        if word == 0 {
            return Vec4::ZERO;
        }
        if word != self.last.0 {
            let color = self.known.get(&word).copied().unwrap_or_else(|| self.compute_color(word));
            self.last = (word, color);
        }
        self.last.1
    }

    fn compute_color(&mut self, word: u32) -> Vec4 {
        let (Run { art, space, style, .. }, layer) = (self.run, &self.run_layer.layer);
        let source = DisplayLayer::new(layer, &layer.content.planes, art.atlas_data());
        let (image, size) = match (style, layer.kind()) {
            (OverviewStyle::Colors, _) => return premultiplied(Color::from_word(word), *space),
            (OverviewStyle::Aligned, _) => {
                let quarters = self.quarters.get_or_insert_with(|| Quarters::new(art.atlas_data(), *space));
                return quarters.mean(source.uniform_tile(word), source.is_terrain());
            }
            (_, LayerKind::Terrain) => (
                part_number(art, source.uniform_tile(word).parts()[0], glam::UVec2::ZERO),
                layer.geometry.size.as_vec2(),
            ),
            _ => (word & TILE_NUMBER, art.pose(word, layer.geometry.size).half.abs() * 2.0),
        };
        // What reaches past the cell is counted in it, as its neighbours do the same.
        let color = mean_of(self.run, image) * (size.element_product() / layer.geometry.cell_area() as f32);
        *self.known.entry(word).or_insert(color / color.w.max(1.0))
    }
}
