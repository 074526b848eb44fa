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
    /// The line at fault.
    quote: Option<String>,
    named_in: Option<(PathBuf, Option<Place>)>,
    hint: Option<String>,
    /// What in the naming file leads to this one, such as a property.
    subject: String,
    kind: ProblemKind,
    damaged: bool,
}

/// What sort of thing is wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ProblemKind {
    /// A file is not there.
    MissingFile,
    /// A file is there only for a system that ignores letter case.
    LetterCase,
    /// A property refers to an object that is not there.
    BrokenReference,
    /// A cell, an object or a frame names a tile, terrain or value that is not there.
    UnknownTile,
    /// A file is damaged, is past a limit or has a wrong value.
    #[default]
    Invalid,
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
        let (place, quote, named_in, hint, subject, kind, damaged) = Default::default();
        Self(Box::new(Report { path, place, cause, quote, named_in, hint, subject, kind, damaged }))
    }

    pub(crate) fn not_found(path: &Path) -> Self {
        Self::new(path, "file not found").of_kind(ProblemKind::MissingFile)
    }

    pub(crate) fn is_not_found(&self) -> bool {
        self.0.kind == ProblemKind::MissingFile
    }

    pub(crate) fn of_kind(mut self, kind: ProblemKind) -> Self {
        self.0.kind = kind;
        self
    }

    pub(crate) fn kind(&self) -> ProblemKind {
        self.0.kind
    }

    pub(crate) fn about(mut self, subject: String) -> Self {
        self.0.subject = subject;
        self
    }

    pub(crate) fn subject(&self) -> &str {
        &self.0.subject
    }

    pub(crate) fn line(&self) -> Option<usize> {
        self.0.place?.line()
    }

    /// The file that asked for the one at fault, and the line there.
    pub(crate) fn asker(&self) -> Option<(&Path, Option<usize>)> {
        self.0.named_in.as_ref().map(|(path, place)| (path.as_path(), place.and_then(Place::line)))
    }

    /// The cell, the cause and the hint, on one line.
    pub(crate) fn detail(&self) -> String {
        let cell = match self.0.place {
            Some(Place::Cell { x, y } | Place::CellOnLine { x, y, .. }) => format!("cell {x},{y}: "),
            _ => String::new(),
        };
        let hint = self.0.hint.as_ref().map_or(String::new(), |hint| format!(" ({hint})"));
        format!("{cell}{}{hint}", self.0.cause).replace("\n  ", "; ")
    }

    /// Marks a file that cannot be parsed or decoded, as against one that is past a limit.
    pub(crate) fn damaged(mut self) -> Self {
        self.0.damaged = true;
        self
    }

    /// Whether the file is missing or damaged, so that its editor cannot read it either. One with a hint about
    /// letter case is not: its author's editor finds it.
    pub(crate) fn is_lost(&self) -> bool {
        (self.is_not_found() && self.0.hint.is_none()) || self.0.damaged
    }

    /// The cause, the file that asked and the hint, on one line.
    pub(crate) fn summary(&self) -> String {
        let asker = self.0.named_in.as_ref().map(|(path, _)| format!("named in {}", path.display()));
        let notes: Vec<_> = asker.into_iter().chain(self.0.hint.clone()).collect();
        if notes.is_empty() {
            self.0.cause.clone()
        } else {
            format!("{} ({})", self.0.cause, notes.join("; "))
        }
    }

    pub(crate) fn quoting(mut self, line: &str) -> Self {
        self.0.quote = Some(excerpt(line));
        self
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
        write!(f, "{}: ", printable(self.path.display()))?;
        if let Some(place) = self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&printable(&self.cause))?;
        if let Some(quote) = &self.quote {
            write!(f, "\n  in: {}", printable(quote))?;
        }
        if let Some((path, place)) = &self.named_in {
            write!(f, "\n  named in {}", printable(path.display()))?;
            if let Some(place) = place {
                write!(f, ": {place}")?;
            }
        }
        if let Some(hint) = &self.hint {
            write!(f, "\n  hint: {}", printable(hint))?;
        }
        Ok(())
    }
}

impl Place {
    fn line(self) -> Option<usize> {
        match self {
            Self::Line(line) | Self::Text { line, .. } | Self::CellOnLine { line, .. } => Some(line),
            Self::Cell { .. } => None,
        }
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
        f.write_str(&printable(format_args!("{}: {}", self.path.display(), self.message)))
    }
}

/// `text` on one line, with an escape such as `\u{1b}` for each character that would steer a terminal.
///
/// Every part of an error or a warning goes through it, since a file's names and paths can hold anything.
fn printable(text: impl Display) -> String {
    let mut line = String::new();
    // An error that is quoted in another message has its later lines indented.
    for char in text.to_string().replace("\n  ", "; ").chars() {
        // Separators of lines and paragraphs, and the marks, overrides and isolates of bidirectional text.
        let steers = matches!(char, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if steers || char.is_control() {
            line.extend(char.escape_default());
        } else {
            line.push(char);
        }
    }
    line
}

/// The start of `text`, on one line: a file of the wrong kind can hold anything.
pub(crate) fn excerpt(text: &str) -> String {
    const MOST_CHARS: usize = 80;
    let mut chars = text.trim().chars().map(|char| if char.is_control() { ' ' } else { char });
    let start: String = chars.by_ref().take(MOST_CHARS).collect();
    if chars.next().is_some() { start + "..." } else { start }
}
