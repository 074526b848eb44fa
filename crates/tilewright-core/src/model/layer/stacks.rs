//! Reading and writing stacks of tiles.

use crate::basics::area::Area;
use crate::model::cells::{CellBuffer, by_cell};
use crate::model::validator::{check_kind, check_length};
use crate::model::value::Stored;
use crate::{Cell, CellRect, Error, Layer, LayerKind, LayerMut, StackedTile, Tile, Value};

impl Layer {
    /// A cell's tiles from the bottom up. A plain tile is a stack of one, and any other value gives none.
    pub fn stack(&self, cell: Cell) -> Vec<StackedTile> {
        let stack = self.content.planes.stacks.get(cell.x.into(), cell.y.into());
        match self.get(cell) {
            Value::Tile(tile) if stack.is_empty() => vec![tile.into()],
            _ => stack,
        }
    }

    /// Copies the [stacks](Self::stack) of `rect` to `out` in reading order, and reuses the vectors there.
    ///
    /// # Errors
    /// [`Error::WrongKind`] unless it holds tiles, and [`Error::WrongLength`].
    pub fn read_stacks(&self, rect: CellRect, out: &mut [Vec<StackedTile>]) -> Result<(), Error> {
        check_kind(&self.name, self.kind, LayerKind::Tiles)?;
        check_length(rect, out.len())?;
        let cells = self.content.planes.read(rect.into());
        for (out, &word) in out.iter_mut().zip(&cells.words) {
            out.clear();
            out.extend(Option::<Tile>::from_word(word).map(StackedTile::new));
        }
        for stack in by_cell(&cells.stacks) {
            out[cells.index(stack[0].0)].splice(.., stack.iter().map(|&(_, tile)| tile));
        }
        Ok(())
    }
}

impl LayerMut<'_> {
    /// Replaces a cell's [stack](Layer::stack). The tiles are given from the bottom up, and kept in rising
    /// [order](StackedTile::order). Stacks are never autotiled.
    ///
    /// # Errors
    /// [`Error::WrongKind`] unless the layer holds tiles, [`Error::OutOfBounds`], [`Error::ForeignArt`], and
    /// [`Error::OutOfRange`] for an offset or opacity.
    pub fn set_stack(&mut self, cell: Cell, tiles: &[StackedTile]) -> Result<(), Error> {
        self.write_stacks(CellRect::new(cell.x, cell.y, 1, 1), &[tiles])
    }

    /// Writes one [stack](Self::set_stack) to each cell of `rect`, in reading order.
    ///
    /// # Errors
    /// As [`set_stack`](Self::set_stack), and [`Error::WrongLength`].
    pub fn write_stacks(
        &mut self,
        rect: CellRect,
        stacks: &[impl AsRef<[StackedTile]>],
    ) -> Result<(), Error> {
        self.validator().check_stacks(rect, stacks)?;
        self.check_writable(rect, false)?;
        let (area, mut cells) = (Area::from(rect), CellBuffer::empty(rect.into()));
        cells.set_stacks(stacks);
        for stack in stacks {
            self.layer.note_stacked(self.art, stack.as_ref(), stack.as_ref().len());
        }
        self.write_cells(area, |words, stacks| {
            words.write(area, &cells.words);
            stacks.replace(area, &cells.stacks);
        });
        Ok(())
    }
}
