//! TMX, TSX and TX into elements.

use std::borrow::Cow;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::attributes::Attributes;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{Builder, Element, Fault, holds_cells};
use crate::error::excerpt;

/// Elements that only hold a list. Their children go to their parent.
const WRAPPERS: [&str; 4] = ["animation", "properties", "terraintypes", "wangsets"];

pub(super) fn parse<'a>(builder: &mut Builder<'a, '_>) -> Result<Element<'a>, Fault> {
    let mut reader = Reader::from_str(builder.text);
    let mut open: Vec<Element<'a>> = Vec::new();
    loop {
        let event = reader.read_event();
        let event =
            event.map_err(|error| not_xml(builder.line_at(reader.error_position() as usize), &error))?;
        let end = reader.buffer_position() as usize;
        let closed = match event {
            Event::Start(tag) => {
                open.push(element(builder, &tag, end - ">".len(), open.len())?);
                continue;
            }
            Event::Empty(tag) => Some(element(builder, &tag, end - "/>".len(), open.len())?),
            Event::End(_) => open.pop(),
            Event::Eof => {
                let cause = open.last().map_or("there is no element in the file".into(), |element| {
                    format!("the file ends inside <{}>: it may be cut short", excerpt(&element.name))
                });
                return Err(Fault::new(builder.line_at(end), cause));
            }
            other => {
                if let Some(element) = open.last_mut() {
                    let text = text_of(other, element)?;
                    builder.append(element, text)?;
                }
                continue;
            }
        };
        match (closed, open.last_mut()) {
            (Some(child), Some(parent)) => adopt(builder, parent, child)?,
            (Some(root), None) => return Ok(root),
            (None, _) => {}
        }
    }
}

/// The element whose tag, without its brackets, ends at `end`.
fn element<'a>(
    builder: &mut Builder<'a, '_>,
    tag: &BytesStart<'_>,
    end: usize,
    depth: usize,
) -> Result<Element<'a>, Fault> {
    // Cut from the file again, because what the event lends does not outlive it.
    let (start, name_length) = (end.saturating_sub(tag.len()), tag.name().0.len());
    let line = builder.line_at(start);
    let content = builder.text.get(start..end).filter(|content| **content == **tag);
    let content = content.ok_or_else(|| not_xml(line, &"a tag is broken"))?;
    let mut element = builder.element(content[..name_length].into(), line, depth)?;
    for attribute in Attributes::new(content, name_length).with_checks(false) {
        let attribute = attribute.map_err(|error| not_xml(line, &error))?;
        let value =
            attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|error| not_xml(line, &error))?;
        builder.set(&mut element, attribute.key.0, value)?;
    }
    Ok(element)
}

fn text_of<'a>(event: Event<'a>, parent: &Element<'_>) -> Result<Cow<'a, str>, Fault> {
    Ok(match event {
        Event::Text(text) if holds_cells(parent) => {
            Some(text.into_inner()).filter(|text| !text.trim_start().is_empty()).unwrap_or_default()
        }
        Event::Text(text) if matches!(&*parent.name, "property" | "item" | "text") => text.xml10_content(),
        Event::CData(text) => text.xml10_content(),
        Event::GeneralRef(name) => entity(&name)
            .ok_or_else(|| not_xml(parent.line, &format_args!("there is no character named &{};", &*name)))?,
        _ => Cow::default(),
    })
}

/// Only XML's own entities are known, so those that a file declares cannot make it grow.
fn entity(name: &BytesRef<'_>) -> Option<Cow<'static, str>> {
    let numbered = name.resolve_char_ref().ok()?.map(|char| char.to_string().into());
    numbered.or_else(|| resolve_xml_entity(name).map(Cow::from))
}

fn adopt<'a>(
    builder: &mut Builder<'a, '_>,
    parent: &mut Element<'a>,
    child: Element<'a>,
) -> Result<(), Fault> {
    if WRAPPERS.contains(&&*child.name) {
        parent.children.extend(child.children);
    } else if child.name == "tile" && holds_cells(parent) {
        // There is one for every cell, which is too many to keep, so they join a list of numbers.
        let cells = parent.text.to_mut();
        cells.push_str(child.get("gid").unwrap_or("0"));
        cells.push(',');
        builder.budget.refund(&child);
    } else {
        parent.children.push(child);
    }
    Ok(())
}

fn not_xml(line: usize, error: &dyn std::fmt::Display) -> Fault {
    Fault::new(line, format!("this is not valid XML: {}", excerpt(&error.to_string())))
}
