//! The `tiles` command: a z/x/y pyramid of a map's picture, and a page that shows it.

mod args;
mod builder;
mod folder;
mod format;
mod html;
mod legacy;
mod metadata;
mod page;
mod pixmap;
mod pyramid;
mod site;
mod store;
mod survey;
mod swap;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use xxhash_rust::xxh3::xxh3_64;

pub use self::args::TilesArgs;
use self::metadata::Metadata;
use self::pyramid::Pyramid;
use self::site::Site;
use crate::shared::project::OpenProject;
use crate::shared::{console, draw};

pub fn run(args: &TilesArgs) -> Result<()> {
    let mut opened = OpenProject::open(&args.map, args.scene.load)?;
    let scene = draw::load_scene(&mut opened, &args.scene)?;
    draw::warn_of_materials(&mut opened, &scene, &args.scene)?;
    ensure!(
        args.region.is_some() || scene.levels.iter().any(|level| level.bounds.is_some()),
        "{}: the map is endless: choose a part with --region X,Y,W,H",
        args.map.display()
    );
    let region = args.region.map_or(Ok(scene.canvas), |region| scene.region(region));
    let region = region.with_context(|| args.map.display().to_string())?;
    let pyramid = Pyramid::new(region, args.max_zoom).with_context(|| args.map.display().to_string())?;

    opened.note_outside_files();
    let files: Vec<String> = opened.files_read().iter().map(|path| fingerprint(path)).collect();
    let inputs = opened.all_files();
    drop(opened);
    let recipe =
        format!("{} {pyramid:?} {:?} {:?} {files:?}", env!("CARGO_PKG_VERSION"), args.format, args.scene);
    let stem = args.map.file_stem().unwrap_or_default().to_string_lossy();
    let metadata = Metadata {
        version: format!("{:016x}", xxh3_64(recipe.as_bytes())),
        title: args.title.as_deref().or(args.scene.levels.level.as_deref()).unwrap_or(&stem).into(),
        pyramid: Pyramid { region: region.translated(scene.origin.map(|at| -at)), ..pyramid },
        format: args.format,
    };

    let site = Site::open(&args.output, metadata)?;
    site.check_inputs(&inputs)?;
    if let Some(warning) =
        site.publish(|store| builder::build(&scene, &args.scene, &pyramid, store).map(drop))?
    {
        console::warning(warning);
    }
    Ok(())
}

/// Changes when the file does.
fn fingerprint(path: &Path) -> String {
    let found = path.metadata().ok().map(|it| (it.len(), it.modified().ok()));
    format!("{:?} {found:?}", path.canonicalize().ok())
}
