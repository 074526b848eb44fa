//! The edges and corners of a tile, and the colours that it has there.

use super::{WangColor, flipped};
use crate::{Flip, Map, Tile};

/// An edge or a corner of a tile. On an isometric or staggered grid, the top left corner is the diamond's top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it")]
#[non_exhaustive]
pub enum WangPart {
    Top,
    TopRight,
    Right,
    BottomRight,
    Bottom,
    BottomLeft,
    Left,
    TopLeft,
}

impl WangPart {
    /// All eight, clockwise from the top, as [`WangSet::tile`](crate::WangSet::tile) takes their colours.
    pub const ALL: [Self; 8] = [
        Self::Top,
        Self::TopRight,
        Self::Right,
        Self::BottomRight,
        Self::Bottom,
        Self::BottomLeft,
        Self::Left,
        Self::TopLeft,
    ];
}

impl Map {
    /// The colours that `tile` has at an edge or corner as it is laid down: one for each Wang set that colours it there.
    pub fn wang_colors(&self, tile: Tile, part: WangPart) -> impl Iterator<Item = WangColor> {
        self.tile_source(tile).into_iter().flat_map(move |(tileset, index)| {
            tileset.options().wang_sets.iter().enumerate().filter_map(move |(set, it)| {
                let own = it.tiles.iter().find(|own| (own.index, own.flip) == (index, Flip::NONE))?;
                let number = flipped(own.colors, tile.flip())[part as usize];
                let is_colored = number != 0 && it.kind.used_parts() >> part as u8 & 1 == 1;
                is_colored.then(|| WangColor { tileset: tileset.clone(), set, number })
            })
        })
    }
}

/// Two are equal if they are the same colour of the same set, even if its tileset's image has been replaced since.
impl PartialEq for WangColor {
    fn eq(&self, other: &Self) -> bool {
        self.tileset.is_same(&other.tileset) && (self.set, self.number) == (other.set, other.number)
    }
}

impl Eq for WangColor {}
