//! What the subcommands share.

pub mod console;
pub mod files;
pub mod interrupt;
pub mod output;
