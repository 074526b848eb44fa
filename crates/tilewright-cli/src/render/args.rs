//! The arguments of `render`.

use std::path::PathBuf;

use clap::Args;

use super::each::Each;
use crate::shared::args::{Backend, Filter, SceneArgs, png_path, region, size};
use crate::shared::night::NightArgs;
use crate::shared::overlay::Overlay;
use crate::shared::region::RegionArg;
use crate::shared::voxels::VoxelArgs;

#[derive(Args)]
#[command(mut_arg("voxels", |arg| {
    arg.conflicts_with_all(["region", "scale", "filter", "hide_layer", "show_layer", "grow_canvas", "night", "opaque"])
        .conflicts_with_all(["overlay", "animate", "each"])
}), mut_arg("opaque", |arg| arg.requires("night")))]
pub struct RenderArgs {
    /// A Tiled map or world, an LDtk project, a manifest, a .tilewright world file, or the word `demo`
    pub map: PathBuf,
    /// The picture to write. With --each it may be a folder
    #[arg(short, long, value_name = "OUT.png", value_parser = png_path)]
    pub output: PathBuf,
    /// What draws the picture
    #[arg(long, value_enum, default_value_t = Backend::Auto)]
    pub backend: Backend,
    /// The part to draw, in map pixels from the map's origin, or in cells [default: the whole map]
    #[arg(long, value_name = "X,Y,W,H[cells]", value_parser = region, allow_hyphen_values = true)]
    pub region: Option<RegionArg>,
    /// Pixels of the picture to a map pixel
    #[arg(long, value_name = "S", value_parser = scale, default_value_t = 1.0)]
    pub scale: f64,
    /// Scale the picture to fit this size
    #[arg(long, value_name = "WxH", value_parser = size, conflicts_with = "scale")]
    pub fit: Option<[u32; 2]>,
    /// How to magnify; shrinking always averages
    #[arg(long, value_enum, default_value_t = Filter::Nearest)]
    pub filter: Filter,
    /// What to draw over the map
    #[arg(long, value_enum, value_name = "WHAT,...", value_delimiter = ',')]
    pub overlay: Vec<Overlay>,
    /// What --overlay collision shows as solid: any name that `colliders` takes [default: shapes]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', requires = "overlay")]
    pub blocked: Vec<String>,
    /// Write one loop of the animations, as an animated PNG
    #[arg(long)]
    pub animate: bool,
    /// Write a picture for each, named OUT-NAME.png
    #[arg(long, value_enum, value_name = "WHAT,...", value_delimiter = ',')]
    pub each: Vec<Each>,
    #[command(flatten)]
    pub scene: SceneArgs,
    #[command(flatten)]
    pub night: NightArgs,
    #[command(flatten)]
    pub voxels: VoxelArgs,
}

fn scale(text: &str) -> Result<f64, String> {
    let scale = text.parse().ok().filter(|scale: &f64| scale.is_finite() && *scale > 0.0);
    scale.ok_or_else(|| "expected a number above 0, such as 0.25 or 3".into())
}
