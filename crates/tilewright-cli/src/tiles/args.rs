//! The arguments of `tiles`.

use std::path::PathBuf;

use clap::Args;

use super::format::Format;
use crate::shared::args::{self, SceneArgs};
use crate::shared::region::RegionArg;

#[derive(Args)]
pub struct TilesArgs {
    /// A Tiled map or world, an LDtk project, a manifest, a .tilewright world file, or the word `demo`
    pub map: PathBuf,
    /// The folder to write: a new or empty one, or one that this command wrote before
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    /// The part to draw, in map pixels from the map's origin, or in cells. An endless map needs one [default: the
    /// whole map]
    #[arg(long, value_name = "X,Y,W,H[cells]", value_parser = args::region, allow_hyphen_values = true)]
    pub region: Option<RegionArg>,
    /// The deepest level to write, where 0 is one tile for everything [default: the level that is 1:1]
    #[arg(long, value_name = "Z")]
    pub max_zoom: Option<u32>,
    /// The tiles' format; both are lossless
    #[arg(long, value_enum, default_value_t = Format::Png)]
    pub format: Format,
    /// The page's title [default: the name of the level or the file]
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    #[command(flatten)]
    pub scene: SceneArgs,
}
