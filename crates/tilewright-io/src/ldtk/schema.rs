//! The parts of LDtk's JSON that are read, from version 0.8 to 1.5. What a version lacks has a default.

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use serde_json::error::Category;
use serde_json::value::RawValue;
use tilewright_core::Color;

use super::lists::{limited, limited_or_null};
use super::numbers::{Index, IntCell, lenient, or_default, pixels, whole};
use crate::LoadError;
use crate::error::{Place, excerpt};
use crate::files::File;

pub(super) fn parse<T: DeserializeOwned>(file: &File, text: &str) -> Result<T, LoadError> {
    serde_json::from_str(text).map_err(|error| {
        let (line, column) = (error.line(), error.column().max(1));
        let whole = error.to_string();
        let cause = excerpt(whole.rsplit_once(" at line ").map_or(&whole, |(cause, _)| cause));
        let cause = match error.classify() {
            Category::Eof => "the file ends too early: it may be only half saved".into(),
            Category::Data => format!("this is not what LDtk writes: {cause}"),
            Category::Syntax | Category::Io => format!("this is not valid JSON: {cause}"),
        };
        let refusal = LoadError::new(&file.path, cause).at(Place::Text { line, column });
        if error.is_data() { refusal } else { refusal.damaged() }
    })
}

#[derive(Clone, Copy, Default)]
pub(super) struct HexColor(pub Color);

impl<'de> Deserialize<'de> for HexColor {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(D::Error::custom)
    }
}

pub(super) fn one<T: From<u8>>() -> T {
    1.into()
}

pub(super) fn yes() -> bool {
    true
}

fn or_yes<'de, D: Deserializer<'de>>(json: D) -> Result<bool, D::Error> {
    Option::deserialize(json).map(|flag| flag.unwrap_or(true))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Version {
    pub json_version: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Project {
    #[serde(default, deserialize_with = "or_default")]
    pub bg_color: HexColor,
    pub default_grid_size: Option<u32>,
    pub defs: Definitions,
    pub dummy_world_iid: Option<String>,
    pub world_layout: Option<Layout>,
    #[serde(default, deserialize_with = "limited")]
    pub levels: Vec<Level>,
    #[serde(default, deserialize_with = "limited")]
    pub worlds: Vec<World>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct World {
    pub identifier: String,
    pub iid: Option<String>,
    pub world_layout: Option<Layout>,
    #[serde(deserialize_with = "limited")]
    pub levels: Vec<Level>,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) enum Layout {
    GridVania,
    LinearHorizontal,
    LinearVertical,
    #[serde(other)]
    Free,
}

#[derive(Deserialize)]
pub(super) struct Definitions {
    #[serde(default, deserialize_with = "limited")]
    pub layers: Vec<LayerDefinition>,
    #[serde(default, deserialize_with = "limited")]
    pub tilesets: Vec<Tileset>,
    #[serde(default, deserialize_with = "limited")]
    pub enums: Vec<Enum>,
    #[serde(default, rename = "externalEnums", deserialize_with = "limited")]
    pub external_enums: Vec<Enum>,
    #[serde(default, deserialize_with = "limited")]
    pub entities: Vec<super::entity_tiles::EntityDefinition>,
}

#[derive(Deserialize)]
pub(super) struct Enum {
    pub uid: i64,
    pub identifier: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LayerDefinition {
    pub uid: i64,
    #[serde(deserialize_with = "whole")]
    pub grid_size: u32,
    #[serde(default, deserialize_with = "limited")]
    pub int_grid_values: Vec<IntGridValue>,
    #[serde(default, deserialize_with = "or_default")]
    pub parallax_factor_x: f64,
    #[serde(default, deserialize_with = "or_default")]
    pub parallax_factor_y: f64,
    #[serde(default = "yes", deserialize_with = "or_yes")]
    pub parallax_scaling: bool,
    #[serde(default, deserialize_with = "or_default")]
    pub tile_pivot_x: f64,
    #[serde(default, deserialize_with = "or_default")]
    pub tile_pivot_y: f64,
    /// Left as text, since a fault in the rules must not stop the stored tiles from loading.
    pub auto_rule_groups: Option<Box<RawValue>>,
    #[serde(default, rename = "autoSourceLayerDefUid", deserialize_with = "lenient")]
    pub source_uid: Option<i64>,
    #[serde(default, rename = "autoTilesKilledByOtherLayerUid", deserialize_with = "lenient")]
    pub mask_uid: Option<i64>,
    #[serde(default, deserialize_with = "lenient")]
    pub biome_field_uid: Option<i64>,
}

#[derive(Deserialize)]
pub(super) struct IntGridValue {
    pub value: Option<u32>,
    pub identifier: Option<String>,
    pub color: HexColor,
    #[serde(default, rename = "groupUid", deserialize_with = "lenient")]
    pub group_uid: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Tileset {
    pub uid: u32,
    pub identifier: String,
    pub rel_path: Option<String>,
    #[serde(default, deserialize_with = "whole")]
    pub px_wid: u32,
    #[serde(deserialize_with = "whole")]
    pub tile_grid_size: u32,
    #[serde(default, deserialize_with = "whole")]
    pub spacing: u32,
    #[serde(default, deserialize_with = "whole")]
    pub padding: u32,
    #[serde(default, deserialize_with = "limited")]
    pub tags: Vec<String>,
    pub tags_source_enum_uid: Option<i64>,
    #[serde(default, deserialize_with = "limited")]
    pub enum_tags: Vec<EnumTag>,
    #[serde(default, deserialize_with = "limited")]
    pub custom_data: Vec<CustomData>,
    #[serde(default, deserialize_with = "lenient")]
    pub cached_pixel_data: PixelData,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PixelData {
    /// For each tile, `1` if all its pixels are opaque.
    pub opaque_tiles: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EnumTag {
    pub enum_value_id: String,
    #[serde(deserialize_with = "limited")]
    pub tile_ids: Vec<Index>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CustomData {
    pub tile_id: Index,
    #[serde(default, deserialize_with = "or_default")]
    pub data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Level {
    pub identifier: String,
    pub iid: Option<String>,
    pub uid: u32,
    #[serde(default, deserialize_with = "whole")]
    pub world_x: i32,
    #[serde(default, deserialize_with = "whole")]
    pub world_y: i32,
    #[serde(default, deserialize_with = "whole")]
    pub world_depth: i32,
    #[serde(deserialize_with = "whole")]
    pub px_wid: u32,
    #[serde(deserialize_with = "whole")]
    pub px_hei: u32,
    #[serde(default, rename = "__bgColor", deserialize_with = "or_default")]
    pub bg_color: HexColor,
    pub bg_rel_path: Option<String>,
    pub bg_pos: Option<BackgroundFit>,
    pub bg_pivot_x: Option<f64>,
    pub bg_pivot_y: Option<f64>,
    pub external_rel_path: Option<String>,
    #[serde(default, deserialize_with = "limited")]
    pub field_instances: Vec<Field>,
    #[serde(default, deserialize_with = "limited_or_null")]
    pub layer_instances: Option<Vec<Layer>>,
    #[serde(default, rename = "__neighbours", deserialize_with = "limited")]
    pub neighbours: Vec<Neighbour>,
}

/// The one file that a level in a file of its own can name.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Background {
    pub bg_rel_path: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub(super) enum BackgroundFit {
    Unscaled,
    Contain,
    Cover,
    CoverDirty,
    Repeat,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Neighbour {
    pub dir: String,
    pub level_iid: Option<String>,
    pub level_uid: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Layer {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(rename = "__cWid", deserialize_with = "whole")]
    pub columns: u32,
    #[serde(rename = "__cHei", deserialize_with = "whole")]
    pub rows: u32,
    #[serde(rename = "__gridSize", deserialize_with = "whole")]
    pub grid_size: u32,
    #[serde(rename = "__opacity", default = "one")]
    pub opacity: f32,
    #[serde(rename = "__pxTotalOffsetX", default, deserialize_with = "or_default")]
    pub offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY", default, deserialize_with = "or_default")]
    pub offset_y: f64,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset_uid: Option<u32>,
    pub iid: Option<String>,
    pub layer_def_uid: i64,
    #[serde(default = "yes", deserialize_with = "or_yes")]
    pub visible: bool,
    #[serde(default, deserialize_with = "lenient")]
    pub seed: i64,
    /// The optional groups of rules that are on. Left as text, as the rules are.
    pub optional_rules: Option<Box<RawValue>>,
    pub int_grid_csv: Option<Vec<IntCell>>,
    #[serde(default, deserialize_with = "or_default")]
    pub auto_layer_tiles: Vec<Tile>,
    #[serde(default, deserialize_with = "or_default")]
    pub grid_tiles: Vec<Tile>,
    #[serde(default, deserialize_with = "limited")]
    pub entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
pub(super) struct Tile {
    #[serde(deserialize_with = "pixels")]
    pub px: [i32; 2],
    pub src: [Index; 2],
    #[serde(rename = "f", default, deserialize_with = "whole")]
    pub flips: u8,
    #[serde(rename = "a", default = "one")]
    pub alpha: f32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entity {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__pivot", default, deserialize_with = "or_default")]
    pub pivot: [f64; 2],
    #[serde(rename = "__tags", default, deserialize_with = "limited")]
    pub tags: Vec<String>,
    /// Left as text, since one of a deleted tileset is no [`TileRect`].
    #[serde(rename = "__tile")]
    pub tile: Option<Box<RawValue>>,
    pub iid: Option<String>,
    pub px: [f64; 2],
    pub width: f64,
    pub height: f64,
    #[serde(default, deserialize_with = "limited")]
    pub field_instances: Vec<Field>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Field {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__type")]
    pub kind: String,
    /// Left as text until its type is known. A tree of values would take many times the file's size.
    #[serde(rename = "__value")]
    pub value: Option<Box<RawValue>>,
    #[serde(default, deserialize_with = "lenient")]
    pub def_uid: Option<i64>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TileRect {
    pub tileset_uid: u32,
    /// Before 1.0, in place of the four that follow.
    pub src_rect: Option<[u32; 4]>,
    #[serde(default)]
    pub x: u32,
    #[serde(default)]
    pub y: u32,
    #[serde(default)]
    pub w: u32,
    #[serde(default)]
    pub h: u32,
}

#[derive(Deserialize)]
pub(super) struct Point {
    pub cx: i32,
    pub cy: i32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EntityRef {
    pub entity_iid: String,
    pub level_iid: String,
}
