//! A* for any costs on any grid. Without a goal it is Dijkstra's search, run backwards for a distance field.

mod pages;

use tilewright_core::topology::{SQUARE_STEPS, Topology};

use self::pages::Pages;
pub use self::pages::page_and_index;
use crate::lattice::Lattice;
use crate::node::{Node, NodeId};
use crate::queue::{Queue, bits};
use crate::{BLOCKED, CELLS, Ground, Path, Point, Progress, SIDE, SearchStats, cell_of};

#[derive(Default)]
pub struct AStar {
    pub pages: Pages,
    pub stats: SearchStats,
    /// The closed cell that is nearest to the goal, and its estimate.
    nearest: (u64, Point),
}

/// What an A* search runs over, and its target.
pub struct Query<'a> {
    pub ground: &'a Ground,
    pub lattice: &'a Lattice,
    pub target: Target,
}

#[derive(Clone, Copy)]
pub enum Target {
    Goal(Point),
    /// Every cell from which it costs at most this many units to walk to an origin.
    Field(u64),
}

impl Query<'_> {
    /// An admissible and consistent estimate of the cost to the goal.
    #[inline(always)]
    pub fn heuristic(&self, from: Point) -> u64 {
        let Target::Goal(goal) = self.target else { return 0 };
        // A cell that costs more than this cannot be entered anyway, and the product stays within 64 bits.
        self.lattice.distance(from, goal) * u64::from(self.ground.least_cost.min(1 << 20))
    }
}

impl AStar {
    /// Starts a search from `origins`, which are open cells. A search for a goal has exactly one.
    pub fn start(&mut self, query: &Query, origins: &[Point], queue: &mut Queue) {
        self.pages.reset(matches!(query.target, Target::Field(_)));
        self.stats = SearchStats::default();
        let first = origins.first().copied().unwrap_or_default();
        self.nearest = (query.heuristic(first), first);
        queue.reset(self.nearest.0);
        for &origin in origins {
            let node_id = self.wake(query, origin);
            self.open(query, node_id, Node::open(0, 0), queue);
        }
    }

    /// Works until it has taken `until` steps in all.
    pub fn run(&mut self, query: &Query, queue: &mut Queue, until: u64) -> Progress {
        self.pages.compact();
        match (query.lattice.topology() == Topology::Squares, query.target) {
            (true, Target::Goal(_)) => self.run_as::<true, false>(query, queue, until),
            (false, Target::Goal(_)) => self.run_as::<false, false>(query, queue, until),
            (true, Target::Field(_)) => self.run_as::<true, true>(query, queue, until),
            (false, Target::Field(_)) => self.run_as::<false, true>(query, queue, until),
        }
    }

    fn run_as<const SQUARES: bool, const FIELD: bool>(
        &mut self,
        query: &Query,
        queue: &mut Queue,
        until: u64,
    ) -> Progress {
        let lattice = query.lattice;
        let margin = if SQUARES { 1 } else { lattice.reach() };
        while self.stats.steps < until {
            let Some((key, node_id)) = queue.pop() else { return Progress::Exhausted };
            let (page, index) = (&mut *self.pages.slots[node_id.slot()], node_id.index());
            page.queued -= 1;
            let here = page.cells[index];
            if here.node.is_closed() {
                continue;
            }
            if FIELD && matches!(query.target, Target::Field(reach) if key > reach) {
                return Progress::Found;
            }
            page.cells[index].node = here.node.closed();
            self.stats.steps += 1;
            let (so_far, at) = (here.node.cost(), page.point(index));
            if !FIELD && key - u64::from(so_far) <= self.nearest.0 {
                let heuristic = key - u64::from(so_far);
                if heuristic == 0 {
                    return Progress::Found;
                } else if heuristic < self.nearest.0 {
                    self.nearest = (heuristic, at);
                }
            }
            let inner = |along: usize| along.wrapping_sub(margin) < SIDE - 2 * margin;
            if !(inner(index % SIDE) & inner(index / SIDE) & (so_far < page.safe_below)) {
                self.expand_checked(query, node_id, queue);
                continue;
            }

            // All eight are compared without a branch, since few improve and which do is unpredictable.
            let steps = if SQUARES { &SQUARE_STEPS } else { lattice.steps(at) };
            let neighbor = |direction: usize| {
                (index as i64 + steps[direction].1 * SIDE as i64 + steps[direction].0) as usize % CELLS
            };
            let cost_by = |direction: usize, cost| {
                so_far + lattice.lengths[direction] * if FIELD { here.cost } else { cost }
            };
            let (mut improved, mut open_edges) = (0, 0);
            for direction in 0..8 {
                let there = page.cells[neighbor(direction)];
                improved |= u8::from(cost_by(direction, there.cost) < there.node.cost()) << direction;
                open_edges |= u8::from(direction < 4 && there.cost != BLOCKED) << direction;
            }
            for direction in
                bits((improved & lattice.allowed(open_edges)).into()).map(|direction| direction % 8)
            {
                let there = &mut page.cells[neighbor(direction)];
                let cost = cost_by(direction, there.cost);
                there.node = Node::open(cost, direction);
                page.queued += 1;
                let heuristic = if FIELD {
                    0
                } else {
                    query.heuristic((at.0 + steps[direction].0, at.1 + steps[direction].1))
                };
                queue.push(u64::from(cost) + heuristic, NodeId::new(node_id.slot(), neighbor(direction)));
            }
        }
        Progress::Paused
    }

    /// Expands a node whose neighbours may be in other pages, or cost more than a node holds.
    #[inline(never)]
    fn expand_checked(&mut self, query: &Query, node_id: NodeId, queue: &mut Queue) {
        let (lattice, page) = (query.lattice, &self.pages.slots[node_id.slot()]);
        let (at, here) = (page.point(node_id.index()), page.cells[node_id.index()]);
        let mut open_edges = 0;
        // Edges come first, so they are known by the time of the corners.
        for direction in 0..8 {
            if lattice.allowed(open_edges) >> direction & 1 == 0 {
                continue;
            }
            let to = lattice.step(at, direction);
            let (number, index) = page_and_index(to);
            let next = if number == page_and_index(at).0 {
                NodeId::new(node_id.slot(), index)
            } else if let Some(node) =
                self.pages.node(to).filter(|&node| node.is_closed() || node == Node::BLOCKED)
            {
                open_edges |= u8::from(node.is_closed()) << direction;
                continue;
            } else {
                self.wake(query, to)
            };
            let there = self.pages.slots[next.slot()].cells[index];
            open_edges |= u8::from(there.cost != BLOCKED) << direction;
            let entered = if matches!(query.target, Target::Field(_)) { here.cost } else { there.cost };
            let cost =
                u64::from(here.node.cost()) + u64::from(entered) * u64::from(lattice.lengths[direction]);
            if cost < there.node.cost().into() {
                self.open(query, next, Node::open(cost as u32, direction), queue);
            } else if there.node == Node::UNREACHED {
                self.stats.overflowed |= !matches!(query.target, Target::Field(reach) if cost > reach);
            }
        }
    }

    fn wake(&mut self, query: &Query, at: Point) -> NodeId {
        self.pages.wake(at, query.ground, query.lattice.lengths[7], &mut self.stats)
    }

    fn open(&mut self, query: &Query, node_id: NodeId, node: Node, queue: &mut Queue) {
        let page = &mut self.pages.slots[node_id.slot()];
        page.cells[node_id.index()].node = node;
        page.queued += 1;
        queue.push(u64::from(node.cost()) + query.heuristic(page.point(node_id.index())), node_id);
    }

    pub fn nearest(&self) -> Point {
        self.nearest.1
    }

    pub fn has_closed(&self, at: Point) -> bool {
        self.pages.node(at).is_some_and(Node::is_closed)
    }

    /// The way to a closed cell.
    pub fn path(&self, query: &Query, start: Point, end: Point) -> Path {
        let (mut at, mut cells, mut cost) = (end, vec![cell_of(end)], 0.0);
        while let Some(node) = self.pages.node(at).filter(|_| at != start) {
            cost += f64::from(query.ground.cost_at(at)) * query.lattice.exact_length(node.direction());
            at = query.lattice.step_back(at, node.direction());
            cells.push(cell_of(at));
        }
        cells.reverse();
        Path { cells, cost, met_unloaded: self.stats.met_unloaded }
    }
}
