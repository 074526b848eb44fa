//! The `path` command.

mod args;
mod picture;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use tilewright::path::{Costs, Obstacle, Outcome, Path, Searcher};
use tilewright::{Cell, Map, Streamer};

pub use self::args::PathArgs;
use crate::shared::pathfinding::{MAX_SEARCH_CELLS, MovementArgs, SEARCH_MARGIN, search_area};
use crate::shared::project::OpenProject;
use crate::shared::scene::{LoadedLevel, Scene};
use crate::shared::{console, internals, progress, streaming};

pub fn run(args: &PathArgs) -> Result<()> {
    let LoadedLevel { mut map, bounds, .. } = open_level(args)?;
    let costs = args.movement.costs(&[&map], &args.map)?.remove(0);
    match (&args.scenarios, args.from, args.to) {
        (Some(file), ..) => console::print_lines(scenarios(&map, &costs, &args.movement, file)?),
        (None, Some(from), Some(to)) => {
            let found = find(&mut map, &costs, args, [from, to]);
            let path = found.with_context(|| args.map.display().to_string())?;
            if let Some(output) = &args.output {
                picture::write(&mut map, bounds, &path, output)?;
            }
            print(&path, to, args.json)
        }
        _ => bail!("--from and --to are needed"),
    }
}

fn open_level(args: &PathArgs) -> Result<LoadedLevel> {
    let mut opened = OpenProject::open(&args.map, args.load)?;
    let mut levels = Scene::load(&mut opened, &args.levels)?.levels;
    args.output.iter().try_for_each(|output| opened.check_output(output))?;
    ensure!(
        levels.len() == 1,
        "{}: a path stays in one level, so choose one of these {} with --level NAME; `info` lists them",
        args.map.display(),
        levels.len()
    );
    Ok(levels.remove(0))
}

fn find(map: &mut Map, costs: &Costs, args: &PathArgs, [from, to]: [Cell; 2]) -> Result<Path> {
    let _spinner = progress::spinner("Searching".into());
    if map.generator_id().is_some() {
        let area = search_area([from, to]).with_context(|| {
            format!("the ends are too far apart: at most {MAX_SEARCH_CELLS} cells are generated for a path")
        })?;
        streaming::load(&mut Streamer::default(), map, &[area])?;
    }
    let mut searcher = Searcher::new(args.movement.options().nearest(args.nearest));
    let no_path = format!("no path from {},{} to {},{}", from.x, from.y, to.x, to.y);
    match searcher.find(&costs.on(map), from, to)? {
        Outcome::Found(path) => Ok(path),
        Outcome::Unreachable { obstacle, nearest: Some(path), .. } => {
            console::warning(format!("{no_path}, so it ends at the nearest cell: {obstacle}"));
            Ok(path)
        }
        Outcome::Unreachable { obstacle, .. } => match (obstacle, map.bounds()) {
            (Obstacle::StartOutside | Obstacle::GoalOutside, Some(bounds)) => {
                bail!("{no_path}: {obstacle}, which has {bounds:?}")
            }
            (Obstacle::NotLoaded, _) => {
                bail!("{no_path} within {SEARCH_MARGIN} cells of the box around them")
            }
            _ => bail!("{no_path}: {obstacle}"),
        },
        _ => bail!("{no_path} was found in {} steps, and the map has no bounds", searcher.steps()),
    }
}

fn print(path: &Path, goal: Cell, json: bool) -> Result<()> {
    if json {
        let cells: Vec<_> = path.cells().iter().map(|cell| [cell.x, cell.y]).collect();
        let reached = path.cells().last() == Some(&goal);
        return console::print_json(
            serde_json::json!({ "cost": path.cost(), "reached": reached, "cells": cells }),
        );
    }
    let cells = path.cells().iter().map(|cell| format!("{},{}", cell.x, cell.y));
    console::print_lines([rounded(path.cost()).to_string()].into_iter().chain(cells))
}

fn rounded(cost: f64) -> f64 {
    (cost * 1e6).round() / 1e6
}

fn scenarios(
    map: &Map,
    costs: &Costs,
    movement: &MovementArgs,
    file: &std::path::Path,
) -> Result<Vec<String>> {
    let scenarios = internals::scenarios(file)?;
    let (ground, progress) = (costs.on(map), progress::bar("Searching", scenarios.len() as u64));
    let searcher = || Searcher::new(movement.options());
    let lines = scenarios.par_iter().map_init(searcher, |searcher, scenario| {
        let path = searcher.find(&ground, scenario.from, scenario.to)?.found();
        progress.inc(1);
        Ok(path.map_or("none".into(), |path| rounded(path.cost()).to_string()))
    });
    let ends = scenarios.iter().flat_map(|scenario| [scenario.from, scenario.to]);
    if let Some(bounds) = map.bounds().filter(|bounds| ends.clone().any(|end| !bounds.contains(end))) {
        console::warning(format!("{}: some scenarios leave the map, which has {bounds:?}", file.display()));
    }
    lines.collect::<Result<_>>().with_context(|| file.display().to_string())
}
