//! TMJ, TSJ, TJ and worlds into the elements that their XML would give.
//!
//! Values stay slices of the file until they are looked into. That gives each element its line, and leaves an
//! array of cells as text.

use std::borrow::Cow;
use std::fmt;

use indexmap::IndexMap;
use serde::de::{self, Deserializer as _, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::{Budget, Builder, Element, Fault};
use crate::limits;

/// More members than this would pass the budget in any case.
const MOST_MEMBERS: usize = limits::MARKUP_BYTES as usize / Budget::ELEMENT;

/// The text of one valid JSON value.
type Raw<'a> = &'a str;
type Fields<'a> = IndexMap<Cow<'a, str>, Raw<'a>>;

pub(super) fn parse<'a>(builder: &mut Builder<'a, '_>, kind: &'static str) -> Result<Element<'a>, Fault> {
    let root: &RawValue = serde_json::from_str(builder.text).map_err(|error| {
        let hint = if error.is_eof() { ": the file may be cut short" } else { "" };
        Fault::new(error.line(), format!("this is not valid JSON: {error}{hint}"))
    })?;
    if let Some(offset) = first_too_deep(builder.text) {
        return Err(Fault::too_deep(builder.line_at(offset)));
    }
    builder.typed(kind, root.get(), 0)
}

/// The place of a bracket that is surely past the limit of nesting. Each level of elements reads all that is
/// inside it, so finding that out by building them would read a hostile file a hundred times.
fn first_too_deep(json: &str) -> Option<usize> {
    const MOST_BRACKETS: usize = 3 * limits::NESTING;
    let (mut depth, mut in_string, mut escaped) = (0, false, false);
    json.bytes().position(|byte| {
        match (byte, in_string) {
            _ if escaped => escaped = false,
            (b'\\', _) => escaped = true,
            (b'"', _) => in_string = !in_string,
            (b'[' | b'{', false) => depth += 1,
            (b']' | b'}', false) => depth -= 1,
            _ => {}
        }
        depth > MOST_BRACKETS
    })
}

/// The element that each member of a list becomes.
fn member_of(list: &str) -> Option<&'static str> {
    Some(match list {
        "animation" => "frame",
        "colors" => "wangcolor",
        "cornercolors" => "wangcornercolor",
        "edgecolors" => "wangedgecolor",
        "maps" => "map",
        "objects" => "object",
        "patterns" => "pattern",
        "terrains" => "terrain",
        "tiles" => "tile",
        "tilesets" => "tileset",
        "wangsets" => "wangset",
        "wangtiles" => "wangtile",
        _ => return None,
    })
}

impl<'a> Builder<'a, '_> {
    /// An object whose `type`, if it has one, is the name of its element.
    fn typed(&mut self, default: &'static str, raw: Raw<'a>, depth: usize) -> Result<Element<'a>, Fault> {
        let mut fields = self.fields(raw)?;
        let name = fields.shift_remove("type").map(|name| self.scalar(name)).transpose()?;
        let name = name.filter(|name| name != "tilelayer").unwrap_or(default.into());
        self.with_fields(name, raw, fields, depth)
    }

    fn named(&mut self, name: Cow<'a, str>, raw: Raw<'a>, depth: usize) -> Result<Element<'a>, Fault> {
        let fields = self.fields(raw)?;
        self.with_fields(name, raw, fields, depth)
    }

    fn with_fields(
        &mut self,
        name: Cow<'a, str>,
        raw: Raw<'a>,
        mut fields: Fields<'a>,
        depth: usize,
    ) -> Result<Element<'a>, Fault> {
        let line = self.line_of(raw);
        let mut element = self.element(name, line, depth)?;
        fields.retain(|_, value| *value != "null");
        self.take_image(&mut element, &mut fields)?;
        self.take_cells(&mut element, &mut fields, depth + 1)?;
        let [types, tile_types] = ["propertytypes", "tilepropertytypes"].map(|key| fields.shift_remove(key));
        for (key, value) in fields {
            match (&*key, value.as_bytes()[0]) {
                ("properties", _) => self.add_properties(&mut element, value, types, depth + 1)?,
                ("tileproperties", b'{') => self.add_tile_properties(&mut element, value, tile_types)?,
                ("ellipse" | "capsule" | "point", b't') => element.children.push(self.element(key, line, 0)?),
                ("ellipse" | "capsule" | "point", b'f') => {}
                ("text", b'"') => {
                    let text = self.scalar(value)?;
                    self.append(&mut element, text)?;
                }
                (_, b'[') => self.add_list(&mut element, key, value, depth + 1)?,
                // Before Tiled 1.2 the keys were the tiles' ids.
                ("tiles", b'{') => {
                    for (id, tile) in self.fields(value)? {
                        let mut tile = self.named("tile".into(), tile, depth + 1)?;
                        self.set(&mut tile, "id", id)?;
                        element.children.push(tile);
                    }
                }
                (_, b'{') => element.children.push(self.named(key, value, depth + 1)?),
                _ => self.copy(&mut element, key, value)?,
            }
        }
        Ok(element)
    }

    fn add_list(
        &mut self,
        parent: &mut Element<'a>,
        key: Cow<'a, str>,
        list: Raw<'a>,
        depth: usize,
    ) -> Result<(), Fault> {
        let child = match (&*key, member_of(&key)) {
            ("wangid" | "terrain", _) => return self.set(parent, key, inside(list)),
            ("polygon" | "polyline", _) => {
                let mut points = String::new();
                for (_, point) in self.members(list)? {
                    let point = self.fields(point)?;
                    let [x, y] = ["x", "y"].map(|axis| point.get(axis).copied().unwrap_or("0"));
                    points.extend([x, ",", y, " "]);
                }
                let mut shape = self.element(key, parent.line, depth)?;
                self.set(&mut shape, "points", points)?;
                shape
            }
            ("layers", name) | (_, name @ Some(_)) => {
                for (_, member) in self.members(list)? {
                    parent.children.push(match name {
                        Some(name) => self.named(name.into(), member, depth)?,
                        None => self.typed("layer", member, depth)?,
                    });
                }
                return Ok(());
            }
            _ => self.element(key, parent.line, depth)?,
        };
        parent.children.push(child);
        Ok(())
    }

    fn take_image(&mut self, parent: &mut Element<'a>, fields: &mut Fields<'a>) -> Result<(), Fault> {
        let names = [
            ("image", "source"),
            ("transparentcolor", "trans"),
            ("imagewidth", "width"),
            ("imageheight", "height"),
        ];
        if let Some(line) = fields.get("image").map(|source| self.line_of(source)) {
            let mut image = self.element("image".into(), line, 0)?;
            for (key, name) in names {
                if let Some(value) = fields.shift_remove(key) {
                    self.copy(&mut image, name.into(), value)?;
                }
            }
            parent.children.push(image);
        }
        Ok(())
    }

    fn take_cells(
        &mut self,
        parent: &mut Element<'a>,
        fields: &mut Fields<'a>,
        depth: usize,
    ) -> Result<(), Fault> {
        if parent.name == "chunk" {
            return self.take_data(parent, fields);
        }
        if parent.name != "layer" {
            return Ok(());
        }
        let mut data = self.element("data".into(), parent.line, 0)?;
        self.copy(&mut data, "encoding".into(), fields.shift_remove("encoding").unwrap_or("\"csv\""))?;
        if let Some(compression) = fields.shift_remove("compression") {
            self.copy(&mut data, "compression".into(), compression)?;
        }
        self.take_data(&mut data, fields)?;
        if let Some(chunks) = fields.shift_remove("chunks") {
            for (_, chunk) in self.members(chunks)? {
                data.children.push(self.named("chunk".into(), chunk, depth + 1)?);
            }
        }
        parent.children.push(data);
        Ok(())
    }

    fn take_data(&mut self, element: &mut Element<'a>, fields: &mut Fields<'a>) -> Result<(), Fault> {
        if let Some(cells) = fields.shift_remove("data") {
            element.text = if cells.starts_with('[') { inside(cells).into() } else { self.scalar(cells)? };
        }
        Ok(())
    }

    /// `properties` is a list, or before Tiled 1.2 and in a class an object, whose `types` may be given apart.
    fn add_properties(
        &mut self,
        parent: &mut Element<'a>,
        properties: Raw<'a>,
        types: Option<Raw<'a>>,
        depth: usize,
    ) -> Result<(), Fault> {
        let types = self.fields(types.unwrap_or("{}"))?;
        for (name, value) in self.members(properties)? {
            let fields = match name {
                Some(name) => {
                    let kind = types.get(&self.scalar(name)?).map(|&kind| ("type".into(), kind));
                    [("name".into(), name), ("value".into(), value)].into_iter().chain(kind).collect()
                }
                None => self.fields(value)?,
            };
            parent.children.push(self.property("property", value, fields, depth)?);
        }
        Ok(())
    }

    fn property(
        &mut self,
        name: &'static str,
        raw: Raw<'a>,
        mut fields: Fields<'a>,
        depth: usize,
    ) -> Result<Element<'a>, Fault> {
        let line = self.line_of(raw);
        let mut property = self.element(name.into(), line, depth)?;
        let value = fields.shift_remove("value").filter(|value| *value != "null").unwrap_or("\"\"");
        let kind = match value.as_bytes()[0] {
            b'{' => self.add_properties(&mut property, value, None, depth + 1).map(|()| "\"class\""),
            b'[' => self.add_items(&mut property, value, depth + 1).map(|()| "\"list\""),
            first => self.copy(&mut property, "value".into(), value).map(|()| match first {
                b'"' => "\"string\"",
                b't' | b'f' => "\"bool\"",
                _ if value.contains(['.', 'e', 'E']) => "\"float\"",
                _ => "\"int\"",
            }),
        };
        fields.entry("type".into()).or_insert(kind?);
        fields.into_iter().try_for_each(|(key, value)| self.copy(&mut property, key, value))?;
        Ok(property)
    }

    fn add_items(&mut self, list: &mut Element<'a>, items: Raw<'a>, depth: usize) -> Result<(), Fault> {
        for (_, item) in self.members(items)? {
            let typed = item.starts_with('{').then(|| self.fields(item)).transpose()?;
            let typed = typed.filter(|fields| fields.contains_key("type") && fields.contains_key("value"));
            let fields = typed.unwrap_or_else(|| Fields::from([("value".into(), item)]));
            list.children.push(self.property("item", item, fields, depth)?);
        }
        Ok(())
    }

    /// Before Tiled 1.2 these lay apart from the rest of each tile.
    fn add_tile_properties(
        &mut self,
        tileset: &mut Element<'a>,
        tiles: Raw<'a>,
        types: Option<Raw<'a>>,
    ) -> Result<(), Fault> {
        let types = self.fields(types.unwrap_or("{}"))?;
        for (id, properties) in self.fields(tiles)? {
            let mut tile = self.element("tile".into(), tileset.line, 0)?;
            self.add_properties(&mut tile, properties, types.get(&id).copied(), 1)?;
            self.set(&mut tile, "id", id)?;
            tileset.children.push(tile);
        }
        Ok(())
    }

    fn copy(&mut self, element: &mut Element<'a>, name: Cow<'a, str>, value: Raw<'a>) -> Result<(), Fault> {
        let value = self.scalar(value)?;
        self.set(element, name, value)
    }

    /// A string without its quotes and escapes, or any other value as it is written.
    fn scalar(&mut self, raw: Raw<'a>) -> Result<Cow<'a, str>, Fault> {
        if !raw.starts_with('"') {
            return Ok(raw.into());
        }
        if !raw.contains('\\') {
            return Ok(inside(raw).into());
        }
        let text: Result<String, _> = serde_json::from_str(raw);
        text.map(Cow::from)
            .map_err(|_| Fault::new(self.line_of(raw), "a string has an escape that is not valid"))
    }

    fn fields(&mut self, object: Raw<'a>) -> Result<Fields<'a>, Fault> {
        if !object.starts_with('{') {
            return Err(Fault::new(self.line_of(object), "a JSON object should be here"));
        }
        let members = self.members(object)?.into_iter();
        members.map(|(key, value)| Ok((self.scalar(key.unwrap_or_default())?, value))).collect()
    }

    /// The values in an array, or the keys and values in an object.
    fn members(&mut self, raw: Raw<'a>) -> Result<Vec<(Option<Raw<'a>>, Raw<'a>)>, Fault> {
        let members = serde_json::Deserializer::from_str(raw).deserialize_any(Members);
        members.map_err(|_| {
            Fault::new(self.line_of(raw), format!("a list with up to {MOST_MEMBERS} members should be here"))
        })
    }

    /// `raw` is a slice of the file.
    fn line_of(&mut self, raw: Raw<'a>) -> usize {
        self.line_at(raw.as_ptr().addr().saturating_sub(self.text.as_ptr().addr()))
    }
}

/// Without the brackets or quotes.
fn inside(raw: &str) -> &str {
    &raw[1..raw.len() - 1]
}

struct Members;

impl Members {
    fn collect<T, E: de::Error>(mut next: impl FnMut() -> Result<Option<T>, E>) -> Result<Vec<T>, E> {
        let members = std::iter::from_fn(|| next().transpose()).take(MOST_MEMBERS + 1);
        let members: Vec<T> = members.collect::<Result<_, _>>()?;
        if members.len() > MOST_MEMBERS { Err(E::custom("too many members")) } else { Ok(members) }
    }
}

impl<'a> Visitor<'a> for Members {
    type Value = Vec<(Option<Raw<'a>>, Raw<'a>)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut array: A) -> Result<Self::Value, A::Error> {
        Self::collect(|| Ok(array.next_element::<&RawValue>()?.map(|value| (None, value.get()))))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let entry = |(key, value): (&'a RawValue, &'a RawValue)| (Some(key.get()), value.get());
        Self::collect(|| Ok(object.next_entry()?.map(entry)))
    }
}
