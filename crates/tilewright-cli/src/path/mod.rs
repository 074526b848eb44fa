//! The `path` command, and what the viewer shares with it.

mod args;
mod picture;
mod rules;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use tilewright::path::{Costs, Obstacle, Outcome, Path, Searcher};
use tilewright::{Cell, CellRect, Interest, Map, MapPoint, StreamEvent, Streamer};

pub use self::args::{PathArgs, Walking};
use crate::opening::OpenProject;
use crate::progress;
use crate::shared::{console, internals};
use crate::stage::{Placed, Stage};

pub const LINE_COLOR: [u8; 3] = [255, 96, 32];
/// Generated land is loaded this far around the ends of a path, in cells.
const LAND_MARGIN: u32 = 256;
/// And only if that makes no more cells than this.
const MOST_LAND: u64 = 4096 * 4096;

pub fn run(args: &PathArgs) -> Result<()> {
    let Placed { mut map, bounds, .. } = open_level(args)?;
    let costs = args.walking.costs(&[&map], &args.map)?.remove(0);
    match (&args.scenarios, args.from, args.to) {
        (Some(file), ..) => console::print_lines(scenarios(&map, &costs, &args.walking, file)?),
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

fn open_level(args: &PathArgs) -> Result<Placed> {
    let mut opened = OpenProject::open(&args.map, args.load)?;
    let mut levels = Stage::load(&mut opened, &args.map, &args.levels)?.levels;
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
        let land = land_around([from, to]).with_context(|| {
            format!("the ends are too far apart: at most {MOST_LAND} cells of land are generated for a path")
        })?;
        load_land(map, &[land])?;
    }
    let mut searcher = Searcher::new(args.walking.options().nearest(args.nearest));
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
            (Obstacle::NotLoaded, _) => bail!("{no_path} within {LAND_MARGIN} cells of the box around them"),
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

fn scenarios(map: &Map, costs: &Costs, walking: &Walking, file: &std::path::Path) -> Result<Vec<String>> {
    let scenarios = internals::scenarios(file)?;
    let (ground, progress) = (costs.on(map), progress::bar("Searching", scenarios.len() as u64));
    let searcher = || Searcher::new(walking.options());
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

/// The generated land that a path between two cells may use, unless it is too much.
pub fn land_around([from, to]: [Cell; 2]) -> Option<Interest> {
    let span = |a: i32, b: i32| {
        (a.min(b).saturating_sub_unsigned(LAND_MARGIN), a.abs_diff(b).saturating_add(2 * LAND_MARGIN + 1))
    };
    let ((x, width), (y, height)) = (span(from.x, to.x), span(from.y, to.y));
    (u64::from(width) * u64::from(height) <= MOST_LAND)
        .then(|| Interest::rect(CellRect::new(x, y, width, height)))
}

fn load_land(map: &mut Map, interests: &[Interest]) -> Result<()> {
    for event in Streamer::default().wait(map, interests) {
        if let StreamEvent::Failed { rect, message, .. } = event {
            bail!("cannot generate {rect:?}: {message}");
        }
    }
    Ok(())
}

/// The middles of a path's ends, and of the cells at which it turns.
pub fn corners(map: &Map, path: &Path) -> Vec<MapPoint> {
    let points: Vec<_> = path.cells().iter().map(|&cell| map.cell_center(cell)).collect();
    let turns = points.array_windows().filter(|[a, b, c]| (b.x - a.x, b.y - a.y) != (c.x - b.x, c.y - b.y));
    points.first().into_iter().chain(turns.map(|[_, turn, _]| turn)).chain(points.last()).copied().collect()
}
