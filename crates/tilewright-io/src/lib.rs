//! Reads map files into a [`Map`].
//!
//! This crate is internal: only what the `tilewright` crate exports is public, and the rest may change in
//! any release.

mod error;

use std::path::Path;

pub use error::LoadError;
use tilewright_core::Map;

/// Reads the map at `path`, and the files that it names.
///
/// # Errors
/// If a file cannot be read or is not valid.
pub fn load(path: impl AsRef<Path>) -> Result<Map, LoadError> {
    Err(LoadError::new(path.as_ref(), "this kind of file cannot be read"))
}
