//! Metadata, objects and properties in a note.

use serde::{Deserialize, Serialize};
use tilewright_core::{Cell, Id, MapPoint, Metadata, Object, Properties, Property, Reference, Shape};

use crate::limits;
use crate::world::codes::{Decoder, Encoder};
use crate::world::description::{cannot_hold, channels, color, is_default, not_valid};
use crate::world::error::{Fault, Result};

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(in crate::world) struct MetadataNote {
    #[serde(skip_serializing_if = "is_default")]
    id: Option<IdNote>,
    #[serde(skip_serializing_if = "is_default")]
    class: String,
    #[serde(skip_serializing_if = "is_default")]
    properties: Members,
    #[serde(skip_serializing_if = "is_default")]
    collision: Vec<ObjectNote>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum IdNote {
    Number(u32),
    Text(String),
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ObjectNote {
    id: IdNote,
    name: String,
    class: String,
    shape: ShapeNote,
    properties: Members,
    position: [f64; 2],
    size: [f64; 2],
    anchor: [f64; 2],
    rotation: f64,
    tile: Option<u64>,
    visible: bool,
    opacity: f32,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ShapeNote {
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Polygon(Vec<[f64; 2]>),
    Polyline(Vec<[f64; 2]>),
    Text(String, Members),
}

type Members = Vec<(String, ValueNote)>;

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ValueNote {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    Color([u8; 4]),
    File(String),
    Object(IdNote, Option<IdNote>),
    Enum(String, String),
    Point(i32, i32),
    Tile(String, [u32; 2], [u32; 2]),
    List(Vec<ValueNote>),
    Class(String, Members),
}

impl MetadataNote {
    /// Without an encoder, no shape may have a tile.
    pub fn of(metadata: &Metadata, encoder: Option<&Encoder>) -> Result<Self> {
        Ok(Self {
            id: metadata.id().map(IdNote::of).transpose()?,
            class: metadata.class().into(),
            properties: members(metadata.properties(), 0)?,
            collision: metadata
                .collision()
                .iter()
                .map(|it| ObjectNote::of(it, encoder))
                .collect::<Result<_>>()?,
        })
    }

    pub fn metadata(self, decoder: Option<&Decoder>) -> Result<Metadata> {
        let collision =
            self.collision.into_iter().map(|note| note.object(decoder)).collect::<Result<Vec<_>>>()?;
        let metadata = self.id.into_iter().fold(Metadata::default(), Metadata::with_id);
        Ok(metadata
            .with_class(self.class)
            .with_properties(properties(self.properties))
            .with_collision(collision))
    }
}

impl IdNote {
    pub fn of(id: &Id) -> Result<Self> {
        match id {
            Id::Number(number) => Ok(Self::Number(*number)),
            Id::Text(text) => Ok(Self::Text(text.clone())),
            other => Err(cannot_hold(other)),
        }
    }
}

impl From<IdNote> for Id {
    fn from(note: IdNote) -> Self {
        match note {
            IdNote::Number(number) => Self::Number(number),
            IdNote::Text(text) => Self::Text(text),
        }
    }
}

impl ObjectNote {
    pub fn of(object: &Object, encoder: Option<&Encoder>) -> Result<Self> {
        let homeless = || Fault::invalid("a world file cannot hold a collision shape that has a tile");
        Ok(Self {
            id: IdNote::of(object.id())?,
            name: object.name().into(),
            class: object.class().into(),
            shape: ShapeNote::of(object.shape())?,
            properties: members(object.properties(), 0)?,
            position: [object.position().x, object.position().y],
            size: object.size(),
            anchor: object.anchor(),
            rotation: object.rotation(),
            tile: object.tile().map(|tile| encoder.ok_or_else(homeless)?.tile(tile)).transpose()?,
            visible: object.visible(),
            opacity: object.opacity(),
        })
    }

    pub fn object(self, decoder: Option<&Decoder>) -> Result<Object> {
        Ok(Object::new(self.id, MapPoint::new(self.position[0], self.position[1]))
            .with_name(self.name)
            .with_class(self.class)
            .with_shape(self.shape.into())
            .with_properties(properties(self.properties))
            .with_size(self.size)
            .with_anchor(self.anchor)
            .with_rotation(self.rotation)
            .with_tile(self.tile.map(|code| decoder.ok_or_else(not_valid)?.tile(code)).transpose()?)
            .with_visible(self.visible)
            .with_opacity(self.opacity))
    }
}

impl ShapeNote {
    pub fn of(shape: &Shape) -> Result<Self> {
        Ok(match shape {
            Shape::Rectangle => Self::Rectangle,
            Shape::Ellipse => Self::Ellipse,
            Shape::Capsule => Self::Capsule,
            Shape::Point => Self::Point,
            Shape::Polygon(points) => Self::Polygon(points.clone()),
            Shape::Polyline(points) => Self::Polyline(points.clone()),
            Shape::Text { text, style } => Self::Text(text.clone(), members(style, 0)?),
            other => return Err(cannot_hold(other)),
        })
    }
}

impl From<ShapeNote> for Shape {
    fn from(note: ShapeNote) -> Self {
        match note {
            ShapeNote::Rectangle => Self::Rectangle,
            ShapeNote::Ellipse => Self::Ellipse,
            ShapeNote::Capsule => Self::Capsule,
            ShapeNote::Point => Self::Point,
            ShapeNote::Polygon(points) => Self::Polygon(points),
            ShapeNote::Polyline(points) => Self::Polyline(points),
            ShapeNote::Text(text, style) => Self::Text { text, style: properties(style) },
        }
    }
}

fn members(properties: &Properties, depth: usize) -> Result<Members> {
    properties.iter().map(|(name, property)| Ok((name.into(), ValueNote::of(property, depth)?))).collect()
}

fn properties(members: Members) -> Properties {
    members.into_iter().map(|(name, note)| (name, note.into())).collect()
}

impl ValueNote {
    pub fn of(property: &Property, depth: usize) -> Result<Self> {
        // What is saved must load again.
        if depth > limits::SAVED_NESTING {
            return Err(Fault::invalid(format!("properties nest more than {} deep", limits::SAVED_NESTING)));
        }
        Ok(match property {
            Property::Null => Self::Null,
            Property::Bool(value) => Self::Bool(*value),
            Property::Int(value) => Self::Int(*value),
            Property::Float(value) => Self::Float(*value),
            Property::Text(text) => Self::Text(text.clone()),
            Property::Color(color) => Self::Color(channels(*color)),
            Property::File(path) => Self::File(path.clone()),
            Property::Object(it) => {
                Self::Object(IdNote::of(it.object())?, it.level().map(IdNote::of).transpose()?)
            }
            Property::Enum { name, value } => Self::Enum(name.clone(), value.clone()),
            Property::Point(cell) => Self::Point(cell.x, cell.y),
            Property::Tile { tileset, origin, size } => Self::Tile(tileset.clone(), *origin, *size),
            Property::List(all) => {
                Self::List(all.iter().map(|it| Self::of(it, depth + 1)).collect::<Result<_>>()?)
            }
            Property::Class { name, members: own } => Self::Class(name.clone(), members(own, depth + 1)?),
            other => return Err(cannot_hold(other)),
        })
    }
}

impl From<ValueNote> for Property {
    fn from(note: ValueNote) -> Self {
        match note {
            ValueNote::Null => Self::Null,
            ValueNote::Bool(value) => Self::Bool(value),
            ValueNote::Int(value) => Self::Int(value),
            ValueNote::Float(value) => Self::Float(value),
            ValueNote::Text(text) => Self::Text(text),
            ValueNote::Color(channels) => Self::Color(color(channels)),
            ValueNote::File(path) => Self::File(path),
            ValueNote::Object(id, level) => {
                Self::Object(level.into_iter().fold(Reference::new(id), Reference::with_level))
            }
            ValueNote::Enum(name, value) => Self::Enum { name, value },
            ValueNote::Point(x, y) => Self::Point(Cell::new(x, y)),
            ValueNote::Tile(tileset, origin, size) => Self::Tile { tileset, origin, size },
            ValueNote::List(all) => Self::List(all.into_iter().map(Self::from).collect()),
            ValueNote::Class(name, members) => Self::Class { name, members: properties(members) },
        }
    }
}
