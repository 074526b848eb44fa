//! The `import` command.

mod args;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tilewright::world::{SaveOptions, WorldFile};
use tilewright::{Map, Project};

pub use self::args::ImportArgs;
use crate::shared::console::{self, Message};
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
    let images = if args.link { art_files(&opened)? } else { Vec::new() };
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

    let spinner = progress::spinner(format!("Saving {}", output.display()));
    prepare_world(output);
    let options = internals::link_images(SaveOptions::default().replace(args.force), &images, output);
    match opened.file {
        // Saving through the source's handle carries its game data over.
        Some(mut file) => file.save_project_as(output, &project, &maps, &options)?,
        None => drop(WorldFile::create_project(output, &project, &maps, &options)?),
    }
    drop(spinner);
    if args.link { note_unlinked(&images, output) } else { Ok(()) }
}

fn art_files(opened: &OpenProject) -> Result<Vec<PathBuf>> {
    Ok(match opened.file {
        Some(_) => internals::linked_images(&opened.path)?,
        None => internals::art_files(&opened.project),
    })
}

fn note_unlinked(images: &[PathBuf], world: &Path) -> Result<()> {
    let real = |path: &PathBuf| path.canonicalize().ok();
    let linked: HashSet<_> = internals::linked_images(world)?.iter().map(real).collect();
    let unlinked: Vec<_> =
        images.iter().filter(|it| !linked.contains(&real(it))).map(|it| it.display()).collect();
    if !unlinked.is_empty() {
        let summary = "these images are embedded, because the map uses only part of one, clears a colour in it, or \
                       has another with the same pixels:";
        console::note(&Message::new(format!("{}: {summary}", world.display()), unlinked));
    } else if linked.is_empty() {
        console::warning(format!(
            "{}: nothing is linked, as the map's art is in no image file",
            world.display()
        ));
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
