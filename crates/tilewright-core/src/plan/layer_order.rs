//! From a host's range of layer ids to a range of positions.

use std::ops::{Bound, Range, RangeBounds};

use crate::model::map_layers::position_of;
use crate::{Layer, LayerId, Lighting, Map};

/// A map's layers from bottom to top, as they were when a view was prepared.
#[derive(Default)]
pub struct LayerOrder(Vec<LayerId>);

impl LayerOrder {
    /// The order that `map` has now.
    pub fn of(map: &Map) -> Self {
        Self(map.layers().iter().map(Layer::id).collect())
    }

    /// A layer's position as a range of one. A missing layer gets an empty range, above as many layers as have lower
    /// ids.
    pub fn positions(&self, id: LayerId) -> Range<usize> {
        let gap = || self.0.iter().filter(|&&other| other < id).count();
        position_of(&self.0, id, |&id| id).map_or_else(|| gap()..gap(), |position| position..position + 1)
    }

    /// The positions of the layers that `lighting` lights.
    pub fn lit(&self, lighting: &Lighting) -> Range<usize> {
        self.range(&lighting.layers)
    }

    /// The positions of the layers from one id to another.
    pub fn range(&self, layers: &impl RangeBounds<LayerId>) -> Range<usize> {
        let start = match layers.start_bound() {
            Bound::Included(&id) => self.positions(id).start,
            Bound::Excluded(&id) => self.positions(id).end,
            Bound::Unbounded => 0,
        };
        let end = match layers.end_bound() {
            Bound::Included(&id) => self.positions(id).end,
            Bound::Excluded(&id) => self.positions(id).start,
            Bound::Unbounded => self.0.len(),
        };
        start..end
    }
}
