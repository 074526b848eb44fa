//! Objects by position, whether or not they are drawn.

use super::{ObjectTable, in_order};
use crate::Object;
use crate::basics::area::Area;

impl ObjectTable {
    /// In order, at least the objects whose shapes or tiles touch `pixels`.
    pub fn near(&self, pixels: Area) -> impl Iterator<Item = &Object> {
        let indices = self.0.iter().flat_map(|table| table.indices());
        in_order(indices.flat_map(move |index| index.touching(pixels))).map(|(_, object)| object)
    }

    /// Changes whenever an object [near](Self::near) `pixels` does.
    pub fn whole_signature(&self, pixels: Area) -> u64 {
        let indices = self.0.iter().flat_map(|table| table.indices());
        indices.map(|index| index.signature(pixels)).fold(0, u64::wrapping_add)
    }
}
