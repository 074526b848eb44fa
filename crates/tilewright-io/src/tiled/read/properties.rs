//! Custom properties.

use tilewright_core::{Metadata, Properties, Property, Reference};

use super::{Reader, color};
use crate::error::excerpt;
use crate::tiled::markup::{Element, truth, whole};

impl Reader<'_> {
    /// The class and the properties.
    pub(super) fn metadata(&mut self, element: &Element<'_>) -> Metadata {
        self.has_classes |= element.get("class").is_some();
        Metadata::default().with_class(element.string("class")).with_properties(self.properties(element))
    }

    pub fn properties(&mut self, element: &Element<'_>) -> Properties {
        element.all(&["property"]).map(|property| (property.string("name"), self.value(property))).collect()
    }

    /// Of a property, or of an item in a list.
    fn value(&mut self, element: &Element<'_>) -> Property {
        // Text of several lines is the element's content.
        let text = element.get("value").unwrap_or(&element.text);
        let (kind, custom_type) = (element.get("type").unwrap_or("string"), element.get("propertytype"));
        let value = match kind {
            "class" => {
                self.has_classes = true;
                let name = custom_type.unwrap_or_default().into();
                Some(Property::Class { name, members: self.properties(element) })
            }
            "list" => Some(Property::List(element.all(&["item"]).map(|item| self.value(item)).collect())),
            _ => scalar(kind, custom_type, text),
        };
        value.unwrap_or_else(|| {
            let (shown, kind) = (excerpt(text), excerpt(kind));
            self.warn(element.line, format!("\"{shown}\" cannot be read as `{kind}`, and is kept as text"));
            Property::Text(text.into())
        })
    }
}

/// `text` as a value of a `kind` that has no members. `custom_type` names its enum.
pub(in crate::tiled) fn scalar(kind: &str, custom_type: Option<&str>, text: &str) -> Option<Property> {
    match kind {
        "string" => Some(match custom_type {
            Some(name) => Property::Enum { name: name.into(), value: text.into() },
            None => Property::Text(text.into()),
        }),
        "file" => Some(Property::File(text.into())),
        "int" if text.is_empty() => Some(Property::Int(0)),
        "float" if text.is_empty() => Some(Property::Float(0.0)),
        "bool" if text.is_empty() => Some(Property::Bool(false)),
        "color" | "object" if text.is_empty() => Some(Property::Null),
        "int" => whole(text).map(Property::Int),
        "float" => text.trim().parse().ok().map(Property::Float),
        "bool" => truth(text).map(Property::Bool),
        "color" => text.strip_prefix('#').and_then(color).map(Property::Color),
        "object" => whole(text).and_then(|id| u32::try_from(id).ok()).map(|id| match id {
            0 => Property::Null,
            id => Property::Object(Reference::new(id)),
        }),
        _ => None,
    }
}
