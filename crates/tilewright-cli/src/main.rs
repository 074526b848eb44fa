//! The `tilewright` command.

// These macros panic on a closed stream and pass control characters on. `shared::console` does neither.
#![deny(clippy::print_stderr, clippy::print_stdout)]

mod check;
mod colliders;
mod export;
mod import;
mod info;
mod new;
mod path;
mod render;
mod shared;
mod terrain;
mod tiles;
mod viewer;

use std::process::ExitCode;

use clap::Parser;

/// Views and renders 2D tile worlds of any size.
#[derive(Parser)]
#[command(name = "tilewright", version)]
enum Command {
    /// Draw a map to a PNG, with or without a GPU
    Render(render::RenderArgs),
    /// Draw a map to tiles for the web, with a page that shows them
    Tiles(tiles::TilesArgs),
    /// Show a map in a window
    View(viewer::ViewArgs),
    /// Describe a map: its size, layers, tilesets, files and memory
    Info(info::InfoArgs),
    /// List every problem of maps, or of all the maps in folders
    Check(check::CheckArgs),
    /// Save a map as one world file, with its images
    Import(import::ImportArgs),
    /// Write a map for Tiled and other engines, with terrain and rules baked into tiles
    Export(export::ExportArgs),
    /// Start a map to paint, with a terrain from each texture
    New(new::NewArgs),
    /// Find a cheapest path between two cells
    Path(path::PathArgs),
    /// Print the outlines of what is solid, as JSON
    Colliders(colliders::CollidersArgs),
    /// Write a terrain's sheet, and a preview of its junctions
    Terrain(terrain::TerrainArgs),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Render(args) => render::run(&args),
        Command::View(args) => viewer::run(args),
        Command::Tiles(args) => tiles::run(&args),
        Command::Info(args) => info::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Import(args) => import::run(&args),
        Command::Export(args) => export::run(&args),
        Command::New(args) => new::run(&args),
        Command::Path(args) => path::run(&args),
        Command::Colliders(args) => colliders::run(&args),
        Command::Terrain(args) => terrain::run(&args),
    };
    if let Err(error) = &result {
        shared::console::error(error);
    }
    ExitCode::from(u8::from(result.is_err()))
}
