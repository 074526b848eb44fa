//! The JSON of a layer's auto-layer rules. What a version lacks has the default that LDtk gives it.

use serde::Deserialize;

use super::lists::{limited, limited_or_null};
use super::numbers::{Index, or_default, whole};
use super::schema::{one, yes};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Group {
    pub uid: i64,
    #[serde(default, deserialize_with = "or_default")]
    pub name: String,
    #[serde(default = "yes")]
    pub active: bool,
    #[serde(default, deserialize_with = "or_default")]
    pub is_optional: bool,
    #[serde(default, rename = "requiredBiomeValues", deserialize_with = "limited")]
    pub biomes: Vec<String>,
    /// 0 if the level needs any of the biomes, and 1 if it needs all.
    #[serde(default, rename = "biomeRequirementMode", deserialize_with = "whole")]
    pub biome_mode: u32,
    #[serde(default, deserialize_with = "limited")]
    pub rules: Vec<Rule>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Rule {
    pub uid: i64,
    #[serde(default = "yes")]
    pub active: bool,
    pub size: u32,
    #[serde(deserialize_with = "limited")]
    pub pattern: Vec<Option<i32>>,
    /// Before 1.5, in place of `tile_rects_ids`: all the choices, or one stamp.
    #[serde(default, deserialize_with = "limited_or_null")]
    pub tile_ids: Option<Vec<Index>>,
    #[serde(default, deserialize_with = "limited")]
    pub tile_rects_ids: Vec<Vec<Index>>,
    #[serde(default, deserialize_with = "or_default")]
    pub tile_mode: TileMode,
    #[serde(default = "one")]
    pub chance: f64,
    pub alpha: Option<f32>,
    #[serde(default, deserialize_with = "or_default")]
    pub break_on_match: bool,
    #[serde(default, deserialize_with = "or_default")]
    pub flip_x: bool,
    #[serde(default, deserialize_with = "or_default")]
    pub flip_y: bool,
    pub x_modulo: Option<i32>,
    pub y_modulo: Option<i32>,
    #[serde(default, deserialize_with = "whole")]
    pub x_offset: i32,
    #[serde(default, deserialize_with = "whole")]
    pub y_offset: i32,
    #[serde(default, deserialize_with = "or_default")]
    pub checker: Checker,
    #[serde(default, deserialize_with = "or_default")]
    pub pivot_x: f64,
    #[serde(default, deserialize_with = "or_default")]
    pub pivot_y: f64,
    #[serde(default, deserialize_with = "whole")]
    pub tile_x_offset: i32,
    #[serde(default, deserialize_with = "whole")]
    pub tile_y_offset: i32,
    #[serde(default, deserialize_with = "whole")]
    pub tile_random_x_min: i32,
    #[serde(default, deserialize_with = "whole")]
    pub tile_random_x_max: i32,
    #[serde(default, deserialize_with = "whole")]
    pub tile_random_y_min: i32,
    #[serde(default, deserialize_with = "whole")]
    pub tile_random_y_max: i32,
    pub out_of_bounds_value: Option<Index>,
    #[serde(default, deserialize_with = "or_default")]
    pub perlin_active: bool,
    #[serde(default, deserialize_with = "whole")]
    pub perlin_seed: i64,
    pub perlin_scale: Option<f64>,
    pub perlin_octaves: Option<f64>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
pub(super) enum TileMode {
    #[default]
    Single,
    Stamp,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub(super) enum Checker {
    #[default]
    None,
    Horizontal,
    Vertical,
}
