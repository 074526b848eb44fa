//! Taking over a site from the first release, whose stamp was only a hash and whose page held its settings and script.

use std::fs;
use std::ops::Range;
use std::path::Path;

use clap::ValueEnum;
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use super::format::Format;
use super::html::{VIEWER, find};
use super::metadata::Metadata;
use super::pyramid::{Pyramid, TILE_SIZE};
use crate::shared::region::Region;

pub const TITLE: &str = "Map";
/// No map hashes to this, so all tiles are drawn again.
const VERSION: &str = "0";
/// The hash of the page's script element as it was written, without white space.
const SCRIPT_HASH: u64 = 0xa504_af5d_7f50_a97a;
/// No region needs a level this deep.
const MAX_LEVELS: u32 = 40;

/// What the site holds, by its page or else by its files.
pub fn versions(root: &Path, html: &[u8]) -> Vec<Metadata> {
    let described = settings_range(html).and_then(|range| {
        let mut settings: serde_json::Map<_, _> = serde_json::from_slice(&html[range]).ok()?;
        settings.insert("version".into(), VERSION.into());
        Metadata::from_json(&Value::Object(settings))
    });
    match described {
        Some(metadata) => vec![metadata],
        None => Format::value_variants().iter().map(|&format| infer(root, format)).collect(),
    }
}

/// A square pyramid as deep as the levels that follow on from 0 and hold an image of a tile's name and size.
fn infer(root: &Path, format: Format) -> Metadata {
    let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
    let is_tile = |path: &Path| {
        path.extension().is_some_and(|extension| extension == format.extension())
            && image::image_dimensions(path).is_ok_and(|size| size == (TILE_SIZE as u32, TILE_SIZE as u32))
    };
    let has_tiles = |z: &u32| entries(&root.join(z.to_string())).any(|x| entries(&x).any(|y| is_tile(&y)));
    let deepest = (1..MAX_LEVELS).take_while(has_tiles).last().unwrap_or(0);
    let side = (TILE_SIZE as i64) << deepest;
    let pyramid =
        Pyramid { region: Region { x: 0, y: 0, width: side, height: side }, full_zoom: deepest, deepest };
    Metadata { version: VERSION.into(), title: TITLE.into(), pyramid, format }
}

/// Where the JSON of the settings is, if the page has any.
pub fn settings_range(html: &[u8]) -> Option<Range<usize>> {
    let start = find(html, find(html, 0, r#"<script id="settings""#)?.end, ">")?.end;
    let end = find(html, start, "</script>")?.start;
    find(&html[..end], start, "fullZoom").map(|_| start..end)
}

/// Replaces the page's settings and script with the viewer, and says whether it could. A script that the owner has
/// edited, or that a later one may depend on, stays and gets the new settings.
pub fn upgrade(html: &mut Vec<u8>, new: &Metadata, folder: &str) -> bool {
    let Some(settings) = settings_range(html) else { return false };
    if let Some(script) = unedited_script(html, settings.end)
        && let Some(tag) = find(html, 0, r#"<script id="settings""#)
    {
        html.splice(script, format!(r#"<script src="{VIEWER}"></script>"#).into_bytes());
        html.drain(tag.start..settings.end + "</script>".len());
        return true;
    }
    // The old script cannot show a staging folder, so it keeps to the old version until the swap is done.
    if folder.is_empty() {
        let mut json = new.to_json();
        json["extension"] = format!("{}?v={}", new.format.extension(), new.version).into();
        // Only a `<` can end the element that holds the JSON.
        html.splice(settings, json.to_string().replace('<', "\\u003c").into_bytes());
    }
    false
}

/// The element of the first release's script, if that is as written and is the last inline one.
fn unedited_script(html: &[u8], from: usize) -> Option<Range<usize>> {
    let start = find(html, from, "<script>")?.start;
    let end = find(html, start, "</script>")?.end;
    let code: Vec<u8> = html[start..end].iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
    (xxh3_64(&code) == SCRIPT_HASH && find(html, end, "<script>").is_none()).then_some(start..end)
}
