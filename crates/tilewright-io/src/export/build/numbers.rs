//! Number layers, which Tiled does not have. Each becomes a hidden layer of things with the property `value`.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use tilewright_core::area::Area;
use tilewright_core::store::{BLOCK_CELLS, BLOCK_SHIFT};
use tilewright_core::{Cell, GridKind, Layer, MapPoint, Metadata, Object, Properties, Property, raw};

use super::layers::Look;
use super::tiler::Tiler;
use super::tiles::{Origin, UsedTile};
use super::{Builder, Result};
use crate::export::document::{Element, Pixels, TakeRow};

/// The most different numbers in a layer, each of which needs a tile.
const MOST_NUMBERS: usize = 4096;
/// The most cells of a layer that becomes rectangles.
const MOST_RECTANGLE_CELLS: u64 = 1 << 20;

impl Builder<'_> {
    pub(super) fn number_layer(&mut self, layer: &Layer, look: &mut Look) -> Result<Option<Element>> {
        look.visible = false;
        if !self.tiler.has_map_cells(layer) {
            return self.number_rectangles(layer);
        }
        if self.tiler.reaches_past_map(layer) {
            self.tiler.warnings.add_of("layer", layer.name(), "its cells outside the map's are left out");
        }
        if has_too_many_numbers(layer, self.window.cells) {
            self.tiler.warnings.add_of(
                "layer",
                layer.name(),
                &format!("it is left out, as it has over {MOST_NUMBERS} different numbers"),
            );
            return Ok(None);
        }
        self.tile_layer(layer, look).map(Some)
    }

    /// A rectangle for each run of one number in a row, since a Tiled layer cannot have cells of its own.
    fn number_rectangles(&mut self, layer: &Layer) -> Result<Option<Element>> {
        let ([width, height], origin) = (layer.cell_size().map(f64::from), self.map.origin());
        let [least, .., most] =
            self.window.rectangle.corners().map(|at| [(at.x - origin.x) / width, (at.y - origin.y) / height]);
        let cells = Area::around([least.into(), most.into()]);
        let cells = cells.intersection(layer.bounds().map_or(Area::ALL_CELLS, Area::from));
        if self.window.grid != GridKind::Orthogonal || cells.count() > MOST_RECTANGLE_CELLS {
            self.tiler.warnings.add_of(
                "layer",
                layer.name(),
                "it is left out, as its cells are not the map's",
            );
            return Ok(None);
        }
        self.tiler.warnings.add_of(
            "layer",
            layer.name(),
            "its cells are not the map's, so its numbers become rectangles",
        );
        let (mut rectangles, mut row) = (Vec::new(), vec![0; cells.width()]);
        for y in (cells.y0..cells.y1).filter(|_| !cells.is_empty()) {
            raw::read_words(layer, Area { y0: y, y1: y + 1, ..cells }, &mut row);
            let mut first = Cell::new(cells.x0 as i32, y as i32);
            for run in row.chunk_by(|a, b| a == b) {
                let corner = MapPoint::new(f64::from(first.x) * width, f64::from(first.y) * height);
                first.x = first.x.saturating_add(run.len() as i32);
                if run[0] != 0 {
                    let object = Object::new(0, corner).with_size([run.len() as f64 * width, height]);
                    let id = self.objects.new_id();
                    rectangles.push(self.placed_object(
                        id,
                        &object.with_properties(value(run[0])),
                        [0.0; 2],
                        None,
                    ));
                }
            }
        }
        Ok(Some(Element::new("objectgroup").with("draworder", "index").with_children(rectangles)))
    }
}

impl Tiler<'_> {
    pub(super) fn number_rows(&mut self, layer: &Layer, take: TakeRow<'_>) -> Result<()> {
        self.by_blocks(take, |this, cells, words| {
            raw::read_words(layer, cells, words);
            for word in words.iter_mut().filter(|word| **word != 0) {
                *word = this.number_tile(*word)?;
            }
            Ok(())
        })
    }

    fn number_tile(&mut self, number: u32) -> Result<u32> {
        if let Some(&index) = self.tiles.numbers.get(&number) {
            return Ok(index);
        }
        // Multiplying by the golden ratio gives numbers that are close to each other colours that are not.
        let ([_, r, g, b], cell_box) = (number.wrapping_mul(0x9e37_79b9).to_le_bytes(), self.window.cell_box);
        let size = [cell_box.width() as u32, cell_box.height() as u32];
        let pixels = Arc::new(Pixels { size, rgba: [r, g, b, 160].repeat(cell_box.count() as usize) });
        let metadata = Metadata::default().with_properties(value(number));
        let index = self.tiles.add(UsedTile {
            origin: Origin::Numbers,
            rank: number,
            pixels,
            frames: Vec::new(),
            metadata,
        })?;
        self.tiles.numbers.insert(number, index);
        Ok(index)
    }
}

fn value(number: u32) -> Properties {
    [("value", Property::Int(number.into()))].into_iter().collect()
}

fn has_too_many_numbers(layer: &Layer, cells: Area) -> bool {
    let (mut seen, mut words) = (FxHashSet::from_iter([0]), [0; BLOCK_CELLS]);
    let blocks =
        cells.blocks(BLOCK_SHIFT).points().map(|(x, y)| Area::block(x, y, BLOCK_SHIFT).intersection(cells));
    blocks.filter(|&block| raw::signature(layer, block) != 0).any(|block| {
        let words = &mut words[..block.count() as usize];
        raw::read_words(layer, block, words);
        seen.extend(words.chunk_by(|a, b| a == b).map(|run| run[0]));
        seen.len() > MOST_NUMBERS + 1
    })
}
