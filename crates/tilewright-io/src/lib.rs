//! Reads map files into a [`Map`], and saves one as a world file.
//!
//! This crate is internal: only what the `tilewright` crate exports is public, and the rest may change in
//! any release.

mod aseprite;
mod cells;
pub mod check;
mod confine;
mod error;
#[cfg(feature = "export")]
pub mod export;
mod files;
mod images;
mod ldtk;
mod letter_case;
mod limits;
mod manifest;
pub mod movingai;
mod options;
mod origin;
#[cfg(feature = "save")]
mod patch;
mod project;
mod reader;
#[cfg(feature = "svg")]
mod svg;
mod text;
mod tiled;
mod words;
#[cfg(feature = "save")]
pub mod world;

use std::path::Path;

pub use error::{LoadError, Warning};
pub use files::{Contents, Disk, Files};
#[cfg(feature = "save")]
pub use images::load_image;
#[cfg(feature = "save")]
pub use manifest::{key_color, quoted as toml_string};
pub use options::LoadOptions;
#[cfg(feature = "export")]
pub use project::level_path;
pub use project::{Level, Neighbor, Project, Side, World, all_files, canvas, canvas_with, is_one_map};
#[cfg(feature = "text")]
pub use text::Typesetter;
use tilewright_core::Map;

/// Reads the map at `path`, and the files that it names. The extension tells the format.
///
/// Of several levels it gives the first. A [`Project`] gives the others, tells what could not be drawn, and
/// reads from other places than the disk.
///
/// # Errors
/// If a file cannot be read, is not valid or is past a limit.
pub fn load(path: impl AsRef<Path>) -> Result<Map, LoadError> {
    Project::open_blocking(path)?.into_first_level()
}
