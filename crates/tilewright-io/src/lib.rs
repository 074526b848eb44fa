//! Reads map files into a [`Map`].
//!
//! This crate is internal: only what the `tilewright` crate exports is public, and the rest may change in
//! any release.

mod cells;
mod error;
mod files;
mod images;
mod limits;
mod manifest;

use std::path::Path;

pub use error::LoadError;
use tilewright_core::Map;

/// Reads the map at `path`, and the files that it names. The extension tells the format: `.toml` is a
/// manifest.
///
/// # Errors
/// If a file cannot be read, is not valid or is past a limit.
pub fn load(path: impl AsRef<Path>) -> Result<Map, LoadError> {
    let path = path.as_ref();
    if files::extension(path) == "toml" {
        return manifest::load(path);
    }
    files::check_regular(path)?;
    Err(LoadError::new(path, "this is not a kind of map that can be read")
        .hint("a map is a manifest, whose name ends in .toml"))
}
