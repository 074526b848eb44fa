//! A layer's stacks, cut along chunk edges. Coordinates here count cells.

use std::collections::BTreeMap;

use super::{CHUNK_SHIFT, CHUNK_SIDE, StackChunk, Tree, index_in_chunk};
use crate::basics::area::Area;
use crate::basics::stamp::Stamp;
use crate::{Cell, StackedTile};

/// Stacks, unpacked. Each cell's tiles follow each other, from the bottom up.
pub type StackList = Vec<(Cell, StackedTile)>;

/// Each stack of a [`StackList`].
pub(crate) fn by_cell(list: &[(Cell, StackedTile)]) -> impl Iterator<Item = &[(Cell, StackedTile)]> {
    list.chunk_by(|a, b| a.0 == b.0)
}

/// A sparse, endless grid of stacks. Clones share everything until one of them changes.
#[derive(Clone, Default)]
pub(crate) struct StackGrid {
    pub tree: Tree<StackChunk>,
}

impl StackGrid {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.tree.is_empty()
    }

    /// Changes whenever a chunk that `area` touches does, and is 0 if they are all empty.
    pub fn signature(&self, area: Area) -> u64 {
        if self.is_empty() { 0 } else { self.tree.signature(area.blocks(CHUNK_SHIFT)) }
    }

    /// A cell's stack from the bottom up, which is empty if the cell is plain.
    pub fn get(&self, x: i64, y: i64) -> Vec<StackedTile> {
        self.stack(x, y).collect()
    }

    /// As [`get`](Self::get), with no allocation.
    pub fn stack(&self, x: i64, y: i64) -> impl Iterator<Item = StackedTile> {
        let chunk = self.tree.chunk(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT);
        chunk.into_iter().flat_map(move |it| it.stack(index_in_chunk(x, y)))
    }

    /// The chunks with stacks that `area` touches, each with the cells that it covers.
    pub fn chunks_in(&self, area: Area) -> impl Iterator<Item = (Area, &StackChunk)> {
        let numbers = self.tree.occupied(area.blocks(CHUNK_SHIFT)).into_iter();
        numbers.filter_map(|(x, y)| Some((Area::block(x, y, CHUNK_SHIFT), self.tree.chunk(x, y)?)))
    }

    /// The stacks of `area`, chunk by chunk. The cost follows their number, not the area.
    pub fn list(&self, area: Area) -> StackList {
        let of_chunk = |(block, chunk): (Area, &StackChunk)| {
            let tiles = chunk.tiles(block.intersection(area).moved(-block.x0, -block.y0)).into_iter();
            tiles.map(move |(index, tile)| {
                let (right, down) =
                    (i32::from(index) % CHUNK_SIDE as i32, i32::from(index) / CHUNK_SIDE as i32);
                (Cell::new(block.x0 as i32 + right, block.y0 as i32 + down), tile)
            })
        };
        self.chunks_in(area).flat_map(of_chunk).collect()
    }

    /// Writes the stored tiles at `depth` in `area` to `out`, in reading order, and 0 where there are none.
    pub fn read_depth(&self, depth: usize, area: Area, out: &mut [u32]) {
        out.fill(0);
        self.overlay_depth(depth, area, out);
    }

    /// As [`read_depth`](Self::read_depth), but leaves the cells that have no tile at `depth` as they are.
    pub fn overlay_depth(&self, depth: usize, area: Area, out: &mut [u32]) {
        for (block, chunk) in self.chunks_in(area) {
            let part = block.intersection(area);
            let out = &mut out[area.index(part.x0, part.y0)..];
            chunk.overlay_depth(depth, part.moved(-block.x0, -block.y0), out, area.width());
        }
    }

    /// Replaces the stacks of `area` with those of `list`, whose cells lie in it. Here one cell's tiles may lie apart.
    pub fn replace(&mut self, area: Area, list: &[(Cell, StackedTile)]) {
        if area.count() == 1 {
            let (Area { x0: x, y0: y, .. }, stamp) = (area, Stamp::fresh());
            let stack: Vec<_> = list.iter().map(|&(_, tile)| tile).collect();
            if stack != self.get(x, y) {
                let change = |chunk: &mut StackChunk| chunk.set(index_in_chunk(x, y), &stack, stamp);
                self.tree.update(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT, stamp, change);
            }
            return;
        }
        let touched = self.tree.occupied(area.blocks(CHUNK_SHIFT));
        let mut chunks: BTreeMap<_, Vec<_>> =
            touched.into_iter().map(|number| (number, Vec::new())).collect();
        for &(cell, tile) in list {
            let (x, y) = (i64::from(cell.x), i64::from(cell.y));
            let tiles = chunks.entry((x >> CHUNK_SHIFT, y >> CHUNK_SHIFT)).or_default();
            tiles.push((index_in_chunk(x, y) as u16, tile));
        }
        let whole = Area::block(0, 0, CHUNK_SHIFT);
        for ((x, y), mut tiles) in chunks {
            let part = area.moved(-x << CHUNK_SHIFT, -y << CHUNK_SHIFT);
            if let Some(old) = self.tree.chunk(x, y).filter(|_| !part.covers(whole)) {
                let side = CHUNK_SIDE as i64;
                let is_kept =
                    |&(index, _): &(u16, _)| !part.contains(i64::from(index) % side, i64::from(index) / side);
                tiles.extend(old.tiles(whole).into_iter().filter(is_kept));
            }
            self.tree.put(x, y, StackChunk::new(tiles));
        }
    }

    /// For each chunk whose stacks differ from those of `other`, the box around the differences.
    pub fn changes(&self, other: &Self) -> Vec<Area> {
        let boxed = |(x, y): (i64, i64)| {
            let cells = Area::block(x, y, CHUNK_SHIFT).points();
            let differing = cells.filter(|&(x, y)| self.get(x, y) != other.get(x, y));
            differing.map(|(x, y)| Area::new(x, y, 1, 1)).reduce(Area::union)
        };
        self.changed_chunks(other).into_iter().filter_map(boxed).collect()
    }

    /// The numbers of the chunks that may differ in `other`, in reading order.
    pub fn changed_chunks(&self, other: &Self) -> Vec<(i64, i64)> {
        self.tree.differences(&other.tree, Area::ALL_CELLS.blocks(CHUNK_SHIFT))
    }
}
