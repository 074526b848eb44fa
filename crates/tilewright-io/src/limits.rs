//! How large the files of a map may be. Each is checked before the memory that it guards is taken.
//!
//! Each format's page in `docs/` states the same numbers.

pub(crate) const MIB: u64 = 1 << 20;

pub(crate) const MANIFEST_BYTES: u64 = 4 * MIB;
/// An image or a file of cells. Both are streamed.
pub(crate) const FILE_BYTES: u64 = 2048 * MIB;
/// Room for the widest map with 32 characters to a cell.
pub(crate) const CSV_ROW_BYTES: u64 = 4 * MIB;
/// An interlaced PNG has no complete row until its last pass, so it is decoded whole.
pub(crate) const INTERLACED_BYTES: u64 = 256 * MIB;

pub(crate) const MAP_SIDE: u32 = 1 << 17;
/// In all layers together.
pub(crate) const CELLS: u64 = 1 << 32;
pub(crate) const LAYERS: usize = 1024;
pub(crate) const TERRAINS: usize = 4096;
pub(crate) const TILESETS: usize = 4096;

/// A map, a tileset, a template or a world.
pub(crate) const TILED_BYTES: u64 = 256 * MIB;
/// In all layers together.
pub(crate) const TILED_CELLS: u64 = 1 << 29;
/// What a map and the files that it names take in memory, apart from cells and images.
pub(crate) const MARKUP_BYTES: u64 = 256 * MIB;
/// Of elements in XML, or of values in JSON.
pub(crate) const NESTING: usize = 100;
/// Of a Tiled world.
pub(crate) const PATTERNS: usize = 256;

/// A project, or a level in a file of its own.
pub(crate) const LDTK_BYTES: u64 = 256 * MIB;
/// The entities and values of fields in one level, the values of all levels' own fields, or the tags on tiles.
pub(crate) const LDTK_VALUES: usize = 1 << 20;
/// The name of a tileset, an enum, a tag or an IntGrid value. The rest of a longer one is cut off.
pub(crate) const LDTK_NAME_BYTES: usize = 256;
/// The rules of one layer.
pub(crate) const LDTK_RULE_BYTES: u64 = 16 * MIB;
pub(crate) const INT_GRID_VALUES: usize = 1 << 16;
pub(crate) const LEVELS: usize = 1 << 14;
pub(crate) const ASEPRITE_BYTES: u64 = 64 * MIB;
/// Before and after it is decompressed.
#[cfg(feature = "svg")]
pub(crate) const SVG_BYTES: u64 = 16 * MIB;
/// Of one text object.
#[cfg(feature = "text")]
pub(crate) const TEXT_BYTES: usize = 1 << 16;
/// Of a text object's box.
#[cfg(feature = "text")]
pub(crate) const TEXT_SIDE: u32 = 1 << 15;
/// The characters of one text object, times the square of their size.
#[cfg(feature = "text")]
pub(crate) const GLYPH_PIXELS: u64 = 1 << 27;

/// Those of one project. The rest are summed up in one more.
pub(crate) const WARNINGS: usize = 1000;

/// The different unknown tiles or values of one layer that a check lists.
pub(crate) const UNKNOWN_TILES: usize = 100;

/// The missing files of one project for which a folder is searched.
pub(crate) const LETTER_CASE_HINTS: usize = 100;

/// Of the images of one exported map together. A sheet of this size, with its last row filled, can be loaded again.
#[cfg(feature = "export")]
pub(crate) const EXPORTED_PIXELS: u64 = 100_000_000;
#[cfg(feature = "export")]
pub(crate) const EXPORTED_TILES: usize = 1 << 20;
/// The tiles that show in one cell of a layer that is baked.
#[cfg(feature = "export")]
pub(crate) const BAKED_QUADS: usize = 1024;
/// Of an exported region. They take time and memory, and a region is easy to mistype.
#[cfg(feature = "export")]
pub(crate) const GENERATED_CELLS: u64 = 1 << 28;

pub(crate) const IMAGE_PIXELS: u64 = 1 << 27;
pub(crate) const ALL_IMAGE_PIXELS: u64 = 1 << 28;

/// The objects, free tiles and properties of one layer or tileset in a world file.
#[cfg(feature = "save")]
pub(crate) const NOTE_BYTES: u64 = 512 * MIB;
/// Saved edits and the game's data with them, before they are compressed.
#[cfg(feature = "save")]
pub(crate) const EDITS_BYTES: u64 = 256 * MIB;
/// The tiles in all stacks of 64x64 cells in a world file.
#[cfg(feature = "save")]
pub(crate) const STACKED_TILES: usize = 1 << 20;
/// Of lists and classes among properties in a world file. The CBOR reader takes 256 levels, and a class is four.
#[cfg(feature = "save")]
pub(crate) const SAVED_NESTING: usize = 48;
