//! The `tiles` command: a z/x/y pyramid of a map's picture, and a page that shows it.

mod builder;
mod format;
mod legacy;
mod metadata;
mod page;
mod pixmap;
mod pyramid;
mod site;
mod store;
mod swap;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use xxhash_rust::xxh3::xxh3_64;

use self::format::Format;
use self::metadata::Metadata;
use self::pyramid::Pyramid;
use self::site::Site;
use crate::args::{self, LookArgs};
use crate::canvas::Region;
use crate::opening::OpenProject;
use crate::render;
use crate::shared::console;

#[derive(Args)]
pub struct TilesArgs {
    /// A Tiled map or world, an LDtk project, a manifest, a .tilewright world file, or the word `demo`
    map: PathBuf,
    /// The folder to write: a new or empty one, or one that this command wrote before
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The part to draw, in map pixels from the map's origin. An endless map needs one [default: the whole map]
    #[arg(long, value_name = "X,Y,W,H", value_parser = args::region, allow_hyphen_values = true)]
    region: Option<Region>,
    /// The deepest level to write, where 0 is one tile for everything [default: the level that is 1:1]
    #[arg(long, value_name = "Z")]
    max_zoom: Option<u32>,
    /// The tiles' format; both are lossless
    #[arg(long, value_enum, default_value_t = Format::Png)]
    format: Format,
    /// The page's title [default: the name of the level or the file]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    #[command(flatten)]
    look: LookArgs,
}

pub fn run(args: &TilesArgs) -> Result<()> {
    let mut opened = OpenProject::open(&args.map, args.look.load)?;
    let stage = render::stage(&mut opened, &args.map, &args.look)?;
    ensure!(
        args.region.is_some() || stage.levels.iter().any(|level| level.bounds.is_some()),
        "{}: the map is endless: choose a part with --region X,Y,W,H",
        args.map.display()
    );
    let region = args.region.map_or(stage.canvas, |region| region.moved(stage.origin));
    let pyramid = Pyramid::new(region, args.max_zoom).with_context(|| args.map.display().to_string())?;

    opened.note_outside_files();
    let files: Vec<String> = opened.files_read().iter().map(|path| fingerprint(path)).collect();
    let inputs = opened.all_files();
    drop(opened);
    let recipe =
        format!("{} {pyramid:?} {:?} {:?} {files:?}", env!("CARGO_PKG_VERSION"), args.format, args.look);
    let stem = args.map.file_stem().unwrap_or_default().to_string_lossy();
    let metadata = Metadata {
        version: format!("{:016x}", xxh3_64(recipe.as_bytes())),
        title: args.title.as_deref().or(args.look.levels.level.as_deref()).unwrap_or(&stem).into(),
        pyramid: Pyramid { region: region.moved(stage.origin.map(|at| -at)), ..pyramid },
        format: args.format,
    };

    let site = Site::open(&args.output, metadata)?;
    site.check_inputs(&inputs)?;
    if let Some(warning) = site.publish(|store| builder::build(&stage, &args.look, &pyramid, store))? {
        console::warning(warning);
    }
    Ok(())
}

/// Changes when the file does.
fn fingerprint(path: &Path) -> String {
    let found = path.metadata().ok().map(|it| (it.len(), it.modified().ok()));
    format!("{:?} {found:?}", path.canonicalize().ok())
}
