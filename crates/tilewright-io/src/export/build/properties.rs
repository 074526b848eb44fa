//! Classes and properties, in the types that Tiled has.

use serde_json::Value;
use tilewright_core::{Color, Id, Metadata, Properties, Property, Reference};

use super::Builder;
use crate::export::document::Element;
use crate::tiled::relocated;

/// The property that keeps an id which is not a number, under LDtk's name for it.
const TEXT_ID: &str = "iid";

impl Builder<'_> {
    /// `element` with the class and properties of a map, layer, group, tileset or tile.
    pub(super) fn described(&mut self, element: Element, metadata: &Metadata) -> Element {
        let key = if element.name == "tile" { "type" } else { "class" };
        let element = element.with_if(!metadata.class().is_empty(), key, metadata.class());
        element.with_children(self.properties(metadata.id(), metadata.properties()))
    }

    /// None if there is nothing to write.
    pub(super) fn properties(&mut self, id: Option<&Id>, properties: &Properties) -> Option<Element> {
        let id = match id {
            Some(Id::Text(id)) if properties.get(TEXT_ID).is_none() => Some(Property::Text(id.clone())),
            _ => None,
        };
        let all = properties.iter().chain(id.iter().map(|id| (TEXT_ID, id)));
        let elements =
            all.map(|(name, value)| self.typed(Element::new("property").with("name", name), name, value));
        Some(Element::new("properties").with_children(elements)).filter(|it| !it.children.is_empty())
    }

    /// `element` with the type and value of the property `name`, or of an item of it.
    fn typed(&mut self, element: Element, name: &str, value: &Property) -> Element {
        let mut changed = |how: &str, kind, value: Value| {
            self.tiler.warnings.add_of("property", name, how);
            (kind, value)
        };
        let (kind, plain): (&str, Value) = match value {
            Property::Bool(flag) => ("bool", (*flag).into()),
            &Property::Int(number) if i32::try_from(number).is_ok() => ("int", number.into()),
            Property::Int(number) => {
                changed("Tiled's ints have 32 bits, so it becomes text", "string", number.to_string().into())
            }
            &Property::Float(number) if number.is_finite() => ("float", number.into()),
            Property::Text(text) => ("string", text.as_str().into()),
            Property::Color(Color { r, g, b, a }) => {
                ("color", format!("#{a:02x}{r:02x}{g:02x}{b:02x}").into())
            }
            Property::File(file) => (
                "file",
                self.paths
                    .as_ref()
                    .map_or_else(|| file.clone(), |[from, to]| relocated(file, from, to))
                    .into(),
            ),
            // Of Tiled's types only a reference and a colour can be unset, and some loaders refuse such a colour.
            Property::Null => ("object", 0.into()),
            Property::Object(reference) => self.reference(name, reference),
            Property::Enum { name, value } => {
                return element
                    .with("type", "string")
                    .with("propertytype", name.as_str())
                    .with("value", value.as_str());
            }
            Property::List(items) => {
                let items = items.iter().map(|item| self.typed(Element::new("item"), name, item));
                return element.with("type", "list").with_children(items);
            }
            Property::Class { name, members } => return self.class(element, name, members),
            Property::Point(cell) => {
                let (x, y) =
                    (i64::from(cell.x) - self.window.cells.x0, i64::from(cell.y) - self.window.cells.y0);
                let members = [("x", Property::Int(x)), ("y", Property::Int(y))];
                return self.class(element, "Point", &members.into_iter().collect());
            }
            Property::Tile { tileset, origin: [x, y], size: [width, height] } => {
                self.tiler.warnings.add_of(
                    "property",
                    name,
                    "it names a rectangle of the source's image, and not of an exported sheet",
                );
                let numbers = [("x", x), ("y", y), ("width", width), ("height", height)];
                let numbers = numbers.map(|(name, number)| (name, Property::Int((*number).into())));
                let members = [("tileset", Property::Text(tileset.clone()))].into_iter().chain(numbers);
                return self.class(element, "Tile", &members.collect());
            }
            other => {
                changed("Tiled has no such value, so it becomes text", "string", other.to_string().into())
            }
        };
        element.with("type", kind).with("value", plain)
    }

    fn class(&mut self, element: Element, name: &str, members: &Properties) -> Element {
        element.with("type", "class").with("propertytype", name).with_children(self.properties(None, members))
    }

    fn reference(&mut self, name: &str, reference: &Reference) -> (&'static str, Value) {
        let is_here = reference.level().is_none_or(|level| self.map.metadata().id() == Some(level));
        match (self.objects.number_of(reference.object()).filter(|_| is_here), reference.object()) {
            (Some(number), _) => ("object", number.into()),
            (None, Id::Text(id)) => {
                self.tiler.warnings.add_of(
                    "property",
                    name,
                    "its object is not in the same map, so it becomes that object's `iid` as text",
                );
                ("string", id.as_str().into())
            }
            (None, _) => {
                self.tiler.warnings.add_of(
                    "property",
                    name,
                    "its object is not in the export, so it is unset",
                );
                ("object", 0.into())
            }
        }
    }
}
