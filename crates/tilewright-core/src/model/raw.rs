//! Raw access for path search and blocks, which a game does not get: stored words, and when they change.

use std::sync::Arc;

use glam::DVec2;

use crate::basics::area::Area;
pub use crate::basics::stamp::Stamp;
pub use crate::model::art::playback::has_own_playback;
use crate::model::art::tile_atlas::TileAtlasData;
use crate::model::cells::CHUNK_SHIFT;
use crate::{Layer, Map, Metadata, Object, Tile};

/// Writes the [words](crate::model::store::word_of) of `area` to `out` in reading order.
pub fn read_words(layer: &Layer, area: Area, out: &mut [u32]) {
    layer.content.planes.words.read(area, out, area.width());
}

/// Changes whenever a cell of `area` does, and is 0 if the layer has nothing near it.
pub fn signature(layer: &Layer, area: Area) -> u64 {
    layer.content.planes.words.signature(area)
}

/// The parts of `area` whose generated cells are not loaded.
pub fn unloaded(map: &Map, area: Area) -> impl Iterator<Item = Area> {
    map.loaded().into_iter().flat_map(move |loaded| {
        let missing = area.blocks(CHUNK_SHIFT).points().filter(|chunk| !loaded.contains(chunk));
        missing.map(move |(x, y)| Area::block(x, y, CHUNK_SHIFT).intersection(area))
    })
}

/// The bits of a tile's word that say which tile it is.
pub const TILE_WITHOUT_FLIPS: u32 = crate::model::value::TILE_NUMBER;

/// A tile's word without its flips.
pub fn tile_number(tile: Tile) -> u32 {
    tile.number()
}

/// The tiles that have a class, properties or collision shapes.
pub fn described_tiles(map: &Map) -> impl Iterator<Item = (Tile, &Metadata)> {
    map.described_tiles()
}

/// An object's outline, measured from its position so that it is as exact anywhere.
pub fn local_outline(object: &Object) -> Vec<DVec2> {
    object.local_outline()
}

/// The translation from a layer's own pixels to map pixels.
pub fn layer_shift(layer: &Layer) -> DVec2 {
    layer.shift()
}

/// Whether the map has this tile, and it is exactly a cell, so that the [atlas](atlas_data) has it too.
pub fn fills_cell(map: &Map, tile: Tile) -> bool {
    map.art.tileset_of(tile.number()).is_some_and(|tileset| tileset.fits_cell())
}

/// The map's art, ready to draw.
pub fn atlas_data(map: &Map) -> &Arc<TileAtlasData> {
    map.art.atlas_data()
}

/// The slot of the tile with this number, or [`ANIMATED`](crate::plan::ANIMATED) and its animation. It is 0 if the
/// tile is clear or does not fill its cell.
pub fn slot_of_tile(atlas_data: &TileAtlasData, number: u32) -> u32 {
    atlas_data.tiles.get(number as usize).copied().unwrap_or(0)
}
