//! Everything about a map but its cells and pixels, as the head record holds it in TOML.
//!
//! These types are the format. A field may be added with a default, and none may change.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use serde::{Deserialize, Serialize};
use tilewright_core::{GeneratorId, LayerKind, Layout};

use super::error::{Fault, Result};
use super::record::Key;

/// What cells and records know a layer, tileset or terrain by. It stays when the map's order changes.
pub(super) type Id = u32;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Description {
    pub cell_size: [u32; 2],
    pub bounds: Option<(i32, i32, u32, u32)>,
    pub background: [u8; 4],
    pub start: [f64; 2],
    pub generator: Option<GeneratorEntry>,
    pub tilesets: Vec<TilesetEntry>,
    pub terrains: Vec<TerrainEntry>,
    pub layers: Vec<LayerEntry>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GeneratorEntry {
    pub name: String,
    pub version: u32,
    /// In decimal, since TOML's integers are signed.
    pub seed: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ImageSource {
    /// The name of an image record.
    Embedded(String),
    /// A relative path.
    Linked(String),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TilesetEntry {
    pub id: Id,
    pub name: String,
    pub image: ImageSource,
    pub margin: u32,
    pub spacing: u32,
    pub animations: Vec<Animation>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Animation {
    pub tile: u32,
    /// Tiles and nanoseconds.
    pub frames: Vec<(u32, u64)>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TerrainEntry {
    pub id: Id,
    pub name: String,
    pub image: ImageSource,
    pub layout: String,
    pub priority: Option<i32>,
    pub shadow: Option<Shadow>,
    pub full_tile: Option<ImageSource>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Shadow {
    pub offset: [i32; 2],
    pub opacity: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LayerEntry {
    pub id: Id,
    pub name: String,
    pub kind: String,
    pub generated: bool,
    pub visible: bool,
    pub opacity: f64,
    pub tint: [u8; 4],
    pub offset: [f64; 2],
    pub parallax: [f64; 2],
}

/// The words that stand for the values of an enum.
pub(super) struct Words<T: 'static>(&'static [(T, &'static str)]);

pub(super) const LAYER_KINDS: Words<LayerKind> =
    Words(&[(LayerKind::Tiles, "tiles"), (LayerKind::Terrain, "terrain"), (LayerKind::Numbers, "numbers")]);
pub(super) const LAYOUTS: Words<Layout> =
    Words(&[(Layout::Standard, "standard"), (Layout::Binary, "binary"), (Layout::Plain, "plain")]);

impl<T: Copy + PartialEq + std::fmt::Debug> Words<T> {
    pub fn word(&self, value: T) -> Result<&'static str> {
        let found = self.0.iter().find(|(other, _)| *other == value).map(|&(_, word)| word);
        found.ok_or_else(|| Fault::invalid(format!("a world file cannot hold {value:?}")))
    }

    pub fn value(&self, word: &str) -> Result<T> {
        self.0.iter().find(|(_, other)| *other == word).map(|&(value, _)| value).ok_or_else(not_valid)
    }
}

impl Description {
    pub fn parse(text: &[u8]) -> Result<Self> {
        let it: Self = toml::from_slice(text).map_err(|_| not_valid())?;
        let valid = are_ids(it.layers.iter().map(|entry| entry.id))
            && are_ids(it.tilesets.iter().map(|entry| entry.id))
            && are_ids(it.terrains.iter().map(|entry| entry.id));
        valid.then_some(it).ok_or_else(not_valid)
    }

    /// The names of the image records that it uses.
    pub fn embedded_images(&self) -> HashSet<&str> {
        let of_terrains = self.terrains.iter().flat_map(|entry| entry.full_tile.iter().chain([&entry.image]));
        let sources = self.tilesets.iter().map(|entry| &entry.image).chain(of_terrains);
        let names = sources.filter_map(|source| match source {
            ImageSource::Embedded(name) => Some(name.as_str()),
            ImageSource::Linked(_) => None,
        });
        names.collect()
    }
}

impl GeneratorEntry {
    pub fn id(&self) -> Result<GeneratorId> {
        Ok(GeneratorId::new(&self.name, self.version, self.seed.parse().map_err(|_| not_valid())?))
    }
}

fn are_ids(mut ids: impl Iterator<Item = Id>) -> bool {
    let mut seen = HashSet::new();
    ids.all(|id| id > 0 && seen.insert(id))
}

fn not_valid() -> Fault {
    Key::HEAD.damaged("is not valid")
}

/// Pairs things by name. Where several share one, the first pairs with the first, and so on.
pub(super) struct ByName<K, V>(HashMap<K, VecDeque<V>>);

impl<K: Hash + Eq, V> ByName<K, V> {
    pub fn new(things: impl IntoIterator<Item = (K, V)>) -> Self {
        let mut queues = HashMap::<K, VecDeque<V>>::new();
        things.into_iter().for_each(|(name, thing)| queues.entry(name).or_default().push_back(thing));
        Self(queues)
    }

    pub fn take(&mut self, name: K) -> Option<V> {
        self.0.get_mut(&name)?.pop_front()
    }
}

/// Whether `path` is relative on every system.
pub(super) fn is_relative(path: &str) -> bool {
    !path.is_empty() && !path.starts_with(['/', '\\']) && !path.contains(':')
}
