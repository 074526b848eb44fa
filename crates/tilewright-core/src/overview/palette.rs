//! Cells as their mean colours.

use glam::Vec4;
use rustc_hash::FxHashMap;

use super::OverviewStyle;
use super::run::{Run, RunLayer};
use crate::basics::area::Area;
use crate::basics::color::premultiplied;
use crate::display::tiles::DisplayLayer;
use crate::model::art::image_table::part_number;
use crate::model::art::playback::Clock;
use crate::model::cells::{CellBuffer, by_cell};
use crate::model::value::{Stored, TILE_NUMBER, tint_of_word};
use crate::raster::quarters::Quarters;
use crate::{Color, LayerKind};

/// The premultiplied colours of an area's cells or samples, with their tints kept apart.
#[derive(Clone)]
pub(super) struct Colors {
    pub area: Area,
    pub colors: Vec<Vec4>,
    /// Each cell's tint. It is empty if there are none.
    tints: Vec<Vec4>,
}

impl Colors {
    #[inline]
    pub fn tint(&self, at: usize) -> Vec4 {
        self.tints.get(at).copied().unwrap_or(Vec4::ONE)
    }

    pub fn tinted(&self) -> Vec<Vec4> {
        self.colors.iter().enumerate().map(|(at, color)| color * self.tint(at)).collect()
    }
}

pub(super) fn mean_of(run: &Run, image: u32) -> Vec4 {
    run.art
        .image_table()
        .image_at(image, &Clock::default(), run.space)
        .map_or(Vec4::ZERO, |image| image.mean())
}

/// A cache of each word's mean colour, for a cell whose neighbours hold the same word.
pub(super) struct Palette<'a> {
    run: &'a Run,
    run_layer: &'a RunLayer,
    /// The slots' mean colours, fetched on first use.
    quarters: Option<Quarters<'a>>,
    last: (u32, Vec4),
    known: FxHashMap<u32, Vec4>,
}

impl<'a> Palette<'a> {
    pub fn new(run: &'a Run, run_layer: &'a RunLayer) -> Self {
        Self { run, run_layer, quarters: None, last: (0, Vec4::ZERO), known: FxHashMap::default() }
    }

    pub fn colors(&mut self, cells: &CellBuffer) -> Colors {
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
