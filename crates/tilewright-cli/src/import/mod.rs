//! The `import` command.

mod args;

use anyhow::{Context, Result, bail, ensure};
use tilewright::world::{SaveOptions, WorldFile};
use tilewright::{Map, Project};

pub use self::args::ImportArgs;
use crate::shared::internals::{self, Area};
use crate::shared::output::prepare_world;
use crate::shared::progress;
use crate::shared::project::OpenProject;
use crate::shared::region::RegionArg;

/// A square of 16,384 cells a side. Generated cells take time and memory, and a region is easy to mistype.
const MAX_GENERATED_CELLS: u64 = 1 << 28;

pub fn run(args: &ImportArgs) -> Result<()> {
    let (name, output) = (args.map.display(), &args.output);
    // Saving checks this too, but only after all the work.
    ensure!(
        args.force || !output.exists(),
        "{}: the file exists already; --force replaces it",
        output.display()
    );
    let mut opened = OpenProject::open(&args.map, args.load)?;
    opened.check_output(output)?;
    let maps = opened.load(0..opened.project.levels().len())?;
    opened.note_outside_files();
    let (project, maps) = match (args.region, &maps[..]) {
        (Some(region), [map]) => {
            let part = crop(map, region).with_context(|| name.to_string())?;
            (Project::from(part.clone()), vec![part])
        }
        (Some(_), _) => bail!("{name}: --region cuts one map, and this has {} levels", maps.len()),
        (None, _) if opened.project.levels().iter().all(|level| level.bounds().is_some()) => {
            (opened.project, maps)
        }
        (None, _) => bail!("{name}: the map is endless, so choose a part of it with --region X,Y,W,H"),
    };

    let _spinner = progress::spinner(format!("Saving {}", output.display()));
    prepare_world(output);
    let options = SaveOptions::default().replace(args.force);
    match opened.file {
        // Saving through the source's handle carries its game data over.
        Some(mut file) => file.save_project_as(output, &project, &maps, &options)?,
        None => drop(WorldFile::create_project(output, &project, &maps, &options)?),
    }
    Ok(())
}

fn crop(map: &Map, region: RegionArg) -> Result<Map> {
    let bounds = region.cells(map, [0, 0])?;
    let area = Area::from(bounds);
    let generated = if map.generator_id().is_some() { area.count() } else { 0 };
    ensure!(
        generated <= MAX_GENERATED_CELLS,
        "the region has {}x{} cells, and {MAX_GENERATED_CELLS} generated ones (16384x16384) is the most",
        area.width(),
        area.height()
    );
    let bar = progress::bar("Generating", generated);
    Ok(internals::cropped(map, bounds, |cells| bar.inc(cells))?)
}
