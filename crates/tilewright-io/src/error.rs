//! What went wrong, and where.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

/// Why a map could not be loaded. It displays as a whole message: the file, the place and the cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error(transparent)]
pub struct LoadError(Box<Report>);

#[derive(Clone, Debug, thiserror::Error)]
struct Report {
    path: PathBuf,
    place: Option<Place>,
    cause: String,
    named_in: Option<(PathBuf, Option<Place>)>,
    hint: Option<String>,
    not_found: bool,
}

/// A place in a file. Lines and columns count from 1, as editors do, and cells from 0, as maps do.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    Line(usize),
    Text { line: usize, column: usize },
    Cell { x: usize, y: u32 },
    CellOnLine { line: usize, x: usize, y: u32 },
}

impl LoadError {
    pub(crate) fn new(path: &Path, cause: impl Display) -> Self {
        let (path, cause) = (path.into(), cause.to_string());
        Self(Box::new(Report { path, place: None, cause, named_in: None, hint: None, not_found: false }))
    }

    pub(crate) fn not_found(path: &Path) -> Self {
        let mut error = Self::new(path, "file not found");
        error.0.not_found = true;
        error
    }

    pub(crate) fn is_not_found(&self) -> bool {
        self.0.not_found
    }

    /// The cause and the file that asked, on one line.
    pub(crate) fn summary(&self) -> String {
        match &self.0.named_in {
            Some((path, _)) => format!("{} (named in {})", self.0.cause, path.display()),
            None => self.0.cause.clone(),
        }
    }

    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    /// Adds the file that asked for the one at fault.
    pub(crate) fn named_in(mut self, path: &Path, place: Place) -> Self {
        self.0.named_in = Some((path.into(), Some(place)));
        self
    }

    /// Adds the file that asked for the one at fault, unless that is known or the fault is its own.
    pub(crate) fn named_by(mut self, path: &Path) -> Self {
        if self.0.path != path {
            self.0.named_in.get_or_insert((path.into(), None));
        }
        self
    }

    pub(crate) fn hint(mut self, hint: impl Display) -> Self {
        self.0.hint = Some(hint.to_string());
        self
    }

    /// The file at fault: the map, or one that it names.
    pub fn path(&self) -> &Path {
        &self.0.path
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.path.display())?;
        if let Some(place) = self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.cause)?;
        if let Some((path, place)) = &self.named_in {
            write!(f, "\n  named in {}", path.display())?;
            if let Some(place) = place {
                write!(f, ": {place}")?;
            }
        }
        if let Some(hint) = &self.hint {
            write!(f, "\n  hint: {hint}")?;
        }
        Ok(())
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Text { line, column } => write!(f, "line {line}, column {column}"),
            Self::Cell { x, y } => write!(f, "cell {x},{y}"),
            Self::CellOnLine { line, x, y } => write!(f, "line {line}, column {} (cell {x},{y})", x + 1),
        }
    }
}

/// Something in a file that is left out, or drawn otherwise than its editor draws it. It displays as a whole
/// message.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Warning {
    path: PathBuf,
    message: String,
}

impl Warning {
    pub(crate) fn new(path: &Path, message: impl Display) -> Self {
        Self { path: path.into(), message: message.to_string() }
    }

    /// The file that holds it.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path.display(), self.message)
    }
}

/// The start of `text`, safe to print: a file of the wrong kind can hold anything.
pub(crate) fn excerpt(text: &str) -> String {
    const MOST_CHARS: usize = 80;
    let mut chars = text.trim().chars().map(|char| if char.is_control() { ' ' } else { char });
    let start: String = chars.by_ref().take(MOST_CHARS).collect();
    if chars.next().is_some() { start + "..." } else { start }
}
