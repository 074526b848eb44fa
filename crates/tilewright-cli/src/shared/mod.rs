//! What the subcommands share.

pub mod console;
