//! The [`Syntax`] of TMJ.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::value::RawValue;
use tilewright_core::area::Area;

use super::block::{self, Format};
use super::outline::{Attribute, Attributes, Node, Scalar, Syntax};
use crate::patch::{Document, Splice};

pub(super) struct Json;

impl Syntax for Json {
    const RECORDS_BOUNDS: bool = true;

    fn outline(document: &Document) -> Result<Node, String> {
        node(document, document.text.trim(), "map").map_err(|error| error.to_string())
    }

    fn data(layer: &Node) -> Option<&Node> {
        Some(layer)
    }

    fn format(data: &Node) -> Format {
        Format::named(data.get("encoding").or(Some("csv")), data.get("compression"))
    }

    fn has_cells(document: &Document, node: &Node) -> bool {
        node.content.clone().is_some_and(|content| !document.text[content].trim_start().is_empty())
    }

    fn set(document: &Document, node: &Node, name: &str, value: &Scalar) -> Result<Splice, String> {
        Ok(set_raw(document, node, name, &spelled(value)))
    }

    fn insert(document: &Document, parent: &Node, position: usize, children: &[String]) -> Splice {
        let text = children.join(",\n");
        let Some(neighbor) = parent.children.get(position.saturating_sub(1)).map(|it| &it.span) else {
            let list = format!("[\n {}]", text.replace('\n', "\n "));
            return set_raw(document, parent, list_in(&parent.name), &list);
        };
        let gap =
            if is_one_line(document, neighbor) { String::new() } else { document.line_break(neighbor.end) };
        match position {
            0 => (neighbor.start..neighbor.start, indented(&(text + ",\n"), &gap)),
            _ => (neighbor.end..neighbor.end, indented(&format!(",\n{text}"), &gap)),
        }
    }

    fn remove(_: &Document, parent: &Node, position: usize) -> Splice {
        let own = parent.children[position].span.clone();
        let range = match (position.checked_sub(1), parent.children.get(position + 1)) {
            (Some(previous), _) => parent.children[previous].span.end..own.end,
            (None, Some(next)) => own.start..next.span.start,
            (None, None) => own,
        };
        (range, String::new())
    }

    fn layer(_: &Document, mut attributes: Attributes, format: Format) -> Result<String, String> {
        let names =
            format.names().into_iter().filter(|_| format != Format::Csv).chain([("type", "tilelayer")]);
        attributes.extend(names.map(|(name, value)| (name, Scalar::Text(value.into()))));
        // Tiled has no defaults for these in JSON.
        attributes.extend([("opacity", 1), ("x", 0), ("y", 0)].map(|(name, it)| (name, Scalar::number(it))));
        attributes.push(("visible", Scalar::Flag(true)));
        Ok(object(attributes.iter().map(|(name, value)| (*name, spelled(value)))))
    }

    fn chunk(area: Area, format: Format, gids: &[u32]) -> String {
        let numbers =
            [("height", area.y1 - area.y0), ("width", area.x1 - area.x0), ("x", area.x0), ("y", area.y0)];
        let numbers = numbers.map(|(name, number)| (name, number.to_string()));
        object([("data", cells(format, area.width(), gids))].into_iter().chain(numbers))
    }

    fn fill(document: &Document, data: &Node, width: usize, gids: &[u32]) -> Splice {
        set_raw(document, data, "data", &cells(Self::format(data), width, gids))
    }

    fn patch_cells(
        document: &Document,
        content: Range<usize>,
        format: Format,
        area: Area,
        edits: impl Iterator<Item = (usize, u32)>,
    ) -> Result<Splice, String> {
        let text = &document.text[content.clone()];
        let Format::Base64(compression) = format else {
            return Ok((content, block::patch_csv(text, text.as_bytes(), edits)));
        };
        let string = content.start - 1..content.end + 1;
        let old: String =
            serde_json::from_str(&document.text[string.clone()]).map_err(|it| it.to_string())?;
        let new = spelled(&Scalar::Text(block::patch_base64(old.trim(), compression, area, edits)?));
        // Tiled escapes slashes, and an uncompressed layer then changes only where its cells do.
        Ok((string, if text.contains("\\/") { new.replace('/', "\\/") } else { new }))
    }
}

/// The object `raw`, whose `type` is its name if it has one.
fn node(document: &Document, raw: &str, default_name: &str) -> serde_json::Result<Node> {
    let members: BTreeMap<String, &RawValue> = serde_json::from_str(raw)?;
    let span = document.span_of(raw);
    let mut node = Node { attributes_end: span.start + 1, span, ..Node::default() };
    for (name, raw) in &members {
        let (raw, span) = (raw.get(), document.span_of(raw.get()));
        let value = match (&**name, raw.as_bytes()[0]) {
            ("data", b'[' | b'"') => {
                node.content = Some(span.start + 1..span.end - 1);
                String::new()
            }
            (_, b'"') => serde_json::from_str(raw)?,
            (_, b'[' | b'{' | b'n') => String::new(),
            _ => raw.into(),
        };
        node.attributes_end = node.attributes_end.max(span.end);
        node.attributes.push(Attribute { name: name.clone(), value, span });
    }
    node.name = node.get("type").filter(|&name| name != "tilelayer").unwrap_or(default_name).into();
    if let Some(list) = members.get(list_in(&node.name)).filter(|list| list.get().starts_with('[')) {
        let name = if node.name == "layer" { "chunk" } else { "layer" };
        for child in serde_json::from_str::<Vec<&RawValue>>(list.get())? {
            node.children.push(self::node(document, child.get(), name)?);
        }
    }
    Ok(node)
}

/// The key of the children of a node with this name.
fn list_in(name: &str) -> &'static str {
    if name == "layer" { "chunks" } else { "layers" }
}

fn is_one_line(document: &Document, span: &Range<usize>) -> bool {
    !document.text[span.clone()].contains(['\r', '\n'])
}

/// `value` is JSON.
fn set_raw(document: &Document, node: &Node, name: &str, value: &str) -> Splice {
    let last = node.attributes.iter().map(|attribute| attribute.span.start).max();
    let gap = last.filter(|_| !is_one_line(document, &node.span)).map(|at| document.line_break(at));
    let (gap, end) = (gap.unwrap_or_default(), node.attributes_end);
    let comma = if last.is_some() { "," } else { "" };
    match node.attribute(name) {
        Some(old) => (old.span.clone(), indented(value, &gap)),
        None => (end..end, indented(&format!("{comma}\n\"{name}\":{value}"), &gap)),
    }
}

/// `text` with `gap` between its lines.
fn indented(text: &str, gap: &str) -> String {
    Vec::from_iter(text.split('\n').map(|line| if gap.is_empty() { line.trim_start() } else { line }))
        .join(gap)
}

fn object<'a>(members: impl Iterator<Item = (&'a str, String)>) -> String {
    let members = members.map(|(name, value)| format!(" \"{name}\":{}", value.replace('\n', "\n ")));
    format!("{{\n{}\n}}", Vec::from_iter(members).join(",\n"))
}

fn cells(format: Format, width: usize, gids: &[u32]) -> String {
    match format {
        Format::Base64(compression) => format!("\"{}\"", block::base64(gids, compression)),
        _ => format!("[{}]", block::csv(gids, width, ", ").replace('\n', "\n   ")),
    }
}

fn spelled(value: &Scalar) -> String {
    match value {
        Scalar::Text(text) => serde_json::Value::from(&**text).to_string(),
        Scalar::Number(number) => number.clone(),
        Scalar::Flag(flag) => flag.to_string(),
    }
}
