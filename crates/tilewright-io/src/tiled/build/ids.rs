//! Ids for the layers and objects that have none, as in old maps and those that scripts write.

use std::collections::HashSet;

use tilewright_core::Id;

use crate::tiled::model::{Content, Layer, MapFile};

/// Like Tiled, this counts up from the map's next ids in the order of the file. Ids in use are skipped.
pub(super) fn assign(file: &mut MapFile<'_>) {
    let (mut layer_ids, mut object_ids) = (HashSet::new(), HashSet::new());
    visit(&mut file.layers, &mut |layer| {
        if let Some(&Id::Number(id)) = layer.metadata.id() {
            layer_ids.insert(id);
        }
        if let Content::Objects { objects, .. } = &layer.content {
            object_ids.extend(objects.iter().map(|object| object.id));
        }
    });
    let (mut layer_ids, mut object_ids) =
        (unused(file.next_layer_id, layer_ids), unused(file.next_object_id, object_ids));
    visit(&mut file.layers, &mut |layer| {
        if layer.metadata.id().is_none() {
            layer.metadata = std::mem::take(&mut layer.metadata).with_id(layer_ids.next().unwrap_or(0));
        }
        if let Content::Objects { objects, .. } = &mut layer.content {
            let nameless = objects.iter_mut().filter(|object| object.id == 0);
            nameless.zip(&mut object_ids).for_each(|(object, id)| object.id = id);
        }
    });
}

fn unused(first: u32, used: HashSet<u32>) -> impl Iterator<Item = u32> {
    (first.max(1)..=u32::MAX).chain(1..first).filter(move |id| !used.contains(id))
}

/// A group comes before the layers in it.
fn visit(layers: &mut [Layer<'_>], each: &mut impl FnMut(&mut Layer<'_>)) {
    for layer in layers {
        each(layer);
        if let Content::Group(children) = &mut layer.content {
            visit(children, each);
        }
    }
}
