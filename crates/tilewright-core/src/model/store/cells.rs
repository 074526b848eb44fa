//! The cells that a save keeps, in square blocks.

use crate::area::Area;
use crate::cells::{CHUNK_CELLS, CHUNK_SHIFT, CHUNK_SIDE, Chunk, Grid};
use crate::stamp::Stamp;
use crate::{Layer, LayerId, LayerKind, Map, Value};

/// A block's side is `1 << BLOCK_SHIFT` cells. Saved files depend on it, so it stays whatever chunks become.
pub const BLOCK_SHIFT: u32 = 6;
/// The cells of a block.
pub const BLOCK_CELLS: usize = 1 << (2 * BLOCK_SHIFT);

const _: () = assert!(CHUNK_SHIFT <= BLOCK_SHIFT, "`Block::pack` makes whole chunks");

/// The value that a word stands for in a layer of this kind.
pub fn value_of(kind: LayerKind, word: u32) -> Value {
    Value::from_word(kind, word)
}

/// The word that stands for a value in the map that it comes from.
pub fn word_of(value: Value) -> u32 {
    value.to_word().map_or(0, |(_, word)| word)
}

/// Cells in reading order.
pub struct Block {
    /// See [`value_of`].
    pub words: Vec<u32>,
    /// For a generated layer, 1 where the game has written and 0 elsewhere.
    pub edited: Option<Vec<u32>>,
}

/// A [`Block`] in the map's own form, which any thread can make.
pub struct PackedBlock(Vec<((i64, i64), Chunk, Chunk)>);

impl Block {
    /// Compresses it as the block numbered `x`, `y`.
    pub fn pack(&self, x: i64, y: i64) -> PackedBlock {
        let block = Area::block(x, y, BLOCK_SHIFT);
        let chunk_at = |(x, y): (i64, i64)| {
            let corner = Area::block(x, y, CHUNK_SHIFT);
            let cut = |all: &Vec<u32>| {
                let mut words = [0; CHUNK_CELLS];
                for (row, y) in words.as_chunks_mut::<CHUNK_SIDE>().0.iter_mut().zip(corner.y0..) {
                    row.copy_from_slice(&all[block.index(corner.x0, y)..][..CHUNK_SIDE]);
                }
                Chunk::from_words(&words, Stamp::fresh())
            };
            ((x, y), cut(&self.words), self.edited.as_ref().map_or(Chunk::EMPTY, cut))
        };
        PackedBlock(block.blocks(CHUNK_SHIFT).points().map(chunk_at).collect())
    }
}

/// All of a plain layer's cells, or only the edits of a generated one. Clones are snapshots.
#[derive(Clone, Default)]
pub struct Cells {
    words: Grid,
    edited: Grid,
    generated: bool,
}

impl Cells {
    /// Those that `layer` has now.
    pub fn of(layer: &Layer) -> Self {
        match &layer.generated {
            Some(it) => Self { words: it.edits.clone(), edited: it.edited.clone(), generated: true },
            None => Self { words: layer.grid.clone(), ..Self::default() },
        }
    }

    /// Whether they come from a generated layer.
    pub fn is_generated(&self) -> bool {
        self.generated
    }

    /// The numbers of the blocks that may differ in `other`, in reading order.
    pub fn changed_blocks(&self, other: &Self) -> Vec<(i64, i64)> {
        const SHIFT: u32 = BLOCK_SHIFT - CHUNK_SHIFT;
        let chunks = [self.words.changed_chunks(&other.words), self.edited.changed_chunks(&other.edited)];
        let mut blocks: Vec<_> = chunks.iter().flatten().map(|&(x, y)| (x >> SHIFT, y >> SHIFT)).collect();
        blocks.sort_unstable_by_key(|&(x, y)| (y, x));
        blocks.dedup();
        blocks
    }

    /// The block numbered `x`, `y`.
    pub fn block(&self, x: i64, y: i64) -> Block {
        let read = |grid: &Grid| {
            let mut words = vec![0; BLOCK_CELLS];
            grid.read(Area::block(x, y, BLOCK_SHIFT), &mut words, 1 << BLOCK_SHIFT);
            words
        };
        Block { words: read(&self.words), edited: self.generated.then(|| read(&self.edited)) }
    }

    /// Replaces a block.
    pub fn put(&mut self, block: PackedBlock) {
        for ((x, y), words, edited) in block.0 {
            self.words.put_chunk(x, y, words);
            self.edited.put_chunk(x, y, edited);
        }
    }

    /// Gives each of these layers its cells, which must suit it, in place of its own and its free tiles. Generated land is
    /// unloaded, since it shows the edits that were there before.
    pub fn install(map: &mut Map, layers: impl IntoIterator<Item = (LayerId, Self)>) {
        for (id, cells) in layers {
            let layer = &mut map.layers[id.0];
            layer.make_room_for_grid(&map.art, &cells.words);
            layer.scatter = Default::default();
            match &mut layer.generated {
                Some(generated) => (generated.edits, generated.edited) = (cells.words, cells.edited),
                None => layer.grid = cells.words,
            }
        }
        for layer in &mut map.layers {
            if let Some(generated) = &mut layer.generated {
                generated.loaded = Default::default();
                layer.grid = generated.edits.clone();
            }
        }
    }
}
