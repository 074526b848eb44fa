//! All that a layer's cells hold, compressed in planes or unpacked in a buffer.

use super::{CHUNK_SHIFT, Chunk, Grid, StackChunk, StackGrid, StackList};
use crate::basics::area::Area;
use crate::basics::stamp::Stamp;
use crate::{Cell, StackedTile};

/// A layer's compressed cells. An unused plane takes no memory. Clones share everything until one of them changes.
#[derive(Clone, Default)]
pub(crate) struct CellPlanes {
    /// Each cell's value. For a stack that is its top tile, so most readers need no other plane.
    pub words: Grid,
    /// The cells with several tiles, or with one that is not plain.
    pub stacks: StackGrid,
    /// Each cell's tint, as stored by [`word_of_tint`](crate::model::value::word_of_tint).
    pub tints: Grid,
}

/// The cells of a rectangle, in reading order.
#[derive(Clone, Default)]
pub(crate) struct CellBuffer {
    pub area: Area,
    pub words: Vec<u32>,
    pub stacks: StackList,
    /// The tints' words. It is empty if no cell has a tint.
    pub tints: Vec<u32>,
}

impl CellPlanes {
    /// Planes with only the cells of `buffer`, made on this thread.
    pub fn new(CellBuffer { area, words, stacks, tints }: &CellBuffer) -> Self {
        let mut planes = Self { words: Grid::from_words(*area, words), ..Self::default() };
        planes.stacks.replace(*area, stacks);
        if !tints.is_empty() {
            planes.tints = Grid::from_words(*area, tints);
        }
        planes
    }

    /// Planes in which every chunk that `area` touches has one word and one tint.
    pub fn uniform(area: Area, word: u32, tint: u32) -> Self {
        let (mut planes, stamp) = (Self::default(), Stamp::fresh());
        for (x, y) in area.blocks(CHUNK_SHIFT).points() {
            planes.words.put_chunk(x, y, Chunk::uniform(word, stamp));
            planes.tints.put_chunk(x, y, Chunk::uniform(tint, stamp));
        }
        planes
    }

    pub fn read(&self, area: Area) -> CellBuffer {
        let tints = if self.tints.signature(area) == 0 { Vec::new() } else { self.tints.to_words(area) };
        CellBuffer { area, words: self.words.to_words(area), stacks: self.stacks.list(area), tints }
    }

    /// The first cell of each square of `1 << shift` cells a side that `area` numbers.
    pub fn sample(&self, area: Area, shift: u32) -> CellBuffer {
        let sample = |grid: &Grid| grid.sample(area, shift);
        let stacks = area.points().take_while(|_| !self.stacks.is_empty()).flat_map(|(x, y)| {
            let stack = self.stacks.get(x << shift, y << shift).into_iter();
            stack.map(move |tile| (Cell::new(x as i32, y as i32), tile))
        });
        let tints =
            if self.tints.signature(area.scaled(shift)) == 0 { Vec::new() } else { sample(&self.tints) };
        CellBuffer { area, words: sample(&self.words), stacks: stacks.collect(), tints }
    }

    /// Shares the chunk numbered `x`, `y` of `other`, in place of its own.
    pub fn copy_chunk(&mut self, other: &Self, x: i64, y: i64) {
        self.words.put_chunk(x, y, other.words.chunk(x, y).clone());
        self.stacks.tree.put(x, y, other.stacks.tree.chunk(x, y).cloned().unwrap_or_default());
        self.tints.put_chunk(x, y, other.tints.chunk(x, y).clone());
    }

    /// Changes whenever any cell does.
    pub fn stamps(&self) -> [Stamp; 3] {
        [self.words.stamp(), self.stacks.tree.stamp, self.tints.stamp()]
    }

    /// Changes whenever a chunk that `area` touches does, and is 0 if they are all empty.
    pub fn signature(&self, area: Area) -> u64 {
        let planes = [self.words.signature(area), self.stacks.signature(area), self.tints.signature(area)];
        planes.into_iter().fold(0, u64::wrapping_add)
    }

    pub fn heap_bytes(&self) -> usize {
        self.words.heap_bytes()
            + self.stacks.tree.heap_bytes(StackChunk::heap_bytes)
            + self.tints.heap_bytes()
    }
}

impl CellBuffer {
    pub fn empty(area: Area) -> Self {
        Self { area, words: vec![0; area.count() as usize], ..Self::default() }
    }

    /// Replaces its words and stacks with one stack for each cell.
    pub fn set_stacks(&mut self, stacks: &[impl AsRef<[StackedTile]>]) {
        self.stacks.clear();
        for ((word, (x, y)), stack) in self.words.iter_mut().zip(self.area.points()).zip(stacks) {
            let (cell, start) = (Cell::new(x as i32, y as i32), self.stacks.len());
            self.stacks.extend(stack.as_ref().iter().map(|&tile| (cell, tile)));
            self.stacks[start..].sort_by_key(|(_, tile)| tile.order());
            *word = self.stacks[start..].last().map_or(0, |(_, top)| top.tile().0.get());
            // One plain tile needs no stack.
            if matches!(stack.as_ref(), [only] if *only == StackedTile::new(only.tile())) {
                self.stacks.pop();
            }
        }
    }

    /// Its words in `area`, with 0 where it has no cell.
    pub fn words_in(&self, area: Area) -> Vec<u32> {
        reframed(&self.words, self.area, area)
    }

    /// The part of it that lies in `area`.
    pub fn cropped(mut self, area: Area) -> Self {
        self.stacks.retain(|(cell, _)| area.contains(cell.x.into(), cell.y.into()));
        let tints = if self.tints.is_empty() { Vec::new() } else { reframed(&self.tints, self.area, area) };
        Self { area, words: self.words_in(area), stacks: self.stacks, tints }
    }

    /// A cell's index in `words` and `tints`.
    #[inline]
    pub fn index(&self, cell: Cell) -> usize {
        self.area.index(cell.x.into(), cell.y.into())
    }
}

/// The words of `to`, taken from those of `from` where the two overlap.
fn reframed(words: &[u32], from: Area, to: Area) -> Vec<u32> {
    let (mut out, both) = (vec![0; to.count() as usize], from.intersection(to));
    for y in (both.y0..both.y1).filter(|_| !both.is_empty()) {
        out[to.index(both.x0, y)..][..both.width()]
            .copy_from_slice(&words[from.index(both.x0, y)..][..both.width()]);
    }
    out
}
