//! The settings of a searcher.

/// What a search may take on a ground without bounds, unless it has a budget of its own.
const ENDLESS_BUDGET: u64 = 1 << 24;

/// Where a walker may go from a cell. On a hexagonal grid it always has the six neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Moves {
    /// Four ways: to the cells that share an edge.
    Edges,
    /// Eight ways. A diagonal move needs both cells beside it to be open.
    #[default]
    Diagonals,
    /// Eight ways. A diagonal move needs one of the cells beside it to be open.
    CutCorners,
    /// Eight ways, even between two blocked cells that touch at their corners.
    Squeeze,
}

/// The settings of a [`Searcher`](crate::Searcher).
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) moves: Moves,
    pub(crate) nearest: bool,
    budget: Option<u64>,
}

impl Options {
    /// The moves that paths are made of.
    #[must_use]
    pub fn moves(mut self, moves: Moves) -> Self {
        self.moves = moves;
        self
    }

    /// Whether a search whose goal cannot be reached goes on to find the path to the nearest cell that can.
    /// Nearness is the length of a walk with nothing in the way.
    #[must_use]
    pub fn nearest(mut self, nearest: bool) -> Self {
        self.nearest = nearest;
        self
    }

    /// The [steps](crate::Searcher::resume) that [`find`](crate::Searcher::find) and
    /// [`distance_field`](crate::Searcher::distance_field) may take. Unless set, there is no limit on a ground
    /// with bounds, and one of 16.8 million on any other.
    #[must_use]
    pub fn budget(mut self, steps: u64) -> Self {
        self.budget = Some(steps);
        self
    }

    pub(crate) fn budget_on(&self, ground: &crate::Ground) -> u64 {
        self.budget.unwrap_or(if ground.is_endless() { ENDLESS_BUDGET } else { u64::MAX })
    }
}
