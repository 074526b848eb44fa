//! The arguments of `view`.

use std::path::PathBuf;

use clap::Args;

use crate::shared::args::{LevelArgs, LoadArgs};
use crate::shared::night::NightArgs;
use crate::shared::overlay::Overlay;
use crate::shared::pathfinding::MovementArgs;
use crate::shared::voxels::VoxelArgs;

#[derive(Args, Clone, Default)]
#[command(mut_arg("voxels", |arg| arg.conflicts_with_all(["blocked", "cost", "moves", "night", "opaque", "overlay"])))]
pub struct ViewArgs {
    /// A Tiled map or world, an LDtk project, a manifest, a .tilewright world file, or the word `demo`
    #[arg(default_value = "demo")]
    pub map: PathBuf,
    /// What to draw over the map at the start
    #[arg(long, value_enum, value_name = "WHAT,...", value_delimiter = ',', default_value = "objects")]
    pub overlay: Vec<Overlay>,
    #[command(flatten)]
    pub levels: LevelArgs,
    #[command(flatten)]
    pub load: LoadArgs,
    #[command(flatten)]
    pub movement: MovementArgs,
    #[command(flatten)]
    pub night: NightArgs,
    #[command(flatten)]
    pub voxels: VoxelArgs,
}
