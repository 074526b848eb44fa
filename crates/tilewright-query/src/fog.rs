//! Fog of war in a colour layer.

use rustc_hash::FxHashSet;
use tilewright_core::{Cell, Color, Error, LayerMut, Value};

/// Clears a colour layer where cells are seen, and dims it where they were. Fill the layer with the colour of the
/// unknown first. The layer is the memory, so saving it saves what has been explored.
#[derive(Clone, Debug)]
pub struct Fog {
    remembered: Color,
    seen: FxHashSet<Cell>,
}

impl Fog {
    /// Fog that leaves this colour on cells that are no longer seen.
    pub fn new(remembered: Color) -> Self {
        Self { remembered, seen: FxHashSet::default() }
    }

    /// Shows these cells, such as those of one or more fields of view, in place of those of the last call. It writes
    /// only what changes, and skips cells outside the layer.
    ///
    /// # Errors
    /// [`Error::WrongKind`] unless the layer holds colours.
    pub fn update(
        &mut self,
        layer: &mut LayerMut,
        seen: impl IntoIterator<Item = Cell>,
    ) -> Result<(), Error> {
        let bounds = layer.bounds();
        let seen: FxHashSet<Cell> =
            seen.into_iter().filter(|&cell| bounds.is_none_or(|it| it.contains(cell))).collect();
        let left = self.seen.difference(&seen).map(|&cell| (cell, self.remembered));
        for (cell, color) in left.chain(seen.iter().map(|&cell| (cell, Color::TRANSPARENT))) {
            if layer.get(cell) != Value::Color(color) {
                layer.set(cell, color)?;
            }
        }
        self.seen = seen;
        Ok(())
    }
}
