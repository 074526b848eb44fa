//! What layers and objects are known by.

use std::fmt::{self, Display};

/// Names a layer in its map and in that map's clones, until the layer is removed. Of two layers, the one that was added
/// first compares less, wherever they have been [moved](crate::Map::move_layer) since.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LayerId(pub(crate) usize);

/// What a layer's cells hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LayerKind {
    /// A [`Tile`](crate::Tile) from any of the map's tilesets.
    Tiles,
    /// A [`Terrain`](crate::Terrain), which joins itself to its neighbours.
    Terrain,
    /// A `u32` for the game's own use, such as collision or cost. It is not drawn.
    Numbers,
    /// A [`Color`](crate::Color), for fog, light or a heat map.
    Colors,
    /// No cells, but a list of [`Object`](crate::Object)s.
    Objects,
    /// No cells, but one [`Image`](crate::Image).
    Image,
}

impl Display for LayerKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tiles => "tiles",
            Self::Terrain => "terrain",
            Self::Numbers => "numbers",
            Self::Colors => "colours",
            Self::Objects => "objects",
            Self::Image => "an image",
        })
    }
}

/// What an editor calls a thing so that others can refer to it, whatever its name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Id {
    /// A number, as Tiled gives. It is unique among things of one kind in one map.
    Number(u32),
    /// A text, such as LDtk's `iid`, which is unique in a project.
    Text(String),
}

impl From<u32> for Id {
    fn from(number: u32) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Id {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}
