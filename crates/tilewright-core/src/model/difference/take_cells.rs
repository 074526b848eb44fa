//! Finding the cells and tints that differ between two versions of a layer.

use super::Run;
use super::art_names::Namer;
use crate::model::cells::{CHUNK_CELLS, StackList, by_cell, index_in_chunk};
use crate::model::store::{Block, Cells, Plane};
use crate::model::value::Stored;
use crate::{Cell, Layer, LayerKind, StackedTile, Tile};

/// The changed values and stacks. Of a generated layer only the edits are compared, and never the land.
pub(super) fn values(base: &Layer, edited: &Layer, namer: &mut Namer) -> Vec<Run> {
    let (old, new, mut runs) = (Cells::of(base), Cells::of(edited), Vec::new());
    let mut blocks = [new.changed_in(Plane::Values, &old), new.changed_stacks(&old)].concat();
    blocks.sort_unstable_by_key(|&(x, y)| (y, x));
    blocks.dedup();
    // A fill then names its tile once, and not for each cell.
    let mut last_plain = (0, 0);
    for (x, y) in blocks {
        let lists = [&old, &new].map(|cells| cells.stacks(x, y));
        let [old_stacks, new_stacks] = lists.each_ref().map(Stacks::new);
        let value = |index: usize, word: u32| match (edited.kind(), Option::<Tile>::from_word(word)) {
            (LayerKind::Tiles, Some(tile)) => match new_stacks.at(index) {
                [] if last_plain.0 == word => last_plain.1,
                [] => {
                    last_plain = (word, namer.stack([tile.into()].into_iter()));
                    last_plain.1
                }
                stack => namer.stack(stack.iter().map(|&(_, tile)| tile)),
            },
            (LayerKind::Terrain, _) if word != 0 => namer.terrain(word),
            _ => word,
        };
        let sides = [&old, &new].map(|cells| cells.block(Plane::Values, x, y));
        push_runs(&mut runs, (x, y), sides, |index| old_stacks.at(index) != new_stacks.at(index), value);
    }
    runs
}

pub(super) fn tints(base: &Layer, edited: &Layer) -> Vec<Run> {
    let (old, new, mut runs) = (Cells::of(base), Cells::of(edited), Vec::new());
    for (x, y) in new.changed_in(Plane::Tints, &old) {
        let sides = [&old, &new].map(|cells| cells.block(Plane::Tints, x, y));
        push_runs(&mut runs, (x, y), sides, |_| false, |_, word| word);
    }
    runs
}

/// Adds the cells of one block that differ in their word or their mark, or that `differs_otherwise` picks.
fn push_runs(
    runs: &mut Vec<Run>,
    (x, y): (i64, i64),
    [old, new]: [Block; 2],
    differs_otherwise: impl Fn(usize) -> bool,
    mut value_of: impl FnMut(usize, u32) -> u32,
) {
    let block = [x as i32, y as i32];
    let is_marked = |side: &Block, index: usize| side.edited.as_ref().is_some_and(|marks| marks[index] != 0);
    for (index, (&old_word, &word)) in old.words.iter().zip(&new.words).enumerate() {
        if old_word == word && is_marked(&old, index) == is_marked(&new, index) && !differs_otherwise(index) {
            continue;
        }
        let value = (new.edited.is_none() || is_marked(&new, index)).then(|| value_of(index, word));
        match runs.last_mut() {
            Some(last) if (last.block, last.indices().end, last.value) == (block, index, value) => {
                last.length += 1
            }
            _ => runs.push(Run { block, start: index as u16, length: 1, value }),
        }
    }
}

/// A block's stacks by the index of their cell. It is empty if the block has none.
struct Stacks<'a>(Vec<&'a [(Cell, StackedTile)]>);

impl<'a> Stacks<'a> {
    fn new(list: &'a StackList) -> Self {
        let mut stacks = vec![&list[..0]; if list.is_empty() { 0 } else { CHUNK_CELLS }];
        for stack in by_cell(list) {
            let Cell { x, y } = stack[0].0;
            stacks[index_in_chunk(x.into(), y.into())] = stack;
        }
        Self(stacks)
    }

    #[inline]
    fn at(&self, index: usize) -> &'a [(Cell, StackedTile)] {
        self.0.get(index).copied().unwrap_or_default()
    }
}
