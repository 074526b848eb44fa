//! The [`Syntax`] of TMX.

use std::ops::Range;

use quick_xml::Reader;
use quick_xml::events::attributes::Attributes as RawAttributes;
use quick_xml::events::{BytesStart, Event};
use tilewright_core::area::Area;

use super::block::{self, Format};
use super::outline::{Attribute, Attributes, Node, Scalar, Syntax};
use crate::patch::{Document, Splice, Splicer};

pub(super) struct Xml;

/// The elements whose children are listed. Their `<tile>` elements are too many for that.
const PARENTS: [&str; 4] = ["map", "group", "layer", "data"];

impl Syntax for Xml {
    const RECORDS_BOUNDS: bool = false;

    fn outline(document: &Document) -> Result<Node, String> {
        let (mut reader, mut open) = (Reader::from_str(&document.text), Vec::<Node>::new());
        loop {
            let start = reader.buffer_position() as usize;
            let event = reader.read_event().map_err(|error| error.to_string())?;
            let end = reader.buffer_position() as usize;
            let closed = match event {
                Event::Start(tag) if PARENTS.contains(&tag.name().0) => {
                    open.push(Node { content: Some(end..end), ..node(document, &tag, start..end) });
                    continue;
                }
                Event::Start(tag) => {
                    let content = reader.read_to_end(tag.name()).map_err(|error| error.to_string())?;
                    let content = Some(content.start as usize..content.end as usize);
                    Node { content, ..node(document, &tag, start..reader.buffer_position() as usize) }
                }
                Event::Empty(tag) => node(document, &tag, start..end),
                Event::End(_) => {
                    let parent = open.pop().unwrap_or_default();
                    Node { span: parent.span.start..end, content: Some(parent.span.end..start), ..parent }
                }
                Event::Eof => return Err("the file is cut short".into()),
                _ => continue,
            };
            match open.last_mut() {
                None => return Ok(closed),
                Some(parent) if closed.name != "tile" => parent.children.push(closed),
                Some(_) => {}
            }
        }
    }

    fn data(layer: &Node) -> Option<&Node> {
        layer.children.iter().find(|child| child.name == "data")
    }

    fn format(data: &Node) -> Format {
        Format::named(data.get("encoding"), data.get("compression"))
    }

    fn has_cells(document: &Document, node: &Node) -> bool {
        let content = node.content.clone().map_or("", |content| &document.text[content]);
        node.children.iter().all(|child| child.name != "chunk")
            && (content.contains("<tile") || !without_markup(content).trim_ascii().is_empty())
    }

    fn set(document: &Document, node: &Node, name: &str, value: &Scalar) -> Result<Splice, String> {
        let (value, end) = (quoted(document, value)?, node.attributes_end);
        Ok(match node.attribute(name) {
            Some(old) => (old.span.clone(), value),
            None => (end..end, format!(" {name}={value}")),
        })
    }

    fn insert(document: &Document, parent: &Node, position: usize, children: &[String]) -> Splice {
        let Some(neighbor) = parent.children.get(position.saturating_sub(1)).map(|it| &it.span) else {
            return append(document, parent, &children.join("\n"));
        };
        let gap = document.break_before(neighbor.start);
        let text = indented(document, &children.join("\n"), &gap);
        match position {
            0 => (neighbor.start..neighbor.start, text + &gap),
            _ => (neighbor.end..neighbor.end, gap + &text),
        }
    }

    fn remove(document: &Document, parent: &Node, position: usize) -> Splice {
        let span = &parent.children[position].span;
        (document.space_start(span.start)..span.end, String::new())
    }

    fn layer(document: &Document, attributes: Attributes, format: Format) -> Result<String, String> {
        let attributes =
            attributes.iter().map(|(name, value)| Ok(format!(" {name}={}", quoted(document, value)?)));
        let attributes = attributes.collect::<Result<String, String>>()?;
        let names: String =
            format.names().iter().map(|(name, value)| format!(" {name}=\"{value}\"")).collect();
        Ok(format!("<layer{attributes}>\n <data{names}/>\n</layer>"))
    }

    fn chunk(area: Area, format: Format, gids: &[u32]) -> String {
        let (Area { x0: x, y0: y, .. }, width, height) = (area, area.width(), area.height());
        let cells = cells(format, width, gids).replace("\n<", "\n <");
        let indent = if format == Format::Csv { "" } else { " " };
        format!(
            "<chunk x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\">\n{indent}{cells}\n</chunk>"
        )
    }

    fn fill(document: &Document, data: &Node, width: usize, gids: &[u32]) -> Splice {
        append(document, data, &cells(Self::format(data), width, gids))
    }

    fn patch_cells(
        document: &Document,
        content: Range<usize>,
        format: Format,
        area: Area,
        edits: impl Iterator<Item = (usize, u32)>,
    ) -> Result<Splice, String> {
        let text = &document.text[content.clone()];
        if format == Format::Elements && text.contains("<tile") {
            return Ok((content.clone(), patch_elements(document, content, edits)?));
        }
        let bare = without_markup(text);
        let Format::Base64(compression) = format else {
            return Ok((content, block::patch_csv(text, &bare, edits)));
        };
        let (start, end) = (bare.len() - bare.trim_ascii_start().len(), bare.trim_ascii_end().len());
        let new = block::patch_base64(&String::from_utf8_lossy(&bare[start..end]), compression, area, edits)?;
        Ok((content.start + start..content.start + end, new))
    }
}

/// The element whose first tag is `tag`, without its content.
fn node(document: &Document, tag: &BytesStart<'_>, span: Range<usize>) -> Node {
    let (name, inside) = (tag.name().0, &document.text[span.start + 1..][..tag.len()]);
    let mut raw = RawAttributes::new(inside, name.len());
    let attributes = raw.with_checks(false).map_while(Result::ok).map(|attribute| {
        let value = document.span_of(&attribute.value);
        Attribute {
            name: attribute.key.0.into(),
            value: attribute.value.into(),
            span: value.start - 1..value.end + 1,
        }
    });
    let attributes: Vec<Attribute> = attributes.collect();
    let attributes_end = attributes.last().map_or(span.start + 1 + name.len(), |last| last.span.end);
    Node { name: name.into(), span, attributes, attributes_end, ..Node::default() }
}

/// `content` with a space for each byte of a comment, a reference or the brackets of CDATA.
fn without_markup(content: &str) -> Vec<u8> {
    let (mut reader, mut bare) = (Reader::from_str(content), content.as_bytes().to_vec());
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event();
        let markup = &mut bare[start..reader.buffer_position() as usize];
        match event {
            Ok(Event::Eof) | Err(_) => return bare,
            Ok(Event::Text(_)) => {}
            Ok(Event::CData(_)) => {
                let end = markup.len() - "]]>".len();
                markup[.."<![CDATA[".len()].fill(b' ');
                markup[end..].fill(b' ');
            }
            Ok(_) => markup.fill(b' '),
        }
    }
}

fn patch_elements(
    document: &Document,
    content: Range<usize>,
    edits: impl Iterator<Item = (usize, u32)>,
) -> Result<String, String> {
    let text = &document.text[content.clone()];
    let (mut reader, mut splicer, mut edits) = (Reader::from_str(text), Splicer::new(text), edits.peekable());
    let (mut count, mut last_start) = (0, content.start);
    loop {
        let start = content.start + reader.buffer_position() as usize;
        match reader.read_event().map_err(|error| error.to_string())? {
            Event::Start(tag) | Event::Empty(tag) if tag.name().0 == "tile" => {
                if let Some((_, gid)) = edits.next_if(|&(index, _)| index == count) {
                    let (span, new) =
                        Xml::set(document, &node(document, &tag, start..start), "gid", &Scalar::number(gid))?;
                    splicer.replace(span.start - content.start..span.end - content.start, &new);
                }
                (count, last_start) = (count + 1, start);
            }
            Event::Eof => break,
            _ => {}
        }
    }
    // The elements may stop early.
    let (gap, end) = (document.break_before(last_start), text.trim_ascii_end().len());
    for (index, gid) in edits {
        for next in count..=index {
            splicer.replace(end..end, &(gap.clone() + &tile(if next == index { gid } else { 0 })));
        }
        count = index + 1;
    }
    Ok(splicer.finish())
}

fn tile(gid: u32) -> String {
    if gid == 0 { "<tile/>".into() } else { format!("<tile gid=\"{gid}\"/>") }
}

fn cells(format: Format, width: usize, gids: &[u32]) -> String {
    match format {
        Format::Elements => Vec::from_iter(gids.iter().copied().map(tile)).join("\n"),
        Format::Csv => block::csv(gids, width, ","),
        Format::Base64(compression) => block::base64(gids, compression),
    }
}

/// Adds `text` at the end of an element that has no children.
fn append(document: &Document, parent: &Node, text: &str) -> Splice {
    let outer = document.break_before(parent.span.start);
    let inner = if outer.is_empty() { String::new() } else { outer.clone() + " " };
    let text = indented(document, &format!("\n{text}"), &inner) + &outer;
    match &parent.content {
        Some(content) => (document.space_start(content.end)..content.end, text),
        None => (parent.span.end - "/>".len()..parent.span.end, format!(">{text}</{}>", parent.name)),
    }
}

/// `text` with `gap` between its lines. As in Tiled, rows of numbers are not indented.
fn indented(document: &Document, text: &str, gap: &str) -> String {
    let lines = text.split('\n').enumerate().flat_map(|(nth, line)| match line {
        _ if nth == 0 => ["", line],
        _ if gap.is_empty() => ["", line.trim_start()],
        _ if line.bytes().all(|byte| byte.is_ascii_digit() || byte == b',') => [document.newline, line],
        _ => [gap, line],
    });
    lines.collect()
}

/// An attribute's value in its quotes.
fn quoted(document: &Document, value: &Scalar) -> Result<String, String> {
    let text = match value {
        Scalar::Text(text) | Scalar::Number(text) => text,
        Scalar::Flag(flag) => return Ok(format!("\"{}\"", u8::from(*flag))),
    };
    // Other readers would take any letter past ASCII for one of the encoding that the file declares.
    let declaration = document.text.strip_prefix("<?xml").and_then(|rest| rest.split("?>").next());
    let is_unicode =
        declaration.is_none_or(|it| !it.contains("encoding") || it.to_lowercase().contains("utf-"));
    let escaped = text.chars().map(|char| match char {
        '&' => Ok("&amp;".into()),
        '<' => Ok("&lt;".into()),
        '>' => Ok("&gt;".into()),
        '"' => Ok("&quot;".into()),
        '\t' | '\n' | '\r' => Ok(format!("&#{};", u32::from(char))),
        ..' ' | '\u{fffe}' | '\u{ffff}' => {
            Err(format!("XML cannot hold the character {}", char.escape_unicode()))
        }
        _ if char.is_ascii() || is_unicode => Ok(char.to_string()),
        _ => Ok(format!("&#{};", u32::from(char))),
    });
    Ok(format!("\"{}\"", escaped.collect::<Result<String, String>>()?))
}
