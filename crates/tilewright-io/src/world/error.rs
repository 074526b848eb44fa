//! Why a world could not be saved or loaded.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use crate::LoadError;

/// Why a world could not be saved or loaded. It displays as a whole message: the file and the cause.
///
/// A call that fails leaves the saved world and the map as they were.
#[derive(Debug, thiserror::Error)]
pub struct WorldError {
    path: PathBuf,
    fault: Fault,
}

/// The kinds of [`WorldError`] that a game may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WorldErrorKind {
    /// There is no such file.
    NotFound,
    /// There is such a file, and [`SaveOptions::replace`](super::SaveOptions::replace) was not set.
    AlreadyExists,
    /// The file is damaged, is cut short or is not a world file.
    Damaged,
    /// A later release wrote the file.
    Newer,
    /// The saved world does not fit the map, its art or its generator.
    Mismatch,
    /// Another handle or process has written to the file, or keeps it locked.
    Conflict,
    /// An argument breaks a rule, which the message states.
    Invalid,
    /// Reading or writing failed, as on a full disk.
    Io,
}

impl WorldError {
    /// What went wrong.
    pub fn kind(&self) -> WorldErrorKind {
        self.fault.kind
    }

    /// The file at fault. For bytes it is the words `saved bytes`.
    pub fn path(&self) -> &Path {
        &self.path
    }

    fn as_load_error(&self) -> LoadError {
        self.fault.hint.into_iter().fold(LoadError::new(&self.path, &self.fault.cause), LoadError::hint)
    }
}

impl Display for WorldError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A `LoadError` keeps a file's control characters out of its message.
        Display::fmt(&self.as_load_error(), f)
    }
}

impl From<WorldError> for LoadError {
    fn from(error: WorldError) -> Self {
        error.as_load_error()
    }
}

/// An error that does not know its file yet.
#[derive(Debug)]
pub(crate) struct Fault {
    pub kind: WorldErrorKind,
    pub cause: String,
    hint: Option<&'static str>,
}

pub(super) type Result<T> = std::result::Result<T, Fault>;

impl Fault {
    pub fn new(kind: WorldErrorKind, cause: impl Display) -> Self {
        Self { kind, cause: cause.to_string(), hint: None }
    }

    pub fn hint(self, hint: &'static str) -> Self {
        Self { hint: Some(hint), ..self }
    }

    pub fn in_file(self, path: &Path) -> WorldError {
        WorldError { path: path.into(), fault: self }
    }

    pub fn damaged(detail: impl Display) -> Self {
        Self::new(WorldErrorKind::Damaged, format!("the world file is damaged: {detail}"))
    }

    pub fn mismatch(cause: impl Display) -> Self {
        Self::new(WorldErrorKind::Mismatch, cause)
    }

    pub fn invalid(cause: impl Display) -> Self {
        Self::new(WorldErrorKind::Invalid, cause)
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::NotFound => Self::new(WorldErrorKind::NotFound, "file not found"),
            std::io::ErrorKind::AlreadyExists => {
                Self::new(WorldErrorKind::AlreadyExists, "the file exists already")
            }
            _ => Self::new(WorldErrorKind::Io, error),
        }
    }
}

/// Does `work`, and blames its faults on the file at `path`.
pub(crate) fn blame<T>(path: &Path, work: impl FnOnce() -> Result<T>) -> std::result::Result<T, WorldError> {
    work().map_err(|fault| fault.in_file(path))
}
