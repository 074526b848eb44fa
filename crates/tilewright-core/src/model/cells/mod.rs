//! A layer's cells at rest: a persistent tree of compressed chunks.

mod chunk;
mod grid;
mod packed;
mod packer;
mod tree;

pub(crate) use chunk::Chunk;
pub(crate) use grid::Grid;

/// A chunk's side is `1 << CHUNK_SHIFT` cells.
pub(crate) const CHUNK_SHIFT: u32 = 6;
pub(crate) const CHUNK_SIDE: usize = 1 << CHUNK_SHIFT;
pub(crate) const CHUNK_CELLS: usize = CHUNK_SIDE * CHUNK_SIDE;
/// An `Arc` keeps two counts in front of its value.
const ARC_HEADER_BYTES: usize = 2 * size_of::<usize>();

/// A chunk's cells, unpacked, in reading order.
pub(crate) type Words = [u32; CHUNK_CELLS];

/// Where a cell comes in its chunk.
#[inline]
fn index_in_chunk(x: i64, y: i64) -> usize {
    y as usize % CHUNK_SIDE * CHUNK_SIDE + x as usize % CHUNK_SIDE
}
