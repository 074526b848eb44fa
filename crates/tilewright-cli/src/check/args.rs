//! The arguments of `check`.

use std::path::PathBuf;

use clap::Args;

use crate::shared::args::LoadArgs;

#[derive(Args)]
pub struct CheckArgs {
    /// Maps, and folders to search for maps
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Fail on a warning too
    #[arg(long)]
    pub strict: bool,
    /// Check that Tiled's text objects can be drawn
    #[arg(long)]
    pub text: bool,
    /// Report each file that a map reads from outside its own folder
    #[arg(long)]
    pub no_outside_files: bool,
}

impl CheckArgs {
    pub fn load(&self) -> LoadArgs {
        LoadArgs { text: self.text, no_outside_files: self.no_outside_files, run_rules: false }
    }
}
