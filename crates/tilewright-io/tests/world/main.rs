//! Saving and loading world files.

mod bytes;
#[cfg(unix)]
mod crashes;
mod damage;
mod differences;
mod edits;
mod everything;
mod fixture;
mod format_2;
mod generated;
mod journals;
mod materials;
mod model;
mod new_art;
mod saving;
mod support;
mod unsaved_layers;
