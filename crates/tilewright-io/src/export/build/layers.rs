//! Layers, nested in their groups again.

use tilewright_core::{Blend, Color, Group, Layer, LayerKind};

use super::ids::Numbering;
use super::{Builder, Result};
use crate::export::document::{Body, Element, color, number};
use crate::tiled::BLENDS;

/// The parts of a layer's appearance that its content has not taken in.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub visible: bool,
    pub opacity: f32,
    pub tint: Color,
    pub offset: [f64; 2],
}

impl Look {
    pub fn of(layer: &Layer) -> Self {
        let offset = layer.offset();
        let visible = layer.visible() && offset.iter().all(|it| it.is_finite());
        Self { visible, opacity: layer.opacity(), tint: layer.tint(), offset }
    }
}

impl Builder<'_> {
    /// With them comes the next free id.
    pub(super) fn layers(&mut self) -> Result<(Vec<Element>, u32)> {
        let layers = self.map.layers();
        let groups = layers.iter().flat_map(Layer::groups).map(Group::metadata);
        let mut ids =
            Numbering::new(groups.chain(layers.iter().map(Layer::metadata)).filter_map(|it| it.id()));
        let elements = self.nested(layers, 0, &mut ids)?;
        Ok((elements, ids.next))
    }

    /// `layers` share their first `depth` groups.
    fn nested(&mut self, layers: &[Layer], depth: usize, ids: &mut Numbering) -> Result<Vec<Element>> {
        let share_group =
            |a: &Layer, b: &Layer| a.groups().get(depth).is_some_and(|it| b.groups().get(depth) == Some(it));
        let element = |run: &[Layer]| {
            let Some(group) = run[0].groups().get(depth) else { return self.layer(&run[0], ids).transpose() };
            let element =
                Element::new("group").with("id", ids.take(group.metadata().id())).with("name", group.name());
            let element = self.described(element, group.metadata());
            Some(self.nested(run, depth + 1, ids).map(|inside| element.with_children(inside)))
        };
        layers.chunk_by(share_group).filter_map(element).collect()
    }

    fn layer(&mut self, layer: &Layer, ids: &mut Numbering) -> Result<Option<Element>> {
        let mut look = Look::of(layer);
        let content = match layer.kind() {
            LayerKind::Objects => Some(self.object_layer(layer, &mut look)?),
            LayerKind::Image => Some(self.image_layer(layer, &mut look)?),
            LayerKind::Numbers => self.number_layer(layer, &mut look)?,
            _ => Some(self.tile_layer(layer, &mut look)?),
        };
        let Some(Element { name: kind, attributes, children, .. }) = content else { return Ok(None) };
        if !layer.materials().is_empty() {
            self.tiler.warnings.add_of("layer", layer.name(), "its materials are left out");
        }

        // Engines find a layer by its name, and LDtk's IntGrid layers share theirs with their tiles.
        let is_namesake = |other: &Layer| other.name() == layer.name() && other.kind() != LayerKind::Numbers;
        let is_ambiguous = layer.kind() == LayerKind::Numbers && self.map.layers().iter().any(is_namesake);
        let name = format!("{}{}", layer.name(), if is_ambiguous { " (numbers)" } else { "" });
        let mode = BLENDS.iter().find(|(_, blend)| *blend == layer.blend()).map_or("normal", |it| it.0);
        let mut element = Element::new(kind).with("id", ids.take(layer.metadata().id())).with("name", name);
        element.attributes.extend(attributes);
        let element = element
            .with_if(!look.visible, "visible", false)
            .with_if(look.opacity != 1.0, "opacity", number(look.opacity.into()))
            .with_if(look.tint != Color::WHITE, "tintcolor", color(look.tint))
            .with_numbers_unless(0.0, ["offsetx", "offsety"], look.offset)
            .with_numbers_unless(1.0, ["parallaxx", "parallaxy"], layer.parallax())
            .with_if(layer.blend() != Blend::Normal, "mode", mode);
        Ok(Some(self.described(element, layer.metadata()).with_children(children)))
    }

    pub(super) fn tile_layer(&mut self, layer: &Layer, look: &mut Look) -> Result<Element> {
        self.tiler.rows(layer, look, &mut |_| Ok(()))?;
        let (cells, data) = (self.window.cells, Element::new("data").with_body(Body::Cells(layer.id())));
        Ok(Element::new("layer")
            .with("width", cells.width())
            .with("height", cells.height())
            .with_children([data]))
    }
}
