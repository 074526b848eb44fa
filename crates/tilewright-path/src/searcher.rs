//! Chooses an engine, runs it in slices with the scout between them, and words the answer.

use tilewright_core::topology::Topology;
use tilewright_core::{Cell, Error};

use crate::flood::{Aim, Course, Flood};
use crate::jump::{Board, Jump};
use crate::lattice::Lattice;
use crate::node::{Node, Place};
use crate::queue::Queue;
use crate::scout::Scout;
use crate::{
    BLOCKED, DistanceField, Ground, Moves, Obstacle, Options, Outcome, Path, Point, Progress, Tally, point_of,
};

/// The steps that an engine takes at a time.
const SLICE: u64 = 1024;

/// Finds cheapest paths, one at a time. Keep it: it reuses its memory, and what it has read of cells that have
/// not changed since. For searches in parallel, give each thread its own.
#[derive(Default)]
pub struct Searcher {
    options: Options,
    queue: Queue,
    flood: Flood,
    board: Board,
    search: Option<Search>,
    steps: u64,
    peak_bytes: usize,
}

struct Search {
    ground: Ground,
    lattice: Lattice,
    start: Point,
    goal: Point,
    engine: Engine,
    scout: Scout,
    /// Why the goal cannot be reached, once that is known.
    obstacle: Option<Obstacle>,
}

enum Engine {
    NotStarted,
    Jump(Jump),
    Flood,
}

impl Search {
    fn course(&self) -> Course<'_> {
        Course { ground: &self.ground, lattice: &self.lattice, aim: Aim::Goal(self.goal) }
    }

    /// What keeps a walker from standing at a point.
    fn obstacle_at(&self, at: Point, outside: Obstacle, blocked: Obstacle) -> Option<Obstacle> {
        if !self.ground.contains(at) {
            return Some(outside);
        }
        let is_blocked = self.ground.cost_at(at) == BLOCKED;
        is_blocked.then(|| if self.ground.is_loaded(at) { blocked } else { Obstacle::NotLoaded })
    }
}

impl Searcher {
    /// A searcher with nothing to do yet.
    pub fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    /// [Starts](Self::start) a search and runs it to its end, or to that of the [budget](Options::budget).
    ///
    /// # Errors
    /// As [`resume`](Self::resume).
    pub fn find(&mut self, ground: &Ground, from: Cell, to: Cell) -> Result<Outcome, Error> {
        self.start(ground, from, to);
        self.resume(self.options.budget_on(ground))
    }

    /// Begins a search in place of any other. [`resume`](Self::resume) does the work, on this same ground
    /// however the map changes meanwhile.
    pub fn start(&mut self, ground: &Ground, from: Cell, to: Cell) {
        self.cancel();
        (self.steps, self.peak_bytes) = (0, 0);
        self.search = Some(Search {
            ground: ground.clone(),
            lattice: Lattice::new(ground.topology, self.options.moves),
            start: point_of(from),
            goal: point_of(to),
            engine: Engine::NotStarted,
            scout: Scout::default(),
            obstacle: None,
        });
    }

    /// Works on the search for about this many steps. A step is a cell whose neighbours are looked at, and
    /// reading a few thousand cells from the ground counts as a thousand.
    ///
    /// # Errors
    /// [`Error::TooLarge`] if the answer depends on a path that costs more than a search can count: 650,000 with
    /// diagonal moves, and 268 million without. [`Error::Invalid`] if no search is under way.
    pub fn resume(&mut self, steps: u64) -> Result<Outcome, Error> {
        let mut search = self.search.take().ok_or_else(|| Error::Invalid("no search is under way".into()))?;
        let outcome = self.advance(&mut search, self.steps.saturating_add(steps));
        self.peak_bytes = self.peak_bytes.max(self.heap_bytes() + search.scout.heap_bytes());
        match outcome {
            Ok(Outcome::OutOfBudget) => self.search = Some(search),
            _ => self.release(),
        }
        outcome
    }

    /// Ends the search, if one is under way, and lets go of its ground and memory.
    pub fn cancel(&mut self) {
        if self.search.take().is_some() {
            self.release();
        }
    }

    /// While a search is under way, a path to the cell nearest the goal of those that it has come to. It need
    /// not be the cheapest way there.
    pub fn best_so_far(&self) -> Option<Path> {
        let search = self.search.as_ref()?;
        match &search.engine {
            Engine::NotStarted => None,
            Engine::Jump(jump) => Some(jump.path(&self.board, &search.ground)),
            Engine::Flood => Some(self.flood.path(&search.course(), search.start, self.flood.nearest())),
        }
    }

    /// The steps that the latest search has taken.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The most heap that it has held during the latest search.
    pub fn peak_bytes(&self) -> usize {
        self.peak_bytes
    }

    /// Finds the way to the cheapest of `goals` from every cell where that costs at most `reach`, which may be
    /// infinite. Goals that are not open are left out. It ends any search that is under way.
    ///
    /// # Errors
    /// [`Error::TooLarge`] if a cost within `reach` may be more than [a search can count](Self::resume).
    pub fn distance_field(
        &mut self,
        ground: &Ground,
        goals: &[Cell],
        reach: f64,
    ) -> Result<DistanceField, Error> {
        self.cancel();
        let lattice = Lattice::new(ground.topology, self.options.moves);
        // The slack keeps a cell whose exact cost is the reach, though diagonals are counted a little long.
        let reach = (reach * f64::from(lattice.unit()) * (1.0 + 2e-6)) as u64;
        let course = Course { ground, lattice: &lattice, aim: Aim::Field(reach) };
        let open = goals.iter().filter(|&&goal| ground.cost(goal) != BLOCKED);
        self.flood.start(&course, &open.map(|&goal| point_of(goal)).collect::<Vec<_>>(), &mut self.queue);
        let (budget, mut progress) = (self.options.budget_on(ground), Progress::Paused);
        while progress == Progress::Paused && self.flood.tally.steps < budget {
            progress = self.flood.run(&course, &mut self.queue, budget.min(self.flood.tally.steps + SLICE));
        }
        let Tally { steps, met_unloaded, overflowed } = self.flood.tally;
        (self.steps, self.peak_bytes) = (steps, self.heap_bytes());
        let pages = self.flood.pages.take_nodes();
        self.release();
        if overflowed {
            return Err(too_costly(&lattice));
        }
        let met_unloaded = met_unloaded || goals.iter().any(|&goal| !ground.is_loaded(point_of(goal)));
        Ok(DistanceField { pages, lattice, is_complete: progress != Progress::Paused, met_unloaded })
    }

    fn advance(&mut self, search: &mut Search, until: u64) -> Result<Outcome, Error> {
        if let Engine::NotStarted = search.engine
            && let Some(obstacle) = self.set_out(search)?
        {
            return Ok(Outcome::Unreachable { obstacle, nearest: None });
        }
        while self.steps < until {
            let (progress, before, tally) = self.run_slice(search, SLICE.min(until - self.steps));
            self.steps += tally.steps - before;
            let flood_path = |end| self.flood.path(&search.course(), search.start, end);
            let mut nearest = None;
            match (progress, &search.engine) {
                (Progress::Found, Engine::Jump(jump)) => {
                    return Ok(Outcome::Found(jump.path(&self.board, &search.ground)));
                }
                (Progress::Found, _) => return Ok(Outcome::Found(flood_path(search.goal))),
                (Progress::Exhausted, _) if tally.overflowed => return Err(too_costly(&search.lattice)),
                (Progress::Exhausted, engine) => {
                    search.obstacle.get_or_insert(cut_off(tally.met_unloaded));
                    nearest = matches!(engine, Engine::Flood).then(|| self.flood.nearest());
                }
                (Progress::Paused, _) => {
                    let Search { scout, ground, lattice, obstacle, .. } = search;
                    scout.advance(tally.steps - before, &mut self.board, ground, lattice);
                    if scout.goal_is_cut_off() {
                        obstacle.get_or_insert(cut_off(scout.met_unloaded()));
                        nearest = scout.candidate().filter(|&cell| self.flood.has_closed(cell));
                    }
                }
            }
            match (search.obstacle, nearest) {
                (Some(obstacle), _) if !self.options.nearest => {
                    return Ok(Outcome::Unreachable { obstacle, nearest: None });
                }
                (Some(obstacle), Some(end)) => {
                    let nearest = Some(self.flood.path(&search.course(), search.start, end));
                    return Ok(Outcome::Unreachable { obstacle, nearest });
                }
                // Jumps pass over most cells, and the nearest may be one of those.
                (Some(_), None) if matches!(search.engine, Engine::Jump(_)) => self.start_flood(search),
                _ => {}
            }
            if self.board.sheets.len().max(self.flood.pages.slots.len()) > Place::MOST_PAGES {
                return Err(Error::TooLarge(
                    "a search cannot work on more than 2 billion cells at once".into(),
                ));
            }
        }
        Ok(Outcome::OutOfBudget)
    }

    /// Starts an engine, unless an obstacle settles the search at once.
    fn set_out(&mut self, search: &mut Search) -> Result<Option<Obstacle>, Error> {
        let at_start = search.obstacle_at(search.start, Obstacle::StartOutside, Obstacle::StartBlocked);
        let at_goal = search.obstacle_at(search.goal, Obstacle::GoalOutside, Obstacle::GoalBlocked);
        let goes_nearest = self.options.nearest && at_goal != Some(Obstacle::GoalOutside);
        if let Some(obstacle) = at_start.or(at_goal.filter(|_| !goes_nearest)) {
            return Ok(Some(obstacle));
        }
        let Search { ground, lattice, start, goal, .. } = search;
        if at_goal.is_none() && lattice.distance(*start, *goal) >= Node::LIMIT.into() {
            return Err(too_costly(lattice));
        }
        search.scout = Scout::new(*start, *goal, at_goal.is_none());
        search.obstacle = at_goal;
        self.board.begin();
        let jumps = ground.is_uniform
            && ground.topology == Topology::Squares
            && self.options.moves == Moves::Diagonals;
        if jumps && at_goal.is_none() {
            search.engine = Engine::Jump(Jump::new(&mut self.board, ground, &mut self.queue, *start, *goal));
        } else {
            self.start_flood(search);
        }
        Ok(None)
    }

    fn start_flood(&mut self, search: &mut Search) {
        self.flood.start(&search.course(), &[search.start], &mut self.queue);
        search.engine = Engine::Flood;
    }

    /// Gives how far the engine got, its steps before, and its tally after.
    fn run_slice(&mut self, search: &mut Search, steps: u64) -> (Progress, u64, Tally) {
        if let Engine::Jump(jump) = &mut search.engine {
            let before = self.board.tally.steps;
            let progress = jump.run(&mut self.board, &search.ground, &mut self.queue, before + steps);
            return (progress, before, self.board.tally);
        }
        let before = self.flood.tally.steps;
        (self.flood.run(&search.course(), &mut self.queue, before + steps), before, self.flood.tally)
    }

    fn release(&mut self) {
        self.flood.pages.reset(false);
        self.board.release();
    }

    fn heap_bytes(&self) -> usize {
        self.queue.heap_bytes() + self.flood.pages.heap_bytes() + self.board.heap_bytes()
    }
}

fn cut_off(met_unloaded: bool) -> Obstacle {
    if met_unloaded { Obstacle::NotLoaded } else { Obstacle::NoWay }
}

fn too_costly(lattice: &Lattice) -> Error {
    let most = if lattice.unit() == 1 { "268 million" } else { "650,000" };
    Error::TooLarge(format!("a path may cost more than {most}, which is the most that a search can count"))
}

impl std::fmt::Debug for Searcher {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Searcher").field("options", &self.options).finish_non_exhaustive()
    }
}
