//! The rows of a CSV of numbers, as editors, spreadsheets and scripts save them.

use std::io::{BufReader, Read, Take};

use csv::{ByteRecord, Position, ReaderBuilder};

use super::NoteFault;
use super::legend::Legend;
use crate::error::{Place, ProblemKind, excerpt};
use crate::files::{self, File};
use crate::{LoadError, limits};

/// In order of preference: a file with semicolons may have commas in its numbers, and any may have padding.
const SEPARATORS: [u8; 5] = *b";,|\t ";
/// How much of a file is searched for its separator.
const SAMPLE_BYTES: u64 = 1 << 16;

pub(super) struct CsvRows<'a> {
    file: &'a File,
    reader: csv::Reader<Take<files::Text>>,
    separator: u8,
    row: ByteRecord,
}

impl<'a> CsvRows<'a> {
    pub fn open(file: &'a File) -> Result<Self, LoadError> {
        let (separator, declared) = find_separator(file)?;
        let text = file.text_stream(limits::FILE_BYTES)?.take(0);
        let reader =
            ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text);
        let mut rows = Self { file, reader, separator, row: ByteRecord::new() };
        if declared {
            rows.advance()?;
        }
        Ok(rows)
    }

    /// Moves to the next line that is not blank, if there is one.
    pub fn advance(&mut self) -> Result<bool, LoadError> {
        loop {
            // The reader would otherwise hold a line of any length.
            self.reader.get_mut().set_limit(limits::CSV_ROW_BYTES);
            let found = self.reader.read_byte_record(&mut self.row);
            let found = found.map_err(|error| files::unreadable(&self.file.path, &error.into()))?;
            if self.reader.get_ref().limit() == 0 {
                let most = limits::CSV_ROW_BYTES / limits::MIB;
                return Err(
                    self.row_error(self.offset(), format!("this row is too long: {most} MiB is the most"))
                );
            }
            if !found || !matches!(self.fields().take(2).collect::<Vec<_>>()[..], [] | [b""]) {
                return Ok(found);
            }
        }
    }

    /// The row's fields without their padding.
    pub fn fields(&self) -> impl Iterator<Item = &[u8]> {
        // A run of spaces is one separator.
        self.row.iter().map(<[u8]>::trim_ascii).filter(|field| self.separator != b' ' || !field.is_empty())
    }

    /// Reads the next row, which [`measure`](super::csv_shape::measure) has found to fit `cells`.
    pub fn read_cells<L: Legend>(
        &mut self,
        y: u32,
        cells: &mut [L::Cell],
        legend: &L,
    ) -> Result<(), LoadError> {
        if !self.advance()? {
            return Err(LoadError::new(&self.file.path, "the file changed while it was being read"));
        }
        cells.fill(L::Cell::default());
        for (x, (cell, field)) in cells.iter_mut().zip(self.fields()).enumerate() {
            if let Some(number) = self.number(field, x, y)? {
                *cell = legend.cell_for(number).ok_or_else(|| self.refusal(x, y, legend, number))?;
            }
        }
        Ok(())
    }

    /// Reads the next row, and notes each field that is no number or has no cell.
    pub fn check_row(&mut self, y: u32, legend: &impl Legend, note: NoteFault<'_>) -> Result<(), LoadError> {
        self.advance()?;
        for (x, field) in self.fields().enumerate().filter(|(_, field)| !field.is_empty()) {
            match whole_number(field) {
                None => note(field, &|| self.not_a_number(field, x, y)),
                Some(number) if legend.cell_for(number).is_none() => {
                    note(field, &|| self.refusal(x, y, legend, number));
                }
                Some(_) => {}
            }
        }
        Ok(())
    }

    fn refusal(&self, x: usize, y: u32, legend: &impl Legend, number: i64) -> LoadError {
        self.cell_error(x, y, legend.refusal(number)).of_kind(ProblemKind::UnknownTile)
    }

    /// The number in a field, unless it is blank.
    #[inline]
    pub fn number(&self, field: &[u8], x: usize, y: u32) -> Result<Option<i64>, LoadError> {
        if field.is_empty() {
            return Ok(None);
        }
        whole_number(field).map(Some).ok_or_else(|| self.not_a_number(field, x, y))
    }

    #[cold]
    fn not_a_number(&self, field: &[u8], x: usize, y: u32) -> LoadError {
        let text = excerpt(&String::from_utf8_lossy(field));
        self.cell_error(x, y, format!("\"{text}\" is not a plain whole number"))
            .hint("write each cell as digits, like 1234, with no title, header or labels around them")
    }

    /// Where the current row starts, for [`row_error`](Self::row_error).
    pub fn offset(&self) -> u64 {
        self.row.position().map_or(0, Position::byte)
    }

    pub fn row_error(&self, offset: u64, cause: String) -> LoadError {
        LoadError::new(&self.file.path, cause).at(Place::Line(self.line_at(offset)))
    }

    #[cold]
    fn cell_error(&self, x: usize, y: u32, cause: String) -> LoadError {
        LoadError::new(&self.file.path, cause).at(Place::CellOnLine {
            line: self.line_at(self.offset()),
            x,
            y,
        })
    }

    /// The reader's own line numbers lag behind after CRLF and blank lines, so an error counts them again.
    fn line_at(&self, offset: u64) -> usize {
        let Ok(text) = self.file.text_stream(limits::FILE_BYTES) else { return 1 };
        let (mut line, mut previous) = (1, 0);
        for (byte, at) in BufReader::new(text).bytes().map_while(Result::ok).zip(0..) {
            match byte {
                b'\n' if previous == b'\r' => {}
                b'\n' | b'\r' => line += 1,
                _ if at >= offset => break,
                _ => {}
            }
            previous = byte;
        }
        line
    }
}

/// The separator, and whether the first line only declares it, as `sep=;` does for Excel.
pub(super) fn find_separator(file: &File) -> Result<(u8, bool), LoadError> {
    let mut sample = Vec::new();
    let read = file.text_stream(limits::FILE_BYTES)?.take(SAMPLE_BYTES).read_to_end(&mut sample);
    read.map_err(|error| files::unreadable(&file.path, &error))?;
    let mut lines = sample.split(|byte| b"\r\n".contains(byte));
    let line = lines.find(|line| !line.trim_ascii().is_empty()).unwrap_or_default();
    if let Some(&[separator]) = line.strip_prefix(b"sep=") {
        return Ok((separator, true));
    }
    let separates = |&separator: &u8| match separator {
        b' ' => line.trim_ascii().contains(&separator),
        _ => line.contains(&separator),
    };
    Ok((SEPARATORS.into_iter().find(separates).unwrap_or(b','), false))
}

#[inline]
fn whole_number(field: &[u8]) -> Option<i64> {
    plain_number(field).or_else(|| spelled_number(field))
}

/// Digits alone, as nearly every cell is.
#[inline]
fn plain_number(field: &[u8]) -> Option<i64> {
    field.iter().try_fold(0i64, |number, &digit| {
        number.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?.into())
    })
}

/// A whole number with a sign or quotes, or as scripts print floats: `3.0`, `3.000000e+00`.
fn spelled_number(field: &[u8]) -> Option<i64> {
    let text = str::from_utf8(field).ok()?.trim_matches(|char: char| char.is_whitespace() || char == '"');
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    let number = text.parse::<f64>().ok().filter(|number| number.fract() == 0.0 && number.abs() < 1e15)?;
    let digits = text.split(['e', 'E']).next()?.bytes().filter(u8::is_ascii_digit).count();
    // Much of the world writes a thousand as 1.000, and a spreadsheet rounds 2147483649 to 2.15E+09.
    let may_be_thousands = number != 0.0 && text.ends_with(".000");
    let may_be_rounded = number.abs() >= 10f64.powi(digits as i32);
    (!may_be_thousands && !may_be_rounded).then_some(number as i64)
}
