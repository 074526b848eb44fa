//! Chooses an engine, runs it in slices with the fill from the goal between them, and builds the outcome.

use tilewright_core::topology::Topology;
use tilewright_core::{Cell, Error};

use crate::astar::{AStar, Query, Target};
use crate::goal_fill::GoalFill;
use crate::jump::{Board, Jump};
use crate::lattice::Lattice;
use crate::node::{Node, NodeId};
use crate::queue::Queue;
use crate::{
    BLOCKED, DistanceField, Ground, Moves, Obstacle, Options, Outcome, Path, Point, Progress, SearchStats,
    point_of,
};

/// The steps that an engine takes at a time.
const SLICE: u64 = 1024;

/// Finds cheapest paths, one at a time. Keep it: it reuses its memory, and what it has read of cells that have
/// not changed since. For searches in parallel, give each thread its own.
#[derive(Default)]
pub struct Searcher {
    options: Options,
    queue: Queue,
    astar: AStar,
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
    goal_fill: GoalFill,
    /// Why the goal cannot be reached, once that is known.
    obstacle: Option<Obstacle>,
}

enum Engine {
    NotStarted,
    Jump(Jump),
    AStar,
}

impl Search {
    fn query(&self) -> Query<'_> {
        Query { ground: &self.ground, lattice: &self.lattice, target: Target::Goal(self.goal) }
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
            goal_fill: GoalFill::default(),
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
        self.peak_bytes = self.peak_bytes.max(self.heap_bytes() + search.goal_fill.heap_bytes());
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
            Engine::AStar => Some(self.astar.path(&search.query(), search.start, self.astar.nearest())),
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
        let query = Query { ground, lattice: &lattice, target: Target::Field(reach) };
        let open = goals.iter().filter(|&&goal| ground.cost(goal) != BLOCKED);
        self.astar.start(&query, &open.map(|&goal| point_of(goal)).collect::<Vec<_>>(), &mut self.queue);
        let (budget, mut progress) = (self.options.budget_on(ground), Progress::Paused);
        while progress == Progress::Paused && self.astar.stats.steps < budget {
            progress = self.astar.run(&query, &mut self.queue, budget.min(self.astar.stats.steps + SLICE));
        }
        let SearchStats { steps, met_unloaded, overflowed } = self.astar.stats;
        (self.steps, self.peak_bytes) = (steps, self.heap_bytes());
        let pages = self.astar.pages.take_nodes();
        self.release();
        if overflowed {
            return Err(too_costly(&lattice));
        }
        let met_unloaded = met_unloaded || goals.iter().any(|&goal| !ground.is_loaded(point_of(goal)));
        Ok(DistanceField { pages, lattice, is_complete: progress != Progress::Paused, met_unloaded })
    }

    fn advance(&mut self, search: &mut Search, until: u64) -> Result<Outcome, Error> {
        if let Engine::NotStarted = search.engine
            && let Some(obstacle) = self.start_engine(search)?
        {
            return Ok(Outcome::Unreachable { obstacle, nearest: None });
        }
        while self.steps < until {
            let (progress, before, stats) = self.run_slice(search, SLICE.min(until - self.steps));
            self.steps += stats.steps - before;
            let astar_path = |end| self.astar.path(&search.query(), search.start, end);
            let mut nearest = None;
            match (progress, &search.engine) {
                (Progress::Found, Engine::Jump(jump)) => {
                    return Ok(Outcome::Found(jump.path(&self.board, &search.ground)));
                }
                (Progress::Found, _) => return Ok(Outcome::Found(astar_path(search.goal))),
                (Progress::Exhausted, _) if stats.overflowed => return Err(too_costly(&search.lattice)),
                (Progress::Exhausted, engine) => {
                    search.obstacle.get_or_insert(cut_off(stats.met_unloaded));
                    nearest = matches!(engine, Engine::AStar).then(|| self.astar.nearest());
                }
                (Progress::Paused, _) => {
                    let Search { goal_fill, ground, lattice, obstacle, .. } = search;
                    goal_fill.advance(stats.steps - before, &mut self.board, ground, lattice);
                    if goal_fill.goal_is_cut_off() {
                        obstacle.get_or_insert(cut_off(goal_fill.met_unloaded()));
                        nearest = goal_fill.candidate().filter(|&cell| self.astar.has_closed(cell));
                    }
                }
            }
            match (search.obstacle, nearest) {
                (Some(obstacle), _) if !self.options.nearest => {
                    return Ok(Outcome::Unreachable { obstacle, nearest: None });
                }
                (Some(obstacle), Some(end)) => {
                    let nearest = Some(self.astar.path(&search.query(), search.start, end));
                    return Ok(Outcome::Unreachable { obstacle, nearest });
                }
                // Jumps pass over most cells, and the nearest may be one of those.
                (Some(_), None) if matches!(search.engine, Engine::Jump(_)) => self.start_astar(search),
                _ => {}
            }
            if self.board.pages.len().max(self.astar.pages.slots.len()) > NodeId::MAX_PAGES {
                return Err(Error::TooLarge(
                    "a search cannot work on more than 2 billion cells at once".into(),
                ));
            }
        }
        Ok(Outcome::OutOfBudget)
    }

    /// Starts an engine, unless an obstacle settles the search at once.
    fn start_engine(&mut self, search: &mut Search) -> Result<Option<Obstacle>, Error> {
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
        search.goal_fill = GoalFill::new(*start, *goal, at_goal.is_none());
        search.obstacle = at_goal;
        self.board.begin();
        let jumps = ground.is_uniform
            && ground.topology == Topology::Squares
            && self.options.moves == Moves::Diagonals;
        if jumps && at_goal.is_none() {
            search.engine = Engine::Jump(Jump::new(&mut self.board, ground, &mut self.queue, *start, *goal));
        } else {
            self.start_astar(search);
        }
        Ok(None)
    }

    fn start_astar(&mut self, search: &mut Search) {
        self.astar.start(&search.query(), &[search.start], &mut self.queue);
        search.engine = Engine::AStar;
    }

    /// Gives how far the engine got, its steps before, and its stats after.
    fn run_slice(&mut self, search: &mut Search, steps: u64) -> (Progress, u64, SearchStats) {
        if let Engine::Jump(jump) = &mut search.engine {
            let before = self.board.stats.steps;
            let progress = jump.run(&mut self.board, &search.ground, &mut self.queue, before + steps);
            return (progress, before, self.board.stats);
        }
        let before = self.astar.stats.steps;
        (self.astar.run(&search.query(), &mut self.queue, before + steps), before, self.astar.stats)
    }

    fn release(&mut self) {
        self.astar.pages.reset(false);
        self.board.release();
    }

    fn heap_bytes(&self) -> usize {
        self.queue.heap_bytes() + self.astar.pages.heap_bytes() + self.board.heap_bytes()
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
