//! What a generated layer keeps beside the cells that it shows.
//!
//! The layer's own grid has the generated cells of loaded chunks, with every edit over them, loaded or not.
//! The edits are also kept here, so that they can be laid over a chunk that loads, and saved alone.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::area::Area;
use crate::cells::{CHUNK_SHIFT, Chunk, Grid};
use crate::stamp::Stamp;

/// The numbers of the chunks that are loaded. A map's generated layers share one set.
pub(crate) type Loaded = Arc<FxHashSet<(i64, i64)>>;

#[derive(Clone, Default)]
pub(crate) struct Generated {
    /// 1 where the game has written, if only to erase.
    pub edited: Grid,
    /// What it wrote there, and 0 elsewhere.
    pub edits: Grid,
    pub loaded: Loaded,
}

impl Generated {
    /// Whether the cell's value is known.
    #[inline]
    pub fn knows(&self, x: i64, y: i64) -> bool {
        self.loaded.contains(&(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT)) || self.edited.get(x, y) != 0
    }

    /// Lays the edits over `words`, which are the generated cells of `area`.
    pub fn overlay(&self, area: Area, words: &mut [u32]) {
        if self.edited.signature(area) == 0 {
            return;
        }
        let [mut edited, mut edits] = [vec![0u32; words.len()], vec![0u32; words.len()]];
        self.edited.read(area, &mut edited, area.width());
        self.edits.read(area, &mut edits, area.width());
        for ((word, edited), edit) in words.iter_mut().zip(edited).zip(edits) {
            *word = if edited == 0 { *word } else { edit };
        }
    }

    /// What the layer shows of the chunk numbered `x`, `y`, given what the generator made of it, if it is loaded.
    pub fn shown(&self, x: i64, y: i64, generated: Option<&Chunk>) -> Chunk {
        match generated {
            None => self.edits.chunk(x, y).clone(),
            Some(chunk) if self.edited.chunk(x, y).is_empty() => chunk.clone(),
            Some(chunk) => {
                let mut words = chunk.to_words();
                self.overlay(Area::block(x, y, CHUNK_SHIFT), &mut words);
                Chunk::from_words(&words, Stamp::fresh())
            }
        }
    }
}
