//! The image files that a world file links to.

use std::path::{Path, PathBuf};

use super::contents::Contents;
use super::database::Database;
use super::error::{Fault, WorldError, blame};
use crate::files;

/// Those of every level. None of them is read.
pub fn linked_images(path: &Path) -> Result<Vec<PathBuf>, WorldError> {
    blame(path, || {
        let location = path.canonicalize()?;
        let database = Database::read(&location)?;
        let contents = Contents::head(&database)?;
        let levels = serde_json::to_value((&contents.description, contents.later_levels(&database)?));
        let levels = levels.map_err(Fault::damaged)?;
        let (mut pending, mut links) = (vec![&levels], Vec::new());
        while let Some(value) = pending.pop() {
            links.extend(value["linked"].as_str().map(|name| files::beside(&location, name)));
            pending.extend(value.as_array().into_iter().flatten().rev());
            pending.extend(value.as_object().into_iter().flat_map(|table| table.values()));
        }
        Ok(links)
    })
}
