//! The arguments of `export`.

use std::path::PathBuf;

use clap::Args;

use crate::shared::args::{LevelArgs, LoadArgs, region};
use crate::shared::region::RegionArg;

#[derive(Args)]
pub struct ExportArgs {
    /// A Tiled map or world, an LDtk project, a manifest, a .tilewright world file, or the word `demo`
    pub map: PathBuf,
    /// The Tiled map to write, as XML or JSON. Its images go beside it. Several levels become OUT-LEVEL.tmx and OUT.world
    #[arg(short, long, value_name = "OUT.tmx|OUT.tmj", value_parser = tiled_path)]
    pub output: PathBuf,
    /// The part to export, in cells, or in map pixels that are widened to whole cells. An endless map needs one
    #[arg(long, value_name = "X,Y,W,H[cells]", value_parser = region, allow_hyphen_values = true)]
    pub region: Option<RegionArg>,
    /// Replace existing files
    #[arg(long)]
    pub force: bool,
    /// Fail on a warning
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub levels: LevelArgs,
    #[command(flatten)]
    pub load: LoadArgs,
}

fn tiled_path(text: &str) -> Result<PathBuf, String> {
    let is_tiled = |path: &PathBuf| {
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case("tmx") || it.eq_ignore_ascii_case("tmj"))
    };
    Some(text.into())
        .filter(is_tiled)
        .ok_or_else(|| "the export is a Tiled map, so name it .tmx or .tmj".into())
}
