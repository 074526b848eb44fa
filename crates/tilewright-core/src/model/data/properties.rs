//! Named, typed values.

use std::fmt::{self, Display};

use indexmap::IndexMap;

use crate::Id;
use crate::{Cell, Color};

/// Values by name, in the order in which they were first given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties(IndexMap<String, Property>);

impl Properties {
    /// The value with exactly this name.
    pub fn get(&self, name: &str) -> Option<&Property> {
        self.0.get(name)
    }

    /// Adds a value at the end, or replaces the one with that name where it stands and returns it.
    pub fn insert(&mut self, name: impl Into<String>, value: Property) -> Option<Property> {
        self.0.insert(name.into(), value)
    }

    /// The names and values in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Property)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// The number of values.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Of two values with one name, the later is kept.
impl<N: Into<String>> FromIterator<(N, Property)> for Properties {
    fn from_iter<I: IntoIterator<Item = (N, Property)>>(values: I) -> Self {
        Self(values.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }
}

/// One value among [`Properties`]. It displays in a short form meant for people.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Property {
    /// Left unset in the editor.
    #[default]
    Null,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A number with a fraction.
    Float(f64),
    /// Text of any number of lines.
    Text(String),
    /// A colour.
    Color(Color),
    /// A path. The loaders make a relative one start from the folder of the map or project.
    File(String),
    /// An object, which LDtk calls an entity.
    Object(Reference),
    /// One of a set of names.
    Enum {
        /// The name of the set.
        name: String,
        /// The one chosen.
        value: String,
    },
    /// A cell on the grid of the layer that holds the object.
    Point(Cell),
    /// A rectangle of a tileset's image: one tile, or several.
    Tile {
        /// The tileset's name.
        tileset: String,
        /// The top left corner, in pixels.
        origin: [u32; 2],
        /// The width and height, in pixels.
        size: [u32; 2],
    },
    /// Values in order.
    List(Vec<Property>),
    /// A value with members of its own.
    Class {
        /// The name of its class.
        name: String,
        /// The members that are set.
        members: Properties,
    },
}

impl Property {
    /// The value of a [`Bool`](Self::Bool).
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = *self { Some(value) } else { None }
    }

    /// The value of an [`Int`](Self::Int).
    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(value) = *self { Some(value) } else { None }
    }

    /// The value of a [`Float`](Self::Float) or an [`Int`](Self::Int).
    pub fn as_float(&self) -> Option<f64> {
        match *self {
            Self::Float(value) => Some(value),
            Self::Int(value) => Some(value as f64),
            _ => None,
        }
    }

    /// The value of a [`Text`](Self::Text), a [`File`](Self::File) or an [`Enum`](Self::Enum).
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(value) | Self::File(value) | Self::Enum { value, .. } => Some(value),
            _ => None,
        }
    }
}

impl Display for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("none"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value}"),
            Self::Text(value) | Self::File(value) | Self::Enum { value, .. } => f.write_str(value),
            Self::Color(Color { r, g, b, a: u8::MAX }) => write!(f, "#{r:02x}{g:02x}{b:02x}"),
            Self::Color(Color { r, g, b, a }) => write!(f, "#{r:02x}{g:02x}{b:02x}{a:02x}"),
            Self::Object(reference) => write!(f, "object {}", reference.object),
            Self::Point(Cell { x, y }) => write!(f, "{x},{y}"),
            Self::Tile { tileset, origin: [x, y], size: [width, height] } => {
                write!(f, "{width}x{height} at {x},{y} of {tileset}")
            }
            Self::List(values) => {
                write!(f, "[{}]", values.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Class { members, .. } => {
                let members = members.iter().map(|(name, value)| format!("{name}: {value}"));
                write!(f, "{{{}}}", members.collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// Points at an [`Object`](crate::Object), which may be in another level.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reference {
    object: Id,
    level: Option<Id>,
}

impl Reference {
    /// Points at an object of the same map.
    pub fn new(object: impl Into<Id>) -> Self {
        Self { object: object.into(), level: None }
    }

    /// Sets the [level](Self::level).
    #[must_use]
    pub fn with_level(self, level: impl Into<Id>) -> Self {
        Self { level: Some(level.into()), ..self }
    }

    /// The object's id.
    pub fn object(&self) -> &Id {
        &self.object
    }

    /// The id of the level that holds the object. Without one, it is in the same map.
    pub fn level(&self) -> Option<&Id> {
        self.level.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replaced_value_keeps_its_place() {
        let mut properties: Properties =
            [("b", Property::Int(1)), ("a", Property::Null)].into_iter().collect();
        assert_eq!(properties.insert("b", Property::Int(2)), Some(Property::Int(1)));
        assert!(properties.iter().eq([("b", &Property::Int(2)), ("a", &Property::Null)]));
    }

    #[test]
    fn nested_values_display_on_one_line() {
        let list = Property::List(vec![Property::Color(Color::rgb(1, 2, 255)), Property::Null]);
        let members = [("tints", list), ("door", Property::Object(Reference::new(7)))].into_iter().collect();
        let class = Property::Class { name: "Key".into(), members };
        assert_eq!(class.to_string(), "{tints: [#0102ff, none], door: object 7}");
    }
}
