//! The `tilewright` command.

mod args;
mod canvas;
mod import;
mod info;
mod opening;
mod path;
mod progress;
mod render;
mod stage;
mod terrain;
mod viewer;

use std::process::ExitCode;

use clap::Parser;

use crate::args::Command;
use crate::opening::open;

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Render(args) => render::run(&args),
        Command::View { map, walking } => open(&map)
            .and_then(|opened| viewer::run(opened.map, opened.file, &map.to_string_lossy(), &walking)),
        Command::Info(args) => info::run(&args),
        Command::Import(args) => import::run(&args),
        Command::Path(args) => path::run(&args),
        Command::Terrain(args) => terrain::run(&args),
    };
    if let Err(error) = &result {
        eprintln!("error: {error:#}");
    }
    ExitCode::from(u8::from(result.is_err()))
}
