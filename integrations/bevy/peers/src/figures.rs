//! The races, and the figures that come of them. Each peer runs at several settings, and a figure takes the one that
//! is best for the peer.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::RgbImage;

use crate::process::{Kind, Process, Request};
use crate::report::{Report, Target};
use crate::timing::{medians, ratio};

const GROUND: [u32; 2] = [7680, 5120];
const SQUARE: [u32; 2] = [2048, 2048];
/// Sides of 16, 64 and 2560 are best for no figure.
const CHUNK_SIDES: [u32; 3] = [32, 256, 1280];
const ECS_CHUNK_SIDES: [u32; 3] = [64, 256, 1024];
const CHUNK_FIGURES: [(&str, f64); 5] = [
    ("memory_saving", 20.0),
    ("first_frame_speedup", 5.0),
    ("pan_speedup", 1.0),
    ("whole_map_speedup", 2.0),
    ("edit_speedup", 100.0),
];

/// A figure, and what it was made of.
type Score = (f64, String);

pub fn run(world: &Path, only: &[String]) -> Result<()> {
    let (mut report, mut races) = (Report::new(only), Vec::new());
    for (at, (name, target)) in CHUNK_FIGURES.into_iter().enumerate() {
        report.figure(name, Target::AtLeast(target), || {
            if races.is_empty() {
                races =
                    CHUNK_SIDES.into_iter().map(|side| against_chunks(world, side)).collect::<Result<_>>()?;
            }
            least(races.iter().map(|scores| Ok(scores[at].clone())))
        })?;
    }
    report.figure("ecs_tilemap_speedup", Target::AtLeast(50.0), || {
        least(
            ECS_CHUNK_SIDES
                .into_iter()
                .map(|side| Race::start(world, Kind::EcsTilemap(side), SQUARE)?.whole_map(7)),
        )
    })?;
    report.figure("sprite_cpu_speedup", Target::AtLeast(10.0), || {
        let mut race = Race::new(world, Kind::OurSprites, Kind::BevySprites)?;
        race.once(&Request::Build(SQUARE))?;
        let score = race.frames(&Request::Step, 61)?;
        race.check_pictures(1)?;
        Ok(score)
    })?;
    report.finish()
}

fn least(scores: impl Iterator<Item = Result<Score>>) -> Result<Score> {
    let scores = scores.collect::<Result<Vec<_>>>()?;
    scores.iter().for_each(|(value, note)| eprintln!("  {value:8.2}  {note}"));
    scores.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).context("no race was run")
}

/// In the order of `CHUNK_FIGURES`.
fn against_chunks(world: &Path, side: u32) -> Result<[Score; 5]> {
    let mut race = Race::new(world, Kind::Ours, Kind::TilemapChunk(side))?;
    let first_frame = race.once(&Request::Build(GROUND))?;
    race.check_pictures(1)?;
    let (pan, whole_map) = (race.frames(&Request::Pan, 61)?, race.whole_map(if side < 64 { 7 } else { 41 })?);
    let [empty, ours, theirs] = race.once(&Request::Memory)?;
    let (ours, theirs) = (ours - empty, theirs - empty);
    let memory = (theirs / ours, format!("{} {theirs:.0} MB, ours {ours:.0} MB", race.name));
    race.once(&Request::Zoom { whole: false })?;
    let edit = race.frames(&Request::Edit, 7)?;
    race.check_pictures(1)?;
    Ok([memory, race.score(first_frame)?, pan, whole_map, edit])
}

struct Race {
    name: String,
    /// An empty scene, ours and the peer.
    processes: [Process; 3],
}

impl Race {
    fn new(world: &Path, ours: Kind, peer: Kind) -> Result<Self> {
        let [empty, ours, theirs] = [Kind::Empty, ours, peer].map(|kind| Process::start(world, kind));
        let mut race = Self { name: format!("{peer:?}"), processes: [empty?, ours?, theirs?] };
        // None is timed until all have started.
        race.once(&Request::Step)?;
        Ok(race)
    }

    fn start(world: &Path, peer: Kind, size: [u32; 2]) -> Result<Self> {
        let mut race = Self::new(world, Kind::Ours, peer)?;
        race.once(&Request::Build(size))?;
        race.check_pictures(1)?;
        Ok(race)
    }

    fn once(&mut self, request: &Request) -> Result<[f64; 3]> {
        let [empty, ours, theirs] = self.processes.each_mut().map(|process| process.ask(request));
        Ok([empty?, ours?, theirs?])
    }

    fn frames(&mut self, request: &Request, rounds: usize) -> Result<Score> {
        let mut runs =
            self.processes.each_mut().map(|process| || process.ask(request).expect("a contender failed"));
        let times = medians(rounds, runs.each_mut().map(|run| run as _));
        self.score(times)
    }

    fn whole_map(&mut self, rounds: usize) -> Result<Score> {
        self.once(&Request::Zoom { whole: true })?;
        // The peers pick texels where we average, so only blocks of pixels can agree.
        self.check_pictures(60)?;
        self.frames(&Request::Pan, rounds)
    }

    fn score(&self, [empty, ours, theirs]: [f64; 3]) -> Result<Score> {
        ensure!(ours > empty, "our {ours} ms cannot be told from the empty scene's {empty}");
        let (value, note) = ratio((&self.name, theirs - empty), ("ours", ours - empty));
        Ok((value, format!("{note}, over an empty {empty:.2} ms")))
    }

    fn check_pictures(&mut self, block: u32) -> Result<()> {
        let shrunk = |picture: RgbImage| {
            image::imageops::thumbnail(&picture, picture.width() / block, picture.height() / block)
        };
        let [_, ours, theirs] = &mut self.processes;
        let (ours, theirs) = (shrunk(ours.picture()?), shrunk(theirs.picture()?));
        let total: f64 = ours.iter().zip(theirs.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum();
        let (mean, most) = (total / ours.len() as f64, if block == 1 { 0.1 } else { 3.0 });
        ensure!(mean <= most, "the picture of {} differs from ours by a mean of {mean:.2} in 255", self.name);
        Ok(())
    }
}
