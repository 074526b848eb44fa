//! A load's fault, told from the file in which it is to be mended.

use std::path::{Path, PathBuf};

use crate::error::{LoadError, ProblemKind};

/// One thing that is wrong.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    /// Its sort.
    pub kind: ProblemKind,
    /// The file to mend. For a missing file, that is the one that names it.
    pub file: PathBuf,
    /// The line in that file, from 1.
    pub line: Option<usize>,
    /// The file that is missing or in the wrong case.
    pub target: Option<PathBuf>,
    /// What is wrong. It may hold any character.
    pub message: String,
}

impl Problem {
    /// `spelling` is how the disk spells the error's path, if that differs.
    pub(super) fn new(error: &LoadError, spelling: Option<&Path>) -> Self {
        let (path, kind) = (error.path(), error.kind());
        let Some((file, line)) = error.asker().filter(|_| kind == ProblemKind::MissingFile) else {
            return Self {
                kind,
                file: path.into(),
                line: error.line(),
                target: None,
                message: error.detail(),
            };
        };
        let (kind, cause) = match spelling {
            Some(found) => {
                (ProblemKind::LetterCase, format!("the letter case differs from {}", found.display()))
            }
            None => (kind, error.detail()),
        };
        let message = format!("{}{}: {cause}", error.subject(), path.display());
        Self { kind, file: file.into(), line, target: Some(path.into()), message }
    }
}
