//! A map's art, as it was given.
//!
//! Options are taken apart field by field, so that a new one does not compile until it is saved too.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::{Image, Layout, Map, Metadata, TerrainOptions, Tile, Tileset, TilesetOptions};

/// The arguments of [`Map::add_tileset`] or [`Map::add_collection`]. The tileset has the images.
#[expect(missing_docs, reason = "each is the argument or option of that name")]
pub struct TilesetRecipe<'a> {
    pub name: &'a str,
    pub tileset: &'a Tileset,
    pub margin: u32,
    pub spacing: u32,
    pub tile_size: Option<[u32; 2]>,
    pub offset: [i32; 2],
    pub fit_to_cell: bool,
    pub keep_aspect: bool,
    pub animations: &'a BTreeMap<u32, Vec<(u32, Duration)>>,
    pub metadata: &'a Metadata,
    pub tile_metadata: &'a BTreeMap<u32, Metadata>,
}

/// The arguments of [`Map::add_terrain`].
#[expect(missing_docs, reason = "each is the argument or option of that name")]
pub struct TerrainRecipe<'a> {
    pub name: &'a str,
    pub image: &'a Image,
    pub layout: Layout,
    pub priority: Option<i32>,
    pub shadow: Option<([i32; 2], f32)>,
    pub full_tile: Option<&'a Image>,
}

/// In the order added.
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
        } = *tileset.options();
        TilesetRecipe {
            name: tileset.name(),
            tileset,
            margin,
            spacing,
            tile_size,
            offset,
            fit_to_cell,
            keep_aspect,
            animations,
            metadata,
            tile_metadata,
        }
    })
}

/// In the order added.
pub fn terrain_recipes(map: &Map) -> impl Iterator<Item = TerrainRecipe<'_>> {
    map.art.terrains.iter().map(|terrain| {
        let TerrainOptions { layout, priority, shadow, ref full_tile } = terrain.options;
        let (shadow, full_tile) =
            (shadow.map(|(offset, opacity)| (offset.into(), opacity)), full_tile.as_ref());
        TerrainRecipe { name: &terrain.name, image: terrain.image(), layout, priority, shadow, full_tile }
    })
}

/// The place of a tile's tileset among the map's, and its index there.
pub fn tile_place(map: &Map, tile: Tile) -> Option<(usize, u32)> {
    let place = map.art.tileset_place(tile.number());
    Some((place, map.tilesets().get(place)?.index_of(tile)?))
}
