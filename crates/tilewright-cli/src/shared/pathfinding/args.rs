//! The arguments that say how paths are searched.

use clap::{Args, ValueEnum};
use tilewright::path::Options;

/// Which cells a path may enter, at what cost and by which moves.
#[derive(Args, Clone, Default)]
pub struct MovementArgs {
    /// What a path cannot enter: a terrain, a layer, a tile property or class, LAYER:NUMBER, TILESET:INDEX,
    /// PROPERTY:VALUE, `shapes` (tiles with collision shapes) or `empty`
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    pub blocked: Vec<String>,
    /// What it costs to enter such cells, where others cost 1. Without =N, a number layer or tile property
    /// gives the costs. May be repeated
    #[arg(long, value_name = "NAME=N", value_delimiter = ',', value_parser = cost_rule)]
    pub cost: Vec<CostRule>,
    /// The moves of a path; a hexagonal grid always has its six
    #[arg(long, value_enum, default_value_t = Moves::Diagonals)]
    moves: Moves,
}

#[derive(Clone)]
pub struct CostRule {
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

impl MovementArgs {
    pub fn options(&self) -> Options {
        Options::default().moves(match self.moves {
            Moves::Edges => tilewright::path::Moves::Edges,
            Moves::Diagonals => tilewright::path::Moves::Diagonals,
            Moves::CutCorners => tilewright::path::Moves::CutCorners,
            Moves::Squeeze => tilewright::path::Moves::Squeeze,
        })
    }
}

fn cost_rule(text: &str) -> Result<CostRule, String> {
    match text.rsplit_once('=').map(|(name, cost)| (name, cost.trim().parse())) {
        None => Ok(CostRule { name: text.into(), cost: None }),
        Some((name, Ok(cost @ 1..))) => Ok(CostRule { name: name.into(), cost: Some(cost) }),
        Some(_) => {
            Err("a cost is a whole number from 1 to 4294967295, as in sand=2; --blocked forbids a cell"
                .into())
        }
    }
}
