//! What is searched: a cost for every cell, from a map or from the game.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use tilewright_core::area::Area;
use tilewright_core::barriers::BarrierMap;
use tilewright_core::level_grid::{Placement, grid_kind, placements};
use tilewright_core::raw::{self, Stamp};
use tilewright_core::topology::Topology;
use tilewright_core::{Barrier, Cell, CellRect, Error, GridKind, LevelGrid, Map};

use crate::{BLOCKED, CELLS, Costs, Point, cell_of, point_of};

/// What it costs to enter each cell: a snapshot of a map, from [`Costs::on`], or a function of the game's.
///
/// It never changes, so make another after an edit. Clones are cheap, and any number of searchers can use one at
/// the same time.
#[derive(Clone)]
pub struct Ground {
    source: Arc<Source>,
    /// Shared only by grounds whose cells all cost the same as this one's.
    pub(crate) stamp: Stamp,
    area: Area,
    pub(crate) topology: Topology,
    /// No open cell costs less.
    pub(crate) least_cost: u32,
    /// Whether every open cell costs the same.
    pub(crate) is_uniform: bool,
}

enum Source {
    Map(Box<Map>, Costs, Option<Box<BarrierMap>>),
    /// Where levels overlap, the earlier has the cell.
    Levels(Vec<(Placement, Ground)>),
    Function(Box<dyn Fn(Cell) -> u32 + Send + Sync>),
}

impl Ground {
    pub(crate) fn of_map(map: &Map, costs: &Costs) -> Self {
        let [least_cost, most] = costs.0.range();
        let barriers = costs.0.barriers.as_ref().map(|barriers| Box::new(BarrierMap::new(map, barriers)));
        Self {
            source: Arc::new(Source::Map(Box::new(map.clone()), costs.clone(), barriers)),
            stamp: Stamp::fresh(),
            area: map.bounds().map_or(Area::ALL_CELLS, Area::from),
            topology: Topology::of(map.grid()),
            least_cost,
            is_uniform: least_cost == most,
        }
    }

    /// A snapshot of neighbouring levels, each under its own rules. Cells are numbered as by their [`LevelGrid`], and
    /// those that no level has are outside.
    ///
    /// # Errors
    /// As [`LevelGrid::new`].
    pub fn across<'a>(levels: impl IntoIterator<Item = (&'a Map, &'a Costs)>) -> Result<Self, Error> {
        let levels: Vec<_> = levels.into_iter().collect();
        let grid = LevelGrid::new(levels.iter().map(|&(map, _)| map))?;
        let grounds = levels.into_iter().map(|(map, costs)| costs.on(map));
        let levels: Vec<_> = placements(&grid).iter().copied().zip(grounds).collect();
        let least_cost = levels.iter().map(|(_, ground)| ground.least_cost).min().unwrap_or(1);
        let cells = levels.iter().map(|(at, it)| if it.is_endless() { Area::ALL_CELLS } else { at.cells });
        Ok(Self {
            stamp: Stamp::fresh(),
            area: cells.fold(Area::default(), Area::union),
            topology: Topology::of(grid_kind(&grid)),
            least_cost,
            is_uniform: levels.iter().all(|(_, ground)| ground.is_uniform && ground.least_cost == least_cost),
            source: Arc::new(Source::Levels(levels)),
        })
    }

    /// An endless orthogonal grid whose cells cost what `cost` says, or are [`BLOCKED`]. It is asked about
    /// thousands of neighbouring cells at a time, and must always give the same answer for a cell.
    pub fn from_fn(cost: impl Fn(Cell) -> u32 + Send + Sync + 'static) -> Self {
        Self {
            source: Arc::new(Source::Function(Box::new(cost))),
            stamp: Stamp::fresh(),
            area: Area::ALL_CELLS,
            topology: Topology::Squares,
            least_cost: 1,
            is_uniform: false,
        }
    }

    /// As [`from_fn`](Self::from_fn), for cells that are blocked or cost 1, which are much faster to search.
    pub fn uniform(is_open: impl Fn(Cell) -> bool + Send + Sync + 'static) -> Self {
        Self { is_uniform: true, ..Self::from_fn(move |cell| is_open(cell).into()) }
    }

    /// The same cells, with the neighbours that they have on `grid`.
    #[must_use]
    pub fn grid(self, grid: GridKind) -> Self {
        Self { topology: Topology::of(grid), ..self }
    }

    /// The same with only the cells of `rect`. The rest are outside.
    #[must_use]
    pub fn within(self, rect: CellRect) -> Self {
        Self { area: self.area.intersection(rect.into()), stamp: Stamp::fresh(), ..self }
    }

    /// What it costs to enter `cell`. Cells outside are [`BLOCKED`].
    pub fn cost(&self, cell: Cell) -> u32 {
        self.cost_at(point_of(cell))
    }

    pub(crate) fn cost_at(&self, (x, y): Point) -> u32 {
        let mut cost = [BLOCKED];
        if self.contains((x, y)) {
            self.read_inside(Area::new(x, y, 1, 1), &mut cost, &mut [0]);
        }
        cost[0]
    }

    pub(crate) fn contains(&self, (x, y): Point) -> bool {
        let Source::Levels(levels) = &*self.source else { return self.area.contains(x, y) };
        self.area.contains(x, y) && levels.iter().any(|(at, _)| at.cells.contains(x, y))
    }

    pub(crate) fn is_endless(&self) -> bool {
        self.area == Area::ALL_CELLS
    }

    pub(crate) fn is_loaded(&self, (x, y): Point) -> bool {
        let cell = Area::new(x, y, 1, 1);
        match &*self.source {
            Source::Map(map, ..) => raw::unloaded(map, cell).next().is_none(),
            Source::Levels(levels) => {
                parts(levels, cell).next().is_none_or(|(ground, _, own)| ground.is_loaded((own.x0, own.y0)))
            }
            Source::Function(_) => true,
        }
    }

    /// Writes the costs of a page's cells in reading order, and tells whether any is not loaded.
    pub(crate) fn read(&self, page: Area, costs: &mut [u32; CELLS]) -> bool {
        let (inside, mut words) = (page.intersection(self.area), [0; CELLS]);
        if inside == page {
            return self.read_inside(page, costs, &mut words);
        }
        costs.fill(BLOCKED);
        if inside.is_empty() {
            return false;
        }
        let (count, mut part) = (inside.count() as usize, [0; CELLS]);
        let unloaded = self.read_inside(inside, &mut part[..count], &mut words[..count]);
        for (y, row) in (inside.y0..).zip(part[..count].chunks(inside.width())) {
            costs[page.index(inside.x0, y)..][..row.len()].copy_from_slice(row);
        }
        unloaded
    }

    /// Writes the costs of `area`, and tells whether any cell is not loaded. `words` is working space as long as
    /// `costs`.
    fn read_inside(&self, area: Area, costs: &mut [u32], words: &mut [u32]) -> bool {
        match &*self.source {
            Source::Function(cost) => {
                area.points().zip(costs).for_each(|(point, out)| *out = cost(cell_of(point)));
                false
            }
            Source::Levels(levels) => {
                costs.fill(BLOCKED);
                let mut unloaded = false;
                for (ground, part, own) in parts(levels, area).rev() {
                    let mut read = vec![BLOCKED; part.count() as usize];
                    unloaded |= ground.read_inside(own, &mut read, &mut words[..part.count() as usize]);
                    for (y, row) in (part.y0..).zip(read.chunks(part.width())) {
                        costs[area.index(part.x0, y)..][..row.len()].copy_from_slice(row);
                    }
                }
                unloaded
            }
            Source::Map(map, Costs(rules), barriers) => {
                rules.classifier.classify(map, area, costs, words);
                for (cost, barrier) in costs.iter_mut().zip(barriers.iter().flat_map(|it| it.cells(area))) {
                    *cost = if barrier.contains(Barrier::SOLID) { BLOCKED } else { *cost };
                }
                let mut unloaded = false;
                for part in raw::unloaded(map, area) {
                    for y in part.y0..part.y1 {
                        costs[area.index(part.x0, y)..][..part.width()].fill(rules.not_loaded);
                    }
                    unloaded = true;
                }
                unloaded
            }
        }
    }

    /// Two grounds with the same signature for an area have the same costs there.
    pub(crate) fn signature(&self, area: Area) -> u64 {
        let (area, mut hasher) = (area.intersection(self.area), std::hash::DefaultHasher::new());
        area.hash(&mut hasher);
        match &*self.source {
            Source::Function(_) => self.stamp.hash(&mut hasher),
            Source::Levels(levels) => {
                parts(levels, area)
                    .for_each(|(ground, part, own)| (part, ground.signature(own)).hash(&mut hasher));
            }
            Source::Map(map, Costs(rules), barriers) => {
                rules.stamp.hash(&mut hasher);
                barriers.iter().for_each(|barriers| barriers.hash_cells(area, &mut hasher));
                rules.classifier.hash_cells(map, area, &mut hasher);
                raw::unloaded(map, area).for_each(|part| part.hash(&mut hasher));
            }
        }
        hasher.finish()
    }
}

/// The levels that have cells in `area`, each with those cells as the shared grid numbers them and as it does itself.
fn parts(
    levels: &[(Placement, Ground)],
    area: Area,
) -> impl DoubleEndedIterator<Item = (&Ground, Area, Area)> {
    levels.iter().filter_map(move |(at, ground)| {
        let part = at.cells.intersection(area);
        (!part.is_empty()).then(|| (ground, part, part.moved(-at.offset.0, -at.offset.1)))
    })
}

impl std::fmt::Debug for Ground {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Ground").finish_non_exhaustive()
    }
}
