//! About one cell for each texel: a quick draft, and all that a generator can give of a wide area.

use std::sync::Arc;
use std::time::Duration;

use glam::{DVec2, Vec4};
use rustc_hash::FxHashMap;

use super::Style;
use super::run::{Member, Run};
use crate::area::Area;
use crate::art::gallery::part_number;
use crate::cells::{CHUNK_SHIFT, Grid};
use crate::color::premultiplied;
use crate::plan::Source;
use crate::value::{Stored, TILE_NUMBER};
use crate::{Color, LayerKind};

/// The premultiplied texels of `area` on `level`, in reading order. A texel is at least a cell there. Generated
/// land is sampled, and every other cell counts by its share of its texel, so a road shows however the samples fall.
pub(super) fn draw(run: &Run, area: Area, level: u32, failure: &mut Option<Arc<str>>) -> Vec<Vec4> {
    paint(run, area, level, true, failure)
}

/// The same, but all layers are sampled.
pub(super) fn draft(run: &Run, area: Area, level: u32, failure: &mut Option<Arc<str>>) -> Vec<Vec4> {
    paint(run, area, level, false, failure)
}

fn paint(run: &Run, area: Area, level: u32, counts_all: bool, failure: &mut Option<Arc<str>>) -> Vec<Vec4> {
    // A sample stands for a square of `1 << shift` cells a side, and is the first of them.
    let shift = level.saturating_sub(run.cell_level).min(31);
    let samples_of = |member: &Member| {
        let Area { x0, y0, .. } = member.layer.cells.moved((1 << shift) - 1, (1 << shift) - 1).blocks(shift);
        let existing = Area { x0, y0, ..member.layer.cells.blocks(shift) };
        let pixels = run.pixels_under(member, area.scaled(level));
        member.layer.geometry.cells_under(pixels).blocks(shift).intersection(existing)
    };
    let generated = run.generate(1 << shift, |member| Some(samples_of(member)), failure);
    let mut texels = vec![Vec4::ZERO; area.count() as usize];
    for (member, generated) in run.members.iter().zip(generated) {
        let (layer, mut palette) =
            (&member.layer, Palette { run, member, last: (0, Vec4::ZERO), known: Default::default() });
        let (samples, words) = generated.unwrap_or_else(|| {
            let samples = samples_of(member);
            let is_sampled = layer.generated.is_none() && !counts_all;
            let word =
                |(x, y): (i64, i64)| if is_sampled { layer.grid.get(x << shift, y << shift) } else { 0 };
            (samples, samples.points().map(word).collect())
        });
        let mut colors: Vec<Vec4> = words.into_iter().map(|word| palette.color(word)).collect();
        match &layer.generated {
            Some(it) => mix_in([&it.edited, &it.edits], samples, shift, &mut colors, &mut palette),
            None if counts_all => mix_in([&layer.grid; 2], samples, shift, &mut colors, &mut palette),
            None => {}
        }
        let size = run.texel * f64::from(level).exp2();
        for (below, (x, y)) in texels.iter_mut().zip(area.points()) {
            let at = layer
                .geometry
                .cell_at((DVec2::new(x as f64, y as f64) + 0.5) * size - member.shift * run.texel)
                >> shift;
            if samples.contains(at.x, at.y) {
                let above = colors[samples.index(at.x, at.y)] * member.tint;
                *below = above + *below * (1.0 - above.w);
            }
        }
        if layer.kind() == LayerKind::Objects {
            add_objects(run, member, area, level, &mut texels);
        }
    }
    texels
}

/// The cells of `words` where `marked` is not 0 each count by their share of their sample.
fn mix_in(
    [marked, words]: [&Grid; 2],
    samples: Area,
    shift: u32,
    colors: &mut [Vec4],
    palette: &mut Palette,
) {
    let cells = samples.scaled(shift);
    let chunks = marked.chunks_in(cells);
    if chunks.is_empty() {
        return;
    }
    let (land, share) = (colors.to_vec(), 0.25f32.powi(shift as i32));
    for (x, y) in chunks {
        let [marked, words] = [marked, words].map(|grid| grid.chunk(x, y).to_words());
        for (((x, y), marked), word) in Area::block(x, y, CHUNK_SHIFT).points().zip(marked).zip(words) {
            if marked != 0 && cells.contains(x, y) {
                let at = samples.index(x >> shift, y >> shift);
                colors[at] += (palette.color(word) - land[at]) * share;
            }
        }
    }
}

/// Spreads each object's mean colour over the texels that its box touches.
fn add_objects(run: &Run, member: &Member, area: Area, level: u32, texels: &mut [Vec4]) {
    let size = run.texel * f64::from(level).exp2();
    let mut items: Vec<_> =
        member.layer.scatter.near(run.pixels_under(member, area.scaled(level)), Area::default()).collect();
    items.sort_unstable_by_key(|item| item.order);
    for laid in items.into_iter().map(|item| &item.laid) {
        let touched =
            Area::around(laid.pixels().corners().map(|corner| (corner + member.shift * run.texel) / size));
        let share = (laid.half.as_dvec2() * 2.0 / size).element_product().abs() / touched.count() as f64;
        let above = mean_of(run, laid.picture)
            * member.tint
            * (share.min(1.0) as f32 * f32::from(laid.opacity) / 255.0);
        for (x, y) in touched.intersection(area).points() {
            let below = &mut texels[area.index(x, y)];
            *below = above + *below * (1.0 - above.w);
        }
    }
}

fn mean_of(run: &Run, picture: u32) -> Vec4 {
    let gallery = run.art.gallery();
    gallery
        .picture(gallery.frame(picture, Duration::ZERO), run.space)
        .map_or(Vec4::ZERO, |picture| picture.mean())
}

/// The mean colour of a cell among cells like itself.
struct Palette<'a> {
    run: &'a Run,
    member: &'a Member,
    last: (u32, Vec4),
    known: FxHashMap<u32, Vec4>,
}

impl Palette<'_> {
    #[inline]
    fn color(&mut self, word: u32) -> Vec4 {
        if word == 0 {
            return Vec4::ZERO;
        }
        if word != self.last.0 {
            let color = self.known.get(&word).copied().unwrap_or_else(|| self.work_out(word));
            self.last = (word, color);
        }
        self.last.1
    }

    fn work_out(&mut self, word: u32) -> Vec4 {
        let (Run { art, space, style, .. }, layer) = (self.run, &self.member.layer);
        let source = Source::new(layer, &layer.grid, art.bank());
        let (picture, size) = match (style, layer.kind()) {
            (Style::Colors, _) => return premultiplied(Color::from_word(word), *space),
            (Style::Aligned, _) => {
                return art.bank().quarters(*space).mean(source.alone(word), source.is_terrain());
            }
            (_, LayerKind::Terrain) => (
                part_number(art, source.alone(word).parts()[0], glam::UVec2::ZERO),
                layer.geometry.size.as_vec2(),
            ),
            _ => (word & TILE_NUMBER, art.pose(word, layer.geometry.size).half.abs() * 2.0),
        };
        // What reaches past the cell is counted in it, as its neighbours do the same.
        let color = mean_of(self.run, picture) * (size.element_product() / layer.geometry.cell_area() as f32);
        *self.known.entry(word).or_insert(color / color.w.max(1.0))
    }
}
