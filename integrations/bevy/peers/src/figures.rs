//! The races, and the figures that come of them. Each peer runs at several settings, and a figure takes the one that
//! is best for the peer.

use std::ops::Range;
use std::path::Path;

use anyhow::Result;

use crate::byte_layer::TILE;
use crate::protocol::Kind::{
    self, BevySprites, BlendedChunk, EcsLdtk, EcsTiled, EcsTilemap, StreamedChunk, TilemapChunk,
};
use crate::protocol::{Cost, Edits, MapFile, Request, Scene};
use crate::race::{CPU, Field, Race, Score, WALL};
use crate::report::{Report, Target};
use crate::{PAN_FRAMES, SCREEN, corpus};

const GROUND: [u32; 2] = [7680, 5120];
const SQUARE: [u32; 2] = [2048, 2048];
/// Sides of 16, 64 and 2560 are best for no figure.
const SPAWNED: [Kind; 3] = [TilemapChunk(32), TilemapChunk(256), TilemapChunk(1280)];
const STREAMED: [Kind; 3] = [StreamedChunk(16), StreamedChunk(32), StreamedChunk(64)];
const LAYERED: [Kind; 4] = [TilemapChunk(32), TilemapChunk(256), BlendedChunk(32), BlendedChunk(256)];
const ECS_SIDES: [u32; 3] = [64, 256, 1024];
const REAL_MAP_SIDES: [u32; 4] = [4, 8, 16, 64];
/// Each of our chunks is packed again about every 70 frames of scattered edits.
const EDIT_FRAMES: u32 = 300;
/// The peers' frames of scattered edits are slow and all alike, so they draw only one in this many.
const PEER_EDIT_STRIDE: u32 = 30;
/// In the order that `ground` gives them.
const GROUND_FIGURES: [(&str, Target); 6] = [
    ("memory_saving", Target::AtLeast(20.0)),
    ("first_frame_speedup", Target::AtLeast(5.0)),
    ("pan_speedup", Target::AtLeast(1.3)),
    ("whole_map_speedup", Target::AtLeast(1.0)),
    ("whole_map_settle_s", Target::Unset),
    ("edit_speedup", Target::AtLeast(100.0)),
];

pub fn run(world: &Path, only: &[String]) -> Result<()> {
    let (mut report, mut scores) = (Report::new(only), Vec::new());
    for (at, (name, target)) in GROUND_FIGURES.into_iter().enumerate() {
        report.figure(name, target, || {
            if scores.is_empty() {
                scores = ground(world)?.into();
            }
            Ok(scores[at].clone())
        })?;
    }
    report.figure("visible_edit_speedup", Target::AtLeast(2.0), || visible_edits(world))?;
    report.figure("layered_speedup", Target::AtLeast(4.0), || mean_pan(world, &Scene::Layers, &LAYERED))?;
    report.figure("real_map_speedup", Target::AtLeast(2.0), || real_maps(world))?;
    report.figure("ecs_tilemap_speedup", Target::AtLeast(50.0), || {
        let mut race = Race::start(world, &Scene::Ground(SQUARE), &ECS_SIDES.map(EcsTilemap))?;
        race.check_pictures(all)?;
        whole_map(&mut race, 7).map(|[speedup, _]| speedup)
    })?;
    report.figure("sprite_cpu_speedup", Target::AtLeast(10.0), || {
        Race::start(world, &Scene::Crowd, &[BevySprites])?
            .frames(61, CPU, |_| Request::Step)?
            .median(CPU)
            .speedup()
    })?;
    report.figure("object_entities_speedup", Target::AtLeast(5.0), || {
        Race::start(world, &Scene::Props, &[BevySprites])?
            .frames(300, CPU, |_| Request::Step)?
            .mean(CPU)
            .speedup()
    })?;
    report.figure("light_speedup", Target::AtLeast(5.0), || {
        let folder = tempfile::tempdir()?;
        let scene = Scene::Lights(corpus::tiled(&corpus::find()?, folder.path())?);
        Race::start(world, &scene, &[Kind::Light2d])?
            .frames(11, WALL, |_| Request::Step)?
            .median(WALL)
            .speedup()
    })?;
    report.finish()
}

fn all(_: Kind) -> bool {
    true
}

fn spawns_all(kind: Kind) -> bool {
    SPAWNED.contains(&kind)
}

/// Spawning every chunk takes long, so these figures share one race.
fn ground(world: &Path) -> Result<[Score; 6]> {
    let (first_frame, note) = streamed_first_frame(world)?;
    let mut race = Race::start(world, &Scene::Ground(GROUND), &[SPAWNED, STREAMED].concat())?;
    race.check_pictures(all)?;
    let (kind, spawned) = race.processes.map(|process| process.first_frame_ms).best(spawns_all)?;
    let first_frame = (first_frame, format!("{note}; {kind:?}, which spawns every cell, {spawned:.0} ms"));
    let frames = race.frames(PAN_FRAMES, WALL, Request::Pan)?;
    let (pan, note) = frames.median(WALL).speedup()?;
    let pan = (pan, format!("{note}; by means {:.2}", frames.mean(WALL).speedup()?.0));
    let memory = memory(&mut race)?;
    // Chunks that are streamed around the camera cannot show the whole map.
    let streamed = race.processes.peers.split_off(SPAWNED.len());
    let [whole, settle] = whole_map(&mut race, 41)?;
    race.processes.peers.extend(streamed);
    // Scattered edits would touch every one of the larger chunks.
    race.processes.keep_peers(|kind| kind == SPAWNED[0] || kind == STREAMED[1]);
    race.zoom(false)?;
    Ok([memory, first_frame, pan, whole, settle, scattered_edits(&mut race)?])
}

/// A process has only one first frame, and Bevy's own start-up makes it noisy, so each takes its least of several.
fn streamed_first_frame(world: &Path) -> Result<Score> {
    let mut times = Field { empty: vec![], ours: vec![], peers: STREAMED.map(|kind| (kind, vec![])).into() };
    for _ in 0..5 {
        let race = Race::start(world, &Scene::Ground(GROUND), &STREAMED)?;
        times.push(race.processes.map(|process| process.first_frame_ms));
    }
    times.map(|times| times.iter().copied().fold(f64::INFINITY, f64::min)).speedup()
}

fn memory(race: &mut Race) -> Result<Score> {
    // Peers that left the pan early have not yet held as many chunks as they would.
    for step in (0..=PAN_FRAMES).step_by(10) {
        race.ask::<Cost>(&Request::Pan(step), |kind| !spawns_all(kind))?;
    }
    let peaks = race.ask::<f64>(&Request::Memory, all)?;
    let (ours, (best, theirs), (kind, spawned)) =
        (peaks.net_ours(), peaks.best(all)?, peaks.best(spawns_all)?);
    let note = format!(
        "{best:?} {theirs:.0} MB, ours {ours:.0} MB; {kind:?}, which spawns every cell, {spawned:.0} MB"
    );
    Ok((theirs / ours, note))
}

/// The speedup of a settled frame, and our seconds to settle.
fn whole_map(race: &mut Race, count: u32) -> Result<[Score; 2]> {
    let settling = race.zoom(true)?;
    let medians = race.frames(count, WALL, Request::Pan)?.median(WALL);
    let ((speedup, note), (best, _)) = (medians.speedup()?, medians.best(all)?);
    let seconds = |times: Field<f64>| -> Result<[f64; 2]> {
        Ok([times.best(|kind| kind == best)?.1 / 1000.0, times.net_ours() / 1000.0])
    };
    let [theirs, ours] = seconds(settling)?;
    let [their_start, our_start] = seconds(race.processes.map(|process| process.first_frame_ms))?;
    let settled = format!(
        "{best:?} settles in {theirs:.2} s and ours in {ours:.2} s, after first frames of {their_start:.2} s and {our_start:.2} s"
    );
    Ok([(speedup, format!("{note}; {settled}")), (ours, settled)])
}

/// The cells of the ground that show at 1:1 before the camera has moved.
fn on_screen() -> [Range<u32>; 2] {
    [0, 1].map(|axis| {
        let reach = SCREEN[axis].div_ceil(2 * TILE);
        GROUND[axis] / 2 - reach..GROUND[axis] / 2 + reach
    })
}

fn scattered_edits(race: &mut Race) -> Result<Score> {
    let edits = |frames| Edits { frames, per_frame: 10_000, area: GROUND.map(|side| 0..side) };
    let mut frames = race.ask::<Cost>(&Request::Step, all)?.map(|_| Vec::new());
    for frame in 0..EDIT_FRAMES {
        frames.push(race.ask(&Request::Edit(edits(frame..frame + 1)), |_| frame % PEER_EDIT_STRIDE == 0)?);
    }
    // The peers catch up with the frames that they skipped, so that pictures can be compared.
    for (_, peer) in &mut race.processes.peers {
        peer.ask::<Cost>(&Request::Edit(edits(0..EDIT_FRAMES)))?;
    }
    race.check_pictures(all)?;
    let mut means = frames.mean(CPU);
    let (streamer, streamed) = means.best(|kind| !spawns_all(kind))?;
    means.keep_peers(spawns_all);
    let ((speedup, note), [columns, rows]) = (means.speedup()?, on_screen());
    let shown =
        edits(0..EDIT_FRAMES).cells().filter(|([x, y], _)| columns.contains(x) && rows.contains(y)).count();
    let shown = shown as f64 / f64::from(EDIT_FRAMES);
    Ok((
        speedup,
        format!("{note}; {shown:.1} of a frame's 10,000 edits are on screen; {streamer:?} {streamed:.2} ms"),
    ))
}

/// The peers stream, which spares them the cost of chunks that are out of sight.
fn visible_edits(world: &Path) -> Result<Score> {
    let edits = |frame| Request::Edit(Edits { frames: frame..frame + 1, per_frame: 1000, area: on_screen() });
    let frames = Race::start(world, &Scene::Ground(GROUND), &STREAMED)?.frames(600, CPU, edits)?;
    let (speedup, note) = frames.mean(CPU).speedup()?;
    Ok((speedup, format!("{note}; by frame time {:.2}", frames.mean(WALL).speedup()?.0)))
}

fn mean_pan(world: &Path, scene: &Scene, peers: &[Kind]) -> Result<Score> {
    let mut race = Race::start(world, scene, peers)?;
    race.check_pictures(all)?;
    race.frames(PAN_FRAMES, WALL, Request::Pan)?.mean(WALL).speedup()
}

fn real_maps(world: &Path) -> Result<Score> {
    let pan =
        |file: MapFile, peer: fn(u32) -> Kind| mean_pan(world, &Scene::File(file), &REAL_MAP_SIDES.map(peer));
    let (corpus, folder) = (corpus::find()?, tempfile::tempdir()?);
    let (tiled, tiled_note) = pan(corpus::tiled(&corpus, folder.path())?, EcsTiled)?;
    let (ldtk, ldtk_note) = pan(corpus::ldtk(&corpus, folder.path())?, EcsLdtk)?;
    Ok((tiled.min(ldtk), format!("Tiled {tiled:.2}: {tiled_note}; LDtk {ldtk:.2}: {ldtk_note}")))
}
