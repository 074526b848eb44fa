//! What a cell can hold. At rest every value is a `u32`, and 0 is empty.

use std::num::{NonZeroU16, NonZeroU32};

use crate::{Color, LayerKind};

/// A way to lay a tile down. `|` joins flags, so it does not add up two turns. As in Tiled, the diagonal flip applies
/// first and a hexagon's turns last.
///
/// After a diagonal flip, a tile that is not square still stands on its cell's bottom left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flip(u8);

impl Flip {
    /// As drawn.
    pub const NONE: Self = Self(0);
    /// A sixth of a turn clockwise, for hexagons.
    pub const ROTATE_60: Self = Self(1);
    /// A third of a turn clockwise, for hexagons.
    pub const ROTATE_120: Self = Self(2);
    /// Swaps x and y.
    pub const DIAGONAL: Self = Self(4);
    /// Swaps top and bottom.
    pub const VERTICAL: Self = Self(8);
    /// Swaps left and right.
    pub const HORIZONTAL: Self = Self(16);
    /// A quarter turn clockwise.
    pub const ROTATE_90: Self = Self(Self::DIAGONAL.0 | Self::HORIZONTAL.0);
    /// A half turn.
    pub const ROTATE_180: Self = Self(Self::VERTICAL.0 | Self::HORIZONTAL.0);
    /// A quarter turn anticlockwise.
    pub const ROTATE_270: Self = Self(Self::DIAGONAL.0 | Self::VERTICAL.0);

    /// Whether every flip in `other` is in this one.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// The mirrors as an index, unless the tile is turned: 1 if it is vertical, and 2 more if it is horizontal.
    #[inline]
    pub(crate) fn upright_mirrors(self) -> Option<usize> {
        self.0.is_multiple_of(Self::VERTICAL.0).then_some(usize::from(self.0 / Self::VERTICAL.0) % 4)
    }

    /// The flips in the top bits of a stored or resolved tile.
    #[inline]
    pub(crate) const fn of_word(word: u32) -> Self {
        Self((word >> FLIP_SHIFT) as u8)
    }
}

impl std::ops::BitOr for Flip {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

const FLIP_SHIFT: u32 = 27;
/// The bits of a stored tile that the grid pass can show, and those that it cannot.
pub(crate) const MIRRORS: u32 = 0b11100 << FLIP_SHIFT;
pub(crate) const TURNS: u32 = 0b00011 << FLIP_SHIFT;
pub(crate) const DIAGONAL: u32 = (Flip::DIAGONAL.0 as u32) << FLIP_SHIFT;
/// The bits of a stored tile that hold its number, counted from 1 through all of a map's tilesets.
pub(crate) const TILE_NUMBER: u32 = (1 << FLIP_SHIFT) - 1;

/// A tile of one of a map's tilesets, and its flips. [`Tileset::tile`](crate::Tileset::tile) gives one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile(pub(crate) NonZeroU32);

impl Tile {
    /// How it is laid down.
    pub const fn flip(self) -> Flip {
        Flip::of_word(self.0.get())
    }

    /// The same tile with these flips in place of its own.
    #[must_use]
    pub fn with_flip(self, flip: Flip) -> Self {
        NonZeroU32::new(self.number() | u32::from(flip.0) << FLIP_SHIFT).map_or(self, Self)
    }

    pub(crate) const fn number(self) -> u32 {
        self.0.get() & TILE_NUMBER
    }
}

/// One of a map's terrains. [`Map::add_terrain`](crate::Map::add_terrain) gives one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Terrain(pub(crate) NonZeroU16);

/// The content of one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// Nothing. It can be written to a layer of any kind; a number layer then reads 0, and a colour layer
    /// [`Color::TRANSPARENT`].
    #[default]
    Empty,
    /// A generated cell that is not loaded, and has no edit. It cannot be written.
    NotLoaded,
    /// In a tile layer.
    Tile(Tile),
    /// In a terrain layer.
    Terrain(Terrain),
    /// In a number layer.
    Number(u32),
    /// In a colour layer.
    Color(Color),
}

impl Value {
    #[inline]
    pub(crate) fn from_word(kind: LayerKind, word: u32) -> Self {
        match kind {
            LayerKind::Tiles => Option::<Tile>::from_word(word).into(),
            LayerKind::Terrain => Option::<Terrain>::from_word(word).into(),
            LayerKind::Numbers => Self::Number(word),
            LayerKind::Colors => Self::Color(Color::from_word(word)),
            LayerKind::Objects | LayerKind::Image => Self::Empty,
        }
    }

    /// The kind of layer that it needs and its stored form, unless it is nothing.
    #[inline]
    pub(crate) fn to_word(self) -> Option<(LayerKind, u32)> {
        match self {
            Self::Empty | Self::NotLoaded => None,
            Self::Tile(tile) => Some((LayerKind::Tiles, Some(tile).to_word())),
            Self::Terrain(terrain) => Some((LayerKind::Terrain, Some(terrain).to_word())),
            Self::Number(number) => Some((LayerKind::Numbers, number)),
            Self::Color(color) => Some((LayerKind::Colors, color.to_word())),
        }
    }
}

impl From<Tile> for Value {
    fn from(tile: Tile) -> Self {
        Self::Tile(tile)
    }
}

impl From<Terrain> for Value {
    fn from(terrain: Terrain) -> Self {
        Self::Terrain(terrain)
    }
}

impl From<u32> for Value {
    fn from(number: u32) -> Self {
        Self::Number(number)
    }
}

impl From<Color> for Value {
    fn from(color: Color) -> Self {
        Self::Color(color)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// The element of a rectangle that is read or written whole: `Option<Tile>`, `Option<Terrain>`, `u32` or
/// [`Color`]. It is sealed, and the hidden items of its supertrait are not public.
pub trait CellValue: Stored {}

impl<T: Stored> CellValue for T {}

/// Converts to and from stored words. It is not exported, which keeps the stored form private and [`CellValue`] closed.
pub trait Stored: Copy + Send + Sync {
    #[doc(hidden)]
    const KIND: LayerKind;
    #[doc(hidden)]
    fn from_word(word: u32) -> Self;
    #[doc(hidden)]
    fn to_word(self) -> u32;
}

impl Stored for u32 {
    const KIND: LayerKind = LayerKind::Numbers;

    #[inline]
    fn from_word(word: u32) -> Self {
        word
    }

    #[inline]
    fn to_word(self) -> u32 {
        self
    }
}

impl Stored for Color {
    const KIND: LayerKind = LayerKind::Colors;

    #[inline]
    fn from_word(word: u32) -> Self {
        let [r, g, b, a] = word.to_le_bytes();
        Self { r, g, b, a }
    }

    #[inline]
    fn to_word(self) -> u32 {
        if self.a == 0 { 0 } else { u32::from_le_bytes([self.r, self.g, self.b, self.a]) }
    }
}

impl Stored for Option<Tile> {
    const KIND: LayerKind = LayerKind::Tiles;

    #[inline]
    fn from_word(word: u32) -> Self {
        NonZeroU32::new(word).map(Tile)
    }

    #[inline]
    fn to_word(self) -> u32 {
        self.map_or(0, |tile| tile.0.get())
    }
}

impl Stored for Option<Terrain> {
    const KIND: LayerKind = LayerKind::Terrain;

    #[inline]
    fn from_word(word: u32) -> Self {
        NonZeroU16::new(word as u16).map(Terrain)
    }

    #[inline]
    fn to_word(self) -> u32 {
        self.map_or(0, |terrain| terrain.0.get().into())
    }
}

/// The stored form of a cell's tint. It is inverted, so that white, which changes nothing, is 0.
#[inline]
pub fn word_of_tint(Color { r, g, b, a }: Color) -> u32 {
    !u32::from_le_bytes([r, g, b, a])
}

/// The inverse of [`word_of_tint`].
#[inline]
pub fn tint_of_word(word: u32) -> Color {
    Color::from_word(!word)
}
