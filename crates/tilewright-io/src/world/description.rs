//! A map without its cells, pixels and notes, as a record holds it in TOML.
//!
//! These types are the format. A field may be added with a default, and none may change.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use serde::{Deserialize, Serialize};
use tilewright_core::{Color, GeneratorId};

use super::error::{Fault, Result};
use super::record::{Key, Kind};
use crate::words::Words;

/// What cells and records know a layer, tileset or terrain by. It stays when the map's order changes.
pub(super) type Id = u32;
/// x, y, width and height in cells.
pub(super) type Bounds = (i32, i32, u32, u32);
/// The name of a record of that kind.
pub(super) type NoteName = String;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Description {
    pub cell_size: [u32; 2],
    pub bounds: Option<Bounds>,
    pub background: [u8; 4],
    pub start: [f64; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    pub grid: Grid,
    pub order: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub origin: [f64; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    pub parallax_origin: [f64; 2],
    /// The corners of the clip rectangle, from the origin.
    pub clip: Option<[[f64; 2]; 2]>,
    pub note: Option<NoteName>,
    /// Only in the head.
    pub project: Option<NoteName>,
    pub generator: Option<GeneratorEntry>,
    pub tilesets: Vec<TilesetEntry>,
    pub terrains: Vec<TerrainEntry>,
    pub layers: Vec<LayerEntry>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Grid {
    #[default]
    Orthogonal,
    Isometric,
    Staggered(String),
    Hexagonal(String, u32),
    Oblique([i32; 2]),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GeneratorEntry {
    pub name: String,
    pub version: u32,
    /// In decimal, since TOML's integers are signed.
    pub seed: String,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ImageSource {
    /// The name of an image record.
    Embedded(String),
    /// A relative path.
    Linked(String),
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TilesetEntry {
    pub id: Id,
    pub name: String,
    /// A collection has `images` instead.
    pub image: Option<ImageSource>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub images: Vec<(u32, ImageSource)>,
    pub margin: u32,
    pub spacing: u32,
    pub tile_size: Option<[u32; 2]>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: [i32; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    pub fit_to_cell: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub keep_aspect: bool,
    pub note: Option<NoteName>,
    pub animations: Vec<Animation>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Animation {
    pub tile: u32,
    /// Tiles and nanoseconds.
    pub frames: Vec<(u32, u64)>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TerrainEntry {
    pub id: Id,
    pub name: String,
    pub image: ImageSource,
    pub layout: String,
    pub priority: Option<i32>,
    pub shadow: Option<Shadow>,
    pub full_tile: Option<ImageSource>,
    pub edge: Option<EdgeEntry>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub variants: Vec<Variant>,
    /// With nanoseconds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub frames: Vec<(ImageSource, u64)>,
    /// Places among the tilesets, and among that one's Wang colours.
    pub wang: Option<(usize, usize)>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Shadow {
    pub offset: [i32; 2],
    pub opacity: f64,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EdgeEntry {
    pub style: String,
    pub roundness: f64,
    pub roughness: f64,
    pub outline: f64,
    pub outline_color: [u8; 4],
    pub softness: f64,
    pub seed: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub join_diagonals: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Variant {
    pub mask: Option<u8>,
    pub image: ImageSource,
    pub weight: f64,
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
    pub blend: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub y_sorted: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub column_sorted: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub smooth: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub autotiled: bool,
    /// Its cell size and bounds, unless they are the map's.
    pub cells: Option<([u32; 2], Bounds)>,
    pub picture: Option<Picture>,
    pub note: Option<NoteName>,
    pub rules: Option<RulesEntry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub materials: Vec<MaterialEntry>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MaterialEntry {
    pub name: String,
    pub wgsl: String,
    pub parameters: Vec<(String, Vec<f64>)>,
    pub texture: Option<ImageSource>,
    /// A place among the layers.
    pub numbers: Option<usize>,
    /// The codes of the tiles or terrains that take it.
    pub only: Option<Vec<u64>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RulesEntry {
    /// Whether the layer is derived, and so has no records but those of tints.
    pub on: bool,
    /// Places among the layers.
    pub source: usize,
    pub mask: Option<usize>,
    /// A place among the tilesets. Rules without one give colours.
    pub tileset: Option<usize>,
    pub seed: i32,
    /// The places of the groups that are off.
    #[serde(default, skip_serializing_if = "is_default")]
    pub groups_off: Vec<usize>,
    pub note: Option<NoteName>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Picture {
    pub image: ImageSource,
    pub position: [f64; 2],
    pub size: Option<[f64; 2]>,
    pub repeat: [bool; 2],
}

impl LayerEntry {
    pub fn is_derived(&self) -> bool {
        self.rules.as_ref().is_some_and(|rules| rules.on)
    }
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl<T: Copy + PartialEq + std::fmt::Debug> Words<T> {
    pub(super) fn write(&self, value: T) -> Result<String> {
        self.word(value).map(Into::into).ok_or_else(|| cannot_hold(value))
    }

    pub(super) fn read(&self, word: &str) -> Result<T> {
        self.value(word).ok_or_else(not_valid)
    }

    pub(super) fn write_unless_default(&self, value: T) -> Result<Option<String>>
    where
        T: Default,
    {
        (value != T::default()).then(|| self.write(value)).transpose()
    }

    pub(super) fn read_or_default(&self, word: Option<&String>) -> Result<T>
    where
        T: Default,
    {
        word.map_or(Ok(T::default()), |word| self.read(word))
    }
}

pub(super) fn cannot_hold(value: impl std::fmt::Debug) -> Fault {
    Fault::invalid(format!("a world file cannot hold {value:?}"))
}

impl Description {
    pub fn parse(text: &[u8]) -> Result<Self> {
        let it: Self = toml::from_slice(text).map_err(|_| not_valid())?;
        let valid = are_ids(it.layers.iter().map(|entry| entry.id))
            && are_ids(it.tilesets.iter().map(|entry| entry.id))
            && are_ids(it.terrains.iter().map(|entry| entry.id));
        valid.then_some(it).ok_or_else(not_valid)
    }

    /// The records of the images and notes that it uses.
    pub fn attachments(&self) -> HashSet<(Kind, &str)> {
        let of_tilesets =
            self.tilesets.iter().flat_map(|it| it.image.iter().chain(it.images.iter().map(|it| &it.1)));
        let of_terrains = self.terrains.iter().flat_map(|it| {
            let more = it.variants.iter().map(|it| &it.image).chain(it.frames.iter().map(|it| &it.0));
            it.full_tile.iter().chain([&it.image]).chain(more)
        });
        let of_layers = self.layers.iter().flat_map(|it| &it.picture).map(|it| &it.image);
        let of_layers =
            of_layers.chain(self.layers.iter().flat_map(|it| &it.materials).flat_map(|it| &it.texture));
        let images = of_tilesets.chain(of_terrains).chain(of_layers).filter_map(|source| match source {
            ImageSource::Embedded(name) => Some((Kind::Image, name.as_str())),
            ImageSource::Linked(_) => None,
        });
        let notes = self.tilesets.iter().map(|it| &it.note).chain(self.layers.iter().map(|it| &it.note));
        let notes = notes.chain(self.layers.iter().flat_map(|it| &it.rules).map(|it| &it.note));
        let notes = notes.chain([&self.note, &self.project]).flatten();
        images.chain(notes.map(|name| (Kind::Note, name.as_str()))).collect()
    }

    /// Whether a map of either can use the other's art.
    pub fn has_same_art(&self, other: &Self) -> bool {
        (self.cell_size, &self.grid) == (other.cell_size, &other.grid)
            && (&self.tilesets, &self.terrains) == (&other.tilesets, &other.terrains)
    }

    pub fn generator_id(&self) -> Result<Option<GeneratorId>> {
        let id = |it: &GeneratorEntry| {
            Ok(GeneratorId::new(&it.name, it.version, it.seed.parse().map_err(|_| not_valid())?))
        };
        self.generator.as_ref().map(id).transpose()
    }
}

fn are_ids(mut ids: impl Iterator<Item = Id>) -> bool {
    let mut seen = HashSet::new();
    ids.all(|id| id > 0 && seen.insert(id))
}

pub(super) fn not_valid() -> Fault {
    Key::HEAD.damaged("is not valid")
}

pub(super) fn channels(Color { r, g, b, a }: Color) -> [u8; 4] {
    [r, g, b, a]
}

pub(super) fn color([r, g, b, a]: [u8; 4]) -> Color {
    Color { r, g, b, a }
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
