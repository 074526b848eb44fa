//! The options of `path`, some of which `view` has too.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use tilewright::Cell;
use tilewright::path::Options;

use crate::args::{LevelArgs, LoadArgs};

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
    pub walking: Walking,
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
    #[arg(short, long, value_name = "OUT.png", value_parser = crate::args::png_path)]
    pub output: Option<PathBuf>,
}

/// Where a walker can go, and at what cost.
#[derive(Args, Clone, Default)]
pub struct Walking {
    /// What a path cannot enter: a terrain, a layer, a tile property or class, LAYER:NUMBER, TILESET:INDEX,
    /// PROPERTY:VALUE, `shapes` (tiles with collision shapes) or `empty`
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    pub blocked: Vec<String>,
    /// What it costs to enter such cells, where others cost 1. Without =N, a number layer or tile property
    /// gives the costs. May be repeated
    #[arg(long, value_name = "NAME=N", value_delimiter = ',', value_parser = price)]
    pub cost: Vec<Price>,
    /// The moves of a path; a hexagonal grid always has its six
    #[arg(long, value_enum, default_value_t = Moves::Diagonals)]
    moves: Moves,
}

#[derive(Clone)]
pub struct Price {
    pub name: String,
    pub cost: Option<u32>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Moves {
    /// Four ways
    #[value(alias = "4")]
    Edges,
    /// Eight ways, diagonally only between two open cells
    #[value(alias = "8")]
    #[default]
    Diagonals,
    /// Eight ways, diagonally past one blocked cell
    CutCorners,
    /// Eight ways, diagonally even between two blocked cells
    Squeeze,
}

impl Walking {
    pub fn options(&self) -> Options {
        Options::default().moves(match self.moves {
            Moves::Edges => tilewright::path::Moves::Edges,
            Moves::Diagonals => tilewright::path::Moves::Diagonals,
            Moves::CutCorners => tilewright::path::Moves::CutCorners,
            Moves::Squeeze => tilewright::path::Moves::Squeeze,
        })
    }
}

fn cell(text: &str) -> Result<Cell, String> {
    match text.split_once(',').map(|(x, y)| (x.trim().parse(), y.trim().parse())) {
        Some((Ok(x), Ok(y))) => Ok(Cell::new(x, y)),
        _ => Err("expected a cell's column and row, such as 12,-3".into()),
    }
}

fn price(text: &str) -> Result<Price, String> {
    match text.rsplit_once('=').map(|(name, cost)| (name, cost.trim().parse())) {
        None => Ok(Price { name: text.into(), cost: None }),
        Some((name, Ok(cost @ 1..))) => Ok(Price { name: name.into(), cost: Some(cost) }),
        Some(_) => {
            Err("a cost is a whole number from 1 to 4294967295, as in sand=2; --blocked forbids a cell"
                .into())
        }
    }
}
