//! What a path search needs of a map, beyond what a game may see: stored words, and when they change.

use crate::area::Area;
use crate::cells::CHUNK_SHIFT;
pub use crate::stamp::Stamp;
use crate::{Layer, Map};

/// Writes the [words](crate::store::word_of) of `area` to `out` in reading order.
pub fn read_words(layer: &Layer, area: Area, out: &mut [u32]) {
    layer.grid.read(area, out, area.width());
}

/// Changes whenever a cell of `area` does, and is 0 if the layer has nothing near it.
pub fn signature(layer: &Layer, area: Area) -> u64 {
    layer.grid.signature(area)
}

/// The parts of `area` whose generated land is not loaded.
pub fn unloaded(map: &Map, area: Area) -> impl Iterator<Item = Area> {
    map.loaded().into_iter().flat_map(move |loaded| {
        let missing = area.blocks(CHUNK_SHIFT).points().filter(|chunk| !loaded.contains(chunk));
        missing.map(move |(x, y)| Area::block(x, y, CHUNK_SHIFT).intersection(area))
    })
}

/// The bits of a tile's word that say which tile it is.
pub const TILE_WITHOUT_FLIPS: u32 = crate::value::TILE_NUMBER;
