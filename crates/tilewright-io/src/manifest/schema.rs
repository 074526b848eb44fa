//! The keys of a manifest. A key can never be renamed or change its meaning once released.
//!
//! A value keeps its span wherever a later check may have to point at it.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use tilewright_core::{Blend, Checker, Color, DrawOrder, EdgeStyle, Layout, Stagger};
use toml::Spanned;

/// The keys, at any depth, whose values are numbers or lists of numbers.
pub(super) const NUMBER_KEYS: [&str; 31] = [
    "version",
    "tile_size",
    "priority",
    "offset",
    "opacity",
    "margin",
    "spacing",
    "tile",
    "frames",
    "ms",
    "first",
    "parallax",
    "region",
    "mask",
    "weight",
    "roundness",
    "roughness",
    "outline",
    "softness",
    "seed",
    "side",
    "skew",
    "stamps",
    "pivot",
    "chance",
    "modulo",
    "phase",
    "outside",
    "random_offset",
    "scale",
    "octaves",
];

/// Read on its own first, since a newer manifest may have keys that this version does not know.
#[derive(Deserialize)]
pub(super) struct Version {
    pub version: Option<Spanned<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    #[serde(rename = "version")]
    _version: Option<u32>,
    pub tile_size: Spanned<WholePair<u32>>,
    pub background: Option<HexColor>,
    pub grid: Option<Spanned<GridTable>>,
    pub order: Option<Word<DrawOrder>>,
    #[serde(default, rename = "terrain")]
    pub terrains: Vec<TerrainTable>,
    #[serde(default, rename = "tileset")]
    pub tilesets: Vec<TilesetTable>,
    #[serde(default, rename = "layer")]
    pub layers: Vec<LayerTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[terrain]] table")]
pub(super) struct TerrainTable {
    pub name: Spanned<String>,
    pub image: Option<Spanned<String>>,
    pub layout: Option<Spanned<Word<Layout>>>,
    pub priority: Option<Spanned<i32>>,
    pub key: Option<Spanned<HexColor>>,
    pub shadow: Option<Shadow>,
    pub under: Option<Spanned<String>>,
    pub region: Option<Region>,
    pub edge: Option<Spanned<EdgeTable>>,
    #[serde(default)]
    pub variants: Vec<Variant>,
    #[serde(default)]
    pub frames: Vec<Frame>,
    pub wang: Option<Wang>,
}

impl TerrainTable {
    /// An `edge` makes sense only for a plain texture, and so implies one.
    pub fn layout(&self) -> Layout {
        let implied = if self.edge.is_some() { Layout::Plain } else { Layout::Standard };
        self.layout.as_ref().map_or(implied, |layout| layout.get_ref().0)
    }
}

/// x, y, width and height in pixels.
pub(super) type Region = Spanned<[u32; 4]>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { style = \"noise\", outline = 1 }")]
pub(super) struct EdgeTable {
    pub style: Option<Word<EdgeStyle>>,
    pub roundness: Option<f32>,
    pub roughness: Option<f32>,
    pub outline: Option<f32>,
    pub outline_color: Option<HexColor>,
    pub softness: Option<f32>,
    pub seed: Option<u32>,
    #[serde(default)]
    pub join_diagonals: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { image = \"flowers.png\", weight = 0.2 }")]
pub(super) struct Variant {
    pub image: Option<Spanned<String>>,
    pub region: Option<Region>,
    pub mask: Option<u8>,
    pub weight: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { image = \"water-2.png\", ms = 200 }")]
pub(super) struct Frame {
    pub image: Option<Spanned<String>>,
    pub region: Option<Region>,
    pub ms: Spanned<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { tileset = \"desert\", color = \"Brick\" }")]
pub(super) struct Wang {
    pub tileset: Spanned<String>,
    pub set: Option<String>,
    pub color: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { kind = \"isometric\" }")]
pub(super) struct GridTable {
    pub kind: GridName,
    pub stagger: Option<Word<Stagger>>,
    pub side: Option<u32>,
    pub skew: Option<WholePair<i32>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum GridName {
    Orthogonal,
    Isometric,
    Staggered,
    Hexagonal,
    Oblique,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Autotile {
    Edges,
    Blob,
}

/// A value of an enum, by its word.
pub(super) struct Word<T>(pub T);

macro_rules! words {
    ($($kind:ty: $words:ident $what:literal),*) => {$(
        impl<'de> Deserialize<'de> for Word<$kind> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let (word, words) = (String::deserialize(deserializer)?, crate::words::$words);
                let unknown = || format!("unknown {} \"{word}\", expected {}", $what, words.listed());
                words.value(&word).map(Self).ok_or_else(|| Error::custom(unknown()))
            }
        }
    )*};
}

words! {
    Layout: LAYOUTS "layout",
    EdgeStyle: EDGE_STYLES "style",
    Stagger: STAGGERS "stagger",
    DrawOrder: ORDERS "order",
    Checker: CHECKERS "checker",
    Blend: BLENDS "blend mode"
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { offset = [0, 2], opacity = 0.3 }")]
pub(super) struct Shadow {
    pub offset: WholePair<i32>,
    pub opacity: Opacity,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[tileset]] table")]
pub(super) struct TilesetTable {
    pub name: Spanned<String>,
    pub image: Option<Spanned<String>>,
    pub tiled: Option<Spanned<String>>,
    pub tile_size: Option<WholePair<u32>>,
    pub offset: Option<WholePair<i32>>,
    pub autotile: Option<Autotile>,
    #[serde(default)]
    pub margin: u32,
    #[serde(default)]
    pub spacing: u32,
    #[serde(default)]
    pub animations: Vec<Animation>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { tile = 3, frames = [3, 4, 5], ms = 120 }")]
pub(super) struct Animation {
    pub tile: Spanned<u32>,
    pub frames: Spanned<Vec<Spanned<u32>>>,
    pub ms: Spanned<Durations>,
    #[serde(default)]
    pub random_phase: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a whole number of milliseconds, or a list with one for each frame")]
pub(super) enum Durations {
    All(u32),
    Each(Vec<u32>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[layer]] table")]
pub(super) struct LayerTable {
    pub name: Spanned<String>,
    pub terrain: Option<Spanned<String>>,
    pub tiles: Option<Spanned<String>>,
    pub numbers: Option<Spanned<String>>,
    pub colors: Option<Spanned<String>>,
    pub tileset: Option<Spanned<TilesetNames>>,
    pub margin: Option<Spanned<u32>>,
    pub spacing: Option<Spanned<u32>>,
    pub first: Option<Spanned<u32>>,
    pub visible: Option<bool>,
    pub opacity: Option<Opacity>,
    pub tint: Option<HexColor>,
    pub offset: Option<FinitePair>,
    pub parallax: Option<FinitePair>,
    pub blend: Option<Word<Blend>>,
    #[serde(default)]
    pub y_sorted: bool,
    pub smooth: Option<Spanned<bool>>,
    pub autotile: Option<Spanned<bool>>,
    pub source: Option<Spanned<String>>,
    #[serde(rename = "rule")]
    pub rules: Option<Spanned<Vec<RuleTable>>>,
    pub ldtk: Option<Spanned<LdtkLayer>>,
    pub seed: Option<Spanned<u32>>,
    pub groups: Option<Spanned<BTreeMap<String, bool>>>,
    #[serde(default, rename = "material")]
    pub materials: Vec<Spanned<MaterialTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[layer.material]] table")]
pub(super) struct MaterialTable {
    pub wgsl: Option<Spanned<String>>,
    pub built_in: Option<Spanned<String>>,
    #[serde(default)]
    pub parameters: BTreeMap<String, Spanned<ParameterValue>>,
    pub texture: Option<Spanned<String>>,
    pub numbers: Option<Spanned<String>>,
    pub only: Option<Vec<Spanned<Chosen>>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number, a list of numbers or a colour")]
pub(super) enum ParameterValue {
    One(f64),
    Several(Vec<f64>),
    Text(String),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a terrain's name or a tile's number")]
pub(super) enum Chosen {
    Number(i64),
    Name(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { project = \"cave.ldtk\", layer = \"Walls\" }")]
pub(super) struct LdtkLayer {
    pub project: Spanned<String>,
    pub layer: Spanned<String>,
    pub level: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[layer.rule]] table")]
pub(super) struct RuleTable {
    pub pattern: Spanned<String>,
    #[serde(default)]
    pub tiles: Vec<Spanned<i64>>,
    #[serde(default)]
    pub stamps: Vec<Vec<Vec<Spanned<i64>>>>,
    pub pivot: Option<FinitePair>,
    #[serde(default)]
    pub flip_x: bool,
    #[serde(default)]
    pub flip_y: bool,
    pub chance: Option<f64>,
    pub noise: Option<NoiseTable>,
    pub modulo: Option<WholePair<u32>>,
    pub phase: Option<WholePair<i32>>,
    pub checker: Option<Word<Checker>>,
    pub outside: Option<u32>,
    pub break_on_match: Option<bool>,
    pub opacity: Option<Opacity>,
    pub offset: Option<WholePair<i32>>,
    /// The least and the greatest, for x and for y.
    pub random_offset: Option<[[i32; 2]; 2]>,
    pub group: Option<String>,
    pub seed: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { scale = 0.2, octaves = 2 }")]
pub(super) struct NoiseTable {
    pub scale: f64,
    pub octaves: Option<u32>,
    pub seed: Option<u32>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected an image's path, the name of a [[tileset]], or a list of those")]
pub(super) enum TilesetNames {
    One(String),
    Many(Vec<String>),
}

impl TilesetNames {
    pub fn as_slice(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Many(names) => names,
        }
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Pair<T> {
    Both(T),
    Each([T; 2]),
}

impl<T: Copy> Pair<T> {
    fn into_array(self) -> [T; 2] {
        match self {
            Self::Both(value) => [value; 2],
            Self::Each(values) => values,
        }
    }
}

/// `[x, y]` in pixels, or one number for both.
pub(super) struct WholePair<T>(pub [T; 2]);

impl<'de, T: Copy + TryFrom<i64>> Deserialize<'de> for WholePair<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let pair = Pair::<i64>::deserialize(deserializer)
            .map_err(|_| Error::custom("expected a whole number or a pair of them, like 16 or [16, 32]"))?;
        let [x, y] = pair.into_array().map(|number| {
            T::try_from(number).map_err(|_| Error::custom(format!("{number} is out of range")))
        });
        Ok(Self([x?, y?]))
    }
}

/// `[x, y]`, or one number for both.
pub(super) struct FinitePair(pub [f64; 2]);

impl<'de> Deserialize<'de> for FinitePair {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Pair::<f64>::deserialize(deserializer).map(Pair::into_array) {
            Ok([x, y]) if x.is_finite() && y.is_finite() => Ok(Self([x, y])),
            _ => Err(Error::custom("expected a finite number or a pair of them, like 0.5 or [0.5, 1]")),
        }
    }
}

#[derive(Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Opacity(pub f32);

impl TryFrom<f64> for Opacity {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        if (0.0..=1.0).contains(&value) {
            return Ok(Self(value as f32));
        }
        Err(format!("an opacity is from 0 to 1, not {value}"))
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct HexColor(pub Color);

impl TryFrom<String> for HexColor {
    type Error = tilewright_core::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}
