//! What a site records about one version of its tiles. It tells the tiles from the owner's own files.

use std::ffi::OsStr;
use std::path::Path;

use clap::ValueEnum;
use serde_json::{Value, json};

use super::format::Format;
use super::pyramid::{Pyramid, TileId};
use crate::shared::region::{MAX_COORDINATE, Region};

#[derive(Clone)]
pub struct Metadata {
    /// A hash of all that the pixels depend on. It is a hash because the site is public and paths are private.
    pub version: String,
    pub title: String,
    /// Its region is in the map pixels that the page shows.
    pub pyramid: Pyramid,
    pub format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    /// `Z` or `Z/X`.
    Folder,
    /// `Z/X/Y.png`, or the draft of one.
    Tile,
}

impl Metadata {
    pub fn to_json(&self) -> Value {
        let Region { x, y, width, height } = self.pyramid.region;
        json!({
            "version": self.version,
            "title": self.title,
            "region": [x, y, width, height],
            "fullZoom": self.pyramid.full_zoom,
            "deepest": self.pyramid.deepest,
            "extension": self.format.extension(),
        })
    }

    pub fn from_json(json: &Value) -> Option<Self> {
        let [x, y, width, height]: [i64; 4] = serde_json::from_value(json["region"].clone()).ok()?;
        let (version, deepest) = (json["version"].as_str()?, json["deepest"].as_u64()?.try_into().ok()?);
        // The version names a folder, so it must not be a path.
        let is_valid = [width, height].iter().all(|side| (1..=2 * MAX_COORDINATE).contains(side))
            && [x, y].iter().all(|at| (-2 * MAX_COORDINATE..=2 * MAX_COORDINATE).contains(at))
            && u64::from_str_radix(version, 16).is_ok();
        is_valid.then_some(())?;
        Some(Self {
            version: version.into(),
            title: json["title"].as_str()?.into(),
            pyramid: Pyramid::new(Region { x, y, width, height }, Some(deepest)).ok()?,
            format: Format::from_str(json["extension"].as_str()?, false).ok()?,
        })
    }

    /// What a path from the top of the site names in this pyramid, if anything.
    pub fn kind_of(&self, path: &Path) -> Option<EntryKind> {
        let names: Vec<&str> = path.iter().map(OsStr::to_str).collect::<Option<_>>()?;
        let (z, x, y, kind) = match names[..] {
            [z] => (z, "0", "0", EntryKind::Folder),
            [z, x] => (z, x, "0", EntryKind::Folder),
            [z, x, file] => {
                let (y, extension) = file.strip_suffix(".draft").unwrap_or(file).split_once('.')?;
                (extension == self.format.extension()).then_some((z, x, y, EntryKind::Tile))?
            }
            _ => return None,
        };
        let tile = TileId { z: number(z)?.try_into().ok()?, x: number(x)?, y: number(y)? };
        self.pyramid.contains(tile).then_some(kind)
    }
}

/// Refuses `07` and `+7`, which no tile is named.
fn number(name: &str) -> Option<i64> {
    name.parse().ok().filter(|number: &i64| number.to_string() == name)
}
