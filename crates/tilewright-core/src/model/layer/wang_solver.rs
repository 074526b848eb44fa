//! Choosing the tiles that join a painted Wang colour to the tiles around it.
//!
//! This is the behaviour of Tiled's terrain brush (`wangfiller.cpp`). A cell's tile must have the colours that were
//! painted and those of the tiles already chosen beside it, and is otherwise as few transitions as possible from the tile
//! that was there. Where that changes another edge or corner, the cell beyond is chosen again too.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::edit::LayerMut;
use crate::basics::area::Area;
use crate::basics::geometry::topology::Topology;
use crate::model::art::random::hash;
use crate::model::art::wang::palette::{Colors, Palette, only};
use crate::model::cells::{CHUNK_SHIFT, CellBuffer};
use crate::{Cell, GridKind, Stagger};

type Point = (i64, i64);

/// The topology's direction for each edge and corner, clockwise from the top.
const DIRECTIONS: [usize; 8] = [3, 7, 0, 4, 1, 5, 2, 6];
/// The same where columns are staggered, whose topology is mirrored.
const DIRECTIONS_IN_COLUMNS: [usize; 8] = [1, 4, 0, 7, 3, 6, 2, 5];

/// The edges and corners that a cell shares with its neighbour on `side`: each as its own, and as the neighbour's.
fn shared(side: usize) -> impl Iterator<Item = (usize, usize)> {
    let all = [(side, side + 4), (side + 7, side + 5), (side + 1, side + 3)];
    all.into_iter().take(if side.is_multiple_of(2) { 3 } else { 1 }).map(|(own, other)| (own % 8, other % 8))
}

/// What is asked of a cell's tile.
#[derive(Clone, Copy)]
struct Wish {
    /// The colours of the tile that is there, if it is of the set.
    old: Option<Colors>,
    colors: Colors,
    /// A bit for each of `colors` that the tile must have.
    required: u8,
    /// How many cells it lies from the nearest that was painted, once it is to be chosen.
    distance: Option<u32>,
    is_done: bool,
}

impl Wish {
    fn is_met_by(&self, colors: Colors) -> bool {
        only(colors, self.required) == only(self.colors, self.required)
    }

    /// With the `parts` that it shares with a tile of these colours, to which it lies on `side`.
    fn beside(mut self, side: usize, colors: Colors, parts: u8) -> Self {
        for (own, other) in shared(side).filter(|(own, _)| parts >> own & 1 == 1) {
            (self.colors[other], self.required) = (colors[own], self.required | 1 << other);
        }
        self
    }

    /// Whether the cell holds a tile of the set that no longer fits.
    fn is_broken(&self) -> bool {
        self.old.is_some_and(|old| !self.is_met_by(old))
    }
}

pub(super) struct Solver<'a> {
    layer: &'a LayerMut<'a>,
    palette: &'a Palette,
    /// Cells that the caller fills itself.
    filled: Area,
    wishes: FxHashMap<Point, Wish>,
    queue: VecDeque<Point>,
    /// By chunk, the cells that it will have once it has loaded, if it has not.
    unloaded: FxHashMap<Point, Option<CellBuffer>>,
}

impl<'a> Solver<'a> {
    pub fn new(layer: &'a LayerMut<'a>, palette: &'a Palette, filled: Area) -> Self {
        let (wishes, queue, unloaded) = Default::default();
        Self { layer, palette, filled, wishes, queue, unloaded }
    }

    pub fn word_at(&mut self, (x, y): Point) -> u32 {
        let (layer, number) = (self.layer, (x >> CHUNK_SHIFT, y >> CHUNK_SHIFT));
        if layer.content.generated.as_ref().is_some_and(|generated| !generated.knows(x, y)) {
            let area = Area::block(number.0, number.1, CHUNK_SHIFT).intersection(layer.cells);
            if let Some(cells) = self.unloaded.entry(number).or_insert_with(|| layer.generate_unloaded(area))
            {
                return cells.words[area.index(x, y)];
            }
        }
        layer.content.planes.words.get(x, y)
    }

    /// The cells around one that the solver may change, each with the side on which it lies.
    fn neighbors(&self, cell: Point) -> impl Iterator<Item = (usize, Point)> + use<> {
        let (grid, cells, filled) = (self.layer.geometry.kind, self.layer.cells, self.filled);
        let directions = match grid {
            GridKind::Staggered(Stagger::OddColumns | Stagger::EvenColumns)
            | GridKind::Hexagonal(Stagger::OddColumns | Stagger::EvenColumns, _) => DIRECTIONS_IN_COLUMNS,
            _ => DIRECTIONS,
        };
        let topology = Topology::of(grid);
        let steps = directions.map(|direction| topology.step(topology.is_shifted(cell), direction));
        let all = steps.into_iter().map(move |(dx, dy)| (cell.0 + dx, cell.1 + dy)).enumerate();
        all.filter(move |&(_, (x, y))| cells.contains(x, y) && !filled.contains(x, y))
    }

    fn wish(&mut self, cell: Point) -> Wish {
        if let Some(&wish) = self.wishes.get(&cell) {
            return wish;
        }
        let palette = self.palette;
        let old = palette.colors_of(self.word_at(cell));
        let mut colors = old.unwrap_or_default();
        // A cell with no tile of the set would best continue those around it.
        for (side, neighbor) in self.neighbors(cell).filter(|_| old.is_none()) {
            let Some(theirs) = palette.colors_of(self.word_at(neighbor)) else { continue };
            shared(side).for_each(|(own, other)| colors[own] = theirs[other]);
        }
        let wish = Wish { old, colors, required: 0, distance: None, is_done: false };
        self.wishes.insert(cell, wish);
        wish
    }

    /// Records a wish, and queues its cell if `distance` is given.
    fn update(&mut self, cell: Point, mut wish: Wish, distance: Option<u32>) {
        if wish.distance.is_none() && distance.is_some() {
            wish.distance = distance;
            self.queue.push_back(cell);
        }
        self.wishes.insert(cell, wish);
    }

    /// Requires a colour, or with 0 none, at these `parts` of a cell and of every cell that shares them.
    pub fn paint(&mut self, cell: Point, parts: u8, color: u8) {
        // Erasing leaves alone the cells that have nothing of the set.
        let distance = |wish: &Wish| (color != 0 || wish.old.is_some()).then_some(0);
        if !self.filled.contains(cell.0, cell.1) {
            let mut wish = self.wish(cell);
            (0..8).filter(|at| parts >> at & 1 == 1).for_each(|at| wish.colors[at] = color);
            wish.required |= parts;
            self.update(cell, wish, distance(&wish));
        }
        for (side, neighbor) in self.neighbors(cell) {
            if shared(side).any(|(own, _)| parts >> own & 1 == 1) {
                let wish = self.wish(neighbor).beside(side, [color; 8], parts);
                self.update(neighbor, wish, distance(&wish));
            }
        }
    }

    /// Gives the cells to change with their new words, and the cells for which the set has no tile.
    pub fn solve(mut self) -> (Vec<(Cell, u32)>, Vec<Cell>) {
        let (palette, mut changes) = (self.palette, Vec::new());
        // Twice the transitions leaves room for a set that lacks some tiles, and stops one that would never settle.
        let reach = 2 * palette.longest_distance() + 1;
        while let Some(cell) = self.queue.pop_front() {
            let wish = self.wish(cell);
            let colors = match wish.old.filter(|&old| wish.is_met_by(old)) {
                Some(old) => old,
                None => {
                    let Some(choice) = self.best_choice(cell, &wish) else { continue };
                    let (colors, tiles) = &palette.choices[choice];
                    changes.push((Cell::new(cell.0 as i32, cell.1 as i32), tiles.pick(hash(cell.0, cell.1))));
                    *colors
                }
            };
            self.wishes.insert(cell, Wish { is_done: true, ..wish });
            // Tiles that did not join before, and that the brush has not changed there, are the designer's choice.
            let is_changed =
                |side: usize| wish.old.is_none_or(|old| shared(side).any(|(own, _)| old[own] != colors[own]));
            for (side, neighbor) in self.neighbors(cell) {
                let theirs = self.wish(neighbor);
                if !theirs.is_done {
                    let theirs = theirs.beside(side, colors, palette.used);
                    let next = wish.distance.map(|it| it + 1).filter(|&it| it <= reach);
                    self.update(neighbor, theirs, next.filter(|_| is_changed(side) && theirs.is_broken()));
                }
            }
        }
        let is_unjoined = |wish: &Wish| wish.distance.is_some() && !wish.is_done;
        let mut unjoined: Vec<Point> =
            self.wishes.iter().filter(|it| is_unjoined(it.1)).map(|it| *it.0).collect();
        unjoined.sort_unstable_by_key(|&(x, y)| (y, x));
        (changes, unjoined.into_iter().map(|(x, y)| Cell::new(x as i32, y as i32)).collect())
    }

    /// The index of the nearest colours that meet the wish. It passes over those that would leave a neighbour with no
    /// tile, if others would not.
    fn best_choice(&mut self, cell: Point, wish: &Wish) -> Option<usize> {
        let palette = self.palette;
        let mut candidates: Vec<(u32, usize)> = (palette.choices.iter().enumerate())
            .filter(|(_, (colors, _))| wish.is_met_by(*colors))
            .map(|(index, (colors, _))| (palette.distance(wish.colors, *colors), index))
            .collect();
        candidates.sort_unstable();
        let mut open: Vec<(usize, Wish)> =
            self.neighbors(cell).map(|(side, at)| (side, self.wish(at))).collect();
        open.retain(|(_, it)| !it.is_done && (it.old.is_some() || it.distance.is_some()));
        let leaves_a_tile = |&&(_, index): &&(u32, usize)| {
            open.iter().all(|&(side, theirs)| {
                let theirs = theirs.beside(side, palette.choices[index].0, palette.used);
                palette.choices.iter().any(|&(colors, _)| theirs.is_met_by(colors))
            })
        };
        candidates.iter().find(leaves_a_tile).or(candidates.first()).map(|&(_, index)| index)
    }
}
