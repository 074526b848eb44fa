//! Finds the file that a path would mean on Windows or macOS, where letter case does not count.

use std::path::{Path, PathBuf};

use crate::{Files, LoadError};

/// Adds a hint to the error of a missing file, if its path differs only in letter case from one that is there.
pub(crate) async fn explain(files: &mut impl Files, error: LoadError) -> LoadError {
    match other_spelling(files, error.path()).await {
        Some(found) => error.hint(format!("{} is there, but its letter case differs", found.display())),
        None => error,
    }
}

/// The path as it is spelt in `files`, from the first name that differs.
async fn other_spelling(files: &mut impl Files, path: &Path) -> Option<PathBuf> {
    for start in path.ancestors().skip(1) {
        let Ok(mut names) = files.list(start).await else { continue };
        let (rest, mut found) = (path.strip_prefix(start).ok()?, PathBuf::new());
        for (depth, part) in rest.iter().enumerate() {
            if depth > 0 {
                names = files.list(&start.join(&found)).await.ok()?;
            }
            let (wanted, lower) = (part.to_str()?, part.to_str()?.to_lowercase());
            let alike = names.iter().filter(|name| name.to_lowercase() == lower);
            found.push(alike.min_by_key(|&name| (name != wanted, name))?);
        }
        return (found != rest).then_some(found);
    }
    None
}
