//! The world file: a whole map and the game's own bytes, saved so that a crash loses neither.
//!
//! A world is a set of checksummed [records](record). Only [`database`] and [`draft`] know that SQLite holds
//! them. `docs/world-file.md` describes the format.

mod attachments;
mod block;
mod codes;
mod contents;
mod database;
mod describe;
mod description;
mod draft;
mod error;
mod file;
mod load;
mod notes;
mod options;
mod rebuild;
mod record;
mod save;

pub use error::{WorldError, WorldErrorKind};
pub use file::WorldFile;
pub use options::SaveOptions;
