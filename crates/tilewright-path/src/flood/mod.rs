//! A* for any costs on any grid. Without a goal it is Dijkstra's search, run backwards for a distance field.

mod pages;

use tilewright_core::topology::{SQUARE_STEPS, Topology};

use self::pages::Pages;
pub use self::pages::page_and_index;
use crate::lattice::Lattice;
use crate::node::{Node, Place};
use crate::queue::{Queue, bits};
use crate::{BLOCKED, CELLS, Ground, Path, Point, Progress, SIDE, Tally, cell_of};

#[derive(Default)]
pub struct Flood {
    pub pages: Pages,
    pub tally: Tally,
    /// The closed cell that is nearest to the goal, and its estimate.
    nearest: (u64, Point),
}

/// What a flood runs over, and why.
pub struct Course<'a> {
    pub ground: &'a Ground,
    pub lattice: &'a Lattice,
    pub aim: Aim,
}

#[derive(Clone, Copy)]
pub enum Aim {
    Goal(Point),
    /// Every cell from which it costs at most this many units to walk to an origin.
    Field(u64),
}

impl Course<'_> {
    /// Never more than the cost to the goal, and never falls by more than a move costs.
    #[inline(always)]
    pub fn estimate(&self, from: Point) -> u64 {
        let Aim::Goal(goal) = self.aim else { return 0 };
        // A cell that costs more than this cannot be entered anyway, and the product stays within 64 bits.
        self.lattice.distance(from, goal) * u64::from(self.ground.least_cost.min(1 << 20))
    }
}

impl Flood {
    /// Starts from open cells, of which there is one if there is a goal.
    pub fn start(&mut self, course: &Course, origins: &[Point], queue: &mut Queue) {
        self.pages.reset(matches!(course.aim, Aim::Field(_)));
        self.tally = Tally::default();
        let first = origins.first().copied().unwrap_or_default();
        self.nearest = (course.estimate(first), first);
        queue.reset(self.nearest.0);
        for &origin in origins {
            let place = self.wake(course, origin);
            self.open(course, place, Node::open(0, 0), queue);
        }
    }

    /// Works until its tally has this many steps.
    pub fn run(&mut self, course: &Course, queue: &mut Queue, until: u64) -> Progress {
        self.pages.tidy();
        match (course.lattice.topology() == Topology::Squares, course.aim) {
            (true, Aim::Goal(_)) => self.run_as::<true, false>(course, queue, until),
            (false, Aim::Goal(_)) => self.run_as::<false, false>(course, queue, until),
            (true, Aim::Field(_)) => self.run_as::<true, true>(course, queue, until),
            (false, Aim::Field(_)) => self.run_as::<false, true>(course, queue, until),
        }
    }

    fn run_as<const SQUARES: bool, const FIELD: bool>(
        &mut self,
        course: &Course,
        queue: &mut Queue,
        until: u64,
    ) -> Progress {
        let lattice = course.lattice;
        let margin = if SQUARES { 1 } else { lattice.reach() };
        while self.tally.steps < until {
            let Some((key, place)) = queue.pop() else { return Progress::Exhausted };
            let (page, index) = (&mut *self.pages.slots[place.slot()], place.index());
            page.queued -= 1;
            let here = page.cells[index];
            if here.node.is_closed() {
                continue;
            }
            if FIELD && matches!(course.aim, Aim::Field(reach) if key > reach) {
                return Progress::Found;
            }
            page.cells[index].node = here.node.closed();
            self.tally.steps += 1;
            let (so_far, at) = (here.node.cost(), page.point(index));
            if !FIELD && key - u64::from(so_far) <= self.nearest.0 {
                let estimate = key - u64::from(so_far);
                if estimate == 0 {
                    return Progress::Found;
                } else if estimate < self.nearest.0 {
                    self.nearest = (estimate, at);
                }
            }
            let inner = |along: usize| along.wrapping_sub(margin) < SIDE - 2 * margin;
            if !(inner(index % SIDE) & inner(index / SIDE) & (so_far < page.safe_below)) {
                self.expand_with_care(course, place, queue);
                continue;
            }

            // All eight are compared without a branch, since few improve and which do is unpredictable.
            let steps = if SQUARES { &SQUARE_STEPS } else { lattice.steps(at) };
            let beside =
                |way: usize| (index as i64 + steps[way].1 * SIDE as i64 + steps[way].0) as usize % CELLS;
            let cost_by =
                |way: usize, cost| so_far + lattice.lengths[way] * if FIELD { here.cost } else { cost };
            let (mut improved, mut open_edges) = (0, 0);
            for way in 0..8 {
                let there = page.cells[beside(way)];
                improved |= u8::from(cost_by(way, there.cost) < there.node.cost()) << way;
                open_edges |= u8::from(way < 4 && there.cost != BLOCKED) << way;
            }
            for way in bits((improved & lattice.allowed(open_edges)).into()).map(|way| way % 8) {
                let there = &mut page.cells[beside(way)];
                let cost = cost_by(way, there.cost);
                there.node = Node::open(cost, way);
                page.queued += 1;
                let estimate =
                    if FIELD { 0 } else { course.estimate((at.0 + steps[way].0, at.1 + steps[way].1)) };
                queue.push(u64::from(cost) + estimate, Place::new(place.slot(), beside(way)));
            }
        }
        Progress::Paused
    }

    /// Expands a node whose neighbours may be in other pages, or cost more than a node holds.
    #[inline(never)]
    fn expand_with_care(&mut self, course: &Course, place: Place, queue: &mut Queue) {
        let (lattice, page) = (course.lattice, &self.pages.slots[place.slot()]);
        let (at, here) = (page.point(place.index()), page.cells[place.index()]);
        let mut open_edges = 0;
        // Edges come first, so they are known by the time of the corners.
        for way in 0..8 {
            if lattice.allowed(open_edges) >> way & 1 == 0 {
                continue;
            }
            let to = lattice.step(at, way);
            let (number, index) = page_and_index(to);
            let next = if number == page_and_index(at).0 {
                Place::new(place.slot(), index)
            } else if let Some(node) =
                self.pages.node(to).filter(|&node| node.is_closed() || node == Node::BLOCKED)
            {
                open_edges |= u8::from(node.is_closed()) << way;
                continue;
            } else {
                self.wake(course, to)
            };
            let there = self.pages.slots[next.slot()].cells[index];
            open_edges |= u8::from(there.cost != BLOCKED) << way;
            let entered = if matches!(course.aim, Aim::Field(_)) { here.cost } else { there.cost };
            let cost = u64::from(here.node.cost()) + u64::from(entered) * u64::from(lattice.lengths[way]);
            if cost < there.node.cost().into() {
                self.open(course, next, Node::open(cost as u32, way), queue);
            } else if there.node == Node::UNREACHED {
                self.tally.overflowed |= !matches!(course.aim, Aim::Field(reach) if cost > reach);
            }
        }
    }

    fn wake(&mut self, course: &Course, at: Point) -> Place {
        self.pages.wake(at, course.ground, course.lattice.lengths[7], &mut self.tally)
    }

    fn open(&mut self, course: &Course, place: Place, node: Node, queue: &mut Queue) {
        let page = &mut self.pages.slots[place.slot()];
        page.cells[place.index()].node = node;
        page.queued += 1;
        queue.push(u64::from(node.cost()) + course.estimate(page.point(place.index())), place);
    }

    pub fn nearest(&self) -> Point {
        self.nearest.1
    }

    pub fn has_closed(&self, at: Point) -> bool {
        self.pages.node(at).is_some_and(Node::is_closed)
    }

    /// The way to a closed cell.
    pub fn path(&self, course: &Course, start: Point, end: Point) -> Path {
        let (mut at, mut cells, mut cost) = (end, vec![cell_of(end)], 0.0);
        while let Some(node) = self.pages.node(at).filter(|_| at != start) {
            cost += f64::from(course.ground.cost_at(at)) * course.lattice.exact_length(node.direction());
            at = course.lattice.step_back(at, node.direction());
            cells.push(cell_of(at));
        }
        cells.reverse();
        Path { cells, cost, met_unloaded: self.tally.met_unloaded }
    }
}
