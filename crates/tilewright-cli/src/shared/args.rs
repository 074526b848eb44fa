//! The arguments that several subcommands take.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use tilewright::{Color, LoadOptions};

use super::files::folder_of;
use super::internals::Area;
use super::region::{MAX_COORDINATE, Region, RegionArg, cell_rect};

/// How a map's files are read.
#[derive(Args, Clone, Copy, Debug, Default)]
pub struct LoadArgs {
    /// Draw Tiled's text objects
    #[arg(long)]
    pub text: bool,
    /// Derive LDtk's auto layers from their rules, and ignore their stored tiles
    #[arg(long)]
    pub run_rules: bool,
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

/// What a picture shows of a map.
#[derive(Args, Debug)]
pub struct SceneArgs {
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
    /// Whichever is faster here, and a GPU for a map with materials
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

pub fn region(text: &str) -> Result<RegionArg, String> {
    let text = text.trim().to_ascii_lowercase();
    let in_cells = text.strip_suffix("cells");
    let numbers = in_cells.unwrap_or(&text).split(',').map(|number| number.trim().parse());
    match numbers.collect::<Result<Vec<i64>, _>>().as_deref() {
        Ok(numbers) if numbers.iter().any(|number| !(-MAX_COORDINATE..=MAX_COORDINATE).contains(number)) => {
            Err(format!("no map reaches past {MAX_COORDINATE} pixels"))
        }
        Ok(&[x, y, width @ 1..=MAX_COORDINATE, height @ 1..=MAX_COORDINATE]) => match in_cells {
            Some(_) => {
                cell_rect(Area::new(x, y, width, height)).map(RegionArg::Cells).map_err(|it| it.to_string())
            }
            None => Ok(RegionArg::Pixels(Region { x, y, width, height })),
        },
        _ => Err(
            "expected four whole numbers such as -64,0,640,480 or -4,0,40,30cells, with a width and height \
                  of at least 1"
                .into(),
        ),
    }
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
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
