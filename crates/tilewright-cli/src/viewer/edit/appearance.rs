//! The visibility and opacity of each layer. Changing them in the panel is not an edit.

use tilewright::{LayerId, Map};

use crate::viewer::remap;

/// A layer that `map` lacks is one that is added, and so visible and opaque.
fn of(map: &Map, id: LayerId) -> (bool, f32) {
    map.get_layer(id).map_or((true, 1.0), |layer| (layer.visible(), layer.opacity()))
}

/// Gives the layers of `to` the appearance that they have in another snapshot of that map.
pub fn copy(from: &Map, to: &mut Map) {
    for id in Vec::from_iter(to.layers().iter().map(|layer| layer.id())) {
        let (visible, opacity) = of(from, id);
        to.layer_mut(id).set_visible(visible).set_opacity(opacity);
    }
}

/// Hides and fades in a reloaded map the layers that were hidden and faded since `base`.
pub fn copy_changes(base: &Map, changed: &Map, to: &mut Map) {
    for layer in changed.layers().iter().filter(|layer| of(changed, layer.id()) != of(base, layer.id())) {
        if let Some(id) = remap::layer(changed, to, layer.id()) {
            to.layer_mut(id).set_visible(layer.visible()).set_opacity(layer.opacity());
        }
    }
}
