//! What the subcommands share.

pub mod console;
pub mod files;
