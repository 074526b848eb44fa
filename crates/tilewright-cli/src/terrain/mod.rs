//! The `terrain` command: a terrain's parts as a sheet, and a preview of how they join.

mod args;
mod preview;

use anyhow::{Context, Result, anyhow, ensure};
use tilewright::{Map, Terrain};

pub use self::args::TerrainArgs;
use crate::shared::internals::{misfit, standard_sheet};
use crate::shared::names::find;
use crate::shared::output;
use crate::shared::png_file::write_whole_png;
use crate::shared::project::OpenProject;

const MAX_PANELS: usize = 16;

pub fn run(args: &TerrainArgs) -> Result<()> {
    let mut opened = OpenProject::open(&args.map, args.load)?;
    let map = opened.load([0])?.remove(0);
    let in_map = |error: anyhow::Error| anyhow!("{}: {error}", args.map.display());
    let terrain = chosen(&map, args.name.as_deref()).map_err(in_map)?;
    let against = args.against.iter().map(|name| chosen(&map, Some(name)).map(Some));
    let mut grounds = against.collect::<Result<Vec<_>>>().map_err(in_map)?;
    if let Some(hint) = misfit(&map, terrain) {
        opened.hint(&hint);
    }

    // Before either is written, so that a mistake in one leaves the other as it was.
    let mut places = Vec::new();
    for path in args.output.iter().chain(&args.preview) {
        opened.check_output(path)?;
        let place = output::destination(path).with_context(|| format!("cannot write {}", path.display()))?;
        ensure!(!places.contains(&place), "the sheet and the preview need different names");
        places.push(place);
    }

    if let Some(path) = &args.preview {
        if grounds.is_empty() {
            grounds.push(None);
            grounds
                .extend(map.terrains().map(|(other, _)| Some(other)).filter(|&other| other != Some(terrain)));
            if grounds.len() > MAX_PANELS {
                opened.warn(format!(
                    "the preview has room for {} other terrains: choose with --against",
                    MAX_PANELS - 1
                ));
                grounds.truncate(MAX_PANELS);
            }
        }
        let (size, pixels) = preview::draw(&map, terrain, &grounds, args).map_err(in_map)?;
        write_whole_png(path, size, pixels)?;
    }
    let Some(path) = &args.output else { return Ok(()) };
    let sheet = standard_sheet(&map, terrain);
    write_whole_png(path, sheet.size(), sheet.rgba().into())
}

fn chosen(map: &Map, name: Option<&str>) -> Result<Terrain> {
    let all: Vec<(Terrain, &str)> = map.terrains().collect();
    let names = all.iter().map(|&(_, name)| name);
    ensure!(!all.is_empty(), "the map has no terrains");
    let place = match name {
        Some(name) => find(names, name, "terrain")?,
        None => {
            ensure!(all.len() == 1, "name one of its terrains: {}", names.collect::<Vec<_>>().join(", "));
            0
        }
    };
    Ok(all[place].0)
}
