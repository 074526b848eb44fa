//! The nodes of an A* search, in pages that exist only where it went.
//!
//! A page is awake while it has open nodes, and holds a node and a cost for each cell. Behind the front all that a path
//! needs is the direction of each node, so there a page sleeps in four bits to a cell and its memory goes back to the
//! pool. It wakes if the search comes back to a part that it had not reached.

use rustc_hash::FxHashMap;
use tilewright_core::area::Area;

use crate::node::{Node, NodeId};
use crate::{BLOCKED, CELLS, Ground, PAGE_STEPS, Point, SHIFT, SIDE, SearchStats, table_bytes, vec_bytes};

/// Up to this many pages stay awake regardless, and stay in the pool between searches: 4 MB.
const FEW_PAGES: usize = 128;

pub struct Page {
    pub cells: [Slot; CELLS],
    pub corner: Point,
    /// Its entries in the queue, stale ones too.
    pub queued: u32,
    /// From a node that costs less than this, no move within the page can overflow.
    pub safe_below: u32,
}

/// A cell's node and cost, side by side so that a neighbour takes one cache line.
#[derive(Clone, Copy)]
pub struct Slot {
    pub node: Node,
    pub cost: u32,
}

enum State {
    Awake(usize),
    Directions(Box<[u8; CELLS / 2]>),
    /// Asleep with its costs so far, for a distance field.
    Nodes(Box<[Node; CELLS]>),
}

#[derive(Default)]
pub struct Pages {
    pub slots: Vec<Box<Page>>,
    free: Vec<usize>,
    states: FxHashMap<Point, State>,
    keeps_costs: bool,
    sleeping_bytes: usize,
    /// The number of pages awake at which to look for some to put to sleep.
    crowded_at: usize,
}

#[inline]
pub fn page_and_index((x, y): Point) -> (Point, usize) {
    ((x >> SHIFT, y >> SHIFT), y as usize % SIDE * SIDE + x as usize % SIDE)
}

impl Page {
    #[inline]
    pub fn point(&self, index: usize) -> Point {
        (self.corner.0 + (index % SIDE) as i64, self.corner.1 + (index / SIDE) as i64)
    }

    fn nodes(&self) -> Box<[Node; CELLS]> {
        Box::new(std::array::from_fn(|index| self.cells[index].node))
    }
}

impl State {
    #[inline]
    fn node(&self, slots: &[Box<Page>], index: usize) -> Node {
        match self {
            Self::Awake(slot) => slots[*slot].cells[index].node,
            Self::Directions(pairs) => Node::from_nibble(pairs[index / 2] >> (index % 2 * 4) & 15),
            Self::Nodes(nodes) => nodes[index],
        }
    }

    fn heap_bytes(&self) -> usize {
        match self {
            Self::Awake(_) => 0,
            Self::Directions(pairs) => size_of_val(&**pairs),
            Self::Nodes(nodes) => size_of_val(&**nodes),
        }
    }
}

impl Pages {
    /// Forgets every node, and returns the pages to the pool.
    pub fn reset(&mut self, keeps_costs: bool) {
        self.states.clear();
        self.states.shrink_to(FEW_PAGES);
        self.slots.truncate(FEW_PAGES);
        self.free.clear();
        self.free.extend((0..self.slots.len()).rev());
        (self.keeps_costs, self.sleeping_bytes, self.crowded_at) = (keeps_costs, 0, FEW_PAGES);
    }

    /// The node of a cell, if the search has been near it.
    #[inline]
    pub fn node(&self, at: Point) -> Option<Node> {
        let (page, index) = page_and_index(at);
        Some(self.states.get(&page)?.node(&self.slots, index))
    }

    /// Makes a cell's page awake. `longest_move` is in the units that nodes count.
    #[inline]
    pub fn wake(&mut self, at: Point, ground: &Ground, longest_move: u32, stats: &mut SearchStats) -> NodeId {
        let (page, index) = page_and_index(at);
        match self.states.get(&page) {
            Some(&State::Awake(slot)) => NodeId::new(slot, index),
            _ => NodeId::new(self.load(page, ground, longest_move, stats), index),
        }
    }

    #[inline(never)]
    fn load(&mut self, (x, y): Point, ground: &Ground, longest_move: u32, stats: &mut SearchStats) -> usize {
        let slot = self.free.pop().unwrap_or_else(|| {
            let cells = [Slot { node: Node::BLOCKED, cost: BLOCKED }; CELLS];
            self.slots.push(Box::new(Page { cells, corner: (0, 0), queued: 0, safe_below: 0 }));
            self.slots.len() - 1
        });
        let (area, mut costs) = (Area::block(x, y, SHIFT), [BLOCKED; CELLS]);
        stats.met_unloaded |= ground.read(area, &mut costs);
        stats.steps += PAGE_STEPS;

        let page = &mut *self.slots[slot];
        // ORing the costs gives a bound of at most twice the greatest, and is quicker than finding that.
        let cost_bound = costs.iter().fold(0, |all, cost| all | cost);
        page.safe_below = Node::LIMIT.saturating_sub(cost_bound.saturating_mul(longest_move));
        (page.corner, page.queued) = ((area.x0, area.y0), 0);
        for (cell, cost) in page.cells.iter_mut().zip(costs) {
            *cell = Slot { node: if cost == BLOCKED { Node::BLOCKED } else { Node::UNREACHED }, cost };
        }
        if let Some(asleep) = self.states.insert((x, y), State::Awake(slot)) {
            page.cells.iter_mut().enumerate().for_each(|(index, cell)| cell.node = asleep.node(&[], index));
            self.sleeping_bytes -= asleep.heap_bytes();
        }
        slot
    }

    /// Puts pages without open nodes to sleep, if many are awake.
    pub fn compact(&mut self) {
        if self.slots.len() - self.free.len() < self.crowded_at {
            return;
        }
        for (slot, page) in self.slots.iter().enumerate().filter(|(_, page)| page.queued == 0) {
            let state = self.states.get_mut(&page_and_index(page.corner).0);
            let Some(state) = state.filter(|state| matches!(state, State::Awake(its) if *its == slot)) else {
                continue;
            };
            let pair =
                |at: usize| page.cells[2 * at].node.nibble() | page.cells[2 * at + 1].node.nibble() << 4;
            *state = if self.keeps_costs {
                State::Nodes(page.nodes())
            } else {
                State::Directions(Box::new(std::array::from_fn(pair)))
            };
            self.sleeping_bytes += state.heap_bytes();
            self.free.push(slot);
        }
        self.crowded_at = (self.slots.len() - self.free.len() + FEW_PAGES / 8).max(FEW_PAGES);
    }

    /// Gives up the nodes of a search that kept its costs, by the numbers of their pages.
    pub fn take_nodes(&mut self) -> FxHashMap<Point, Box<[Node; CELLS]>> {
        let nodes = self.states.drain().filter_map(|(page, state)| match state {
            State::Awake(slot) => Some((page, self.slots[slot].nodes())),
            State::Nodes(nodes) => Some((page, nodes)),
            State::Directions(_) => None,
        });
        nodes.collect()
    }

    pub fn heap_bytes(&self) -> usize {
        let lists = vec_bytes(&self.slots) + vec_bytes(&self.free) + table_bytes(&self.states);
        self.slots.len() * size_of::<Page>() + self.sleeping_bytes + lists
    }
}
