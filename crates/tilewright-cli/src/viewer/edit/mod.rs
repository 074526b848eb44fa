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

    /// Adds an empty layer over `below` and its groups, or on top. A name that is taken gets a number.
    pub fn add_layer(&mut self, name: &str, kind: LayerKind, below: Option<LayerId>) -> LayerId {
        self.finish_stroke();
        let before = self.map.clone();
        let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name} {number}")));
        let name = names.find(|name| before.find_layer(name).is_none()).unwrap_or_default();
        // Inside a group, a Tiled map would give the layer that group's opacity, tint and offset.
        let over_group = |at: usize| {
            let layers = &before.layers()[at..];
            let outermost =
                layers.iter().map(|it| it.groups().first().map(|it| (it.name(), it.metadata().id())));
            let own = outermost.clone().next().flatten();
            at + outermost.take_while(|it| it.is_some() && *it == own).count().max(1)
        };
        let position =
            below.and_then(|id| before.layer_position(id)).map_or(before.layers().len(), over_group);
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
pub mod tests;
