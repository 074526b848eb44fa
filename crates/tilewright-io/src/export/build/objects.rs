//! Objects and collision shapes.

use std::collections::HashMap;

use serde_json::Value;
use tilewright_core::plan::LayerPicture;
use tilewright_core::{
    Color, GridKind, Id, Layer, LayerId, Map, MapPoint, Object, Properties, Property, Shape, raw,
};

use super::ids::Numbering;
use super::layers::Look;
use super::window::Window;
use super::{Builder, Result};
use crate::export::document::{Body, Element, color, number};
use crate::tiled::Projection;

const TEXT_STYLES: [&str; 11] = [
    "fontfamily",
    "pixelsize",
    "wrap",
    "color",
    "bold",
    "italic",
    "underline",
    "strikeout",
    "kerning",
    "halign",
    "valign",
];

/// The objects that are exported, with their ids in Tiled.
pub(super) struct KeptObjects {
    by_layer: HashMap<LayerId, Vec<(u32, Object)>>,
    numbers: HashMap<Id, u32>,
    numbering: Numbering,
}

impl KeptObjects {
    pub fn new(map: &Map, window: &Window) -> Self {
        let [least, .., most] = window.rectangle.corners().map(|at| MapPoint::new(at.x, at.y));
        let kept = |layer| match window.is_region {
            true => Layer::objects_in(layer, [least, most]),
            false => layer.objects().iter().collect(),
        };
        let mut numbering = Numbering::new(map.layers().iter().flat_map(Layer::objects).map(Object::id));
        let (mut by_layer, mut numbers) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        for layer in map.layers() {
            for object in kept(layer) {
                let number = numbering.take(Some(object.id()));
                numbers.entry(object.id().clone()).or_insert(number);
                by_layer.entry(layer.id()).or_default().push((number, object.clone()));
            }
        }
        Self { by_layer, numbers, numbering }
    }

    pub fn number_of(&self, id: &Id) -> Option<u32> {
        self.numbers.get(id).copied()
    }

    pub fn new_id(&mut self) -> u32 {
        self.numbering.take(None)
    }

    pub fn next_id(&self) -> u32 {
        self.numbering.next
    }
}

impl Builder<'_> {
    pub(super) fn object_layer(&mut self, layer: &Layer, look: &mut Look) -> Result<Element> {
        let mut objects = self.objects.by_layer.remove(&layer.id()).unwrap_or_default();
        let (picture, offset) = (LayerPicture::new(self.map, layer), self.window.folded_offset(layer));
        look.offset = [0, 1].map(|axis| look.offset[axis] - offset[axis]);
        // Tiled sorts by the position that is written, which moves if a tile's anchor is not Tiled's.
        let sorts_alike =
            objects.iter().all(|(_, it)| tile_of(it).is_none() || it.anchor() == self.tile_anchor());
        if layer.y_sorted() && !sorts_alike {
            objects.sort_by(|(_, a), (_, b)| a.position().y.total_cmp(&b.position().y));
        }
        let order = if layer.y_sorted() && sorts_alike { "topdown" } else { "index" };
        let mut group = Element::new("objectgroup").with("draworder", order);
        for (id, object) in &objects {
            let tile = tile_of(object)
                .map(|tile| self.tiler.source_tile(&picture, tile, raw::tile_number(tile), Color::WHITE));
            if tile.is_some() && *object.shape() != Shape::Rectangle {
                self.tiler.warnings.add_of(
                    "layer",
                    layer.name(),
                    "objects that have both a tile and a shape keep only the tile",
                );
            }
            group.children.push(self.placed_object(*id, object, offset, tile.transpose()?));
        }
        Ok(group)
    }

    /// An object of a layer, moved by `offset`. `tile` is a flipped index of the used tiles.
    pub(super) fn placed_object(
        &mut self,
        id: u32,
        object: &Object,
        offset: [f64; 2],
        tile: Option<u32>,
    ) -> Element {
        let origin = self.map.origin();
        let [x, y] = self.window.pixel(MapPoint::new(origin.x + offset[0], origin.y + offset[1]));
        let projection = Projection::of(self.window.grid, self.map.cell_size());
        self.object(id, object, [x - self.window.indent, y], projection, tile)
    }

    /// A tile's shapes, if it has any.
    pub(super) fn collision(&mut self, shapes: &[Object]) -> Option<Element> {
        let mut ids = Numbering::new(shapes.iter().map(Object::id));
        let objects = shapes
            .iter()
            .map(|it| self.object(ids.take(Some(it.id())), it, [0.0; 2], Projection::NONE, None));
        let group =
            Element::new("objectgroup").with("name", "").with("draworder", "index").with_children(objects);
        (!shapes.is_empty()).then_some(group)
    }

    fn tile_anchor(&self) -> [f64; 2] {
        [if self.window.grid == GridKind::Isometric { 0.5 } else { 0.0 }, 1.0]
    }

    fn object(
        &mut self,
        id: u32,
        object: &Object,
        shift: [f64; 2],
        projection: Projection,
        tile: Option<u32>,
    ) -> Element {
        let stored = |points: &[[f64; 2]]| {
            Body::Points(points.iter().map(|&it| projection.inverse_step(it)).collect())
        };
        let (size, own_anchor) = (object.size(), object.anchor());
        let (shape, anchor) = match object.shape() {
            _ if tile.is_some() => (None, self.tile_anchor()),
            Shape::Point => (Some(Element::new("point")), own_anchor),
            Shape::Polygon(points) => (Some(Element::new("polygon").with_body(stored(points))), own_anchor),
            Shape::Polyline(points) => (Some(Element::new("polyline").with_body(stored(points))), own_anchor),
            Shape::Text { text, style } => (Some(text_element(text, style)), [0.0; 2]),
            // Tiled would shear an upright box or curve along with the grid.
            _ if projection != Projection::NONE && size != [0.0; 2] => {
                let outline = raw::local_outline(&object.clone().with_rotation(0.0));
                let points = Vec::from_iter(outline.into_iter().map(|point| point.to_array()));
                (Some(Element::new("polygon").with_body(stored(&points))), own_anchor)
            }
            Shape::Ellipse => (Some(Element::new("ellipse")), [0.0; 2]),
            Shape::Capsule => (Some(Element::new("capsule")), [0.0; 2]),
            _ => (None, [0.0; 2]),
        };
        let [across, down] = [0, 1].map(|axis| (anchor[axis] - own_anchor[axis]) * size[axis]);
        let ((sin, cos), MapPoint { x, y }) = (object.rotation().sin_cos(), object.position());
        let position = [x + shift[0] + across * cos - down * sin, y + shift[1] + across * sin + down * cos];
        if !position.iter().chain(&size).all(|it| it.is_finite()) {
            self.tiler.warnings.add("an object's position or size that is not finite becomes 0");
        }
        Element::new("object")
            .with("id", id)
            .with_if(!object.name().is_empty(), "name", object.name())
            .with_if(!object.class().is_empty(), "type", object.class())
            .with_if(tile.is_some(), "gid", tile)
            .with_numbers(["x", "y"], projection.inverse_point(position))
            .with_numbers_unless(0.0, ["width", "height"], size)
            .with_if(object.rotation() != 0.0, "rotation", number(object.rotation().to_degrees()))
            .with_if(object.opacity() != 1.0, "opacity", number(object.opacity().into()))
            // Tiled would draw a tile with no size at its own size.
            .with_if(!object.visible() || (tile.is_some() && size.contains(&0.0)), "visible", false)
            .with_children(self.properties(Some(object.id()), object.properties()))
            .with_children(shape)
    }
}

/// A text object's tile is only a picture of its words.
fn tile_of(object: &Object) -> Option<tilewright_core::Tile> {
    object.tile().filter(|_| !matches!(object.shape(), Shape::Text { .. }))
}

fn text_element(text: &str, style: &Properties) -> Element {
    let attribute = |name: &'static str| {
        let value: Value = match style.get(name)? {
            Property::Bool(flag) => (*flag).into(),
            Property::Int(number) => (*number).into(),
            Property::Color(own) => color(*own).into(),
            other => other.to_string().into(),
        };
        Some((name, value))
    };
    let attributes = TEXT_STYLES.into_iter().filter_map(attribute).collect();
    Element { attributes, ..Element::new("text").with_body(Body::Text(text.into())) }
}
