//! New numbers into a CSV, which keeps its separators, padding, quotes and all other cells as they are written.

use std::ops::Range;

use tilewright_core::area::Area;

use super::csv::find_separator;
use crate::files::File;
use crate::patch::{CellEdits, Document, Splicer};
use crate::{LoadError, limits};

/// A file of empty cells.
pub(crate) fn blank([width, height]: [u32; 2], newline: &str) -> Vec<u8> {
    ("0,".repeat(width as usize - 1) + "0" + newline).repeat(height as usize).into_bytes()
}

/// `empty` is the number of an empty cell.
pub(crate) fn patch(
    file: &File,
    width: u32,
    empty: i64,
    edits: &CellEdits<i64>,
) -> Result<Vec<u8>, LoadError> {
    let (separator, is_declared) = find_separator(file)?;
    let mut document = Document::read(file, limits::FILE_BYTES)?;
    let (text, mut splicer) = (&document.text, Splicer::new(&document.text));
    let rows = Rows { text: text.as_bytes(), separator, at: 0 }.skip(is_declared.into());
    let last_row = edits.runs().last().map_or(-1, |run| run.y);
    for (y, fields) in (0..=last_row).zip(rows) {
        let mut numbers: Vec<(usize, &i64)> = edits.within(Area::new(0, y, width.into(), 1)).collect();
        let (Some(&(last, _)), Some(last_field)) = (numbers.last(), fields.last()) else { continue };
        // Rows must end at one column or have as many fields, and a row of separators alone need do neither.
        if last + 1 < width as usize && fields.iter().all(Range::is_empty) {
            numbers.push((width as usize - 1, &empty));
        }
        let (end, mut count) =
            (last_field.end + usize::from(text[last_field.end..].starts_with('"')), fields.len());
        for (x, number) in numbers {
            if let Some(field) = fields.get(x) {
                splicer.replace(field.clone(), &number.to_string());
            } else {
                let separators = char::from(separator).to_string().repeat(x + 1 - count);
                splicer.replace(end..end, &format!("{separators}{number}"));
                count = x + 1;
            }
        }
    }
    document.text = splicer.finish();
    Ok(document.into_bytes())
}

/// Where the numbers lie in each row that [`CsvRows`](super::csv::CsvRows) reads. The CSV reader tells only where
/// rows start.
struct Rows<'a> {
    text: &'a [u8],
    separator: u8,
    at: usize,
}

impl Rows<'_> {
    /// The next field without its padding and quotes, and whether it ends its line.
    fn field(&mut self) -> (Range<usize>, bool) {
        let rest = &self.text[self.at..];
        let closing_quote =
            rest.strip_prefix(b"\"").and_then(|inside| inside.iter().position(|&it| it == b'"'));
        let quoted = closing_quote.map_or(0, |at| at + 2);
        let ends = |byte: &u8| [self.separator, b'\r', b'\n'].contains(byte);
        let length = rest[quoted..].iter().position(ends).map_or(rest.len(), |at| quoted + at);
        let is_number = |byte: &u8| !(byte.is_ascii_whitespace() || *byte == b'"');
        let start = rest[..length].iter().position(is_number).unwrap_or(quoted.min(1));
        let end = rest[..length].iter().rposition(is_number).map_or(start, |last| last + 1);
        let field = self.at + start..self.at + end;
        self.at = self.text.len().min(self.at + length + 1);
        (field, rest.get(length) != Some(&self.separator))
    }
}

impl Iterator for Rows<'_> {
    type Item = Vec<Range<usize>>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.at < self.text.len() {
            let (mut fields, mut is_last) = (Vec::new(), false);
            while !is_last {
                let field;
                (field, is_last) = self.field();
                // A run of spaces is one separator.
                if self.separator != b' ' || !field.is_empty() {
                    fields.push(field);
                }
            }
            if fields.len() > 1 || fields.iter().any(|field| !field.is_empty()) {
                return Some(fields);
            }
        }
        None
    }
}
