//! The arguments of `new`.

use std::path::PathBuf;

use clap::Args;

use crate::shared::args::size;

#[derive(Args)]
pub struct NewArgs {
    /// The folder for map.toml, its cells and copies of the textures
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    /// A seamless image for each terrain, from the lowest to the highest. The first fills the map
    #[arg(value_name = "TEXTURE", required = true)]
    pub textures: Vec<PathBuf>,
    /// The map's size in cells
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "64x64")]
    pub size: [u32; 2],
    /// A cell's side in pixels [default: the largest even size up to 64 that divides every texture]
    #[arg(long, value_name = "PIXELS", value_parser = tile_size)]
    pub tile_size: Option<u32>,
}

fn tile_size(text: &str) -> Result<u32, String> {
    let side = text.parse().ok().filter(|side: &u32| (2..=1024).contains(side) && side.is_multiple_of(2));
    side.ok_or_else(|| "terrain needs an even number from 2 to 1024".into())
}
