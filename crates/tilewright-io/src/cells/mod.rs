//! Files of cells, streamed into a layer.
//!
//! A file is opened twice: once for its size, which the map needs first, and once for its cells. Only two
//! bands of rows are ever unpacked, so memory does not grow with the map's height.

mod csv;
#[cfg(feature = "save")]
pub(crate) mod csv_patch;
mod csv_shape;
pub(crate) mod legend;
mod picture;
#[cfg(feature = "save")]
mod png_format;
#[cfg(feature = "save")]
pub(crate) mod png_patch;
mod png_rows;

use std::collections::HashSet;
use std::path::Path;

use tilewright_core::{CellRect, LayerMut};

use self::csv::CsvRows;
use self::legend::Legend;
use self::picture::Picture;
#[cfg(feature = "save")]
pub(crate) use self::png_format::{CLEAR, Pixel};
use self::png_rows::PngRows;
use crate::files::{self, File};
use crate::{LoadError, limits};

/// Bands end on the edges of the map's chunks, so that none is packed twice.
const BAND_ROWS_STEP: usize = 64;
/// Enough to share among cores, and little enough to stay in their caches.
const BAND_CELLS: usize = 1 << 19;

/// Takes a refused value, and a way to make its error, which may be slow.
type NoteFault<'a> = &'a mut dyn FnMut(&[u8], &dyn Fn() -> LoadError);

/// A PNG or CSV whose size is known and within the limits.
pub(crate) struct CellFile {
    file: File,
    format: Format,
    pub size: [u32; 2],
}

enum Format {
    Png,
    Csv,
}

impl CellFile {
    pub fn measure(file: &File) -> Result<Self, LoadError> {
        Self::measure_with(file, &mut |fault| Err(fault()))
    }

    /// Passes over the faulty rows of a CSV, which [`faults`](Self::faults) lists.
    pub fn measure_leniently(file: &File) -> Result<Self, LoadError> {
        Self::measure_with(file, &mut |_| Ok(()))
    }

    fn measure_with(file: &File, tolerate: csv_shape::Tolerate<'_>) -> Result<Self, LoadError> {
        let (format, size) = match files::extension(&file.path).as_str() {
            "png" => (Format::Png, PngRows::open(file)?.size()),
            "csv" | "tsv" | "txt" => (Format::Csv, csv_shape::measure(file, tolerate)?),
            _ => {
                return Err(LoadError::new(&file.path, "cells cannot be read from this kind of file")
                    .hint("use a .png, .csv, .tsv or .txt file"));
            }
        };
        Ok(Self { file: file.clone(), format, size })
    }

    pub fn path(&self) -> &Path {
        &self.file.path
    }

    pub fn is_csv(&self) -> bool {
        matches!(self.format, Format::Csv)
    }

    pub fn write_to<L: Legend>(&self, layer: &mut LayerMut<'_>, legend: &L) -> Result<(), LoadError> {
        match self.format {
            Format::Png => {
                let mut picture = Picture::open(&self.file, legend)?;
                self.write_bands::<L>(layer, |y, row| picture.read_row(y, row))
            }
            Format::Csv => {
                let mut rows = CsvRows::open(&self.file)?;
                self.write_bands::<L>(layer, |y, row| rows.read_cells(y, row, legend))
            }
        }
    }

    /// The first cell of each value that `legend` refuses, any fault that ends the file, and the uneven rows.
    pub fn faults<L: Legend>(&self, legend: &L) -> Vec<LoadError> {
        let (mut seen, mut faults) = (HashSet::new(), Vec::new());
        let mut note = |value: &[u8], fault: &dyn Fn() -> LoadError| {
            if seen.len() < limits::UNKNOWN_TILES && seen.insert(value.to_vec()) {
                faults.push(fault());
            }
        };
        let mut rows = 0..self.size[1];
        let read = match self.format {
            Format::Png => Picture::open(&self.file, legend)
                .and_then(|mut picture| rows.try_for_each(|y| picture.check_row(y, &mut note))),
            Format::Csv => CsvRows::open(&self.file)
                .and_then(|mut csv| rows.try_for_each(|y| csv.check_row(y, legend, &mut note))),
        };
        faults.extend(read.err());
        if self.is_csv() {
            let most = faults.len() + limits::UNKNOWN_TILES;
            let measured = csv_shape::measure(&self.file, &mut |fault| {
                faults.extend((faults.len() < most).then(fault));
                Ok(())
            });
            faults.extend(measured.err());
        }
        faults
    }

    /// Decoding is serial, so each band is decoded while the other cores pack the one before.
    fn write_bands<L: Legend>(
        &self,
        layer: &mut LayerMut<'_>,
        mut read_row: impl FnMut(u32, &mut [L::Cell]) -> Result<(), LoadError> + Send,
    ) -> Result<(), LoadError> {
        let [width, height] = self.size;
        let row_cells = width as usize;
        let band_rows = (BAND_CELLS / row_cells).next_multiple_of(BAND_ROWS_STEP) as u32;
        let rows_from = |top: u32| height.saturating_sub(top).min(band_rows);
        let mut read_band = |top: u32, band: &mut Vec<L::Cell>| {
            band.resize(row_cells * rows_from(top) as usize, L::Cell::default());
            band.chunks_exact_mut(row_cells).zip(top..).try_for_each(|(row, y)| read_row(y, row))
        };

        let (mut band, mut next_band) = (Vec::new(), Vec::new());
        read_band(0, &mut band)?;
        for top in (0..height).step_by(band_rows as usize) {
            let rect = CellRect::new(0, top as i32, width, rows_from(top));
            let (read, written) =
                rayon::join(|| read_band(top + band_rows, &mut next_band), || layer.write(rect, &band));
            written.map_err(|error| LoadError::new(&self.file.path, error))?;
            read?;
            std::mem::swap(&mut band, &mut next_band);
        }
        Ok(())
    }
}

fn check_size(path: &Path, [width, height]: [u32; 2]) -> Result<(), LoadError> {
    let (side, cells) = (limits::MAP_SIDE, limits::CELLS);
    if width.max(height) <= side && u64::from(width) * u64::from(height) <= cells {
        return Ok(());
    }
    let cause =
        format!("{width}x{height} cells are too many: the most is {side} to a side and {cells} in all");
    Err(LoadError::new(path, cause))
}
