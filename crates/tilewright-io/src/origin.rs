//! What a load notes of a manifest or a Tiled map, so that edits can be saved back to it.
//!
//! It names tilesets by their place among the map's, and so keeps no art in memory.

#![cfg_attr(not(feature = "world"), expect(dead_code, reason = "only saving and linking read it"))]

use std::path::PathBuf;

#[derive(Clone, Debug)]
pub(crate) enum Origin {
    Manifest {
        cell_files: Vec<PathBuf>,
        art_files: Vec<PathBuf>,
        tilesets: Vec<TilesetName>,
    },
    Tiled {
        /// A tileset that is missing still takes up its ids.
        first_gids: Vec<(u32, Option<usize>)>,
    },
}

/// One way for a manifest's layer to name a tileset.
#[derive(Clone, Debug)]
pub(crate) struct TilesetName {
    pub name: String,
    /// The margin and spacing that the layer must have, if the name is an image's path.
    pub cut: Option<[u32; 2]>,
    pub tileset: usize,
}
