//! A document as TMJ.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::cells;
use crate::export::document::{Body, Document, Element, number};

/// The JSON key of each list, and the elements that go in it.
const LISTS: [(&str, &[&str]); 4] = [
    ("tilesets", &["tileset"]),
    ("tiles", &["tile"]),
    ("objects", &["object"]),
    ("layers", &["layer", "objectgroup", "imagelayer", "group"]),
];

pub(super) fn write(out: &mut impl Write, document: &Document) -> io::Result<()> {
    element(out, document, &document.root, 0)?;
    writeln!(out)
}

fn element(out: &mut impl Write, document: &Document, it: &Element, depth: usize) -> io::Result<()> {
    let mut separator = "";
    let mut key = |out: &mut dyn Write, name: &str| {
        write!(out, "{}\n {:depth$}\"{name}\": ", std::mem::replace(&mut separator, ","), "")
    };
    write!(out, "{{")?;
    for (name, value) in members(it) {
        key(out, name)?;
        write!(out, "{value}")?;
    }
    for child in &it.children {
        match child.body {
            Body::Cells(layer) if document.is_compressed => {
                key(out, "data")?;
                write!(out, "\"")?;
                cells::base64_zlib(out, document, layer)?;
                write!(out, r#"", "encoding": "base64", "compression": "zlib""#)?;
            }
            Body::Cells(layer) => {
                key(out, "data")?;
                write!(out, "[")?;
                cells::csv(out, document, layer)?;
                write!(out, " {:depth$}]", "")?;
            }
            _ if (it.name, child.name) == ("tile", "objectgroup") => {
                key(out, child.name)?;
                element(out, document, child, depth + 1)?;
            }
            _ => {}
        }
    }
    for (list, names) in LISTS {
        let children = Vec::from_iter(it.children.iter().filter(|child| names.contains(&child.name)));
        // Some loaders expect these lists even when they are empty.
        let is_expected =
            matches!((it.name, list), ("map", "tilesets" | "layers") | ("objectgroup", "objects"));
        if it.name != "tile" && (is_expected || !children.is_empty()) {
            key(out, list)?;
            write!(out, "[")?;
            for (nth, child) in children.into_iter().enumerate() {
                write!(out, "{}", if nth == 0 { "" } else { ", " })?;
                element(out, document, child, depth + 1)?;
            }
            write!(out, "]")?;
        }
    }
    write!(out, "\n{:depth$}}}", "")
}

/// Its attributes, the defaults that JSON spells out, and the children that JSON has as plain values.
fn members(it: &Element) -> Vec<(&'static str, Value)> {
    let mut members = it.attributes.clone();
    let defaults: Vec<(_, Value)> = match it.name {
        "map" => vec![("type", "map".into())],
        "layer" | "objectgroup" | "imagelayer" | "group" => {
            let kind = if it.name == "layer" { "tilelayer" } else { it.name };
            vec![
                ("type", kind.into()),
                ("x", 0.into()),
                ("y", 0.into()),
                ("opacity", 1.into()),
                ("visible", true.into()),
            ]
        }
        "object" => {
            let numbers = ["width", "height", "rotation"].map(|name| (name, 0.into()));
            [("name", "".into()), ("type", "".into()), ("visible", true.into())]
                .into_iter()
                .chain(numbers)
                .collect()
        }
        "tileset" => vec![("margin", 0.into()), ("spacing", 0.into())],
        _ => Vec::new(),
    };
    members.extend(defaults.into_iter().filter(|(name, _)| it.get(name).is_none()));
    for child in &it.children {
        match (child.name, &child.body) {
            ("properties", _) => members.push((child.name, child.children.iter().map(property).collect())),
            ("animation", _) => members.push((child.name, child.children.iter().map(attributes).collect())),
            ("tileoffset", _) => members.push((child.name, attributes(child))),
            ("ellipse" | "capsule" | "point", _) => members.push((child.name, true.into())),
            ("image", _) => {
                let keys = [("image", "source"), ("imagewidth", "width"), ("imageheight", "height")];
                members
                    .extend(keys.into_iter().filter_map(|(key, name)| Some((key, child.get(name)?.clone()))));
            }
            (name, Body::Points(points)) => {
                members.push((
                    name,
                    points.iter().map(|&[x, y]| json!({"x": number(x), "y": number(y)})).collect(),
                ));
            }
            (name, Body::Text(text)) => {
                let mut style = attributes(child);
                style["text"] = text.as_str().into();
                members.push((name, style));
            }
            _ => {}
        }
    }
    members
}

fn attributes(it: &Element) -> Value {
    Value::Object(it.attributes.iter().map(|(name, value)| (name.to_string(), value.clone())).collect())
}

/// A property, or an item of a list.
fn property(it: &Element) -> Value {
    let mut property = attributes(it);
    property["value"] = value(it);
    property
}

/// As in Tiled, the members of a class have no types.
fn value(it: &Element) -> Value {
    match (it.get("value"), it.get("type").and_then(Value::as_str)) {
        (Some(value), _) => value.clone(),
        (None, Some("list")) => it.children.iter().map(property).collect(),
        (None, _) => {
            let members = it.children.iter().flat_map(|properties| &properties.children);
            Value::Object(
                members.filter_map(|it| Some((it.get("name")?.as_str()?.into(), value(it)))).collect(),
            )
        }
    }
}
