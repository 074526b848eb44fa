//! The stacks of one chunk: a palette of tiles, and for each depth a compressed chunk of indices into it.
//!
//! Depth counts from the bottom, so depth 0 tells which cells have a stack, and a low stack costs nothing further up.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{ARC_HEADER_BYTES, CHUNK_SHIFT, CHUNK_SIDE, Chunk, Stamped};
use crate::StackedTile;
use crate::basics::area::Area;
use crate::basics::stamp::Stamp;

/// Edits may leave a palette twice as long as it was when packed, and this many entries more.
const SPARE_ENTRIES: usize = 64;

#[derive(Clone, Default)]
pub(crate) struct StackChunk {
    stamp: Stamp,
    palette: Arc<[StackedTile]>,
    /// One chunk for each depth. Each cell is an index into the palette, from 1, or 0 above the top of its stack.
    depths: Arc<[Chunk]>,
    /// Past this length, the palette is rid of the entries that edits have left unused.
    longest_palette: usize,
}

impl Stamped for StackChunk {
    #[inline]
    fn stamp(&self) -> Stamp {
        self.stamp
    }
}

impl StackChunk {
    /// Packs stacks. Each tile comes with its cell's index in the chunk, and each cell's tiles from the bottom up.
    pub fn new(mut tiles: Vec<(u16, StackedTile)>) -> Self {
        if tiles.is_empty() {
            return Self::default();
        }
        tiles.sort_by_key(|&(index, _)| index);
        let (mut palette, mut entries, mut depths) = (Vec::new(), FxHashMap::default(), Vec::<Vec<_>>::new());
        for stack in tiles.chunk_by(|a, b| a.0 == b.0) {
            depths.resize_with(depths.len().max(stack.len()), Vec::new);
            for (cells, &(index, tile)) in depths.iter_mut().zip(stack) {
                let entry = entries.entry(tile.bits()).or_insert_with(|| {
                    palette.push(tile);
                    palette.len() as u32
                });
                cells.push((index, *entry));
            }
        }
        let stamp = Stamp::fresh();
        Self::from_depths(
            palette,
            depths.into_iter().map(|cells| Chunk::from_cells(cells, stamp)).collect(),
            stamp,
        )
    }

    /// Stacks that are in its own form already. No depth may be empty.
    pub fn from_depths(palette: Vec<StackedTile>, depths: Arc<[Chunk]>, stamp: Stamp) -> Self {
        if depths.is_empty() {
            return Self::default();
        }
        Self { stamp, longest_palette: 2 * palette.len() + SPARE_ENTRIES, palette: palette.into(), depths }
    }

    /// The tiles of `part`, counted from the chunk's corner, in the form that [`new`](Self::new) takes.
    pub fn tiles(&self, part: Area) -> Vec<(u16, StackedTile)> {
        let (mut bottoms, mut tiles) = (vec![0u32; part.count() as usize], Vec::new());
        self.depths.iter().take(1).for_each(|bottom| bottom.read(part, &mut bottoms, part.width()));
        for ((x, y), _) in part.points().zip(bottoms).filter(|&(_, bottom)| bottom != 0) {
            let index = y as usize * CHUNK_SIDE + x as usize;
            tiles.extend(self.stack(index).map(|tile| (index as u16, tile)));
        }
        tiles
    }

    /// A cell's stack from the bottom up.
    pub fn stack(&self, index: usize) -> impl Iterator<Item = StackedTile> {
        let entries = self.depths.iter().map_while(move |depth| depth.get(index).checked_sub(1));
        entries.map(|entry| self.palette[entry as usize])
    }

    /// The height of its tallest stack, or more.
    pub fn height(&self) -> usize {
        self.depths.len()
    }

    /// Every tile that it has, and perhaps some that it had.
    pub fn palette(&self) -> &[StackedTile] {
        &self.palette
    }

    /// A stamp that changes when the tiles at `depth` do.
    pub fn depth_stamp(&self, depth: usize) -> Stamp {
        self.depths.get(depth).map_or(Stamp::EMPTY, |chunk| chunk.stamp)
    }

    /// Writes the stored tiles at `depth` in `part` to rows of `out` that are `stride` apart. Cells with no tile at
    /// that depth are left as they are.
    pub fn overlay_depth(&self, depth: usize, part: Area, out: &mut [u32], stride: usize) {
        let Some(chunk) = self.depths.get(depth) else { return };
        let mut indices = vec![0u32; part.count() as usize];
        chunk.read(part, &mut indices, part.width());
        for (row, indices) in out.chunks_mut(stride).zip(indices.chunks_exact(part.width())) {
            for (word, &index) in row.iter_mut().zip(indices).filter(|(_, index)| **index != 0) {
                *word = self.palette[index as usize - 1].tile().0.get();
            }
        }
    }

    /// Replaces a cell's stack, which is given from the bottom up.
    pub fn set(&mut self, index: usize, stack: &[StackedTile], stamp: Stamp) {
        if self.palette.len() + stack.len() > self.longest_palette {
            let mut tiles = self.tiles(Area::block(0, 0, CHUNK_SHIFT));
            tiles.retain(|&(other, _)| usize::from(other) != index);
            tiles.extend(stack.iter().map(|&tile| (index as u16, tile)));
            return *self = Self::new(tiles);
        }
        let mut depths = self.depths.to_vec();
        depths.resize(depths.len().max(stack.len()), Chunk::EMPTY);
        let mut tiles = stack.iter();
        for depth in &mut depths {
            let entry = tiles.next().map_or(0, |tile| self.entry_of(tile));
            if depth.get(index) != entry {
                depth.set(index, entry, stamp);
            }
        }
        while depths.pop_if(|depth| depth.is_empty()).is_some() {}
        (self.stamp, self.depths) = (stamp, depths.into());
        if self.depths.is_empty() {
            *self = Self::default();
        }
    }

    /// A tile's index in the palette, from 1. A new tile is added.
    fn entry_of(&mut self, tile: &StackedTile) -> u32 {
        let known = self.palette.iter().position(|other| other.bits() == tile.bits());
        let entry = known.unwrap_or_else(|| {
            self.palette = self.palette.iter().chain([tile]).copied().collect();
            self.palette.len() - 1
        });
        entry as u32 + 1
    }

    pub fn heap_bytes(&self) -> usize {
        if self.depths.is_empty() {
            return 0;
        }
        let lists = 2 * ARC_HEADER_BYTES + size_of_val(&*self.palette) + size_of_val(&*self.depths);
        lists + self.depths.iter().map(Chunk::heap_bytes).sum::<usize>()
    }
}
