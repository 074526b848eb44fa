//! Keeping an autotiled layer's tiles joined to their neighbours.

use rustc_hash::FxHashSet;

use super::edit::LayerMut;
use crate::basics::area::Area;
use crate::model::art::random::hash;
use crate::model::cells::{CHUNK_SHIFT, CellBuffer, Grid};

/// The steps to a cell's neighbours, clockwise from the top.
const NEIGHBORS: [(i64, i64); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
/// Stands for the family of a cell outside the layer.
const OUTSIDE: u32 = u32::MAX;
/// Stands for the family of a cell that no generator can give. A tile beside it keeps that side as it is.
const UNKNOWN: u32 = u32::MAX - 1;
/// Up to this many changes are kept beside their chunk, which spares packing it again.
const MAX_SINGLE_CHANGES: usize = 64;

impl LayerMut<'_> {
    /// Picks the tiles of `written` anew, and updates those around it.
    pub(super) fn retile(&mut self, written: Area) {
        self.retile_in(written.grown(1, 1), written);
    }

    /// Updates the tiles around `written`, which has none to pick. Its inside may be vast.
    pub(super) fn retile_around(&mut self, written: Area) {
        let (all, Area { x0, y0, x1, y1 }) = (written.grown(1, 1), written);
        for rim in
            [Area { y1: y0, ..all }, Area { y0: y1, ..all }, Area { x1: x0, ..all }, Area { x0: x1, ..all }]
        {
            self.retile_in(rim, written);
        }
    }

    fn retile_in(&mut self, area: Area, written: Area) {
        let area = area.intersection(self.cells);
        let chunks = match self.content.generated {
            Some(_) => area.blocks(CHUNK_SHIFT).points().collect(),
            None => self.content.planes.words.chunks_in(area),
        };
        for (x, y) in chunks {
            self.retile_chunk(Area::block(x, y, CHUNK_SHIFT).intersection(area), written);
        }
    }

    /// The cells of `area` as they will be once it has loaded, if some of it has not and the generator works.
    pub(super) fn generate_unloaded(&self, area: Area) -> Option<CellBuffer> {
        self.generation.filter(|generation| !generation.is_placeholder)?.unloaded_cells(self, area)
    }

    /// Whether the cell's true value is among the layer's words. A placeholder loads empty land in place of the real.
    fn knows(&self, x: i64, y: i64) -> bool {
        let is_placeholder = self.generation.is_some_and(|generation| generation.is_placeholder);
        self.content.generated.as_ref().is_none_or(|generated| {
            if is_placeholder { generated.edited.get(x, y) != 0 } else { generated.knows(x, y) }
        })
    }

    fn retile_chunk(&mut self, area: Area, written: Area) {
        let (autotiles, around) = (self.art.autotiles(), area.grown(1, 1));
        let (inside, mut words) = (around.intersection(self.cells), vec![0u32; around.count() as usize]);
        let unloaded = self.generate_unloaded(inside);
        let generated_words = unloaded.as_ref().map(|cells| Grid::from_words(inside, &cells.words));
        let grid = generated_words.as_ref().unwrap_or(&self.content.planes.words);
        grid.read(inside, &mut words[around.index(inside.x0, inside.y0)..], around.width());
        let stacks =
            unloaded.as_ref().map_or_else(|| self.content.planes.stacks.list(area), |it| it.stacks.clone());
        let stacked: FxHashSet<_> = stacks.iter().map(|(cell, _)| (cell.x.into(), cell.y.into())).collect();
        let owner = |((x, y), &word)| match word {
            _ if !inside.contains(x, y) => OUTSIDE,
            0 if unloaded.is_none() && !self.knows(x, y) => UNKNOWN,
            word => autotiles.owner(word),
        };
        let owners: Vec<u32> = around.points().zip(&words).map(owner).collect();

        let mut changes = Vec::new();
        for (x, y) in area.points().filter(|cell| !stacked.contains(cell)) {
            let (own, word) = (owners[around.index(x, y)], words[around.index(x, y)]);
            let Some(family) = autotiles.family(own) else { continue };
            let beyond = if family.joins_outside() { OUTSIDE } else { own };
            let neighbors = NEIGHBORS.map(|(dx, dy)| owners[around.index(x + dx, y + dy)]);
            let sides =
                |is: &dyn Fn(u32) -> bool| (0..8).map(|at| u8::from(is(neighbors[at])) << at).sum::<u8>();
            let (mut joins, unknown) = (sides(&|it| it == own || it == beyond), sides(&|it| it == UNKNOWN));
            if unknown != 0 && !written.contains(x, y) {
                let fits =
                    |&joins: &u8| family.choices(joins).is_some_and(|it| it.items().any(|it| it == word));
                joins |= (0..=u8::MAX).find(fits).unwrap_or(0) & unknown;
            }
            let Some(choices) = family.choices(joins) else { continue };
            // A neighbour that still fits keeps its variant, which may have been picked by hand.
            let is_kept = !written.contains(x, y) && choices.items().any(|choice| choice == word);
            let picked = if is_kept { word } else { choices.pick(hash(x, y)) };
            if picked != word {
                changes.push((x, y, picked));
            }
        }

        // A whole write would make edits of generated cells that did not change, and flatten stacks.
        if changes.len() <= MAX_SINGLE_CHANGES
            || self.content.generated.is_some()
            || !self.content.planes.stacks.is_empty()
        {
            return changes.into_iter().for_each(|(x, y, word)| self.store(x, y, word));
        }
        changes.into_iter().for_each(|(x, y, word)| words[around.index(x, y)] = word);
        let cells: Vec<u32> = area.points().map(|(x, y)| words[around.index(x, y)]).collect();
        self.note_written(cells.iter().copied());
        self.write_words(area, |grid| grid.write(area, &cells));
    }
}
