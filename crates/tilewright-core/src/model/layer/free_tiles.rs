//! A layer's stacks as one list in drawing order, which is how editors such as LDtk give them.

use crate::basics::area::Area;
use crate::model::cells::{StackList, by_cell};
use crate::model::validator::check_kind;
use crate::{Cell, CellRect, Error, Layer, LayerKind, LayerMut, StackedTile, Tile};

/// A tile that may share its cell with others, lie off the grid, or have an opacity of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FreeTile {
    cell: Cell,
    /// Its order is 0, since a list gives that.
    stacked: StackedTile,
}

impl FreeTile {
    /// An opaque tile where a plain one would be.
    pub fn new(cell: Cell, tile: Tile) -> Self {
        Self { cell, stacked: tile.into() }
    }

    /// Moved by this many pixels, up to a million.
    #[must_use]
    pub fn with_offset(self, offset: [f32; 2]) -> Self {
        Self { stacked: self.stacked.with_offset(offset), ..self }
    }

    /// With an opacity from 0 to 1.
    #[must_use]
    pub fn with_opacity(self, opacity: f32) -> Self {
        Self { stacked: self.stacked.with_opacity(opacity), ..self }
    }

    /// The cell that it belongs to.
    pub fn cell(&self) -> Cell {
        self.cell
    }

    /// What it shows.
    pub fn tile(&self) -> Tile {
        self.stacked.tile()
    }

    /// How far it is moved, in map pixels.
    pub fn offset(&self) -> [f32; 2] {
        self.stacked.offset()
    }

    /// From 0 (clear) to 1.
    pub fn opacity(&self) -> f32 {
        self.stacked.opacity()
    }
}

impl Layer {
    /// The tiles of all its [stacks](Self::stack) but the cells with one plain tile, in the order drawn.
    pub fn free_tiles(&self) -> Vec<FreeTile> {
        let mut tiles = self.content.planes.stacks.list(Area::ALL_CELLS);
        tiles.sort_by_key(|(cell, tile)| self.draw_order_key(*cell, tile.order()));
        tiles.into_iter().map(|(cell, tile)| FreeTile { cell, stacked: tile.with_order(0) }).collect()
    }

    /// The key by which tiles are sorted for drawing. Within a cell, ties are drawn from the bottom of the stack up.
    #[inline]
    pub(crate) fn draw_order_key(&self, cell: Cell, order: u32) -> (u32, (i64, i64)) {
        let (x, y) = (cell.x.into(), cell.y.into());
        (order, if order == 0 { self.geometry.draw_order_key(x, y, self.common.order) } else { (y, x) })
    }
}

impl LayerMut<'_> {
    /// Replaces a tile layer's [free tiles](Layer::free_tiles). They are drawn in the order given, after its plain
    /// cells. A cell that has any reads as its last, and writing to the cell removes them.
    ///
    /// # Errors
    /// As a write does, and if the layer is generated.
    pub fn set_free_tiles(&mut self, tiles: impl IntoIterator<Item = FreeTile>) -> Result<(), Error> {
        check_kind(&self.name, self.kind, LayerKind::Tiles)?;
        if self.content.generated.is_some() {
            return Err(Error::Invalid(format!(
                "layer \"{}\" is generated, so it cannot have free tiles",
                self.name
            )));
        }
        self.check_rules(Area::ALL_CELLS, true)?;
        let mut list = with_orders(tiles);
        for (cell, tile) in &list {
            self.validator().check_stacked(tile).map_err(Error::into_invalid)?;
            self.check_inside(CellRect::new(cell.x, cell.y, 1, 1))?;
        }
        list.sort_by_key(|(cell, _)| (cell.y, cell.x));
        self.write_cells(Area::ALL_CELLS, |words, stacks| {
            let old = stacks.list(Area::ALL_CELLS);
            let tops = by_cell(&list).filter_map(<[_]>::last).map(|(cell, top)| (cell, top.tile().0.get()));
            for (cell, word) in old.iter().map(|(cell, _)| (cell, 0)).chain(tops) {
                words.set(cell.x.into(), cell.y.into(), word);
            }
            stacks.replace(Area::ALL_CELLS, &list);
        });
        let stacks = self.content.planes.stacks.clone();
        self.layer.hints.has_off_grid_stacks = false;
        self.layer.note_stacks(self.art, &stacks, Area::ALL_CELLS);
        Ok(())
    }
}

/// Gives each stretch that runs in reading order the next order. An editor's list has about one stretch to a rule, so
/// the same few stacked tiles recur and compress.
fn with_orders(tiles: impl IntoIterator<Item = FreeTile>) -> StackList {
    let (mut order, mut last) = (1, (i32::MIN, i32::MIN));
    let numbered = |FreeTile { cell, stacked }| {
        order += u32::from((cell.y, cell.x) < std::mem::replace(&mut last, (cell.y, cell.x)));
        (cell, stacked.with_order(order))
    };
    tiles.into_iter().map(numbered).collect()
}
