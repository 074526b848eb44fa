//! The arguments of `colliders`.

use std::path::PathBuf;

use clap::Args;

use crate::shared::args::{LevelArgs, LoadArgs, region};
use crate::shared::region::RegionArg;

#[derive(Args)]
pub struct CollidersArgs {
    /// Any map, or the word `demo`
    pub map: PathBuf,
    /// What is solid: any name that `path` takes, an object layer or a class of objects. `shapes` is the tiles'
    /// collision shapes
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    pub blocked: Vec<String>,
    /// Follow the edge of terrain as it is drawn, and not its cells
    #[arg(long)]
    pub drawn_edges: bool,
    /// The part to outline, in map pixels or in cells. A map without bounds needs one
    #[arg(long, value_name = "X,Y,W,H[cells]", value_parser = region, allow_hyphen_values = true)]
    pub region: Option<RegionArg>,
    #[command(flatten)]
    pub levels: LevelArgs,
    #[command(flatten)]
    pub load: LoadArgs,
}
