//! The way to the nearest goal from every cell around, for crowds.

use rustc_hash::FxHashMap;
use tilewright_core::Cell;

use crate::astar::page_and_index;
use crate::lattice::Lattice;
use crate::node::Node;
use crate::{CELLS, Point, cell_of, point_of};

/// What it costs to walk from each cell to the cheapest of some goals, and which way to go.
///
/// It comes from [`Searcher::distance_field`](crate::Searcher::distance_field), takes 4 bytes for each cell in
/// and around its reach, and can be read by any number of threads.
#[derive(Clone)]
pub struct DistanceField {
    pub(crate) pages: FxHashMap<Point, Box<[Node; CELLS]>>,
    pub(crate) lattice: Lattice,
    pub(crate) is_complete: bool,
    pub(crate) met_unloaded: bool,
}

impl DistanceField {
    /// The [cost](crate::Path::cost) of the walk from `cell`, to within two parts in a million, unless the
    /// field does not reach there.
    pub fn cost(&self, cell: Cell) -> Option<f64> {
        Some(f64::from(self.node(cell)?.cost()) / f64::from(self.lattice.unit()))
    }

    /// The neighbour to go to from `cell`, unless that is a goal or the field does not reach there.
    pub fn next(&self, cell: Cell) -> Option<Cell> {
        let node = self.node(cell).filter(|node| node.cost() > 0)?;
        Some(cell_of(self.lattice.step_back(point_of(cell), node.direction())))
    }

    /// Whether it has every cell within its reach. If the [budget](crate::Options::budget) ran out, it has only
    /// the cheapest.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Whether it came near cells that are not loaded, so that it may change when they are.
    pub fn met_unloaded(&self) -> bool {
        self.met_unloaded
    }

    fn node(&self, cell: Cell) -> Option<Node> {
        let (page, index) = page_and_index(point_of(cell));
        Some(self.pages.get(&page)?[index]).filter(|node| node.is_closed())
    }
}

impl std::fmt::Debug for DistanceField {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("DistanceField").field("is_complete", &self.is_complete).finish_non_exhaustive()
    }
}
