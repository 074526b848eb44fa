//! Painting cells: the `brush` and its `footprint`, the `stroke` that lays down its `ink`, a `preview` of that, and the
//! undo `history`.

mod appearance;
pub mod brush;
mod flood;
pub mod footprint;
mod history;
pub mod ink;
pub mod lattice;
mod preview;
pub mod stroke;

use std::mem;
use std::time::{Duration, Instant};

use tilewright::{Error, LayerId, LayerKind, Map, Unplaced};

pub use self::history::Revision;
use self::history::{History, copy_edits};
use self::lattice::LatticePoint;
use self::preview::Preview;
use self::stroke::{Mark, Stroke};
use crate::shared::internals;

/// A drag across a far view covers millions of cells, so a frame paints only for this long.
const PAINT_TIME_PER_FRAME: Duration = Duration::from_millis(20);

/// The map, with its history.
pub struct Document {
    /// Cells are changed only through strokes. Streaming and changes of appearance act on the map directly.
    pub map: Map,
    history: History,
    /// The map as its files have it, and its revision.
    base: Map,
    saved: Revision,
    open: Option<OpenStroke>,
    preview: Option<Preview>,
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
        Self {
            base: map.clone(),
            saved: history.revision(),
            map,
            history,
            open: None,
            preview: None,
            error: None,
        }
    }

    /// The map to draw, which has the preview.
    pub fn shown(&self) -> &Map {
        self.preview.as_ref().and_then(Preview::map).unwrap_or(&self.map)
    }

    /// Shows what `mark` would paint on the map as it is now, except during a stroke.
    pub fn preview(&mut self, mark: Option<Mark>) {
        let (mark, last) = (mark.filter(|_| self.open.is_none()), self.preview.take());
        self.preview = mark.map(|mark| Preview::new(&self.map, self.history.revision(), mark, last));
    }

    pub fn begin_stroke(&mut self, mark: Mark) {
        self.finish_stroke();
        let before = self.map.clone();
        match Stroke::begin(&mut self.map, mark) {
            Ok(stroke) => self.open = Some(OpenStroke { stroke, before, held: true }),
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

    /// Adds an empty layer over `below`, or on top. A name that is taken gets a number.
    pub fn add_layer(&mut self, name: &str, kind: LayerKind, below: Option<LayerId>) -> LayerId {
        self.finish_stroke();
        let before = self.map.clone();
        let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name} {number}")));
        let name = names.find(|name| before.find_layer(name).is_none()).unwrap_or_default();
        let position =
            below.and_then(|id| before.layer_position(id)).map_or(before.layers().len(), |at| at + 1);
        let id = self.map.insert_layer(position, &name, kind).expect("the map has that many layers");
        self.history.record(before, &self.map, None);
        id
    }

    /// Goes back to the map as its files have it, in one step that can be undone.
    pub fn discard_edits(&mut self) {
        self.close_stroke();
        if self.is_unsaved() {
            let before = mem::replace(&mut self.map, self.base.clone());
            appearance::copy(&before, &mut self.map);
            self.history.record(before, &self.map, Some(self.saved));
        }
    }

    pub fn is_painting(&self) -> bool {
        self.open.is_some()
    }

    pub fn revision(&self) -> Revision {
        self.history.revision()
    }

    pub fn is_unsaved(&self) -> bool {
        self.is_painting() || self.revision() != self.saved
    }

    /// The map to save, with each layer as visible and opaque as its files have it.
    pub fn snapshot(&self) -> (Map, Revision) {
        let mut map = self.map.clone();
        appearance::copy(&self.base, &mut map);
        (map, self.revision())
    }

    pub fn mark_saved(&mut self, snapshot: (Map, Revision)) {
        (self.base, self.saved) = snapshot;
    }

    /// The unsaved edits that have no place in a `newer` version of the map.
    pub fn unplaced_in(&self, newer: &Map) -> Vec<Unplaced> {
        if self.is_unsaved() {
            copy_edits(&self.base, &self.snapshot().0, &mut newer.clone())
        } else {
            Vec::new()
        }
    }

    /// After a reload, takes over the edits, the history and the layers' appearance from the `earlier` document.
    pub fn inherit(&mut self, earlier: &mut Self) {
        (self.history, self.saved, self.map) =
            (mem::take(&mut earlier.history), earlier.saved, earlier.map.clone());
        self.history.rebase(&mut self.map, (&earlier.base, earlier.saved), &self.base);
        appearance::copy(&self.base, &mut self.map);
        appearance::copy_changes(&earlier.base, &earlier.map, &mut self.map);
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
        let Some(OpenStroke { stroke, mut before, .. }) = self.open.take() else { return };
        let derived = |map: &Map| map.layers().iter().filter(|layer| layer.is_derived()).count();
        if internals::changed_bytes(before.layer(stroke.layer()), self.map.layer(stroke.layer())) > 0 {
            self.history.record(before, &self.map, None);
        } else if derived(&before) != derived(&self.map) {
            // A stroke that changed nothing must not leave rules on, which no undo would turn off.
            appearance::copy(&self.map, &mut before);
            self.map = before;
        }
    }
}

#[cfg(test)]
pub mod tests {
    use tilewright::{Cell, CellRect, Value};

    use super::ink::Ink;
    use super::stroke::Shape;
    use super::*;

    /// 100x100 cells from -50,-50, in one layer of numbers.
    pub fn numbers() -> (Map, LayerId) {
        let mut map = Map::bounded([16, 16], CellRect::new(-50, -50, 100, 100)).unwrap();
        let layer = map.add_layer("numbers", LayerKind::Numbers);
        (map, layer)
    }

    /// Writes one cell as one stroke.
    pub fn paint(document: &mut Document, layer: LayerId, value: Value, at: LatticePoint) {
        document.begin_stroke(Mark { layer, ink: Ink::Value(value), shape: Shape::Dab { diameter: 1, at } });
        document.finish_stroke();
    }

    /// Writes `number` to cell 0,0 of the lowest layer.
    pub fn dab(document: &mut Document, number: u32) {
        paint(document, document.map.layers()[0].id(), number.into(), [0, 0]);
    }

    pub fn dabbed(map: &Map) -> Value {
        map.layers()[0].get(Cell::new(0, 0))
    }

    #[test]
    fn only_the_saved_state_counts_as_saved() {
        let mut document = Document::new(numbers().0);
        dab(&mut document, 1);
        let snapshot = document.snapshot();
        dab(&mut document, 2);
        document.mark_saved(snapshot);
        assert!(document.is_unsaved(), "an edit made during the save");
        document.undo();
        assert!(!document.is_unsaved());
        document.undo();
        assert!(document.is_unsaved());
        dab(&mut document, 3);
        assert!(document.is_unsaved(), "as many strokes, but others");
    }

    #[test]
    fn discarding_the_edits_is_a_step_that_can_be_undone() {
        let mut document = Document::new(numbers().0);
        dab(&mut document, 1);
        document.mark_saved(document.snapshot());
        dab(&mut document, 2);
        document.add_layer("more", LayerKind::Numbers, None);
        let state = |it: &Document| (dabbed(&it.map), it.map.layers().len(), it.is_unsaved());
        document.discard_edits();
        assert_eq!(state(&document), (1.into(), 1, false));
        document.undo();
        assert_eq!(state(&document), (2.into(), 2, true));
    }

    #[test]
    fn a_layer_is_added_over_the_chosen_one_under_a_free_name_and_can_be_undone() {
        let (map, first) = numbers();
        let (mut brush, mut document) = (brush::Brush::new(&map), Document::new(map));
        document.add_layer("numbers", LayerKind::Numbers, None);
        brush.layer = Some(document.add_layer("numbers", LayerKind::Colors, Some(first)));
        let names = Vec::from_iter(document.map.layers().iter().map(|layer| layer.name()));
        assert_eq!(names, ["numbers", "numbers 3", "numbers 2"]);
        document.undo();
        brush.keep_to(&document.map);
        assert_eq!((document.map.layers().len(), brush.layer), (2, Some(first)));
    }

    #[test]
    fn a_preview_shows_a_dab_and_is_no_edit() {
        let (map, layer) = numbers();
        let mut document = Document::new(map);
        let mark = Mark { layer, ink: Ink::Value(7.into()), shape: Shape::Dab { diameter: 1, at: [0, 0] } };
        document.preview(Some(mark.clone()));
        assert_eq!([document.shown(), &document.snapshot().0].map(dabbed), [7.into(), 0.into()]);
        assert!(!document.is_unsaved());
        paint(&mut document, layer, 3.into(), [1, 0]);
        document.preview(Some(mark));
        assert_eq!(document.shown().layer(layer).get(Cell::new(1, 0)), 3.into());
    }

    /// Whatever is done before a reload, each undo and redo after it gives what it would have given without one.
    #[test]
    fn a_reload_keeps_every_step_of_the_history() {
        let cells = |it: &Document| {
            let row = |layer: &tilewright::Layer| {
                (layer.name().to_owned(), [0, 1, 2].map(|x| layer.get(Cell::new(x, 0))))
            };
            (Vec::from_iter(it.map.layers().iter().map(row)), it.is_unsaved())
        };
        for seed in 0..40 {
            let mut random = fastrand::Rng::with_seed(seed);
            let [mut plain, mut reloaded] = [(); 2].map(|()| Document::new(numbers().0));
            for step in 0..40 {
                let (choice, x, nth) = (random.u8(..12), random.i64(0..3), random.usize(..9));
                for it in [&mut plain, &mut reloaded] {
                    let layer = it.map.layers()[nth % it.map.layers().len()].id();
                    match choice {
                        0..3 => it.undo(),
                        3..5 => it.redo(),
                        5 => drop(it.add_layer("more", LayerKind::Numbers, Some(layer))),
                        6 => it.mark_saved(it.snapshot()),
                        7 => it.discard_edits(),
                        _ => paint(it, layer, (step + 1).into(), [x, 0]),
                    }
                }
                if random.u8(..4) == 0 {
                    // The files hold the saved map, and someone else has changed another cell of it.
                    let (mut files, layer) = numbers();
                    assert_eq!(copy_edits(&files.clone(), &reloaded.base, &mut files), []);
                    files.layer_mut(layer).set(Cell::new(9, 9), step).unwrap();
                    let mut earlier = mem::replace(&mut reloaded, Document::new(files));
                    reloaded.inherit(&mut earlier);
                    assert_eq!(reloaded.map.layers()[0].get(Cell::new(9, 9)), step.into());
                }
                assert_eq!(cells(&reloaded), cells(&plain), "seed {seed}, step {step}");
            }
        }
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
        dab(&mut document, 0);
        assert!(!document.map.layer(picture).is_derived(), "that changed nothing");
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
        document.begin_stroke(Mark {
            layer,
            ink: Ink::Value(1.into()),
            shape: Shape::Dab { diameter: 9, at: [-4, -4] },
        });
        document.extend_stroke([1 << 30, 1 << 29]);
        document.release_stroke();
        assert!(document.paint());
        assert_eq!(dabbed(&document.map), 1.into());
        document.undo();
        assert_eq!((dabbed(&document.map), document.is_unsaved()), (0.into(), false));
    }
}
