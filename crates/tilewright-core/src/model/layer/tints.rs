//! Reading and writing the tints of single cells.

use crate::basics::area::Area;
use crate::model::cells::Grid;
use crate::model::validator::{check_length, check_tintable};
use crate::model::value::{tint_of_word, word_of_tint};
use crate::{Cell, CellRect, Color, Error, Layer, LayerMut};

impl Layer {
    /// The colour by which a cell's tiles or terrain are multiplied, along with the layer's own [tint](Self::tint). Its
    /// alpha is the cell's opacity. It is white unless set.
    pub fn cell_tint(&self, cell: Cell) -> Color {
        tint_of_word(self.content.planes.tints.get(cell.x.into(), cell.y.into()))
    }

    /// Copies the [tints](Self::cell_tint) of `rect` to `out` in reading order.
    ///
    /// # Errors
    /// [`Error::WrongKind`] unless it holds tiles or terrain, and [`Error::WrongLength`].
    pub fn read_tints(&self, rect: CellRect, out: &mut [Color]) -> Result<(), Error> {
        check_tintable(&self.name, self.kind)?;
        check_length(rect, out.len())?;
        let words = self.content.planes.tints.to_words(rect.into());
        out.iter_mut().zip(words).for_each(|(out, word)| *out = tint_of_word(word));
        Ok(())
    }
}

impl LayerMut<'_> {
    /// Sets a cell's [tint](Layer::cell_tint). It stays when the cell is written, and [`Color::WHITE`] removes it.
    ///
    /// # Errors
    /// [`Error::WrongKind`] unless the layer holds tiles or terrain, and [`Error::OutOfBounds`].
    pub fn set_cell_tint(&mut self, cell: Cell, tint: Color) -> Result<(), Error> {
        self.fill_tint(CellRect::new(cell.x, cell.y, 1, 1), tint)
    }

    /// Gives every cell of `rect` one [tint](Self::set_cell_tint), as to fade a roof.
    ///
    /// # Errors
    /// As [`set_cell_tint`](Self::set_cell_tint), and [`Error::TooLarge`] past the limit of [`fill`](Self::fill).
    pub fn fill_tint(&mut self, rect: CellRect, tint: Color) -> Result<(), Error> {
        self.check_fill(rect, word_of_tint(tint))?;
        self.change_tints(rect, |tints| tints.fill(rect.into(), word_of_tint(tint)))
    }

    /// Writes one [tint](Self::set_cell_tint) to each cell of `rect`, in reading order.
    ///
    /// # Errors
    /// As [`set_cell_tint`](Self::set_cell_tint), and [`Error::WrongLength`].
    pub fn write_tints(&mut self, rect: CellRect, tints: &[Color]) -> Result<(), Error> {
        check_length(rect, tints.len())?;
        let words: Vec<u32> = tints.iter().copied().map(word_of_tint).collect();
        self.change_tints(rect, |tints| tints.write(rect.into(), &words))
    }

    fn change_tints(&mut self, rect: CellRect, write: impl Fn(&mut Grid)) -> Result<(), Error> {
        check_tintable(&self.name, self.kind)?;
        self.check_inside(rect)?;
        write(&mut self.layer.content.planes.tints);
        if let Some(generated) = &mut self.layer.content.generated {
            generated.tinted.fill(Area::from(rect), 1);
            write(&mut generated.edits.tints);
        }
        Ok(())
    }
}
