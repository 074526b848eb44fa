//! Tile layers. A layer's own tiles are kept wherever Tiled would draw them as we do.

use tilewright_core::area::Area;
use tilewright_core::plan::LayerPicture;
use tilewright_core::store;
use tilewright_core::{CellRect, Color, DrawOrder, GridKind, Layer, LayerKind, Value, raw};

use super::Result;
use super::layers::Look;
use super::tiler::Tiler;
use crate::export::document::TakeRow;
use crate::world::Fault;

impl Tiler<'_> {
    /// For a layer of tiles, terrain or colours.
    pub(super) fn tile_rows(&mut self, layer: &Layer, look: &mut Look, take: TakeRow<'_>) -> Result<()> {
        let picture = LayerPicture::new(self.map, layer);
        if layer.smooth() && layer.kind() == LayerKind::Colors {
            self.warnings.add_of(
                "layer",
                layer.name(),
                "its colours fill their cells, and no longer fade into each other",
            );
        }
        if self.window.cut.is_none() && self.reaches_past_map(layer) {
            self.warnings.add_of("layer", layer.name(), "its cells outside the map's are left out");
        }
        if !self.keeps_tiles(layer, &picture) {
            return self.baked_rows(layer, &picture, look, take);
        }
        let mut tints = Vec::new();
        self.by_blocks(take, |this, cells, words| {
            if raw::signature(layer, cells) == 0 {
                return Ok(());
            }
            raw::read_words(layer, cells, words);
            read_tints(layer, &picture, cells, &mut tints)?;
            for (at, word) in words.iter_mut().enumerate().filter(|(_, word)| **word != 0) {
                let Value::Tile(tile) = store::value_of(LayerKind::Tiles, *word) else { continue };
                let (x, y) = (cells.x0 + (at % cells.width()) as i64, cells.y0 + (at / cells.width()) as i64);
                let image = picture.tile_image(raw::tile_number(tile), x, y);
                *word =
                    this.source_tile(&picture, tile, image, tints.get(at).copied().unwrap_or(Color::WHITE))?;
            }
            Ok(())
        })
    }

    pub(super) fn has_map_cells(&self, layer: &Layer) -> bool {
        layer.cell_size() == self.map.cell_size()
    }

    pub(super) fn reaches_past_map(&self, layer: &Layer) -> bool {
        let pixels = |bounds: Option<CellRect>, size: [u32; 2]| {
            let (Area { x0, y0, x1, y1 }, [x, y]) = (bounds?.into(), size.map(i64::from));
            Some(Area { x0: x0 * x, y0: y0 * y, x1: x1 * x, y1: y1 * y })
        };
        let boxes =
            pixels(self.map.bounds(), self.map.cell_size()).zip(pixels(layer.bounds(), layer.cell_size()));
        !self.window.is_region && boxes.is_some_and(|(map, layer)| !map.covers(layer))
    }

    fn keeps_tiles(&mut self, layer: &Layer, picture: &LayerPicture<'_>) -> bool {
        if layer.kind() != LayerKind::Tiles
            || !self.has_map_cells(layer)
            || picture.has_stacks(self.window.cells)
            || self.window.folded_offset(layer) != [0.0; 2]
            || self.window.cuts_cells()
        {
            return false;
        }
        let why = match picture.overhangs() {
            true if self.sorts_unlike_tiled(layer) => "Tiled would draw its tiles in another order",
            true if self.crosses_cut(picture) => "some of its tiles cross the edge of the export",
            _ => return true,
        };
        self.warnings.add_of(
            "layer",
            layer.name(),
            &format!("{why}, so they are cut into pieces of one cell"),
        );
        false
    }

    fn sorts_unlike_tiled(&self, layer: &Layer) -> bool {
        let (grid, order) = (self.map.grid(), self.map.draw_order());
        let has_sort_offsets =
            || raw::described_tiles(self.map).any(|(_, it)| it.properties().get("sort_offset").is_some());
        // Tiled heeds the draw order only on these grids.
        let heeds_order = matches!(grid, GridKind::Orthogonal | GridKind::Oblique(_));
        let goes_down = matches!(order, DrawOrder::RightDown | DrawOrder::LeftDown)
            && !matches!(grid, GridKind::Oblique([_, skew]) if skew != 0);
        (!heeds_order && order != DrawOrder::RightDown)
            || (layer.y_sorted() && (!goes_down || layer.column_sorted() || has_sort_offsets()))
    }

    /// Whether a tile reaches in from a cell that is not exported, or out past the map's clip.
    fn crosses_cut(&self, picture: &LayerPicture<'_>) -> bool {
        let Some(cut) = self.window.cut else { return false };
        let quads_on_rim = |area: Area| {
            let sides = [
                Area { x1: area.x0 + 1, ..area },
                Area { x0: area.x1 - 1, ..area },
                Area { y1: area.y0 + 1, ..area },
                Area { y0: area.y1 - 1, ..area },
            ];
            sides.into_iter().flat_map(|side| {
                picture.quads([side.x0 as f64, side.y0 as f64], [side.width() as f64, side.height() as f64])
            })
        };
        let is_exported = |cell: Option<tilewright_core::Cell>| {
            cell.is_some_and(|cell| self.window.cells.contains(cell.x.into(), cell.y.into()))
        };
        quads_on_rim(cut).any(|(_, cell)| !is_exported(cell))
            || (self.map.clip().is_some() && quads_on_rim(cut.grown(1, 1)).any(|(_, cell)| is_exported(cell)))
    }
}

fn rect(cells: Area) -> CellRect {
    CellRect::new(cells.x0 as i32, cells.y0 as i32, cells.width() as u32, cells.height() as u32)
}

/// Replaces `tints` with those of `cells`, or with none if all are white.
pub(super) fn read_tints(
    layer: &Layer,
    picture: &LayerPicture<'_>,
    cells: Area,
    tints: &mut Vec<Color>,
) -> Result<()> {
    tints.clear();
    if picture.has_tints(cells) {
        tints.resize(cells.count() as usize, Color::WHITE);
        layer.read_tints(rect(cells), tints).map_err(Fault::invalid)?;
    }
    Ok(())
}
