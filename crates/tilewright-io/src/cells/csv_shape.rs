//! The width and height of a CSV.
//!
//! A blank field can be an empty cell or only the trace of a trailing separator. Rows are therefore even if
//! they all have as many fields, as a spreadsheet saves them, or all end at the same column. Blank columns
//! on the right and blank rows at the bottom are not part of the map.

use super::check_size;
use super::csv::CsvRows;
use crate::LoadError;
use crate::files::File;

#[derive(Clone, Copy, Default)]
struct RowShape {
    fields: usize,
    numbers: usize,
    /// Up to and including the last number.
    length: usize,
}

impl RowShape {
    fn of(rows: &CsvRows<'_>) -> Self {
        rows.fields().fold(Self::default(), |shape, field| match field {
            b"" => Self { fields: shape.fields + 1, ..shape },
            _ => Self { fields: shape.fields + 1, numbers: shape.numbers + 1, length: shape.fields + 1 },
        })
    }
}

/// Compares rows with the first, in both of the ways in which they may be even.
struct Evenness {
    first: RowShape,
    same_fields: bool,
    same_length: bool,
}

impl Evenness {
    fn check(&mut self, row: RowShape) -> Result<(), String> {
        let (found, expected) =
            if self.same_length { (row.length, self.first.length) } else { (row.fields, self.first.fields) };
        let same_fields = self.same_fields && row.fields == self.first.fields;
        let same_length = self.same_length && row.length == self.first.length;
        if same_fields || same_length {
            (self.same_fields, self.same_length) = (same_fields, same_length);
            return Ok(());
        }
        let cells = if found == 1 { "cell" } else { "cells" };
        Err(format!("this row has {found} {cells}, but the first row has {expected}"))
    }
}

/// Takes a way to make the error of a row, which may be slow, and either fails with it or lets the measuring go on.
pub(super) type Tolerate<'a> = &'a mut dyn FnMut(&dyn Fn() -> LoadError) -> Result<(), LoadError>;

pub(super) fn measure(file: &File, tolerate: Tolerate<'_>) -> Result<[u32; 2], LoadError> {
    let mut rows = CsvRows::open(file)?;
    let mut evenness = None;
    let (mut width, mut height, mut rows_read) = (0, 0, 0);
    let (mut numbers, mut rows_with_numbers) = (0, 0);
    let mut first_blank_row = None;
    while rows.advance()? {
        let row = RowShape::of(&rows);
        // A title is better reported as what it is than as a row of the wrong length.
        let word = || rows.fields().enumerate().find_map(|(x, field)| rows.number(field, x, 0).err());
        let title = (rows_read == 0).then(word).flatten();
        title.iter().try_for_each(|error| tolerate(&|| error.clone()))?;
        rows_read += 1;
        width = width.max(row.length as u32);
        check_size(&file.path, [width, rows_read])?;
        if row.numbers == 0 {
            first_blank_row.get_or_insert(rows.offset());
            continue;
        }
        if title.is_none() {
            let evenness =
                evenness.get_or_insert(Evenness { first: row, same_fields: true, same_length: true });
            evenness
                .check(row)
                .or_else(|cause| tolerate(&|| rows.row_error(rows.offset(), cause.clone())))?;
        }
        height = rows_read;
        numbers += row.numbers as u64;
        rows_with_numbers += 1;
    }
    if height == 0 {
        return Err(LoadError::new(&file.path, "the file has no cells"));
    }
    let leaves_cells_blank = numbers < u64::from(width) * u64::from(rows_with_numbers);
    if let Some(offset) = first_blank_row.filter(|_| rows_with_numbers < height && !leaves_cells_blank) {
        tolerate(&|| {
            rows.row_error(offset, "this row is blank, so it could be empty cells or only a gap".into())
                .hint("fill it with the number of the empty cell, or delete it")
        })?;
    }
    Ok([width, height])
}
