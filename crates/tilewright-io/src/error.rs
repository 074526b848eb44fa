//! What went wrong, and where.

use std::path::{Path, PathBuf};

/// Why a map could not be loaded. It displays as a whole message: the file, the place and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct LoadError {
    path: PathBuf,
    cause: String,
}

impl LoadError {
    pub(crate) fn new(path: &Path, cause: &str) -> Self {
        Self { path: path.into(), cause: cause.into() }
    }

    /// The file at fault: the map, or one that it names.
    pub fn path(&self) -> &Path {
        &self.path
    }
}
