//! The `tilewright` command.

// These macros panic on a closed stream and pass control characters on. `shared::console` does neither.
#![deny(clippy::print_stderr, clippy::print_stdout)]

mod args;
mod canvas;
mod import;
mod info;
mod opening;
mod path;
mod progress;
mod render;
mod shared;
mod stage;
mod terrain;
mod tiles;
mod viewer;
mod voxels;

use std::process::ExitCode;

use clap::Parser;

use crate::args::Command;

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Render(args) if args.voxels.voxels => voxels::render(&args),
        Command::Render(args) => render::run(&args),
        Command::View { map, levels, load, voxels, .. } if voxels.voxels => {
            viewer::fly(&map, &levels, load, &voxels)
        }
        Command::View { map, levels, load, walking, .. } => {
            viewer::run(viewer::Source { path: map, levels, load, walking })
        }
        Command::Tiles(args) => tiles::run(&args),
        Command::Info(args) => info::run(&args),
        Command::Import(args) => import::run(&args),
        Command::Path(args) => path::run(&args),
        Command::Terrain(args) => terrain::run(&args),
    };
    if let Err(error) = &result {
        shared::console::error(error);
    }
    ExitCode::from(u8::from(result.is_err()))
}
