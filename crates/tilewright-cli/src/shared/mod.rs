//! What the subcommands share.

pub mod console;
pub mod files;
pub mod internals;
pub mod interrupt;
pub mod output;
