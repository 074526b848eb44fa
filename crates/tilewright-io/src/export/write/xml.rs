//! A document as TMX.

use std::io::{self, Write};

use serde_json::Value;

use super::cells;
use crate::export::document::{Body, Document, Element, number};

pub(super) fn write(out: &mut impl Write, document: &Document) -> io::Result<()> {
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    element(out, document, &document.root, 0)
}

fn element(out: &mut impl Write, document: &Document, it: &Element, depth: usize) -> io::Result<()> {
    write!(out, "{:depth$}<{}", "", it.name)?;
    for (name, value) in &it.attributes {
        match value {
            Value::String(text) => write!(out, r#" {name}="{}""#, escape(text))?,
            // Only a property's value is spelt `true` or `false`.
            Value::Bool(flag) if *name != "value" => write!(out, r#" {name}="{}""#, u8::from(*flag))?,
            _ => write!(out, r#" {name}="{value}""#)?,
        }
    }
    match &it.body {
        Body::None if it.children.is_empty() => return writeln!(out, "/>"),
        Body::None => {
            writeln!(out, ">")?;
            it.children.iter().try_for_each(|child| element(out, document, child, depth + 1))?;
            write!(out, "{:depth$}", "")?;
        }
        Body::Text(text) => write!(out, ">{}", escape(text))?,
        Body::Points(points) => {
            let pairs = points.iter().map(|&[x, y]| format!("{},{}", number(x), number(y)));
            return writeln!(out, r#" points="{}"/>"#, Vec::from_iter(pairs).join(" "));
        }
        &Body::Cells(layer) if document.is_compressed => {
            write!(out, r#" encoding="base64" compression="zlib">"#)?;
            cells::base64_zlib(out, document, layer)?;
        }
        &Body::Cells(layer) => {
            write!(out, r#" encoding="csv">"#)?;
            cells::csv(out, document, layer)?;
        }
    }
    writeln!(out, "</{}>", it.name)
}

/// A parser would turn a line break or a tab in an attribute into a space, so those are escaped too.
fn escape(text: &str) -> String {
    quick_xml::escape::escape(text).replace('\n', "&#10;").replace('\r', "&#13;").replace('\t', "&#9;")
}

/// Puts U+FFFD in place of each character that XML cannot hold, even as an escape. Gives a text that had one.
pub(in crate::export) fn replace_forbidden_characters(root: &mut Element) -> Option<String> {
    let is_forbidden = |char| matches!(char, '\0'..='\u{8}' | '\u{b}' | '\u{c}' | '\u{e}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}');
    let mut example = None;
    root.visit(&mut |Element { attributes, body, .. }| {
        let values = attributes.iter_mut().filter_map(|(_, value)| match value {
            Value::String(text) => Some(text),
            _ => None,
        });
        let body = if let Body::Text(text) = body { Some(text) } else { None };
        for text in values.chain(body).filter(|text| text.contains(is_forbidden)) {
            *text = example.insert(std::mem::take(text)).replace(is_forbidden, "\u{fffd}");
        }
    });
    example
}
