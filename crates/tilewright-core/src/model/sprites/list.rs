//! One layer's sprites, which clones can share until they change.

use std::sync::Arc;

use super::Sprite;

/// A list that is either owned or shared. Always sharing would cost an atomic operation for each sprite that a game
/// pushes through `layer_mut`.
#[derive(Clone, Default)]
pub(super) struct List {
    /// The sprites while they are not shared. Otherwise it is empty.
    own: Vec<Sprite>,
    shared: Option<Arc<Vec<Sprite>>>,
}

impl List {
    pub fn sprites(&self) -> &[Sprite] {
        self.shared.as_deref().unwrap_or(&self.own)
    }

    #[inline]
    pub fn sprites_mut(&mut self) -> &mut Vec<Sprite> {
        if let Some(shared) = self.shared.take() {
            self.own = Arc::unwrap_or_clone(shared);
        }
        &mut self.own
    }

    pub fn clear(&mut self) {
        if let Some(shared) = self.shared.take() {
            self.own = Arc::try_unwrap(shared).unwrap_or_else(|in_use| Vec::with_capacity(in_use.len()));
        }
        self.own.clear();
    }

    pub fn share(&mut self) {
        self.shared.get_or_insert_with(|| Arc::new(std::mem::take(&mut self.own)));
    }
}
