//! The arguments of `terrain`.

use std::path::PathBuf;

use clap::Args;

use crate::shared::args::{LoadArgs, png_path};

#[derive(Args)]
#[command(group = clap::ArgGroup::new("pictures").args(["output", "preview"]).required(true).multiple(true))]
pub struct TerrainArgs {
    /// A manifest, a .tilewright world file, or the word `demo`
    pub map: PathBuf,
    /// The terrain [default: the map's only one]
    pub name: Option<String>,
    /// Write its 15 parts as a standard sheet, without its shadow
    #[arg(short, long, value_name = "SHEET.png", value_parser = png_path)]
    pub output: Option<PathBuf>,
    /// Write a picture of every junction: alone, and against each other terrain
    #[arg(long, value_name = "PREVIEW.png", value_parser = png_path)]
    pub preview: Option<PathBuf>,
    /// Preview it only against this terrain; may be repeated
    #[arg(long, value_name = "NAME", requires = "preview")]
    pub against: Vec<String>,
    /// Pixels of the preview to a map pixel
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=64))]
    pub scale: u32,
    /// The time at which the preview shows animations
    #[arg(long, value_name = "MS", default_value_t = 0)]
    pub time: u64,
    #[command(flatten)]
    pub load: LoadArgs,
}
