//! What the panel can change of a layer. It is a way of looking at the map, and not an edit.

use tilewright::{LayerId, Map};

pub struct Looks(Vec<(LayerId, bool, f32)>);

impl Looks {
    pub fn of(map: &Map) -> Self {
        Self(map.layers().iter().map(|layer| (layer.id(), layer.visible(), layer.opacity())).collect())
    }

    pub fn apply(&self, map: &mut Map) {
        for &(id, visible, opacity) in &self.0 {
            map.layer_mut(id).set_visible(visible).set_opacity(opacity);
        }
    }
}
