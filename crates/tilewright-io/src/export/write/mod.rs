//! An export's documents and images into files.

mod cells;
mod json;
mod xml;

use std::io::{self, BufWriter, ErrorKind, Write};

use serde_json::json;
use tilewright_core::area::Area;

pub(super) use self::xml::replace_forbidden_characters;
use super::Export;
use super::document::{Document, Pixels};
use super::names::Format;
use crate::world::{Draft, WorldError, blame};

pub(super) enum Content {
    Map(Format, Box<Document>),
    Image(Pixels),
    /// Each map's file name, and its rectangle.
    World(Vec<(String, Area)>),
}

/// As [`Export::write`]. `guard` runs each short step that a signal must not cut in two.
pub fn write_guarded(export: &Export, guard: impl Fn(&mut dyn FnMut())) -> Result<(), WorldError> {
    let (mut drafts, mut outcome) = (Vec::new(), Ok(()));
    // The map comes first, so that it is the file named if an export exists already.
    guard(&mut || {
        outcome = export.files.iter().rev().try_for_each(|(path, _)| {
            let draft = blame(path, || match path.exists() && !path.is_file() {
                true => Err(io::Error::new(ErrorKind::InvalidInput, "it is not a plain file").into()),
                false => Draft::new(path, export.replace),
            });
            draft.map(|draft| drafts.push(draft))
        });
    });
    std::mem::replace(&mut outcome, Ok(()))?;
    drafts.reverse();
    for ((path, content), draft) in export.files.iter().zip(&drafts) {
        blame(path, || draft.fill(|file| content.write(&mut BufWriter::new(file))))?;
    }
    guard(&mut || {
        let mut all = export.paths().zip(drafts.drain(..));
        outcome = all.try_for_each(|(path, draft)| blame(path, || draft.put_in_place(())));
    });
    outcome
}

impl Content {
    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Map(Format::Xml, document) => xml::write(out, document)?,
            Self::Map(Format::Json, document) => json::write(out, document)?,
            Self::Image(Pixels { size: [width, height], rgba }) => {
                let mut encoder = png::Encoder::new(&mut *out, *width, *height);
                encoder.set_color(png::ColorType::Rgba);
                let mut writer = encoder.write_header()?;
                writer.write_image_data(rgba)?;
                writer.finish()?;
            }
            Self::World(places) => {
                let map = |(name, at): &(String, Area)| json!({"fileName": name, "x": at.x0, "y": at.y0, "width": at.width(), "height": at.height()});
                let maps = Vec::from_iter(places.iter().map(map));
                writeln!(out, "{:#}", json!({"type": "world", "onlyShowAdjacentMaps": false, "maps": maps}))?;
            }
        }
        out.flush()
    }
}
