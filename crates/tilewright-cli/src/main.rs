//! The `tilewright` command.

mod args;
mod canvas;
mod info;
mod progress;
mod render;
mod viewer;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use tilewright::Map;

use crate::args::Command;

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Render(args) => render::run(&args),
        Command::View { map } => open(&map).and_then(|opened| viewer::run(opened, &map.to_string_lossy())),
        Command::Info { map, json } => open(&map).and_then(|opened| info::run(&opened, json)),
    };
    if let Err(error) = &result {
        eprintln!("error: {error:#}");
    }
    ExitCode::from(u8::from(result.is_err()))
}

/// Opens the `MAP` of any command.
fn open(path: &Path) -> Result<Map> {
    let _spinner = progress::spinner(format!("Loading {}", path.display()));
    if path.as_os_str() == "demo" {
        return Ok(tilewright_demo::map());
    }
    // The error's own text is complete, so its causes are left out.
    tilewright::load(path).map_err(|error| anyhow::anyhow!("{error}"))
}
