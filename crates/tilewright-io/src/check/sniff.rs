//! Telling maps from the other files of a folder. A damaged map must still count as one, so nothing is parsed whole.

use std::fmt;
use std::io::Read;
use std::path::Path;

use quick_xml::events::Event;
use serde::Deserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};

use crate::files::{self, File};
use crate::limits;

/// Whether the file's name says that it is a map, or where other files share its extension, its contents do.
pub fn is_map(path: &Path) -> bool {
    let text = |most: u64| {
        let (file, mut bytes) = (File::new(path, files::on_disk(path)), Vec::new());
        let stream = file.and_then(|file| file.text_stream(limits::TILED_BYTES));
        _ = stream.map(|stream| stream.take(most).read_to_end(&mut bytes));
        String::from_utf8_lossy(&bytes).into_owned()
    };
    match files::extension(path).as_str() {
        "tmx" | "tmj" | "ldtk" | "tilewright" => true,
        "toml" => is_manifest(&text(limits::MANIFEST_BYTES)),
        "json" => is_json_map(&text(limits::TILED_BYTES)),
        "xml" => is_xml_map(&text(START_BYTES)),
        "world" => text(START_BYTES).trim_start().starts_with('{'),
        "map" => text(START_BYTES).split_whitespace().take(2).map(str::to_lowercase).eq(["type", "octile"]),
        _ => false,
    }
}

const START_BYTES: u64 = 1 << 16;

/// Two of three signs will do, so that a manifest which lacks one is still checked.
fn is_manifest(text: &str) -> bool {
    let starts = text.split(['\n', '\r']).map(|line| line.split(['=', '#']).next().unwrap_or_default());
    let starts = Vec::from_iter(starts.map(|start| start.replace([' ', '\t', '"', '\''], "")));
    let has = |words: &[&str]| starts.iter().any(|start| words.contains(&start.as_str()));
    let signs = [
        starts.iter().take_while(|start| !start.starts_with('[')).any(|start| start == "tile_size"),
        has(&["[[layer]]", "[[terrain]]", "[[tileset]]", "[layer]", "layer"]),
        has(&["terrain", "tiles", "numbers", "colors", "tiled", "edge"]),
    ];
    signs.into_iter().filter(|&sign| sign).count() >= 2
}

fn is_json_map(text: &str) -> bool {
    let mut keys = Vec::new();
    let is_sound = serde_json::Deserializer::from_str(text).deserialize_map(Keys(&mut keys)).is_ok();
    // Past a fault, such as the marks of a merge conflict, a key's depth is not known.
    let is_damaged = !is_sound && !text.trim_start().starts_with('[');
    let has = |word: &str| {
        if is_damaged { text.contains(&format!("\"{word}\"")) } else { keys.iter().any(|key| key == word) }
    };
    has("jsonVersion") || (has("layers") && (has("tilewidth") || has("infinite")))
}

/// Collects an object's own keys.
struct Keys<'a>(&'a mut Vec<String>);

impl<'de> Visitor<'de> for Keys<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key()? {
            self.0.push(key);
            map.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}

fn is_xml_map(text: &str) -> bool {
    let mut reader = quick_xml::Reader::from_str(text);
    loop {
        match reader.read_event() {
            Ok(Event::Start(root) | Event::Empty(root)) => {
                return root.name().0 == "map" && matches!(root.try_get_attribute("tilewidth"), Ok(Some(_)));
            }
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}
