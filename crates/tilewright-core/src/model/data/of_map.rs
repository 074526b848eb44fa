//! Reaching a map's data.

use std::sync::Arc;

use crate::{Id, LayerId, Map, Metadata, Object, Tile};

impl Map {
    /// Its id, class and properties.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// Sets the [metadata](Self::metadata).
    pub fn set_metadata(&mut self, metadata: Metadata) -> &mut Self {
        self.metadata = Arc::new(metadata);
        self
    }

    /// A tile's class, properties and collision shapes, if it has any.
    pub fn tile_metadata(&self, tile: Tile) -> Option<&Metadata> {
        let (tileset, index) = self.tile_source(tile)?;
        tileset.tile_metadata(index)
    }

    /// The tiles that have a class, properties or collision shapes.
    pub(crate) fn described_tiles(&self) -> impl Iterator<Item = (Tile, &Metadata)> {
        self.tilesets().iter().flat_map(|tileset| {
            tileset.tiles().filter_map(|(index, tile)| Some((tile, tileset.tile_metadata(index)?)))
        })
    }

    /// The object with this id, and its layer.
    pub fn find_object(&self, id: &Id) -> Option<(LayerId, &Object)> {
        let mut layers = self.layers().iter();
        layers.find_map(|layer| Some((layer.id(), layer.object(id)?)))
    }
}
