//! The `export` command.

mod args;

use std::fs;

use anyhow::{Context, Result, bail, ensure};
use tilewright::export::{Export, ExportOptions};
use tilewright::world::{WorldError, WorldErrorKind};
use tilewright::{CellRect, GridKind, Map};

pub use self::args::ExportArgs;
use crate::shared::console::{self, Message};
use crate::shared::files::folder_of;
use crate::shared::internals::{self, Area};
use crate::shared::project::OpenProject;
use crate::shared::region::{RegionArg, cell_rect};
use crate::shared::scene::Scene;
use crate::shared::{output, progress};

pub fn run(args: &ExportArgs) -> Result<()> {
    let mut opened = OpenProject::open(&args.map, args.load)?;
    opened.check_output(&args.output)?;
    let scene = Scene::load(&mut opened, &args.levels)?;
    opened.note_outside_files();

    let spinner = progress::spinner(format!("Baking {}", args.map.display()));
    let export = bake(args, &opened, &scene);
    drop(spinner);
    let export = export?;
    export.warnings().for_each(|warning| opened.warn(warning.to_string()));
    ensure!(
        !args.strict || opened.warnings.is_empty(),
        "{}: nothing was exported, because --strict makes a warning an error",
        args.map.display()
    );

    let folder = folder_of(&args.output);
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let spinner = progress::spinner(format!("Writing {}", args.output.display()));
    if let Err(error) = output::write_export(&export, || opened.all_files()) {
        match error.downcast_ref::<WorldError>() {
            Some(error) if error.kind() == WorldErrorKind::AlreadyExists => {
                bail!("{error}; --force replaces it")
            }
            _ => return Err(error),
        }
    }
    drop(spinner);
    if let Some(world) = export.paths().last().filter(|&last| last != args.output) {
        let summary =
            format!("{} places a map for each of the {} levels", world.display(), scene.levels.len());
        console::note(&Message::new(summary, [""; 0]));
    }
    Ok(())
}

fn bake(args: &ExportArgs, opened: &OpenProject, scene: &Scene) -> Result<Export> {
    let (name, project) = (args.map.display(), &opened.project);
    let options = ExportOptions::default().replace(args.force).source(&args.map);
    let [level] = &scene.levels[..] else {
        let count = scene.levels.len();
        ensure!(
            args.region.is_none(),
            "{name}: --region cuts one map, so choose among the {count} levels with --level"
        );
        let levels = scene.levels.iter().map(|level| (level.index, &level.map));
        return Ok(Export::world(project, levels, &args.output, &options)?);
    };
    let options =
        internals::level_path(project, level.index).into_iter().fold(options, ExportOptions::source);
    let options = match args.region {
        Some(region) => {
            options.region(cells(region, &level.map, scene.origin).with_context(|| name.to_string())?)
        }
        None if level.map.bounds().is_some() => options,
        None => bail!("{name}: the map is endless, so choose a part of it with --region X,Y,W,H"),
    };
    Ok(Export::new(&level.map, &args.output, &options)?)
}

/// An orthogonal map needs no cells but those under the pixels, since the export bakes in whatever reaches into them.
fn cells(region: RegionArg, map: &Map, origin: [i64; 2]) -> Result<CellRect> {
    let (RegionArg::Pixels(pixels), GridKind::Orthogonal) = (region, map.grid()) else {
        return region.cells(map, origin);
    };
    let (corner, [width, height]) = (map.origin(), map.cell_size().map(f64::from));
    let corners = Area::from(pixels.translated(origin)).corners();
    let under =
        Area::around(corners.map(|at| [(at.x - corner.x) / width, (at.y - corner.y) / height].into()));
    let under = under.intersection(map.bounds().map_or(Area::ALL_CELLS, Area::from));
    ensure!(!under.is_empty(), "the region lies outside the map");
    cell_rect(under)
}
