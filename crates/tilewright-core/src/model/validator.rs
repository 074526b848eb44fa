//! What may be written to a layer, by the game or by its generator.

use crate::area::Area;
use crate::art::Art;
use crate::value::TILE_NUMBER;
use crate::{CellRect, CellValue, Error, LayerKind, Value};

#[derive(Clone, Copy)]
pub(crate) struct Rules<'a> {
    pub name: &'a str,
    pub kind: LayerKind,
    pub art: &'a Art,
}

impl Rules<'_> {
    /// The stored form of a value that the layer can hold.
    #[inline]
    pub fn word(self, value: Value) -> Result<u32, Error> {
        if value == Value::NotLoaded {
            return Err(Error::Invalid(format!(
                "a cell of layer \"{}\" cannot be set to not loaded",
                self.name
            )));
        }
        let Some((kind, word)) = value.to_word() else { return Ok(0) };
        check_kind(self.name, self.kind, kind)?;
        self.check_known(word & TILE_NUMBER)?;
        Ok(word)
    }

    /// Checks values that are to fill `rect`.
    pub fn check_slice<T: CellValue>(self, rect: CellRect, cells: &[T]) -> Result<(), Error> {
        check_kind(self.name, self.kind, T::KIND)?;
        check_length(rect, cells.len())?;
        self.check_known(cells.iter().fold(0, |most, cell| most.max(cell.to_word() & TILE_NUMBER)))
    }

    #[inline]
    fn check_known(self, number: u32) -> Result<(), Error> {
        let (what, known) = match self.kind {
            LayerKind::Tiles => ("tile", self.art.tile_count()),
            LayerKind::Terrain => ("terrain", self.art.terrains.len() as u32),
            _ => return Ok(()),
        };
        if number <= known {
            return Ok(());
        }
        Err(Error::Invalid(format!("layer \"{}\" was given a {what} of another map", self.name)))
    }
}

#[inline]
pub(crate) fn check_kind(layer: &str, holds: LayerKind, given: LayerKind) -> Result<(), Error> {
    if given == holds { Ok(()) } else { Err(Error::WrongKind { layer: layer.into(), holds, given }) }
}

#[inline]
pub(crate) fn check_length(rect: CellRect, length: usize) -> Result<(), Error> {
    let count = Area::from(rect).count();
    if count == length as u64 {
        return Ok(());
    }
    Err(Error::Invalid(format!("{rect:?} need a slice of {count}, not {length}")))
}
