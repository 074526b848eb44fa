//! The example `walk`, off screen, in a debug build and in this one.

#[path = "../../../crates/tilewright/examples/walk/game/mod.rs"]
mod game;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use self::game::Game;
use crate::host::{Host, Ours, SCREEN};
use crate::timing::{quantile, ratio, time};

/// The argument with which the benchmark runs itself.
pub const SUBCOMMAND: &str = "walk-frames";
const FRAMES: usize = 90;

/// Prints the median milliseconds of a whole frame and of its CPU work, while the walker lifts the fog.
pub fn print_frame_times() -> Result<()> {
    let (host, mut game) = (Host::new()?, Game::new()?);
    let (mut ours, mut whole, mut cpu) = (Ours::new(&host), Vec::new(), Vec::new());
    game.camera.set_viewport(SCREEN);
    for _ in 0..FRAMES {
        let mut result = Ok(());
        let update = time(|| result = game.update([1.0, 0.0], Duration::from_millis(16)));
        result?;
        ours.sprites.clone_from(&game.sprites);
        ours.time = game.time;
        let frame = ours.frame(&game.map, &game.camera);
        whole.push(update + frame.whole);
        cpu.push(update + frame.cpu);
    }
    println!("{} {}", quantile(&mut whole, 0.5), quantile(&mut cpu, 0.5));
    Ok(())
}

/// The debug build has what `docs/sprites.md` advises: level 1 for dependencies, and 0 for the game itself.
pub fn debug_cost() -> Result<(f64, String)> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "build",
        "--locked",
        "--workspace",
        "--bin",
        env!("CARGO_BIN_NAME"),
        "--message-format=json",
    ]);
    cargo.args(["--config", concat!("profile.dev.package.", env!("CARGO_PKG_NAME"), ".opt-level=0")]);
    let messages = output(cargo.current_dir(env!("CARGO_MANIFEST_DIR")))?;
    let executable =
        |line| Some(serde_json::from_str::<serde_json::Value>(line).ok()?["executable"].as_str()?.to_owned());
    let debug = messages.lines().rev().find_map(executable).context("cargo built no debug benchmark")?;

    let ([debug, debug_cpu], [release, release_cpu]) =
        (times(debug.as_ref())?, times(&std::env::current_exe()?)?);
    let (cost, note) = ratio(("debug", debug), ("release", release));
    Ok((cost, format!("{note}; without the wait for the GPU {debug_cpu:.3} and {release_cpu:.3} ms")))
}

fn times(benchmark: &Path) -> Result<[f64; 2]> {
    let printed = output(Command::new(benchmark).arg(SUBCOMMAND))?;
    let (whole, cpu) = printed.trim().split_once(' ').context("no times were printed")?;
    Ok([whole.parse()?, cpu.parse()?])
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}
