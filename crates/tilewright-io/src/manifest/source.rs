//! A manifest's text: parsing it, and pointing into it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use tilewright_core::Error;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::schema::NUMBER_KEYS;
use crate::error::Place;
use crate::files::{self, File};
use crate::reader::Reader;
use crate::{Files, LoadError, limits};

const BACKSLASH_HINT: &str = "between double quotes a backslash starts an escape: write paths with /";

/// The parser speaks of Rust's types, and the reader of a message wrote TOML.
const PLAIN_WORDS: [(&str, &str); 10] = [
    ("unknown variant", "unknown word"),
    ("expected f32", "expected a number"),
    ("expected u8", "expected a small whole number"),
    ("unknown field", "unknown key"),
    ("missing field", "missing key"),
    ("expected u32", "expected a whole number from 0"),
    ("expected i32", "expected a whole number"),
    ("expected f64", "expected a number"),
    ("invalid type: map", "invalid type: table"),
    ("sequence", "list"),
];

pub(super) struct Source<'a> {
    pub path: &'a Path,
    text: String,
    /// The files that it names. One that is missing is reported only when its turn comes.
    named: HashMap<PathBuf, Result<File, LoadError>>,
}

impl<'a> Source<'a> {
    pub fn read(file: &'a File) -> Result<Self, LoadError> {
        Ok(Self { path: &file.path, text: file.text(limits::MANIFEST_BYTES)?, named: HashMap::new() })
    }

    /// Finds the file that `name` means, for [`with_file`](Self::with_file).
    pub async fn fetch(&mut self, reader: &mut Reader<'_, impl Files>, name: &str) {
        let path = files::beside(self.path, name);
        if let Entry::Vacant(entry) = self.named.entry(path) {
            let file = reader.file(entry.key()).await;
            entry.insert(file);
        }
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, LoadError> {
        let mut root = DeTable::parse(&self.text).map_err(|error| self.explain(&error))?;
        self.unquote_numbers(root.get_mut());
        T::deserialize(Deserializer::from(root)).map_err(|error| self.explain(&error))
    }

    /// Reads `"16"` as `16` wherever only a number can be meant.
    fn unquote_numbers<'t>(&'t self, table: &mut DeTable<'t>) {
        for (key, value) in table.iter_mut() {
            self.unquote(value, NUMBER_KEYS.contains(&key.get_ref().as_ref()));
        }
    }

    fn unquote<'t>(&'t self, value: &mut Spanned<DeValue<'t>>, is_number: bool) {
        let span = value.span();
        match value.get_mut() {
            DeValue::Table(table) => self.unquote_numbers(table),
            DeValue::Array(list) => list.iter_mut().for_each(|item| self.unquote(item, is_number)),
            quoted @ DeValue::String(_) if is_number => {
                let inside = DeValue::parse(self.text[span].trim_matches(['"', '\'', ' ']));
                if let Ok(number @ (DeValue::Integer(_) | DeValue::Float(_))) =
                    inside.map(Spanned::into_inner)
                {
                    *quoted = number;
                }
            }
            _ => {}
        }
    }

    pub fn error<T>(&self, value: &Spanned<T>, cause: impl Display) -> LoadError {
        self.error_at(value.span(), cause)
    }

    pub fn error_at(&self, span: Range<usize>, cause: impl Display) -> LoadError {
        LoadError::new(self.path, cause).at(self.place(span.start))
    }

    /// Refuses the first of `names` that is one too many.
    pub fn check_count<'n>(
        &self,
        mut names: impl Iterator<Item = &'n Spanned<String>>,
        most: usize,
        things: &str,
    ) -> Result<(), LoadError> {
        names
            .nth(most)
            .map_or(Ok(()), |name| Err(self.error(name, format!("too many {things}: {most} is the most"))))
    }

    /// Calls `read` with the file that `name` means, and makes its errors say who asked.
    pub fn with_file<T>(
        &self,
        name: &Spanned<String>,
        read: impl FnOnce(&File) -> Result<T, LoadError>,
    ) -> Result<T, LoadError> {
        let file = self.named[&self.path_of(name)?].as_ref().map_err(LoadError::clone);
        file.and_then(read).map_err(|error| error.named_in(self.path, self.place(name.span().start)))
    }

    /// Reports what the map refused as a fault of the file that `name` means.
    pub fn blame_file<T>(&self, name: &Spanned<String>, result: Result<T, Error>) -> Result<T, LoadError> {
        self.with_file(name, |file| result.map_err(|error| LoadError::new(&file.path, error)))
    }

    pub fn path_of(&self, name: &Spanned<String>) -> Result<PathBuf, LoadError> {
        if name.get_ref().trim().is_empty() {
            return Err(self.error(name, "the path is empty"));
        }
        // "art\tiles.png" is valid TOML, with a tab in it.
        if name.get_ref().contains(char::is_control) {
            let cause = format!("the path {:?} has a control character in it", name.get_ref());
            return Err(self.error(name, cause).hint(BACKSLASH_HINT));
        }
        Ok(files::beside(self.path, name.get_ref()))
    }

    fn explain(&self, error: &toml::de::Error) -> LoadError {
        let message = error.message().to_owned();
        let cause = PLAIN_WORDS.iter().fold(message, |cause, (rust, plain)| cause.replace(rust, plain));
        // A key that is missing from the top level has no place.
        let Some(span) = error.span().filter(|span| span.start > 0 || !cause.starts_with("missing key"))
        else {
            return LoadError::new(self.path, cause);
        };
        let line = self.text[self.line_start(span.start)..].lines().next().unwrap_or_default();
        let error = self.error_at(span, &cause).quoting(line);
        if line.contains('\\') && (cause.contains("escape") || cause.contains("unicode")) {
            error.hint(BACKSLASH_HINT)
        } else if line.trim().starts_with('[') && cause.ends_with("expected a list") {
            error.hint("these tables take double brackets, like [[layer]]")
        } else {
            error
        }
    }

    fn before(&self, offset: usize) -> &str {
        &self.text[..self.text.floor_char_boundary(offset)]
    }

    fn line_start(&self, offset: usize) -> usize {
        self.before(offset).rfind('\n').map_or(0, |newline| newline + 1)
    }

    pub fn line(&self, offset: usize) -> usize {
        self.before(offset).matches('\n').count() + 1
    }

    fn place(&self, offset: usize) -> Place {
        let before = self.before(offset);
        let column = before[self.line_start(offset)..].chars().count() + 1;
        Place::Text { line: self.line(offset), column }
    }
}
