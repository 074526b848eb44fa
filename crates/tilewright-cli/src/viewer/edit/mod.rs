//! Painting cells: the `brush` and its `footprint`, the `stroke` that it makes, and the undo `history`.

mod appearance;
pub mod brush;
pub mod footprint;
mod history;
pub mod lattice;
pub mod stroke;

use std::time::{Duration, Instant};

use tilewright::{Error, LayerId, Map, Value};

use self::appearance::Appearance;
use self::footprint::Footprint;
use self::history::History;
pub use self::history::Revision;
use self::lattice::LatticePoint;
use self::stroke::Stroke;
use crate::shared::internals;

/// A drag across a far view covers millions of cells, so a frame paints only for this long.
const PAINT_TIME_PER_FRAME: Duration = Duration::from_millis(20);

/// The map, with its history.
pub struct Document {
    /// Cells are changed only through strokes. Streaming and changes of appearance act on the map directly.
    pub map: Map,
    history: History,
    saved: Revision,
    opened_appearance: Appearance,
    open: Option<OpenStroke>,
    error: Option<Error>,
}

struct OpenStroke {
    stroke: Stroke,
    before: Map,
    /// Whether the pointer may still extend the stroke.
    held: bool,
}

impl Document {
    pub fn new(map: Map) -> Self {
        let history = History::default();
        let (saved, opened_appearance) = (history.revision(), Appearance::of(&map));
        Self { map, history, saved, opened_appearance, open: None, error: None }
    }

    /// Painting numbers turns on the rules that read them, as a part of the stroke.
    pub fn begin_stroke(&mut self, layer: LayerId, value: Value, footprint: Footprint, at: LatticePoint) {
        self.finish_stroke();
        let stroke = Stroke::new(layer, value, footprint, at);
        let before = self.map.clone();
        match internals::run_rules_of(&mut self.map, |other| other.rules_source() == Some(layer)) {
            Ok(()) => self.open = Some(OpenStroke { stroke, before, held: true }),
            Err(error) => self.error = Some(error),
        }
    }

    pub fn extend_stroke(&mut self, to: LatticePoint) {
        if let Some(open) = self.open.as_mut().filter(|open| open.held) {
            open.stroke.extend(to);
        }
    }

    /// Nothing more is added to the stroke, but what it has is still painted.
    pub fn release_stroke(&mut self) {
        if let Some(open) = &mut self.open {
            open.held = false;
        }
    }

    /// Does a frame's share of the painting, and tells whether any is left.
    pub fn paint(&mut self) -> bool {
        let deadline = Instant::now() + PAINT_TIME_PER_FRAME;
        while self.paint_piece() {
            if Instant::now() > deadline {
                return true;
            }
        }
        if self.open.as_ref().is_some_and(|open| !open.held) {
            self.close_stroke();
        }
        false
    }

    /// Paints all that is left of the stroke, however long that takes.
    pub fn finish_stroke(&mut self) {
        while self.paint_piece() {}
        self.close_stroke();
    }

    /// The error that stopped the last stroke, if one did.
    pub fn take_error(&mut self) -> Option<Error> {
        self.error.take()
    }

    pub fn can_undo(&self) -> bool {
        self.open.is_some() || self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// A stroke that is still being painted is cut short, which is the way out of a very long one.
    pub fn undo(&mut self) {
        self.paint();
        self.close_stroke();
        self.history.undo(&mut self.map);
    }

    pub fn redo(&mut self) {
        self.finish_stroke();
        self.history.redo(&mut self.map);
    }

    pub fn is_unsaved(&self) -> bool {
        self.open.is_some() || self.history.revision() != self.saved
    }

    /// The map to save, with each layer as visible and opaque as when it was opened.
    pub fn snapshot(&mut self) -> (Map, Revision) {
        self.finish_stroke();
        let mut map = self.map.clone();
        self.opened_appearance.apply(&mut map);
        (map, self.history.revision())
    }

    /// Hides and fades the layers that were hidden and faded in `earlier` after it was opened.
    pub fn copy_appearance_from(&mut self, earlier: &Self) {
        for layer in earlier.opened_appearance.changed_in(&earlier.map) {
            if let Some(id) = super::remap::layer(&earlier.map, &self.map, layer.id()) {
                self.map.layer_mut(id).set_visible(layer.visible()).set_opacity(layer.opacity());
            }
        }
    }

    pub fn mark_saved(&mut self, revision: Revision) {
        self.saved = revision;
    }

    fn paint_piece(&mut self) -> bool {
        let Some(open) = &mut self.open else { return false };
        open.stroke.paint_piece(&mut self.map).unwrap_or_else(|error| {
            self.error = Some(error);
            self.close_stroke();
            false
        })
    }

    fn close_stroke(&mut self) {
        if let Some(OpenStroke { stroke, before, .. }) = self.open.take() {
            self.history.record(before, &self.map, stroke.layer());
        }
    }
}

#[cfg(test)]
pub mod tests {
    use tilewright::{Cell, CellRect, LayerKind};

    use super::*;

    /// 100x100 cells from -50,-50, in one layer of numbers.
    pub fn numbers() -> (Map, LayerId) {
        let mut map = Map::bounded([16, 16], CellRect::new(-50, -50, 100, 100)).unwrap();
        let layer = map.add_layer("numbers", LayerKind::Numbers);
        (map, layer)
    }

    /// Writes `number` to cell 0,0 as one stroke.
    pub fn dab(document: &mut Document, number: u32) {
        document.begin_stroke(
            document.map.layers()[0].id(),
            number.into(),
            Footprint::new(1, lattice::Lattice::Squares),
            [0, 0],
        );
        document.finish_stroke();
    }

    pub fn dabbed(map: &Map) -> Value {
        map.layers()[0].get(Cell::new(0, 0))
    }

    #[test]
    fn only_the_saved_state_counts_as_saved() {
        let mut document = Document::new(numbers().0);
        dab(&mut document, 1);
        let (_, revision) = document.snapshot();
        dab(&mut document, 2);
        document.mark_saved(revision);
        assert!(document.is_unsaved(), "an edit made during the save");
        document.undo();
        assert!(!document.is_unsaved());
        document.undo();
        assert!(document.is_unsaved());
        dab(&mut document, 3);
        assert!(document.is_unsaved(), "as many strokes, but others");
    }

    #[test]
    fn a_stroke_that_changes_nothing_is_no_edit() {
        let mut document = Document::new(numbers().0);
        dab(&mut document, 0);
        assert!(!document.is_unsaved() && !document.can_undo());
    }

    #[test]
    fn painting_numbers_runs_their_rules_until_it_is_undone() {
        use tilewright::{Color, Rules};
        use tilewright_core::store::{Binding, attach_rules};

        let (mut map, source) = numbers();
        let (picture, rules) =
            (map.add_layer("picture", LayerKind::Colors), Rules::colors([(1, Color::WHITE)]));
        attach_rules(&mut map, picture, Binding { source, mask: None }, Ok(rules)).unwrap();
        let mut document = Document::new(map);
        dab(&mut document, 1);
        assert_eq!(document.map.layer(picture).get(Cell::new(0, 0)), Color::WHITE.into());
        assert_eq!(brush::paintable(&document.map).count(), 1);
        document.undo();
        assert!(!document.map.layer(picture).is_derived());
    }

    #[test]
    fn appearance_outlives_an_undo_and_stays_out_of_a_save() {
        let (map, layer) = numbers();
        let mut document = Document::new(map);
        dab(&mut document, 1);
        document.map.layer_mut(layer).set_visible(false).set_opacity(0.5);
        document.undo();
        let look = |map: &Map| (map.layer(layer).visible(), map.layer(layer).opacity());
        assert_eq!([look(&document.snapshot().0), look(&document.map)], [(true, 1.0), (false, 0.5)]);
    }

    #[test]
    fn a_stroke_across_an_endless_map_is_painted_over_frames_and_can_be_undone_midway() {
        let mut map = Map::new([16, 16]).unwrap();
        let layer = map.add_layer("numbers", LayerKind::Numbers);
        let mut document = Document::new(map);
        document.begin_stroke(layer, 1.into(), Footprint::new(9, lattice::Lattice::Squares), [-4, -4]);
        document.extend_stroke([1 << 30, 1 << 29]);
        document.release_stroke();
        assert!(document.paint());
        assert_eq!(dabbed(&document.map), 1.into());
        document.undo();
        assert_eq!((dabbed(&document.map), document.is_unsaved()), (0.into(), false));
    }
}
