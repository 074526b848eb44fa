//! Groups folded into the layers in them.

use tilewright_core::{Blend, Color, Group, Metadata};

use crate::error::excerpt;
use crate::tiled::markup::Fault;
use crate::tiled::model::{Content, Layer, Look};

/// A layer that is not a group, with the look that it has inside those around it.
pub(super) struct FlatLayer<'a> {
    pub layer: Layer<'a>,
    /// From the outermost in.
    pub groups: Vec<Group>,
}

/// From bottom to top. `complete` gives the metadata of the layer or group on a line its defaults.
pub(super) fn flatten<'a>(
    layers: Vec<Layer<'a>>,
    mut complete: impl FnMut(&Metadata, usize) -> Result<Metadata, Fault>,
    mut warn: impl FnMut(usize, String),
) -> Result<Vec<FlatLayer<'a>>, Fault> {
    let mut flat = Vec::new();
    let mut waiting: Vec<_> =
        layers.into_iter().rev().map(|layer| FlatLayer { layer, groups: Vec::new() }).collect();
    while let Some(FlatLayer { mut layer, mut groups }) = waiting.pop() {
        layer.metadata = complete(&layer.metadata, layer.line)?;
        let Content::Group(children) = layer.content else {
            flat.push(FlatLayer { layer, groups });
            continue;
        };
        let name = excerpt(&layer.name);
        if layer.look.blend != Blend::Normal {
            warn(layer.line, format!("the blend mode of group \"{name}\" is left out: set it on the layers"));
        }
        if children.is_empty() && !layer.metadata.properties().is_empty() {
            warn(layer.line, format!("group \"{name}\" has no layers, so its properties are left out"));
        }
        groups.push(Group::new(&layer.name, layer.metadata));
        waiting.extend(children.into_iter().rev().map(|child| FlatLayer {
            layer: Layer { look: inside(child.look, layer.look), ..child },
            groups: groups.clone(),
        }));
    }
    Ok(flat)
}

fn inside(layer: Look, group: Look) -> Look {
    let channels = |Color { r, g, b, a }| [r, g, b, a].map(u32::from);
    let [r, g, b, a] =
        std::array::from_fn(|at| ((channels(layer.tint)[at] * channels(group.tint)[at] + 127) / 255) as u8);
    Look {
        visible: layer.visible && group.visible,
        opacity: layer.opacity * group.opacity,
        tint: Color::rgba(r, g, b, a),
        offset: [0, 1].map(|axis| layer.offset[axis] + group.offset[axis]),
        parallax: [0, 1].map(|axis| layer.parallax[axis] * group.parallax[axis]),
        blend: layer.blend,
    }
}
