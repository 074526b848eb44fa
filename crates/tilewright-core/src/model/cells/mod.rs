//! A layer's cells at rest: a persistent tree of compressed chunks.

mod chunk;
mod grid;
mod packed;
mod packer;
mod planes;
mod stack_chunk;
mod stack_grid;
mod tree;

pub(crate) use chunk::{Chunk, FEW_CELLS};
pub(crate) use grid::{Grid, MOST_CHUNKS_COMPARED};
pub(crate) use planes::{CellBuffer, CellPlanes};
pub(crate) use stack_chunk::StackChunk;
pub use stack_grid::StackList;
pub(crate) use stack_grid::{StackGrid, by_cell};
pub(crate) use tree::{Stamped, Tree};

/// A chunk's side is `1 << CHUNK_SHIFT` cells.
pub(crate) const CHUNK_SHIFT: u32 = 6;
pub(crate) const CHUNK_SIDE: usize = 1 << CHUNK_SHIFT;
pub(crate) const CHUNK_CELLS: usize = CHUNK_SIDE * CHUNK_SIDE;
/// An `Arc` keeps two counts in front of its value.
const ARC_HEADER_BYTES: usize = 2 * size_of::<usize>();

/// A chunk's cells, unpacked, in reading order.
pub(crate) type Words = [u32; CHUNK_CELLS];

/// A cell's row-major index within its chunk.
#[inline]
pub(crate) fn index_in_chunk(x: i64, y: i64) -> usize {
    y as usize % CHUNK_SIDE * CHUNK_SIDE + x as usize % CHUNK_SIDE
}
