//! The arguments of `info`.

use std::path::PathBuf;

use clap::Args;

use crate::shared::args::{LevelArgs, LoadArgs};

#[derive(Args)]
pub struct InfoArgs {
    /// A Tiled map or world, an LDtk project, a manifest, a .tilewright world file, or the word `demo`
    pub map: PathBuf,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// List the objects too, with their properties
    #[arg(long)]
    pub objects: bool,
    #[command(flatten)]
    pub levels: LevelArgs,
    #[command(flatten)]
    pub load: LoadArgs,
}
