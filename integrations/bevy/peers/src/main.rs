//! The suite `peers`: Tilewright against other tile maps and sprites, all inside Bevy. `scripts/bench.sh` calls it.
//!
//! Each contender is a process of its own, so that its memory can be told apart. They take turns, frame by frame.

mod byte_layer;
mod chunks;
mod contender;
mod corpus;
mod cpu_clock;
mod crowds;
mod figures;
#[path = "../../../../bench/src/effects/lamps.rs"]
#[expect(dead_code, reason = "the suite `effects` uses the rest")]
mod lamps;
mod lights;
mod loaders;
mod maps;
#[path = "../../tests/plugin/offscreen.rs"]
#[expect(dead_code, reason = "the plugin's tests use the rest")]
mod offscreen;
mod process;
mod protocol;
mod race;
#[path = "../../../../bench/src/report.rs"]
#[expect(dead_code, reason = "this suite has no upper bounds")]
mod report;
#[path = "../../../../bench/src/timing.rs"]
#[expect(dead_code, reason = "the other suites use the rest")]
mod timing;

use std::path::Path;

use anyhow::{Result, bail};
use bevy::math::Vec2;
use bevy_tilewright::tilewright as library;

const SCREEN: [u32; 2] = [1920, 1080];
/// A frame's step, in screen pixels.
const PAN: Vec2 = Vec2::new(7.0, 3.0);
const PAN_FRAMES: u32 = 100;

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match &args[..] {
        [flag, setup] if flag == process::FLAG => contender::serve(&serde_json::from_str(setup)?),
        [world, only @ ..] => figures::run(Path::new(world), only),
        _ => bail!("usage: tilewright-peers WORLD_FOLDER [FIGURE]..."),
    }
}
