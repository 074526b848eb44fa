//! What a generated layer keeps beside the cells that it shows.
//!
//! The layer's own planes have the generated cells of loaded chunks, with every edit over them, loaded or not.
//! The edits are also kept here, so that they can be laid over a chunk that loads, and saved alone.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::basics::area::Area;
use crate::model::cells::{CHUNK_SHIFT, CellBuffer, CellPlanes, Grid};

/// The numbers of the chunks that are loaded. A map's generated layers share one set.
pub(crate) type Loaded = Arc<FxHashSet<(i64, i64)>>;

#[derive(Clone, Default)]
pub(crate) struct Generated {
    /// 1 where the game has written, if only to erase.
    pub edited: Grid,
    /// 1 where the game has set a tint, if only to white. The cell under a tint may still be the generator's.
    pub tinted: Grid,
    /// The values and tints that the game has written, and nothing elsewhere.
    pub edits: CellPlanes,
    pub loaded: Loaded,
}

impl Generated {
    /// Whether the cell's value is known.
    #[inline]
    pub fn knows(&self, x: i64, y: i64) -> bool {
        self.loaded.contains(&(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT)) || self.edited.get(x, y) != 0
    }

    /// Changes whenever an edit near `area` does, and is 0 if there is none.
    pub fn signature(&self, area: Area) -> u64 {
        let marks = self.edited.signature(area).wrapping_add(self.tinted.signature(area));
        marks.wrapping_add(self.edits.signature(area))
    }

    /// The edits of the first cell of each square of `1 << shift` cells a side that `area` numbers.
    pub fn sample(&self, area: Area, shift: u32) -> Self {
        let [edited, tinted] =
            [&self.edited, &self.tinted].map(|marks| Grid::from_words(area, &marks.sample(area, shift)));
        Self { edited, tinted, edits: CellPlanes::new(&self.edits.sample(area, shift)), ..Self::default() }
    }

    /// Lays the edits over generated `cells`.
    pub fn overlay(&self, cells: &mut CellBuffer) {
        let area = cells.area;
        let apply = |marks: &Grid, edits: &Grid, words: &mut Vec<u32>| {
            words.resize(area.count() as usize, 0);
            for ((word, mark), edit) in words.iter_mut().zip(marks.to_words(area)).zip(edits.to_words(area)) {
                *word = if mark == 0 { *word } else { edit };
            }
        };
        if self.edited.signature(area) != 0 {
            apply(&self.edited, &self.edits.words, &mut cells.words);
            cells.stacks.retain(|(cell, _)| self.edited.get(cell.x.into(), cell.y.into()) == 0);
            cells.stacks.extend(self.edits.stacks.list(area));
        }
        if self.tinted.signature(area) != 0 {
            apply(&self.tinted, &self.edits.tints, &mut cells.tints);
        }
    }

    /// Gives `shown` the chunk numbered `x`, `y`: its edits, over what the generator made of it if it is loaded.
    pub fn show(&self, shown: &mut CellPlanes, x: i64, y: i64, generated: Option<&CellPlanes>) {
        match generated {
            None => shown.copy_chunk(&self.edits, x, y),
            Some(planes) if self.edited.chunk(x, y).is_empty() && self.tinted.chunk(x, y).is_empty() => {
                shown.copy_chunk(planes, x, y);
            }
            Some(planes) => {
                let mut cells = planes.read(Area::block(x, y, CHUNK_SHIFT));
                self.overlay(&mut cells);
                shown.copy_chunk(&CellPlanes::new(&cells), x, y);
            }
        }
    }

    pub fn heap_bytes(&self) -> usize {
        self.edited.heap_bytes() + self.tinted.heap_bytes() + self.edits.heap_bytes()
    }
}
