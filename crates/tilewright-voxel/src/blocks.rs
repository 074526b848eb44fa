//! Which layers are blocks, and what each tile looks like as one.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tilewright_core::raw::{Stamp, fills_cell, tile_number};
use tilewright_core::{Error, GridKind, LayerId, LayerKind, Map, Tile};

/// A quad has eight bits for its height.
const MAX_LAYERS: usize = 256;

/// How much shows through a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Opacity {
    /// Nothing. It hides the faces that touch it.
    #[default]
    Opaque,
    /// Pixels that are less than half opaque are holes, and the rest are solid, as in leaves.
    CutOut,
    /// It is blended by its tiles' alpha, like water.
    Translucent,
}

/// A kind of block: the tiles on its faces, and its opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    /// The top, the sides and the bottom.
    pub(crate) faces: [Tile; 3],
    pub(crate) opacity: Opacity,
}

impl Block {
    /// An opaque block with `tile` on every face.
    pub fn new(tile: Tile) -> Self {
        Self { faces: [tile; 3], opacity: Opacity::Opaque }
    }

    /// The tile on top, which lies as it does on the map.
    #[must_use]
    pub fn top(mut self, tile: Tile) -> Self {
        self.faces[0] = tile;
        self
    }

    /// The tile on the four sides, where it stands upright.
    #[must_use]
    pub fn sides(mut self, tile: Tile) -> Self {
        self.faces[1] = tile;
        self
    }

    /// The tile underneath.
    #[must_use]
    pub fn bottom(mut self, tile: Tile) -> Self {
        self.faces[2] = tile;
        self
    }

    /// How much shows through it.
    #[must_use]
    pub fn opacity(mut self, opacity: Opacity) -> Self {
        self.opacity = opacity;
        self
    }
}

/// A stack of a map's tile layers, read as blocks. It holds no cells: change those through the map.
///
/// A tile that has not been [defined](Self::define) is a block with that tile on every face, opaque if the tile is,
/// and else cut out. Flips are ignored, and a hidden layer is empty.
#[derive(Clone, Debug)]
pub struct Blocks {
    layers: Arc<[LayerId]>,
    /// The defined blocks, by tile number.
    pub(crate) kinds: Arc<FxHashMap<u32, Block>>,
    pub(crate) stamp: Stamp,
}

impl Blocks {
    /// Stacks `layers` from the bottom up, each one block high.
    ///
    /// # Errors
    /// Unless the map is orthogonal, and there are 1 to 256 layers that all hold tiles in the map's own cells.
    ///
    /// # Panics
    /// If the map does not have one of the layers.
    pub fn new(map: &Map, layers: &[LayerId]) -> Result<Self, Error> {
        if map.grid() != GridKind::Orthogonal {
            return Err(Error::Invalid("only a map with an orthogonal grid can be blocks".into()));
        }
        if !(1..=MAX_LAYERS).contains(&layers.len()) {
            let count = layers.len();
            return Err(Error::Invalid(format!("blocks need 1 to {MAX_LAYERS} tile layers, not {count}")));
        }
        for layer in layers.iter().map(|&id| map.layer(id)) {
            if layer.kind() != LayerKind::Tiles || layer.cell_size() != map.cell_size() {
                let name = layer.name();
                return Err(Error::Invalid(format!(
                    "layer \"{name}\" cannot be blocks: it must hold tiles, in cells of the map's size"
                )));
            }
        }
        Ok(Self { layers: layers.into(), kinds: Arc::default(), stamp: Stamp::fresh() })
    }

    /// Draws every cell that holds `tile` as `block`.
    ///
    /// # Errors
    /// If a face's tile is not one of the map's, or is not exactly the size and position of a cell.
    pub fn define(&mut self, map: &Map, tile: Tile, block: Block) -> Result<&mut Self, Error> {
        if !block.faces.iter().all(|&face| fills_cell(map, face)) {
            let [width, height] = map.cell_size();
            return Err(Error::Invalid(format!(
                "a block's faces must be tiles of the map, of {width}x{height} pixels and with no offset"
            )));
        }
        Arc::make_mut(&mut self.kinds).insert(tile_number(tile), block);
        self.stamp = Stamp::fresh();
        Ok(self)
    }

    /// The layers from the bottom up. The blocks of the one at index `n` reach from height `n` to `n + 1`.
    pub fn layers(&self) -> &[LayerId] {
        &self.layers
    }
}
