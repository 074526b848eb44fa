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
    #[command(flatten)]
    pub load: LoadArgs,
}
