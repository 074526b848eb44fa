//! What can be seen from a cell, on a cache of one bit for each cell.

use rustc_hash::FxHashMap;
use tilewright_core::area::Area;
use tilewright_core::level_grid::{grid_kind, placements};
use tilewright_core::topology::Topology;
use tilewright_core::{Barrier, Barriers, Cell, Error, LevelGrid, Map};

use crate::levels::{Levels, forget};
use crate::shadowcast::{Sector, Slope, Step};

const PAGE_SHIFT: u32 = 6;
/// Past this many pages, of 512 bytes each, the cache starts again.
const MAX_PAGES: usize = 1 << 14;
const MAX_RADIUS: u32 = 1024;
const MAX_DISTANCE: i64 = 1 << 16;

type Point = (i64, i64);
type Page = [u64; 1 << PAGE_SHIFT];

/// Field of view and line of sight among the opaque cells of a map, or of neighbouring levels.
///
/// It works on a snapshot, as [`Colliders`](crate::Colliders) does. If one open cell sees another, that one sees it.
/// Walls show, and so does the cell that looks. Nothing is seen between two walls that meet at a corner.
#[derive(Clone, Default)]
pub struct Sight {
    levels: Levels,
    grid: LevelGrid,
    /// Each page's index.
    index: FxHashMap<Point, usize>,
    pages: Vec<Page>,
    rows: Vec<(i64, [Slope; 2])>,
}

/// The cells that one cell sees.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldOfView {
    eye: Point,
    topology: Topology,
    radius: i64,
    /// One for each step of up to the radius along both axes.
    bits: Vec<u64>,
    cells: Vec<Cell>,
}

impl Sight {
    /// Takes a snapshot of these levels, each under its own rules. Cells are numbered as by their [grid](Self::grid).
    ///
    /// # Errors
    /// As [`LevelGrid::new`].
    pub fn update<'a>(
        &mut self,
        levels: impl IntoIterator<Item = (&'a Map, &'a Barriers)>,
    ) -> Result<(), Error> {
        let levels = Levels::new(levels);
        let Some(changes) = levels.changes_since(&self.levels) else {
            *self =
                Self { grid: LevelGrid::new(levels.0.iter().map(|it| it.map()))?, levels, ..Self::default() };
            return Ok(());
        };
        for (level, pixels) in changes {
            let (right, down) = placements(&self.grid)[level].offset;
            let cells = levels.0[level].grid().map_or(Area::default(), |grid| grid.cells_under(pixels));
            forget(&mut self.index, cells.moved(right, down).blocks(PAGE_SHIFT));
        }
        self.levels = levels;
        Ok(())
    }

    /// The numbering of the levels' cells. Those of the first level keep their numbers.
    pub fn grid(&self) -> &LevelGrid {
        &self.grid
    }

    /// The cells that `eye` sees within `radius` cells: in a circle, or on a hexagonal grid in so many steps.
    ///
    /// # Errors
    /// [`Error::TooLarge`] past a radius of 1,024.
    pub fn field_of_view(&mut self, eye: Cell, radius: u32) -> Result<FieldOfView, Error> {
        if radius > MAX_RADIUS {
            return Err(Error::TooLarge(format!(
                "a field of view reaches at most {MAX_RADIUS} cells, not {radius}"
            )));
        }
        let (mut rows, radius) = (std::mem::take(&mut self.rows), i64::from(radius));
        let mut reader = Reader::new(self, eye);
        let (eye, topology, bits) =
            (reader.eye, reader.topology, vec![0; ((2 * radius + 1).pow(2) as usize).div_ceil(64)]);
        let mut view = FieldOfView { eye, topology, radius, bits, cells: Vec::with_capacity(256) };
        view.insert((0, 0));
        for sector in Sector::all(topology) {
            let see = |depth, column| {
                if sector.is_within(depth, column, radius) {
                    view.insert(sector.step(depth, column));
                }
            };
            sector.scan(([Slope(0, 1), Slope(1, 1)], radius), &mut rows, |step| reader.is_opaque(step), see);
        }
        self.rows = rows;
        Ok(view)
    }

    /// Whether `target` is in the field of view of `eye`, with no limit to its radius. It costs only the cells between.
    ///
    /// # Errors
    /// [`Error::TooLarge`] if they are more than 65,536 cells apart.
    pub fn sees(&mut self, eye: Cell, target: Cell) -> Result<bool, Error> {
        let (mut rows, mut is_seen) = (Vec::new(), eye == target);
        let mut reader = Reader::new(self, eye);
        let step = reader.topology.axes_between(reader.eye, (target.x.into(), target.y.into()));
        for sector in Sector::all(reader.topology).filter(|_| eye != target) {
            let Some((depth, column)) = sector.place_of(step) else { continue };
            if depth > MAX_DISTANCE {
                return Err(Error::TooLarge(format!("a line of sight reaches at most {MAX_DISTANCE} cells")));
            }
            let slopes = [-1, 1].map(|side| Slope((2 * column + side).clamp(0, 2 * depth), 2 * depth));
            let see = |at_depth, _| is_seen |= at_depth == depth;
            sector.scan((slopes, depth), &mut rows, |step| reader.is_opaque(step), see);
        }
        Ok(is_seen)
    }

    #[inline(never)]
    fn page(&mut self, key: Point) -> usize {
        if let Some(&index) = self.index.get(&key) {
            return index;
        }
        if self.pages.len() == MAX_PAGES {
            self.pages.clear();
            self.index.clear();
        }
        let block = Area::block(key.0, key.1, PAGE_SHIFT);
        let mut page = [if self.levels.is_outside(Barrier::OPAQUE) { u64::MAX } else { 0 }; 1 << PAGE_SHIFT];
        for (level, at) in self.levels.0.iter().zip(placements(&self.grid)).rev() {
            let cells = at.cells.intersection(block);
            let barriers = if cells.is_empty() {
                Vec::new()
            } else {
                level.cells(cells.moved(-at.offset.0, -at.offset.1))
            };
            for ((x, y), barrier) in cells.points().zip(barriers) {
                let (row, bit) = (&mut page[(y - block.y0) as usize], x - block.x0);
                *row = *row & !(1 << bit) | u64::from(barrier.contains(Barrier::OPAQUE)) << bit;
            }
        }
        self.pages.push(page);
        self.index.insert(key, self.pages.len() - 1);
        self.pages.len() - 1
    }
}

/// Reads cells by their steps from the eye, and remembers the last page.
struct Reader<'a> {
    sight: &'a mut Sight,
    eye: Point,
    topology: Topology,
    last: (Point, usize),
}

impl<'a> Reader<'a> {
    fn new(sight: &'a mut Sight, eye: Cell) -> Self {
        let topology = Topology::of(grid_kind(&sight.grid));
        Self { sight, eye: (eye.x.into(), eye.y.into()), topology, last: ((i64::MAX, 0), 0) }
    }

    #[inline]
    fn is_opaque(&mut self, step: Step) -> bool {
        let (x, y) = cell_at(self.topology, self.eye, step);
        let key = (x >> PAGE_SHIFT, y >> PAGE_SHIFT);
        if key != self.last.0 {
            self.last = (key, self.sight.page(key));
        }
        self.sight.pages[self.last.1][y as usize % 64] >> (x & 63) & 1 == 1
    }
}

#[inline]
fn cell_at(topology: Topology, eye: Point, step: Step) -> Point {
    let (right, down) = topology.step_from_axes(topology.is_shifted(eye), step);
    (eye.0 + right, eye.1 + down)
}

impl FieldOfView {
    /// Each cell once. Some may lie outside the map.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Whether it has this cell.
    pub fn contains(&self, cell: Cell) -> bool {
        let step = self.topology.axes_between(self.eye, (cell.x.into(), cell.y.into()));
        step.0.abs().max(step.1.abs()) <= self.radius && {
            let (word, bit) = self.bit(step);
            self.bits[word] & bit != 0
        }
    }

    #[inline]
    fn bit(&self, step: Step) -> (usize, u64) {
        let index = ((step.1 + self.radius) * (2 * self.radius + 1) + step.0 + self.radius) as usize;
        (index / 64, 1 << (index % 64))
    }

    #[inline]
    fn insert(&mut self, step: Step) {
        let ((word, bit), (x, y)) = (self.bit(step), cell_at(self.topology, self.eye, step));
        if self.bits[word] & bit == 0 && Area::ALL_CELLS.contains(x, y) {
            self.bits[word] |= bit;
            self.cells.push(Cell::new(x as i32, y as i32));
        }
    }
}

impl std::fmt::Debug for Sight {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sight").field("levels", &self.levels.0.len()).finish_non_exhaustive()
    }
}
