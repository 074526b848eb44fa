//! The fields of levels and entities into properties.

use std::collections::HashMap;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::value::RawValue;
use tilewright_core::{Cell, Properties, Property, Reference};

use super::Reporter;
use super::schema::{Definitions, EntityRef, Field, HexColor, Point, TileRect, Tileset};
use crate::error::excerpt;
use crate::{LoadError, limits};

pub(super) struct Fields<'a> {
    tilesets: HashMap<u32, &'a Tileset>,
    /// Counted against a limit, since a value takes far more memory than its text.
    values: usize,
}

impl<'a> Fields<'a> {
    pub fn new(definitions: &'a Definitions) -> Self {
        Self {
            tilesets: definitions.tilesets.iter().map(|tileset| (tileset.uid, tileset)).collect(),
            values: 0,
        }
    }

    pub fn properties(
        &mut self,
        fields: &[Field],
        reporter: &mut Reporter<'_>,
    ) -> Result<Properties, LoadError> {
        let mut properties = Properties::default();
        for Field { identifier, kind, value, .. } in fields {
            let json = value.as_deref().map_or("null", RawValue::get);
            self.count(1 + read::<Vec<IgnoredAny>>(json).map_or(0, |list| list.len()), reporter)?;
            let property = self.property(kind, json, reporter).unwrap_or_else(|| {
                let (name, kind) = (excerpt(identifier), excerpt(kind));
                reporter
                    .warn(format!("field \"{name}\" cannot be read as {kind}, so it is kept as JSON text"));
                Property::Text(json.into())
            });
            properties.insert(identifier, property);
        }
        Ok(properties)
    }

    pub fn count(&mut self, values: usize, reporter: &Reporter<'_>) -> Result<(), LoadError> {
        self.values += values;
        reporter.check_count(self.values, limits::LDTK_VALUES, "entities and values of fields")
    }

    fn property(&self, kind: &str, json: &str, reporter: &mut Reporter<'_>) -> Option<Property> {
        let Some(kind) = kind.strip_prefix("Array<").and_then(|kind| kind.strip_suffix('>')) else {
            return self.single(kind, json, reporter);
        };
        let Some(list) = serde_json::from_str::<Option<Vec<&RawValue>>>(json).ok()? else {
            return Some(Property::Null);
        };
        list.iter()
            .map(|item| self.single(kind, item.get(), reporter))
            .collect::<Option<_>>()
            .map(Property::List)
    }

    fn single(&self, kind: &str, json: &str, reporter: &mut Reporter<'_>) -> Option<Property> {
        Some(match kind {
            _ if json == "null" => Property::Null,
            "Bool" => Property::Bool(read(json)?),
            "Int" => Property::Int(read(json)?),
            "Float" => Property::Float(read(json)?),
            "String" | "Multilines" => Property::Text(read(json)?),
            "FilePath" => Property::File(read(json)?),
            "Color" => Property::Color(read::<HexColor>(json)?.0),
            "Point" => read(json).map(|Point { cx, cy }| Property::Point(Cell::new(cx, cy)))?,
            "Tile" => self.tile(json, reporter)?,
            "EntityRef" => {
                let EntityRef { entity_iid, level_iid } = read(json)?;
                Property::Object(Reference::new(entity_iid.as_str()).with_level(level_iid.as_str()))
            }
            _ => Property::Enum { name: name(enum_name(kind)?), value: read(json)? },
        })
    }

    /// A tile that has no image is null.
    pub fn tile(&self, json: &str, reporter: &mut Reporter<'_>) -> Option<Property> {
        let rect: TileRect = read(json)?;
        let [x, y, width, height] = rect.src_rect.unwrap_or([rect.x, rect.y, rect.w, rect.h]);
        let Tileset { identifier, rel_path, .. } = self.tilesets.get(&rect.tileset_uid)?;
        if rel_path.as_deref().is_none_or(str::is_empty) {
            reporter.warn(format!(
                "tileset \"{}\" has no image file (LDtk's own icons have none), so entities and fields lose its tiles",
                excerpt(identifier)
            ));
            return Some(Property::Null);
        }
        Some(Property::Tile { tileset: name(identifier), origin: [x, y], size: [width, height] })
    }
}

/// A name that is copied into many values, and so must not be of any length.
pub(super) fn name(text: &str) -> String {
    text[..text.floor_char_boundary(limits::LDTK_NAME_BYTES)].into()
}

pub(super) fn texts(texts: &[String]) -> Property {
    Property::List(texts.iter().cloned().map(Property::Text).collect())
}

fn read<T: DeserializeOwned>(json: &str) -> Option<T> {
    serde_json::from_str(json).ok()
}

fn enum_name(kind: &str) -> Option<&str> {
    let dotted = kind.strip_prefix("LocalEnum.").or_else(|| kind.strip_prefix("ExternEnum."));
    dotted.or_else(|| kind.strip_prefix("Enum(")?.strip_suffix(')'))
}
