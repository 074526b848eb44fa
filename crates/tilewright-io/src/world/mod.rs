//! The world file: a whole map and the game's own bytes, saved so that a crash loses neither.
//!
//! A world is a set of checksummed records. In a file SQLite holds them, and in bytes a
//! `bundle` does. `docs/world-file.md` describes the format.

#![cfg_attr(not(feature = "world"), expect(dead_code, reason = "only a file has levels, or is saved over"))]

mod attachments;
mod block;
mod bundle;
mod bytes;
mod codes;
mod contents;
#[cfg(feature = "world")]
mod database;
mod describe;
mod description;
mod draft;
mod edits;
mod error;
#[cfg(feature = "world")]
mod file;
#[cfg(feature = "world")]
mod journals;
#[cfg(feature = "world")]
mod links;
mod load;
mod materials;
mod notes;
mod options;
mod rebuild;
mod record;
mod rename;
mod rules;
mod save;
mod source;
mod stacks;

#[cfg(feature = "export")]
pub(crate) use self::{
    draft::Draft,
    error::{Fault, blame},
};
pub use bytes::WorldBytes;
#[cfg(feature = "world")]
pub use draft::keep_access;
pub use edits::Edits;
pub use error::{WorldError, WorldErrorKind};
#[cfg(feature = "world")]
pub use file::WorldFile;
#[cfg(feature = "world")]
pub use links::{art_files, link_images, linked_images};
pub use options::SaveOptions;
#[cfg(feature = "world")]
pub use rename::rename_when_free;
pub use source::SourceFiles;
