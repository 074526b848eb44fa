//! Cells and rectangles of cells, cut along chunk edges. Coordinates here count cells.

use std::collections::VecDeque;
use std::sync::Arc;

use rayon::prelude::*;

use super::chunk::{Chunk, FEW_CELLS};
use super::tree::Tree;
use super::{CHUNK_CELLS, CHUNK_SHIFT, CHUNK_SIDE, Words, index_in_chunk};
use crate::basics::area::Area;
use crate::basics::stamp::Stamp;
use crate::model::value::Stored;

/// Below this many chunks, handing work to other threads costs more than it saves.
const CHUNKS_PER_TASK: usize = 16;
/// [`Grid::uniform_word`] looks at no more chunks than this.
pub(crate) const MOST_CHUNKS_COMPARED: u64 = 1 << 11;
/// This many chunks, about a screenful, stay uncompressed, so that a game which keeps editing them packs none.
const MOST_UNPACKED: usize = 12;

/// A sparse, endless grid of words. Clones share everything until one of them changes.
#[derive(Clone, Default)]
pub(crate) struct Grid {
    tree: Tree<Chunk>,
    /// The chunks that edits last unpacked, the oldest first.
    unpacked: Option<Arc<VecDeque<(i64, i64)>>>,
}

impl Grid {
    /// A grid with only the cells of `area`, made on this thread.
    pub fn from_words(area: Area, words: &[u32]) -> Self {
        let mut grid = Self::default();
        for (x, y) in area.blocks(CHUNK_SHIFT).points() {
            let part = Area::block(x, y, CHUNK_SHIFT).intersection(area);
            let mut chunk: Words = [0; CHUNK_CELLS];
            for y in part.y0..part.y1 {
                let row = &words[area.index(part.x0, y)..][..part.width()];
                chunk[index_in_chunk(part.x0, y)..][..row.len()].copy_from_slice(row);
            }
            grid.put_chunk(x, y, Chunk::from_words(&chunk, Stamp::fresh()));
        }
        grid
    }

    #[inline]
    pub fn get(&self, x: i64, y: i64) -> u32 {
        self.chunk(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT).get(index_in_chunk(x, y))
    }

    /// The chunk numbered `x`, `y`.
    #[inline]
    pub fn chunk(&self, x: i64, y: i64) -> &Chunk {
        static EMPTY: Chunk = Chunk::EMPTY;
        self.tree.chunk(x, y).unwrap_or(&EMPTY)
    }

    /// Replaces the chunk numbered `x`, `y`. A chunk's stamp must never have stood for other cells there.
    pub fn put_chunk(&mut self, x: i64, y: i64, chunk: Chunk) {
        self.tree.put(x, y, chunk);
    }

    /// The numbers of the chunks that `area` touches and that are not empty, in reading order.
    pub fn chunks_in(&self, area: Area) -> Vec<(i64, i64)> {
        self.tree.occupied(area.blocks(CHUNK_SHIFT))
    }

    /// The numbers of the chunks that may differ in `other`, in reading order.
    pub fn changed_chunks(&self, other: &Self) -> Vec<(i64, i64)> {
        self.tree.differences(&other.tree, Area::ALL_CELLS.blocks(CHUNK_SHIFT))
    }

    /// Changes whenever any cell does.
    pub fn stamp(&self) -> Stamp {
        self.tree.stamp
    }

    /// Changes whenever a chunk that `area` touches does, and is 0 if they are all empty.
    pub fn signature(&self, area: Area) -> u64 {
        self.tree.signature(area.blocks(CHUNK_SHIFT))
    }

    /// The word that all cells of `area` hold. Gives nothing if they differ, and may if they are many and not empty.
    pub fn uniform_word(&self, area: Area) -> Option<u32> {
        if self.signature(area) == 0 {
            return Some(0);
        }
        let chunks = Some(area.blocks(CHUNK_SHIFT)).filter(|it| it.count() <= MOST_CHUNKS_COMPARED)?;
        let (word, mut parts) = (self.get(area.x0, area.y0), Vec::new());
        for (x, y) in chunks.points() {
            let block = Area::block(x, y, CHUNK_SHIFT);
            match self.chunk(x, y).uniform_word() {
                Some(other) if other == word => {}
                None if !area.covers(block) => parts.push(block.intersection(area)),
                _ => return None,
            }
        }
        parts.into_iter().all(|part| self.to_words(part).iter().all(|&other| other == word)).then_some(word)
    }

    /// The first cell of each square of `1 << shift` cells a side that `area` numbers, in reading order.
    pub fn sample(&self, area: Area, shift: u32) -> Vec<u32> {
        area.points().map(|(x, y)| self.get(x << shift, y << shift)).collect()
    }

    pub fn set(&mut self, x: i64, y: i64, word: u32) {
        if self.get(x, y) != word {
            let (stamp, at, mut was_unpacked) = (Stamp::fresh(), (x >> CHUNK_SHIFT, y >> CHUNK_SHIFT), false);
            self.tree.update(at.0, at.1, stamp, |chunk| {
                was_unpacked = chunk.unpack_if_full();
                chunk.set(index_in_chunk(x, y), word, stamp);
            });
            if was_unpacked {
                self.note_unpacked(at, stamp);
            }
        }
    }

    /// Packs the chunk that has been unpacked the longest, if there are now too many.
    fn note_unpacked(&mut self, at: (i64, i64), stamp: Stamp) {
        let unpacked = Arc::make_mut(self.unpacked.get_or_insert_default());
        unpacked.push_back(at);
        if unpacked.len() > MOST_UNPACKED
            && let Some((x, y)) = unpacked.pop_front()
            && let Some(packed) = self.chunk(x, y).repacked()
        {
            self.tree.update(x, y, stamp, |chunk| *chunk = packed);
        }
    }

    /// Writes the cells of `area` to rows of `out` that are `stride` apart.
    #[inline]
    pub fn read<T: Stored>(&self, area: Area, out: &mut [T], stride: usize) {
        let chunks = area.blocks(CHUNK_SHIFT);
        for y in chunks.y0..chunks.y1 {
            for x in chunks.x0..chunks.x1 {
                let block = Area::block(x, y, CHUNK_SHIFT);
                let part = block.intersection(area);
                let out = &mut out[(part.y0 - area.y0) as usize * stride + (part.x0 - area.x0) as usize..];
                self.chunk(x, y).read(part.moved(-block.x0, -block.y0), out, stride);
            }
        }
    }

    /// The words of `area` in reading order.
    pub fn to_words(&self, area: Area) -> Vec<u32> {
        let mut words = vec![0; area.count() as usize];
        self.read(area, &mut words, area.width());
        words
    }

    /// Replaces the cells of `area` with `cells`, which are in reading order.
    pub fn write<T: Stored>(&mut self, area: Area, cells: &[T]) {
        if let [only] = cells {
            return self.set(area.x0, area.y0, only.to_word());
        }
        self.rewrite(area, area.blocks(CHUNK_SHIFT).points().collect(), None, |x, y, row| {
            row.iter_mut().zip(&cells[area.index(x, y)..]).for_each(|(word, cell)| *word = cell.to_word());
        });
    }

    pub fn fill(&mut self, area: Area, word: u32) {
        if area.count() == 1 {
            return self.set(area.x0, area.y0, word);
        }
        // Erasing visits only what exists, so it may be asked of any area.
        let chunks =
            if word == 0 { self.chunks_in(area) } else { area.blocks(CHUNK_SHIFT).points().collect() };
        self.rewrite(area, chunks, Some(word), |_, _, row| row.fill(word));
    }

    /// Gives the cells of `area` in `chunks` the words that `row_at` writes, which may all be `uniform`.
    fn rewrite(
        &mut self,
        area: Area,
        chunks: Vec<(i64, i64)>,
        uniform: Option<u32>,
        row_at: impl Fn(i64, i64, &mut [u32]) + Sync,
    ) {
        let stamp = Stamp::fresh();
        let rewritten = |&(x, y): &(i64, i64)| {
            let block = Area::block(x, y, CHUNK_SHIFT);
            let (part, old) = (block.intersection(area), self.chunk(x, y));
            match uniform {
                Some(word) if part == block => Chunk::uniform(word, stamp),
                _ if part.count() <= FEW_CELLS as u64 => edited(old, part, stamp, &row_at),
                _ => {
                    let mut words: Words = if part == block { [0; CHUNK_CELLS] } else { old.to_words() };
                    for y in part.y0..part.y1 {
                        row_at(part.x0, y, &mut words[index_in_chunk(part.x0, y)..][..part.width()]);
                    }
                    Chunk::from_words(&words, stamp)
                }
            }
        };
        let new: Vec<Chunk> = chunks.par_iter().with_min_len(CHUNKS_PER_TASK).map(rewritten).collect();
        chunks.into_iter().zip(new).for_each(|((x, y), chunk)| self.put_chunk(x, y, chunk));
    }

    /// For each chunk whose cells differ from those of `other`, the box around the differences.
    pub fn changes(&self, other: &Self) -> Vec<Area> {
        let boxed = |(x, y): (i64, i64)| {
            let (ours, theirs) = (self.chunk(x, y).to_words(), other.chunk(x, y).to_words());
            let differing = (0..CHUNK_CELLS).filter(|&at| ours[at] != theirs[at]);
            let cells =
                differing.map(|at| Area::new((at % CHUNK_SIDE) as i64, (at / CHUNK_SIDE) as i64, 1, 1));
            cells.reduce(Area::union).map(|area| area.moved(x << CHUNK_SHIFT, y << CHUNK_SHIFT))
        };
        self.changed_chunks(other).into_iter().filter_map(boxed).collect()
    }

    /// A grid with 1 wherever this one is not 0.
    pub fn marks(&self) -> Self {
        let mut marks = Self::default();
        for (x, y) in self.chunks_in(Area::ALL_CELLS) {
            let words = self.chunk(x, y).to_words().map(|word| u32::from(word != 0));
            marks.put_chunk(x, y, Chunk::from_words(&words, Stamp::fresh()));
        }
        marks
    }

    pub fn heap_bytes(&self) -> usize {
        self.tree.heap_bytes(Chunk::heap_bytes)
    }
}

fn edited(old: &Chunk, part: Area, stamp: Stamp, row_at: impl Fn(i64, i64, &mut [u32])) -> Chunk {
    let mut chunk = old.clone();
    for (x, y) in part.points() {
        let mut word = [0];
        row_at(x, y, &mut word);
        if chunk.get(index_in_chunk(x, y)) != word[0] {
            chunk.set(index_in_chunk(x, y), word[0], stamp);
        }
    }
    chunk
}
