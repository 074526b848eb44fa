//! The command line.

use std::path::{Path, PathBuf};

use clap::{Args, Parser, ValueEnum};
use tilewright::{Color, LoadOptions};

use crate::canvas::{FAR, Region};
use crate::path::{PathArgs, Walking};
use crate::shared::files::folder_of;
use crate::voxels::VoxelArgs;

/// Views and renders 2D tile worlds of any size.
#[derive(Parser)]
#[command(name = "tilewright", version)]
pub enum Command {
    /// Draw a map to a PNG, with or without a GPU
    Render(RenderArgs),
    /// Draw a map to tiles for the web, with a page that shows them
    Tiles(crate::tiles::TilesArgs),
    /// Show a map in a window
    #[command(mut_arg("voxels", |arg| arg.conflicts_with_all(["blocked", "cost", "moves"])))]
    View {
        /// A Tiled map or world, an LDtk project, a manifest, a .tilewright world file, or the word `demo`
        #[arg(default_value = "demo")]
        map: PathBuf,
        #[command(flatten)]
        levels: LevelArgs,
        #[command(flatten)]
        load: LoadArgs,
        #[command(flatten)]
        walking: Walking,
        #[command(flatten)]
        voxels: VoxelArgs,
    },
    /// Describe a map: its size, layers, tilesets, files and memory
    Info(InfoArgs),
    /// Save a map as one world file, with its images
    Import(ImportArgs),
    /// Find a cheapest path between two cells
    Path(PathArgs),
    /// Write a terrain's sheet, and a preview of its junctions
    Terrain(crate::terrain::TerrainArgs),
}

/// How a map's files are read.
#[derive(Args, Clone, Copy, Debug, Default)]
pub struct LoadArgs {
    /// Draw Tiled's text objects
    #[arg(long)]
    pub text: bool,
    /// Refuse a map that reads a file outside its own folder
    #[arg(long)]
    pub no_outside_files: bool,
}

impl LoadArgs {
    pub fn options(self, map: &Path) -> LoadOptions {
        let options = LoadOptions::default().text(self.text);
        if self.no_outside_files { options.within(folder_of(map)) } else { options }
    }
}

/// Which levels of a project are shown.
#[derive(Args, Clone, Debug, Default)]
pub struct LevelArgs {
    /// Only this level [default: all levels of the world]
    #[arg(long, value_name = "NAME")]
    pub level: Option<String>,
    /// The world of an LDtk project that has several [default: the first]
    #[arg(long, value_name = "NAME")]
    pub world: Option<String>,
}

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

#[derive(Args)]
pub struct ImportArgs {
    /// A Tiled map or world, an LDtk project, a manifest, a .tilewright world file, or the word `demo`
    pub map: PathBuf,
    /// The world file to write
    #[arg(short, long, value_name = "OUT.tilewright", value_parser = world_path)]
    pub output: PathBuf,
    /// The part to save, in map pixels from the map's origin, widened to whole cells. An endless map needs
    /// one, of at most 16384x16384 generated cells
    #[arg(long, value_name = "X,Y,W,H", value_parser = region, allow_hyphen_values = true)]
    pub region: Option<Region>,
    /// Replace an existing world file
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub load: LoadArgs,
}

#[derive(Args)]
#[command(mut_arg("voxels", |arg| {
    arg.conflicts_with_all(["region", "scale", "filter", "hide_layer", "show_layer", "grow_canvas"])
}))]
pub struct RenderArgs {
    /// A Tiled map or world, an LDtk project, a manifest, a .tilewright world file, or the word `demo`
    pub map: PathBuf,
    /// The picture to write
    #[arg(short, long, value_name = "OUT.png", value_parser = png_path)]
    pub output: PathBuf,
    /// What draws the picture
    #[arg(long, value_enum, default_value_t = Backend::Auto)]
    pub backend: Backend,
    /// The part to draw, in map pixels from the map's origin [default: the whole map]
    #[arg(long, value_name = "X,Y,W,H", value_parser = region, allow_hyphen_values = true)]
    pub region: Option<Region>,
    /// Pixels of the picture to a map pixel
    #[arg(long, value_name = "S", value_parser = scale, default_value_t = 1.0)]
    pub scale: f64,
    /// Scale the picture to fit this size
    #[arg(long, value_name = "WxH", value_parser = size, conflicts_with = "scale")]
    pub fit: Option<[u32; 2]>,
    /// How to magnify; shrinking always averages
    #[arg(long, value_enum, default_value_t = Filter::Nearest)]
    pub filter: Filter,
    #[command(flatten)]
    pub look: LookArgs,
    #[command(flatten)]
    pub voxels: VoxelArgs,
}

/// What a picture shows of a map.
#[derive(Args, Debug)]
pub struct LookArgs {
    /// The time at which to show animations
    #[arg(long, value_name = "MS", default_value_t = 0)]
    pub time: u64,
    /// The colour behind the layers [default: the map's own]
    #[arg(long, value_name = "none|#RRGGBB", value_parser = background)]
    pub background: Option<Color>,
    /// Fail on a warning
    #[arg(long)]
    pub strict: bool,
    /// Leave a layer or a group out; may be repeated
    #[arg(long, value_name = "NAME")]
    pub hide_layer: Vec<String>,
    /// Draw only the layers and groups named, hidden or not; may be repeated
    #[arg(long, value_name = "NAME")]
    pub show_layer: Vec<String>,
    /// Grow the canvas to hold the image layers, as Tiled 1.9 and later do
    #[arg(long)]
    pub grow_canvas: bool,
    #[command(flatten)]
    pub levels: LevelArgs,
    #[command(flatten)]
    pub load: LoadArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Backend {
    /// Whichever is faster here
    Auto,
    /// Any adapter, a software one too, and never the CPU back end
    Gpu,
    /// Needs no GPU, driver or display
    Cpu,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Filter {
    /// Hard edges
    Nearest,
    /// Sharp pixels, with only their edges blended
    Smooth,
}

pub fn png_path(text: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    match path.extension() {
        Some(extension) if !extension.eq_ignore_ascii_case("png") => {
            Err("the picture is a PNG, so name it .png".into())
        }
        _ => Ok(path),
    }
}

/// Whether the name is that of a world file.
pub fn names_a_world(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tilewright"))
}

fn world_path(text: &str) -> Result<PathBuf, String> {
    let path = Some(PathBuf::from(text)).filter(|path| names_a_world(path));
    path.ok_or_else(|| "a world file is known by its name, so name it .tilewright".into())
}

pub fn region(text: &str) -> Result<Region, String> {
    let numbers: Result<Vec<i64>, _> = text.split(',').map(|number| number.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(numbers) if numbers.iter().any(|number| !(-FAR..=FAR).contains(number)) => {
            Err(format!("no map reaches past {FAR} pixels"))
        }
        Ok(&[x, y, width @ 1..=FAR, height @ 1..=FAR]) => Ok(Region { x, y, width, height }),
        _ => {
            Err("expected four whole numbers such as -64,0,640,480, with a width and height of at least 1"
                .into())
        }
    }
}

fn scale(text: &str) -> Result<f64, String> {
    let scale = text.parse().ok().filter(|scale: &f64| scale.is_finite() && *scale > 0.0);
    scale.ok_or_else(|| "expected a number above 0, such as 0.25 or 3".into())
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let sides =
        text.split_once(['x', 'X']).map(|(width, height)| (width.trim().parse(), height.trim().parse()));
    match sides {
        Some((Ok(width @ 1..), Ok(height @ 1..))) => Ok([width, height]),
        _ => Err("expected a width and height such as 1920x1080".into()),
    }
}

fn background(text: &str) -> Result<Color, tilewright::Error> {
    if text.eq_ignore_ascii_case("none") { Ok(Color::TRANSPARENT) } else { text.parse() }
}
