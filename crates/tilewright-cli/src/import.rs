//! The `import` command.

use anyhow::{Context, Result, bail, ensure};
use tilewright::world::{SaveOptions, WorldFile};
use tilewright::{CellRect, Map};
use tilewright_core::area::Area;
use tilewright_core::store;

use crate::args::ImportArgs;
use crate::canvas::Region;
use crate::{Opened, progress};

/// A square of 16,384 cells a side. Generated cells take time and memory, and a region is easy to mistype.
const MOST_GENERATED_CELLS: u64 = 1 << 28;

pub fn run(args: &ImportArgs) -> Result<()> {
    let (name, output) = (args.map.display(), &args.output);
    // Saving checks this too, but only after all the work.
    ensure!(
        args.force || !output.exists(),
        "{}: the file exists already; --force replaces it",
        output.display()
    );
    let Opened { map, file } = crate::open(&args.map)?;
    let map = match args.region {
        Some(region) => crop(&map, region).with_context(|| name.to_string())?,
        None if map.bounds().is_some() => map,
        None => bail!("{name}: the map is endless, so choose a part of it with --region X,Y,W,H"),
    };
    let _spinner = progress::spinner(format!("Saving {}", output.display()));
    let options = SaveOptions::default().replace(args.force);
    match file {
        // This keeps the game's data.
        Some(mut file) => file.save_as(output, &map, &options)?,
        None => drop(WorldFile::create(output, &map, &options)?),
    }
    Ok(())
}

fn crop(map: &Map, region: Region) -> Result<Map> {
    let [width, height] = map.cell_size().map(i64::from);
    let touched = Area {
        x0: region.x.div_euclid(width),
        y0: region.y.div_euclid(height),
        x1: (region.x + region.width - 1).div_euclid(width) + 1,
        y1: (region.y + region.height - 1).div_euclid(height) + 1,
    };
    let area = touched.intersection(map.bounds().map_or(Area::ALL_CELLS, Area::from));
    ensure!(!area.is_empty(), "the region lies outside the map");
    let generated = if map.generator_id().is_some() { area.count() } else { 0 };
    ensure!(
        generated <= MOST_GENERATED_CELLS,
        "the region has {}x{} cells, and {MOST_GENERATED_CELLS} generated ones (16384x16384) is the most",
        area.width(),
        area.height()
    );
    let side =
        |cells: usize| u32::try_from(cells).context("a bounded map cannot span the whole range of cells");
    let bounds = CellRect::new(area.x0 as i32, area.y0 as i32, side(area.width())?, side(area.height())?);
    let bar = progress::bar("Generating", generated);
    Ok(store::cropped(map, bounds, |cells| bar.inc(cells))?)
}
