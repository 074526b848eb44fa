//! The arguments of `import`.

use std::path::PathBuf;

use clap::Args;

use crate::shared::args::{LoadArgs, region};
use crate::shared::files::names_a_world;
use crate::shared::region::RegionArg;

#[derive(Args)]
pub struct ImportArgs {
    /// A Tiled map or world, an LDtk project, a manifest, a .tilewright world file, or the word `demo`
    pub map: PathBuf,
    /// The world file to write
    #[arg(short, long, value_name = "OUT.tilewright", value_parser = world_path)]
    pub output: PathBuf,
    /// The part to save, in cells, or in map pixels from the map's origin, widened to whole cells. An endless map
    /// needs one, of at most 16384x16384 generated cells
    #[arg(long, value_name = "X,Y,W,H[cells]", value_parser = region, allow_hyphen_values = true)]
    pub region: Option<RegionArg>,
    /// Save the paths of the images in place of their pixels, so that the world follows changes to them
    #[arg(long)]
    pub link: bool,
    /// Replace an existing world file
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub load: LoadArgs,
}

fn world_path(text: &str) -> Result<PathBuf, String> {
    let path = Some(PathBuf::from(text)).filter(|path| names_a_world(path));
    path.ok_or_else(|| "a world file is known by its name, so name it .tilewright".into())
}
