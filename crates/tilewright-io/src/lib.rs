//! Reads map files into a [`Map`], and saves one as a world file.
//!
//! This crate is internal: only what the `tilewright` crate exports is public, and the rest may change in
//! any release.

mod cells;
mod error;
mod files;
mod images;
mod limits;
mod manifest;
#[cfg(feature = "world")]
pub mod world;

use std::path::Path;

pub use error::LoadError;
use tilewright_core::Map;

/// Reads the map at `path`, and the files that it names. The extension tells the format: `.toml` is a
/// manifest, and `.tilewright` is a world file, which needs the feature `world`.
///
/// # Errors
/// If a file cannot be read, is not valid or is past a limit.
pub fn load(path: impl AsRef<Path>) -> Result<Map, LoadError> {
    let path = path.as_ref();
    let hint = match files::extension(path).as_str() {
        "toml" => return manifest::load(path),
        #[cfg(feature = "world")]
        "tilewright" => return Ok(world::WorldFile::open(path)?.load()?),
        #[cfg(not(feature = "world"))]
        "tilewright" => "world files need the Cargo feature `world`",
        _ => "a map is a manifest, whose name ends in .toml, or a world file, whose name ends in .tilewright",
    };
    files::check_regular(path)?;
    Err(LoadError::new(path, "this is not a kind of map that can be read").hint(hint))
}
