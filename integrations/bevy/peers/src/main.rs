//! The suite `peers`: Tilewright against Bevy's own tile maps and sprites, all inside Bevy. `scripts/bench.sh` calls it.
//!
//! Each contender is a process of its own, so that its memory can be told apart. They take turns, frame by frame.

mod contender;
mod cpu_clock;
mod crowds;
mod figures;
mod maps;
#[path = "../../tests/plugin/offscreen.rs"]
mod offscreen;
mod process;
#[path = "../../../../bench/src/report.rs"]
#[expect(dead_code, reason = "this suite has no upper bounds")]
mod report;
#[path = "../../../../bench/src/timing.rs"]
mod timing;

use std::path::Path;

use anyhow::{Result, bail};

const SCREEN: [u32; 2] = [1920, 1080];

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match &args[..] {
        [flag, world, kind] if flag == process::FLAG => {
            contender::serve(Path::new(world), serde_json::from_str(kind)?)
        }
        [world, only @ ..] => figures::run(Path::new(world), only),
        _ => bail!("usage: tilewright-peers WORLD_FOLDER [FIGURE]..."),
    }
}
