//! Undo and redo, by swapping snapshots of the map.

use std::collections::VecDeque;
use std::mem;

use tilewright::{Difference, Layer, Map, Unplaced};

use super::appearance;
use crate::shared::internals;

const MAX_STEPS: usize = 1000;
const MAX_BYTES: usize = 256 << 20;

/// Names one state of the cells. No two states share one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision(u64);

/// A snapshot to return to by undoing or redoing one stroke.
struct Step {
    map: Map,
    revision: Revision,
    /// About the most memory that this snapshot alone can keep alive.
    bytes: usize,
}

#[derive(Default)]
pub struct History {
    past: VecDeque<Step>,
    future: Vec<Step>,
    revision: Revision,
    strokes_ever: u64,
}

impl History {
    pub fn revision(&self) -> Revision {
        self.revision
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// Notes an edit, which leads to a new revision or else back to `revision`.
    pub fn record(&mut self, before: Map, after: &Map, revision: Option<Revision>) {
        let held_alone = |layer: &Layer| match after.get_layer(layer.id()) {
            // A snapshot also keeps generated cells alive after the map has unloaded them.
            Some(now) if internals::is_generated(layer) => {
                internals::changed_bytes(layer, now) + layer.cell_bytes()
            }
            Some(now) => internals::changed_bytes(layer, now),
            None => layer.cell_bytes(),
        };
        let bytes = before.layers().iter().map(held_alone).sum();

        self.strokes_ever += 1;
        let revision = mem::replace(&mut self.revision, revision.unwrap_or(Revision(self.strokes_ever)));
        self.future.clear();
        self.past.push_back(Step { map: before, revision, bytes });
        self.trim(MAX_STEPS, MAX_BYTES);
    }

    /// Moves `map` and every snapshot from `base`, whose revision is `saved`, to a `newer` version of it.
    ///
    /// Each is made from its neighbour, outwards from the saved one. So each stroke is applied once, and the new
    /// snapshots share their cells as the old ones did.
    pub fn rebase(&mut self, map: &mut Map, (base, saved): (&Map, Revision), newer: &Map) {
        let past = self.past.iter_mut().map(|step| (&mut step.map, step.revision));
        let future = self.future.iter_mut().rev().map(|step| (&mut step.map, step.revision));
        let mut states = Vec::from_iter(past.chain([(map, self.revision)]).chain(future));
        let first = states.iter().position(|&(_, revision)| revision == saved).unwrap_or(0);
        let (earlier, later) = states.split_at_mut(first);
        for side in [Vec::from_iter(earlier.iter_mut().rev()), Vec::from_iter(later)] {
            let (mut old, mut new) = (base.clone(), newer.clone());
            for (state, revision) in side {
                if *revision == saved {
                    new = newer.clone();
                } else {
                    copy_edits(&old, state, &mut new);
                }
                old = mem::replace(*state, new.clone());
            }
        }
    }

    pub fn undo(&mut self, map: &mut Map) {
        if let Some(step) = self.past.pop_back() {
            let back = self.take(step, map);
            self.future.push(back);
        }
    }

    pub fn redo(&mut self, map: &mut Map) {
        if let Some(step) = self.future.pop() {
            let back = self.take(step, map);
            self.past.push_back(back);
        }
    }

    /// Swaps the map for the snapshot in `step`, and returns the step that reverses this.
    fn take(&mut self, mut step: Step, map: &mut Map) -> Step {
        appearance::copy(map, &mut step.map);
        mem::swap(map, &mut step.map);
        mem::swap(&mut self.revision, &mut step.revision);
        step
    }

    /// Drops the oldest undo steps past these limits. The latest is kept whatever its size.
    fn trim(&mut self, most_steps: usize, most_bytes: usize) {
        let mut bytes = 0;
        let fitting = self.past.iter().rev().take(most_steps).take_while(|step| {
            bytes += step.bytes;
            bytes <= most_bytes
        });
        let forgotten = self.past.len().saturating_sub(fitting.count().max(1));
        self.past.drain(..forgotten);
    }
}

/// Makes in `to` the edits between two snapshots of another map, and gives those that have no place there.
pub fn copy_edits(base: &Map, edited: &Map, to: &mut Map) -> Vec<Unplaced> {
    Difference::between(base, edited).expect("painting changes neither grid nor art").apply(to)
}

#[cfg(test)]
mod tests {
    use super::super::Document;
    use super::super::tests::{dab, dabbed, numbers, paint};
    use super::*;

    fn after_strokes(count: u32) -> Document {
        let mut document = Document::new(numbers().0);
        (1..=count).for_each(|number| dab(&mut document, number));
        document
    }

    #[test]
    fn undo_and_redo_walk_the_strokes_and_stop_at_the_ends() {
        let mut document = after_strokes(2);
        let [undo, redo] = [Document::undo, Document::redo];
        for (step, number) in [(undo, 1), (undo, 0), (undo, 0), (redo, 1), (redo, 2), (redo, 2)] {
            step(&mut document);
            assert_eq!(dabbed(&document.map), number.into());
        }
    }

    #[test]
    fn a_new_stroke_drops_what_could_be_redone() {
        let mut document = after_strokes(2);
        document.undo();
        dab(&mut document, 1);
        assert!(document.can_redo(), "that changed nothing");
        dab(&mut document, 7);
        assert!(!document.can_redo());
    }

    #[test]
    fn flattening_a_stack_of_tiles_is_a_stroke() {
        use tilewright::{Cell, FreeTile, Image, LayerKind, TilesetOptions};

        let (mut map, image) = (Map::new([1, 1]).unwrap(), Image::from_rgba(1, 1, vec![255; 4]).unwrap());
        let tile = map.add_tileset("set", &image, &TilesetOptions::default()).unwrap().tile(0).unwrap();
        let layer = map.add_layer("stacks", LayerKind::Tiles);
        map.layer_mut(layer).set_free_tiles([FreeTile::new(Cell::default(), tile); 2]).unwrap();
        let mut document = Document::new(map);
        paint(&mut document, layer, tile.into(), [0, 0]);
        assert!(document.is_unsaved());
    }

    #[test]
    fn the_oldest_strokes_are_forgotten_but_never_the_latest() {
        let mut document = after_strokes(MAX_STEPS as u32 + 5);
        let history = &mut document.history;
        assert_eq!(dabbed(&history.past[0].map), 5.into());
        history.trim(MAX_STEPS, 3 * history.past[0].bytes);
        assert_eq!(history.past.len(), 3);
        history.trim(MAX_STEPS, 0);
        document.undo();
        assert_eq!((dabbed(&document.map), document.can_undo()), ((MAX_STEPS as u32 + 4).into(), false));
    }
}
