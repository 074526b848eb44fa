//! Every file that a project names, found without building a map or decoding an image.
//!
//! Tiled's files are skimmed and not parsed whole, so that a broken one still gives the names before its fault.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};

use quick_xml::XmlVersion;
use quick_xml::events::Event;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::{Project, Source};
use crate::reader::{Reader, Session};
use crate::{Disk, files, limits};

/// Every file on the [`Disk`] that the project or any of its levels names, loaded or not, and missing or not.
pub fn all_files(project: &mut Project) -> Vec<PathBuf> {
    let Session { options, paths, .. } = &project.session;
    // A session of its own keeps the project's warnings and its list of files as they are.
    let mut session = Session { options: options.clone(), paths: paths.clone(), ..Session::default() };
    pollster::block_on(note_all(project, &mut Reader { files: &mut Disk, session: &mut session }));
    session.paths.into_iter().collect()
}

async fn note_all(project: &Project, reader: &mut Reader<'_, Disk>) {
    let mut pending = Vec::new();
    match &project.listing.source {
        Source::Ldtk(levels) => levels.note_files(reader).await,
        Source::Loaded(_) => {
            let is_tiled = |path: &&Path| matches!(&*files::extension(path), "tmx" | "tmj" | "json" | "xml");
            pending.extend(project.files().next().filter(is_tiled).map(PathBuf::from));
        }
        Source::Tiled(maps) => pending.extend(maps.paths().rev()),
    }
    let mut skimmed = HashSet::new();
    while let Some(path) = pending.pop() {
        if !skimmed.insert(path.clone()) {
            continue;
        }
        let Ok(text) = reader.file(&path).await.and_then(|file| file.text(limits::TILED_BYTES)) else {
            continue;
        };
        let names = Names::skim(&text);
        let is_file =
            |name: &&String| !(name.is_empty() || name.starts_with(":/") || name.starts_with("qrc:"));
        let resolve = |name: &String| files::beside(&path, name);
        reader.session.paths.extend(names.images.iter().filter(is_file).map(resolve));
        pending.extend(names.markup.iter().rev().filter(is_file).map(resolve));
    }
}

/// What one of Tiled's files names.
#[derive(Default)]
struct Names {
    images: Vec<String>,
    /// Tilesets and templates, which name more.
    markup: Vec<String>,
}

impl Names {
    fn skim(text: &str) -> Self {
        let mut names = Self::default();
        if text.trim_start().starts_with('{') {
            _ = Json { names: &mut names, key: "" }
                .deserialize(&mut serde_json::Deserializer::from_str(text));
        } else {
            names.skim_xml(text);
        }
        names
    }

    fn skim_xml(&mut self, text: &str) {
        let mut reader = quick_xml::Reader::from_str(text);
        reader.config_mut().check_end_names = false;
        loop {
            let tag = match reader.read_event() {
                Ok(Event::Start(tag) | Event::Empty(tag)) => tag,
                Ok(Event::Eof) | Err(_) => return,
                Ok(_) => continue,
            };
            let (list, attribute) = match tag.name().0 {
                "image" => (&mut self.images, "source"),
                "tileset" => (&mut self.markup, "source"),
                "object" => (&mut self.markup, "template"),
                _ => continue,
            };
            let name = tag.try_get_attribute(attribute).ok().flatten();
            list.extend(name.and_then(|it| Some(it.normalized_value(XmlVersion::Implicit1_0).ok()?.into())));
        }
    }
}

/// Walks the value of `key`.
struct Json<'a> {
    names: &'a mut Names,
    key: &'a str,
}

impl<'de> DeserializeSeed<'de> for Json<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        match self.key {
            // Cells are long, and a user's properties may have any name.
            "data" | "properties" | "tileproperties" | "propertytypes" | "tilepropertytypes" => {
                json.deserialize_ignored_any(IgnoredAny).map(drop)
            }
            _ => json.deserialize_any(self),
        }
    }
}

impl<'de> Visitor<'de> for Json<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            map.next_value_seed(Json { names: self.names, key: &key })?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(Json { names: self.names, key: "" })?.is_some() {}
        Ok(())
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        match self.key {
            "image" => self.names.images.push(text.into()),
            "source" | "template" => self.names.markup.push(text.into()),
            _ => {}
        }
        Ok(())
    }

    fn visit_bool<E>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_i64<E>(self, _: i64) -> Result<(), E> {
        Ok(())
    }

    fn visit_u64<E>(self, _: u64) -> Result<(), E> {
        Ok(())
    }

    fn visit_f64<E>(self, _: f64) -> Result<(), E> {
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }
}
