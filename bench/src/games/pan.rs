//! A game's frames along a track, and the CPU time of the whole process over them.

use std::fmt::{self, Display};
use std::time::Duration;

use cpu_time::ProcessTime;
use tilewright::{Interest, Map, Streamer};
use tilewright_demo::Creatures;

use super::track::Track;
use crate::host::{Host, Ours};

pub const FRAMES: u32 = 600;
/// The contenders take turns, so that a busy moment falls on both.
const FRAMES_TO_A_TURN: u32 = 30;
const FRAMES_TO_A_SECOND: u32 = 60;

/// It starts with a new renderer, so filling every cache and compiling every shader falls in its frames.
pub struct Pan<'a> {
    pub ours: Ours<'a>,
    map: Map,
    track: Track,
    streamer: Option<Streamer>,
    creatures: Option<Creatures>,
    frame: u32,
    pub tally: Tally,
}

/// Of the frames after the first.
#[derive(Default)]
pub struct Tally {
    pub peak_upload_kb: f64,
    peak_draw_calls: usize,
    unsettled_frames: u32,
}

impl<'a> Pan<'a> {
    /// A generated map is streamed as the camera moves, and the demo has its creatures.
    pub fn new(host: &'a Host, map: &Map, track: Track) -> Self {
        let (mut map, mut streamer) = (map.clone(), map.generator_id().map(|_| Streamer::default()));
        if let Some(streamer) = &mut streamer {
            let interests = Interest::view(&map, &track.camera(0));
            streamer.wait(&mut map, &interests);
        }
        let creatures = Creatures::of(&map);
        Self { ours: Ours::new(host), map, track, streamer, creatures, frame: 0, tally: Tally::default() }
    }

    pub fn frame(&mut self) {
        let camera = self.track.camera(self.frame);
        self.ours.time = Duration::from_secs(self.frame.into()) / FRAMES_TO_A_SECOND;
        if let Some(streamer) = &mut self.streamer {
            let interests = Interest::view(&self.map, &camera);
            streamer.update(&mut self.map, &interests);
        }
        if let Some(creatures) = &mut self.creatures {
            self.ours.sprites.clone_from(creatures.sprites(&camera, self.ours.time));
        }
        self.ours.frame(&self.map, &camera);
        if self.frame > 0 {
            let (stats, tally) = (self.ours.renderer.stats(), &mut self.tally);
            let upload_kb = (stats.bytes_uploaded + stats.parameter_bytes) as f64 / 1e3;
            tally.peak_upload_kb = tally.peak_upload_kb.max(upload_kb);
            tally.peak_draw_calls = tally.peak_draw_calls.max(stats.draw_calls);
            tally.unsettled_frames += u32::from(stats.pages_pending + stats.pages_missing > 0);
        }
        self.frame += 1;
    }
}

impl Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { peak_upload_kb: kb, peak_draw_calls: draws, unsettled_frames: unsettled } = self;
        write!(out, "at most {draws} draws and {kb:.0} KB in a frame; {unsettled} frames lacked pages")
    }
}

/// Each contender's mean CPU milliseconds for a frame, on all threads, the driver's among them.
pub fn race(mut contenders: [&mut dyn FnMut(); 2]) -> [f64; 2] {
    let mut totals = [Duration::ZERO; 2];
    for _ in 0..FRAMES / FRAMES_TO_A_TURN {
        for (frame, total) in contenders.iter_mut().zip(&mut totals) {
            let start = ProcessTime::now();
            (0..FRAMES_TO_A_TURN).for_each(|_| frame());
            wait_until_idle();
            *total += start.elapsed();
        }
    }
    totals.map(|total| total.as_secs_f64() * 1000.0 / f64::from(FRAMES))
}

/// Work that a turn has left on other threads must not be charged to the next contender.
fn wait_until_idle() {
    // A running thread's time is brought up to date only on the scheduler's tick, which may be 10 ms.
    const NAP: Duration = Duration::from_millis(12);
    // The limit is for a driver with a thread that never rests.
    for _ in 0..100 {
        let start = ProcessTime::now();
        std::thread::sleep(NAP);
        if start.elapsed() < NAP / 10 {
            return;
        }
    }
}
