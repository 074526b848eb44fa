//! The arguments of `path`.

use std::path::PathBuf;

use clap::Args;
use tilewright::Cell;

use crate::shared::args::{LevelArgs, LoadArgs, png_path};
use crate::shared::pathfinding::MovementArgs;

#[derive(Args)]
pub struct PathArgs {
    /// Any map, such as a Moving AI .map, or the word `demo`
    pub map: PathBuf,
    /// The cell to start from
    #[arg(long, value_name = "X,Y", value_parser = cell, allow_hyphen_values = true)]
    #[arg(required_unless_present = "scenarios")]
    pub from: Option<Cell>,
    /// The cell to go to
    #[arg(long, value_name = "X,Y", value_parser = cell, allow_hyphen_values = true)]
    #[arg(required_unless_present = "scenarios")]
    pub to: Option<Cell>,
    /// Print the cost, or `none`, for each line of a Moving AI scenario file
    #[arg(long, value_name = "FILE.scen", conflicts_with_all = ["from", "to", "nearest", "json", "output"])]
    pub scenarios: Option<PathBuf>,
    #[command(flatten)]
    pub movement: MovementArgs,
    #[command(flatten)]
    pub levels: LevelArgs,
    #[command(flatten)]
    pub load: LoadArgs,
    /// If the goal cannot be reached, go to the nearest cell that can
    #[arg(long)]
    pub nearest: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Draw the path over the map
    #[arg(short, long, value_name = "OUT.png", value_parser = png_path)]
    pub output: Option<PathBuf>,
}

fn cell(text: &str) -> Result<Cell, String> {
    match text.split_once(',').map(|(x, y)| (x.trim().parse(), y.trim().parse())) {
        Some((Ok(x), Ok(y))) => Ok(Cell::new(x, y)),
        _ => Err("expected a cell's column and row, such as 12,-3".into()),
    }
}
