//! The `path` suite: searches against two kinds of A*, and their memory.

mod astar;
mod flat;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tilewright::path::{BLOCKED, Costs, Ground, Searcher};
use tilewright::{Cell, CellRect, LayerKind, Map};
use tilewright_io::movingai;

use self::astar::FlatAStar;
use self::flat::Flat;
use crate::corpus::MOVING_AI;
use crate::report::Report;
use crate::report::Target::{AtLeast, AtMost};
use crate::timing::{ratio, time};
use crate::world_files::WorldFiles;

/// Of each corpus map, evenly spaced. The peer would take minutes over them all.
const MOST_SCENARIOS: usize = 400;
/// The two sides take turns, so that a busy moment falls on both.
const QUERIES_TO_A_TURN: usize = 20;
pub const WATER: [&str; 2] = ["deep", "water"];
const LAND: [(&str, u32); 6] =
    [("dirt", 1), ("grass", 1), ("sand", 2), ("moss", 2), ("rock", 4), ("snow", 6)];

#[derive(Clone, Copy)]
enum Peer {
    /// The `pathfinding` crate's A*.
    HashMap,
    FlatArray,
}

impl Peer {
    fn name(self) -> &'static str {
        match self {
            Self::HashMap => "hash-map A*",
            Self::FlatArray => "flat-array A*",
        }
    }
}

pub fn run(files: &WorldFiles, report: &mut Report) -> Result<()> {
    report.figure("uniform_speedup", AtLeast(20.0), || uniform_speedup(Peer::HashMap))?;
    report.figure("uniform_flat_speedup", AtLeast(1.0), || uniform_speedup(Peer::FlatArray))?;

    let map = files.map()?;
    let bounds = map.bounds().context("the world has bounds")?;
    let weighted = |water| costs(&map, WATER.map(|name| (name, water)).into_iter().chain(LAND));
    let ground = weighted(BLOCKED)?.on(&map);
    let flat = std::cell::LazyCell::new(|| Flat::new(&ground, bounds));
    for (name, target, peer) in
        [("weighted_speedup", 3.0, Peer::HashMap), ("weighted_flat_speedup", 1.0, Peer::FlatArray)]
    {
        report.figure(name, AtLeast(target), || {
            let queries = connected_pairs(&flat, bounds, 200, 500);
            let [theirs, ours] = race(peer, &flat, &queries, || Ok(weighted(BLOCKED)?.on(&map)))?;
            Ok(ratio((peer.name(), theirs), ("ours", ours)))
        })?;
    }
    report.figure("mean_search_mb", AtMost(50.0), || {
        let queries = connected_pairs(&flat, bounds, 20, bounds.width() + bounds.height());
        let runs: Vec<_> = queries.iter().map(|&ends| measure(&ground, ends)).collect::<Result<_>>()?;
        let [mb, steps, ms] =
            [0, 1, 2].map(|at| runs.iter().map(|run| run[at]).sum::<f64>() / runs.len() as f64);
        Ok((mb, format!("means of {:.1} million steps and {ms:.0} ms", steps / 1e6)))
    })?;
    report.figure("worst_search_mb", AtMost(170.0), || {
        // Water is open, and the goal so costly that every other cell is settled first.
        let (mut map, goal) = (map.clone(), Cell::new(0, 0));
        let toll = map.add_layer("toll", LayerKind::Numbers);
        map.layer_mut(toll).set(goal, 100_000)?;
        let middle = Cell::new(bounds.width() as i32 / 2, bounds.height() as i32 / 2);
        let [mb, steps, ms] = measure(&weighted(3)?.cost_layer(toll).on(&map), [middle, goal])?;
        ensure!(steps >= f64::from(bounds.width()) * f64::from(bounds.height()), "it left cells out");
        Ok((mb, format!("{:.1} million steps in {ms:.0} ms", steps / 1e6)))
    })
}

fn costs<'a>(map: &Map, terrains: impl IntoIterator<Item = (&'a str, u32)>) -> Result<Costs> {
    terrains.into_iter().try_fold(Costs::default(), |costs, (name, cost)| {
        Ok(costs
            .terrain(map.find_terrain(name).with_context(|| format!("no terrain is named {name}"))?, cost))
    })
}

fn uniform_speedup(peer: Peer) -> Result<(f64, String)> {
    let (mut logs, mut notes) = (Vec::new(), Vec::new());
    for path in map_files(&MOVING_AI.find()?)? {
        let map = tilewright::load(&path)?;
        let scenarios = movingai::scenarios(&path.with_added_extension("scen"))?;
        let spaced = scenarios.iter().step_by(scenarios.len().div_ceil(MOST_SCENARIOS));
        let queries: Vec<_> = spaced.map(|scenario| [scenario.from, scenario.to]).collect();
        let set_up = || Ok(costs(&map, movingai::BLOCKED_TERRAINS.map(|name| (name, BLOCKED)))?.on(&map));
        let flat = Flat::new(&set_up()?, map.bounds().context("the map has bounds")?);
        let [theirs, ours] = race(peer, &flat, &queries, set_up)?;
        logs.push((theirs / ours).ln());
        notes.push(format!("{} {:.1}", path.file_stem().unwrap_or_default().display(), theirs / ours));
    }
    ensure!(!logs.is_empty(), "the corpus has no Moving AI maps");
    let note = format!("jump point search against {}: {}", peer.name(), notes.join(", "));
    Ok(((logs.iter().sum::<f64>() / logs.len() as f64).exp(), note))
}

pub fn map_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in folder.read_dir().with_context(|| folder.display().to_string())? {
        let path = entry?.path();
        if path.is_dir() {
            found.extend(map_files(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "map") {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

/// The milliseconds of the peer without its set-up, and of a new searcher with its set-up. Their costs must agree.
fn race(
    peer: Peer,
    flat: &Flat,
    queries: &[[Cell; 2]],
    set_up: impl FnOnce() -> Result<Ground>,
) -> Result<[f64; 2]> {
    let mut their_find: Box<dyn FnMut(_) -> _> = match peer {
        Peer::HashMap => Box::new(|[from, to]: [Cell; 2]| flat.find_with_crate(from, to)),
        Peer::FlatArray => {
            let mut search = FlatAStar::new(flat);
            Box::new(move |[from, to]: [Cell; 2]| search.find(from, to))
        }
    };
    let mut ready = None;
    let (mut peer_ms, mut our_ms) = (0.0, time(|| ready = Some((set_up(), Searcher::default()))));
    let (ground, mut searcher) = ready.context("the set-up ran")?;
    let ground = ground?;
    for turn in queries.chunks(QUERIES_TO_A_TURN) {
        let (mut theirs, mut ours) = (Vec::new(), Vec::new());
        peer_ms += time(|| theirs.extend(turn.iter().copied().map(&mut their_find)));
        let mut find = |from, to| Some(searcher.find(&ground, from, to).ok()?.found()?.cost());
        our_ms += time(|| ours.extend(turn.iter().map(|&[from, to]| find(from, to))));
        for (theirs, ours) in theirs.into_iter().zip(ours) {
            let agree = theirs.zip(ours).is_some_and(|(theirs, ours)| (theirs - ours).abs() < 0.01);
            ensure!(agree, "the peer's path costs {theirs:?}, and ours {ours:?}");
        }
    }
    Ok([peer_ms, our_ms])
}

/// The peak megabytes, steps and milliseconds of a new searcher.
fn measure(ground: &Ground, [from, to]: [Cell; 2]) -> Result<[f64; 3]> {
    let (mut searcher, mut found) = (Searcher::default(), false);
    let ms = time(|| found = searcher.find(ground, from, to).is_ok_and(|outcome| outcome.found().is_some()));
    ensure!(found, "no path was found from {from:?} to {to:?}");
    Ok([searcher.peak_bytes() as f64 / 1e6, searcher.steps() as f64, ms])
}

/// Seeded pairs of cells that are connected, and at most `reach` apart as the crow flies.
fn connected_pairs(flat: &Flat, bounds: CellRect, count: usize, reach: u32) -> Vec<[Cell; 2]> {
    let (mut random, components) = (fastrand::Rng::with_seed(1), flat.components());
    let component = |cell| components[flat.index(cell) as usize];
    let mut cell = || Cell::new(random.u32(..bounds.width()) as i32, random.u32(..bounds.height()) as i32);
    let suits = |&[from, to]: &[Cell; 2]| {
        f64::from(from.x - to.x).hypot((from.y - to.y).into()) <= reach.into()
            && component(from) != 0
            && component(from) == component(to)
    };
    std::iter::repeat_with(|| [cell(), cell()]).filter(suits).take(count).collect()
}
