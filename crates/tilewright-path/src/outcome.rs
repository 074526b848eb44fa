//! What a search answers.

use tilewright_core::Cell;

/// How a search ended, or that it has not.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    /// A cheapest path to the goal.
    Found(Path),
    /// There is no path to the goal.
    #[non_exhaustive]
    Unreachable {
        /// Why not.
        obstacle: Obstacle,
        /// If [asked for](crate::Options::nearest), a cheapest path to the nearest cell that can be reached.
        /// There is none from a start that is not open, or to a goal outside the map.
        nearest: Option<Path>,
    },
    /// The search can be [resumed](crate::Searcher::resume), and has a
    /// [best path so far](crate::Searcher::best_so_far).
    OutOfBudget,
}

impl Outcome {
    /// The path to the goal, if it was found.
    pub fn found(self) -> Option<Path> {
        if let Self::Found(path) = self { Some(path) } else { None }
    }
}

/// Why there is no path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Obstacle {
    /// The start is not a cell of the map.
    StartOutside,
    /// The goal is not a cell of the map.
    GoalOutside,
    /// The start is blocked.
    StartBlocked,
    /// The goal is blocked.
    GoalBlocked,
    /// Blocked cells part the start from the goal.
    NoWay,
    /// There is no way over the cells that are loaded, but there may be one once more are.
    NotLoaded,
}

impl std::fmt::Display for Obstacle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::StartOutside => "the start is outside the map",
            Self::GoalOutside => "the goal is outside the map",
            Self::StartBlocked => "the start is blocked",
            Self::GoalBlocked => "the goal is blocked",
            Self::NoWay => "blocked cells part the start from the goal",
            Self::NotLoaded => "there is no way over the land that is loaded",
        })
    }
}

/// A walk from cell to neighbouring cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    pub(crate) cells: Vec<Cell>,
    pub(crate) cost: f64,
    pub(crate) met_unloaded: bool,
}

impl Path {
    /// Every cell in order, the first and the last included.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The sum of the costs of the cells that it enters, each times √2 if entered diagonally.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// Whether the search came near cells that are not loaded, so that the answer may change when they are.
    pub fn met_unloaded(&self) -> bool {
        self.met_unloaded
    }
}
