//! What may be written to a layer, by the game or by its generator.

use crate::basics::area::Area;
use crate::model::art::Art;
use crate::model::value::TILE_NUMBER;
use crate::{CellRect, CellValue, Error, LayerKind, StackedTile, Value};

#[derive(Clone, Copy)]
pub(crate) struct Validator<'a> {
    pub name: &'a str,
    pub kind: LayerKind,
    pub art: &'a Art,
}

impl Validator<'_> {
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
        self.check_known(word & TILE_NUMBER).map_err(Error::into_invalid)?;
        Ok(word)
    }

    /// Checks values that are to fill `rect`.
    pub fn check_slice<T: CellValue>(self, rect: CellRect, cells: &[T]) -> Result<(), Error> {
        check_kind(self.name, self.kind, T::KIND)?;
        let highest = || cells.iter().fold(0, |most, cell| most.max(cell.to_word() & TILE_NUMBER));
        check_length(rect, cells.len())
            .and_then(|()| self.check_known(highest()))
            .map_err(Error::into_invalid)
    }

    /// Checks stacks that are to fill `rect`.
    pub fn check_stacks(self, rect: CellRect, stacks: &[impl AsRef<[StackedTile]>]) -> Result<(), Error> {
        check_kind(self.name, self.kind, LayerKind::Tiles)?;
        check_length(rect, stacks.len())?;
        stacks.iter().flat_map(AsRef::as_ref).try_for_each(|stacked| self.check_stacked(stacked))
    }

    pub fn check_stacked(self, stacked: &StackedTile) -> Result<(), Error> {
        self.check_known(stacked.tile().number())?;
        stacked.check()
    }

    /// Checks that the map has the tile or terrain with this number.
    #[inline]
    pub fn check_known(self, number: u32) -> Result<(), Error> {
        let (what, known) = match self.kind {
            LayerKind::Tiles | LayerKind::Objects => ("tile", self.art.tile_count()),
            LayerKind::Terrain => ("terrain", self.art.terrains.len() as u32),
            _ => return Ok(()),
        };
        if number <= known {
            return Ok(());
        }
        Err(Error::ForeignArt(format!("layer \"{}\" was given a {what} of another map", self.name)))
    }
}

#[inline]
pub(crate) fn check_kind(layer: &str, holds: LayerKind, given: LayerKind) -> Result<(), Error> {
    if given == holds { Ok(()) } else { Err(Error::WrongKind { layer: layer.into(), holds, given }) }
}

/// Only the cells of tile and terrain layers have tints.
pub(crate) fn check_tintable(layer: &str, holds: LayerKind) -> Result<(), Error> {
    if holds == LayerKind::Terrain { Ok(()) } else { check_kind(layer, holds, LayerKind::Tiles) }
}

#[inline]
pub(crate) fn check_length(rect: CellRect, length: usize) -> Result<(), Error> {
    let count = Area::from(rect).count();
    if count == length as u64 {
        return Ok(());
    }
    Err(Error::WrongLength(format!("{rect:?} need a slice of {count}, not {length}")))
}
