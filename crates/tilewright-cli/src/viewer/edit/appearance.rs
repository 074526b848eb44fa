//! The visibility and opacity of each layer. Changing them in the panel is not an edit.

use tilewright::{Layer, LayerId, Map};

pub struct Appearance(Vec<(LayerId, bool, f32)>);

impl Appearance {
    pub fn of(map: &Map) -> Self {
        Self(map.layers().iter().map(|layer| (layer.id(), layer.visible(), layer.opacity())).collect())
    }

    /// The layers of `map` whose visibility or opacity differs from what was recorded.
    pub fn changed_in<'a>(&self, map: &'a Map) -> impl Iterator<Item = &'a Layer> {
        let pairs = self.0.iter().map(|&(id, visible, opacity)| (map.layer(id), (visible, opacity)));
        pairs.filter(|(layer, look)| (layer.visible(), layer.opacity()) != *look).map(|(layer, _)| layer)
    }

    pub fn apply(&self, map: &mut Map) {
        for &(id, visible, opacity) in &self.0 {
            map.layer_mut(id).set_visible(visible).set_opacity(opacity);
        }
    }
}
