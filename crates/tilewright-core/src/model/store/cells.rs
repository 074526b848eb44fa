//! The cells that a save keeps, in square blocks.

use crate::basics::area::Area;
use crate::basics::stamp::Stamp;
use crate::model::cells::{
    CHUNK_CELLS, CHUNK_SHIFT, CHUNK_SIDE, CellPlanes, Chunk, Grid, StackList, by_cell,
};
use crate::model::stream::generated::Generated;
use crate::model::validator::Validator;
use crate::{Error, Layer, LayerId, LayerKind, LayerMut, Map, Value};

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

/// One of the things that a cell can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plane {
    /// Its value, which for a stack is the top tile.
    Values,
    /// Its tint, as a word that is the inverse of the red, green, blue and alpha bytes.
    Tints,
}

/// One plane's cells in reading order.
pub struct Block {
    /// Each cell's stored word, which [`value_of`] decodes.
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
    planes: CellPlanes,
    /// For each [`Plane`] of a generated layer, 1 where the game has written.
    marks: [Grid; 2],
    generated: bool,
}

/// The numbers of the blocks that hold these chunks, in reading order.
fn blocks_of(chunks: &[Vec<(i64, i64)>]) -> Vec<(i64, i64)> {
    const SHIFT: u32 = BLOCK_SHIFT - CHUNK_SHIFT;
    let mut blocks: Vec<_> = chunks.iter().flatten().map(|&(x, y)| (x >> SHIFT, y >> SHIFT)).collect();
    blocks.sort_unstable_by_key(|&(x, y)| (y, x));
    blocks.dedup();
    blocks
}

impl Cells {
    /// A snapshot of the cells that a save keeps of `layer`.
    pub fn of(layer: &Layer) -> Self {
        match layer.content.generated.clone() {
            Some(Generated { edited, tinted, edits, .. }) => {
                Self { planes: edits, marks: [edited, tinted], generated: true }
            }
            None => Self { planes: layer.content.planes.clone(), ..Self::default() },
        }
    }

    /// As [`of`](Self::of), but of a derived layer only the tints.
    pub fn saved_of(layer: &Layer) -> Self {
        let mut cells = Self::of(layer);
        if layer.is_derived() {
            cells.planes = CellPlanes { tints: cells.planes.tints, ..CellPlanes::default() };
            cells.marks[Plane::Values as usize] = Grid::default();
        }
        cells
    }

    /// Whether they come from a generated layer.
    pub fn is_generated(&self) -> bool {
        self.generated
    }

    /// A plane's words and its marks.
    fn grids(&self, plane: Plane) -> [&Grid; 2] {
        [[&self.planes.words, &self.planes.tints][plane as usize], &self.marks[plane as usize]]
    }

    /// The numbers of the blocks in which anything may differ in `other`, in reading order.
    pub fn changed_blocks(&self, other: &Self) -> Vec<(i64, i64)> {
        let [values, tints] = [Plane::Values, Plane::Tints].map(|plane| self.changed_in(plane, other));
        let mut blocks = [values, tints, self.changed_stacks(other)].concat();
        blocks.sort_unstable_by_key(|&(x, y)| (y, x));
        blocks.dedup();
        blocks
    }

    /// The numbers of the blocks in which `plane` may differ in `other`, in reading order.
    pub fn changed_in(&self, plane: Plane, other: &Self) -> Vec<(i64, i64)> {
        blocks_of(&[0, 1].map(|nth| self.grids(plane)[nth].changed_chunks(other.grids(plane)[nth])))
    }

    /// The numbers of the blocks whose stacks may differ in `other`, in reading order.
    pub fn changed_stacks(&self, other: &Self) -> Vec<(i64, i64)> {
        blocks_of(&[self.planes.stacks.changed_chunks(&other.planes.stacks)])
    }

    /// One plane of the block numbered `x`, `y`.
    pub fn block(&self, plane: Plane, x: i64, y: i64) -> Block {
        let ([words, marks], area) = (self.grids(plane), Area::block(x, y, BLOCK_SHIFT));
        Block { words: words.to_words(area), edited: self.generated.then(|| marks.to_words(area)) }
    }

    /// The stacks of the block numbered `x`, `y`.
    pub fn stacks(&self, x: i64, y: i64) -> StackList {
        self.planes.stacks.list(Area::block(x, y, BLOCK_SHIFT))
    }

    /// Replaces one plane of a block.
    pub fn put(&mut self, plane: Plane, block: PackedBlock) {
        for ((x, y), words, marks) in block.0 {
            [&mut self.planes.words, &mut self.planes.tints][plane as usize].put_chunk(x, y, words);
            self.marks[plane as usize].put_chunk(x, y, marks);
        }
    }

    /// Replaces the stacks of the block numbered `x`, `y`, whose values must have been [put](Self::put) already.
    ///
    /// # Errors
    /// If a stack is not one that a layer of `map` could have under those values.
    pub fn put_stacks(&mut self, map: &Map, x: i64, y: i64, list: &StackList) -> Result<(), Error> {
        let (area, validator) =
            (Area::block(x, y, BLOCK_SHIFT), Validator { name: "", kind: LayerKind::Tiles, art: &map.art });
        list.iter().try_for_each(|(_, tile)| validator.check_stacked(tile))?;
        for stack in by_cell(list) {
            let (cell, top) = stack[stack.len() - 1];
            let (x, y) = (cell.x.into(), cell.y.into());
            let is_under_its_top = area.contains(x, y) && self.planes.words.get(x, y) == top.tile().0.get();
            if !(is_under_its_top && stack.is_sorted_by_key(|(_, tile)| tile.order())) {
                return Err(Error::Invalid(format!("the stack at {x},{y} does not fit its cell")));
            }
        }
        self.planes.stacks.replace(area, list);
        Ok(())
    }

    /// Gives each of these layers its cells, which must suit it, in place of its own. Generated cells are unloaded,
    /// since they show the edits that were there before. Derived layers take only the tints, and are derived anew.
    pub fn install(map: &mut Map, layers: impl IntoIterator<Item = (LayerId, Self)>) {
        for (id, Self { planes, marks: [edited, tinted], .. }) in layers {
            let LayerMut { layer, art, .. } = map.layer_mut(id);
            layer.note_planes(art, &planes);
            match &mut layer.content.generated {
                Some(generated) => {
                    (generated.edits, generated.edited, generated.tinted) = (planes, edited, tinted)
                }
                None => layer.content.planes = planes,
            }
        }
        for Layer { content, .. } in &mut map.layers {
            if let Some(generated) = &mut content.generated {
                generated.loaded = Default::default();
                content.planes = generated.edits.clone();
            }
        }
        for id in Vec::from_iter(map.layers.iter().filter(|layer| layer.is_derived()).map(Layer::id)) {
            map.derive_anew(id);
        }
    }
}
