//! One column's blocks, unpacked.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use tilewright_core::Layer;
use tilewright_core::area::Area;
use tilewright_core::raw::{TILE_WITHOUT_FLIPS, read_words};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::column::{Column, SIDE};
use crate::stack::{BlockStyle, Stack};

/// A row has a sample of the neighbouring column at each end.
pub(crate) const PADDED: usize = SIDE + 2;
const SLAB: usize = PADDED * PADDED;

/// A column's samples with a border of one on all six sides, so that block `x`, `y`, `z` is at 1 more of each.
pub struct Volume {
    /// Indices into `styles`, by z, y and x. 0 is empty.
    pub(crate) kinds: Vec<u32>,
    pub(crate) styles: Vec<BlockStyle>,
}

impl Volume {
    /// Reads a column. A coarse sample is the cell in its middle, the same one in every layer, so that grass stays on
    /// its soil.
    pub fn read(stack: &Stack, column: Column) -> Self {
        let mut volume = Self { kinds: vec![0; SLAB], styles: vec![BlockStyle::default()] };
        let (mut known, mut latest) = (FxHashMap::default(), (0, 0));
        let mut words = [0; SLAB];
        for (z, layer, _) in stack.layers_in(column.surroundings()) {
            sample(layer, column, &mut words);
            for word in &mut words {
                let number = *word & TILE_WITHOUT_FLIPS;
                if number != latest.0 {
                    latest =
                        (number, *known.entry(number).or_insert_with(|| volume.add(stack.style(number))));
                }
                *word = latest.1;
            }
            if words != [0; SLAB] {
                volume.kinds.resize((z + 1) * SLAB, 0);
                volume.kinds.extend(words);
            }
        }
        volume.kinds.extend([0; SLAB]);
        volume
    }

    fn add(&mut self, style: Option<BlockStyle>) -> u32 {
        let Some(style) = style else { return 0 };
        self.styles.push(style);
        self.styles.len() as u32 - 1
    }

    /// The number of layers, up to the highest that has a block.
    pub(crate) fn height(&self) -> usize {
        self.kinds.len() / SLAB - 2
    }

    /// Volumes with the same hash have the same mesh.
    pub(crate) fn content_hash(&self) -> u64 {
        xxh3_64_with_seed(bytemuck::cast_slice(&self.kinds), FxBuildHasher.hash_one(&self.styles))
    }
}

fn sample(layer: &Layer, column: Column, words: &mut [u32; SLAB]) {
    let (area, step) = (column.surroundings(), 1usize << column.level);
    if step == 1 {
        return read_words(layer, area, words);
    }
    let mut cells = vec![0; area.width()];
    for (row, y) in words.chunks_mut(PADDED).zip((area.y0 + step as i64 / 2..).step_by(step)) {
        read_words(layer, Area { y0: y, y1: y + 1, ..area }, &mut cells);
        row.iter_mut().zip(cells[step / 2..].iter().step_by(step)).for_each(|(word, cell)| *word = *cell);
    }
}
