//! A map's art, as it was given.
//!
//! Options are taken apart field by field, so that a new one does not compile until it is saved too.

use std::collections::BTreeMap;
use std::time::Duration;

pub use crate::model::art::wang::WangTile;
use crate::{
    Color, Edge, EdgeStyle, Image, ImageOptions, Layout, Map, Metadata, TerrainOptions, Tile, Tileset,
    TilesetOptions, WangKind, WangSet,
};

/// The arguments of [`Map::add_tileset`] or [`Map::add_collection`]. The tileset has the images.
#[expect(missing_docs, reason = "each is the argument or option of that name")]
pub struct TilesetRecipe<'a> {
    pub name: &'a str,
    pub tileset: &'a Tileset,
    /// Whether the image has been replaced since it was added.
    pub is_repainted: bool,
    pub margin: u32,
    pub spacing: u32,
    pub tile_size: Option<[u32; 2]>,
    pub offset: [i32; 2],
    pub fit_to_cell: bool,
    pub keep_aspect: bool,
    pub animations: &'a BTreeMap<u32, Vec<(u32, Duration)>>,
    pub metadata: &'a Metadata,
    pub tile_metadata: &'a BTreeMap<u32, Metadata>,
    pub wang_sets: Vec<WangRecipe>,
}

/// The arguments of [`Map::add_terrain`].
#[expect(missing_docs, reason = "each is the argument or option of that name")]
pub struct TerrainRecipe<'a> {
    pub name: &'a str,
    pub image: &'a Image,
    /// Whether the image has been replaced since it was added.
    pub is_repainted: bool,
    pub layout: Layout,
    pub priority: Option<i32>,
    pub shadow: Option<([i32; 2], f32)>,
    pub full_tile: Option<&'a Image>,
    pub edge: EdgeRecipe,
    pub variants: &'a [(Option<u8>, Image, f32)],
    pub frames: &'a [(Image, Duration)],
    /// The index of its tileset among the map's, and of its colour among that tileset's.
    pub wang: Option<(usize, usize)>,
}

/// The settings of an [`Edge`].
#[expect(missing_docs, reason = "each is the option of that name")]
pub struct EdgeRecipe {
    pub style: EdgeStyle,
    pub roundness: f32,
    pub roughness: f32,
    pub outline: f32,
    pub outline_color: Color,
    pub softness: f32,
    pub seed: u32,
    pub join_diagonals: bool,
}

/// The contents of a [`WangSet`].
#[expect(missing_docs, reason = "each is the argument of that name")]
pub struct WangRecipe {
    pub name: String,
    pub kind: WangKind,
    pub colors: Vec<String>,
    pub tiles: Vec<WangTile>,
}

impl From<WangRecipe> for WangSet {
    fn from(WangRecipe { name, kind, colors, tiles }: WangRecipe) -> Self {
        Self { name, kind, colors, tiles }
    }
}

/// The recipes in the order in which they were added to the map.
pub fn tileset_recipes(map: &Map) -> impl Iterator<Item = TilesetRecipe<'_>> {
    map.tilesets().iter().map(|tileset| {
        let TilesetOptions {
            margin,
            spacing,
            tile_size,
            offset,
            fit_to_cell,
            keep_aspect,
            ref animations,
            ref metadata,
            ref tile_metadata,
            ref wang_sets,
        } = *tileset.options();
        TilesetRecipe {
            name: tileset.name(),
            tileset,
            is_repainted: tileset.is_repainted(),
            margin,
            spacing,
            tile_size,
            offset,
            fit_to_cell,
            keep_aspect,
            animations,
            metadata,
            tile_metadata,
            wang_sets: wang_sets
                .iter()
                .cloned()
                .map(|WangSet { name, kind, colors, tiles }| WangRecipe { name, kind, colors, tiles })
                .collect(),
        }
    })
}

/// The recipes in the order in which they were added to the map.
pub fn terrain_recipes(map: &Map) -> impl Iterator<Item = TerrainRecipe<'_>> {
    map.art.terrains.iter().map(|terrain| {
        let TerrainOptions { layout, priority, shadow, ref full_tile, edge, ref variants, ref frames } =
            terrain.options;
        let Edge { style, roundness, roughness, outline, outline_color, softness, seed, join_diagonals } =
            edge;
        let edge = EdgeRecipe {
            style,
            roundness,
            roughness,
            outline,
            outline_color,
            softness,
            seed,
            join_diagonals,
        };
        let wang = terrain.wang.as_ref().map(|color| {
            let earlier = color.tileset.options().wang_sets[..color.set].iter().map(|set| set.colors.len());
            (
                map.art.tileset_index(color.tileset.first_number()),
                earlier.sum::<usize>() + usize::from(color.number()) - 1,
            )
        });
        let (shadow, full_tile) =
            (shadow.map(|(offset, opacity)| (offset.into(), opacity)), full_tile.as_ref());
        TerrainRecipe {
            name: &terrain.name,
            image: &terrain.image,
            is_repainted: terrain.is_repainted,
            layout,
            priority,
            shadow,
            full_tile,
            edge,
            variants,
            frames,
            wang,
        }
    })
}

/// The index of a tile's tileset among the map's, and its index there.
pub fn tile_place(map: &Map, tile: Tile) -> Option<(usize, u32)> {
    let tileset_index = map.art.tileset_index(tile.number());
    Some((tileset_index, map.tilesets().get(tileset_index)?.index_of(tile)?))
}

/// An image layer's position, size and repetition.
pub fn image_recipe(options: &ImageOptions) -> ([f64; 2], Option<[f64; 2]>, [bool; 2]) {
    let ImageOptions { position, size, repeat } = *options;
    (position, size, repeat)
}

/// A tileset's place among those of `map`, even if its image has been replaced since.
pub fn tileset_place(map: &Map, tileset: &Tileset) -> Option<usize> {
    map.tilesets().iter().position(|own| own.is_same(tileset))
}
