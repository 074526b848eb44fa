//! How large the files of a map may be. Each is checked before the memory that it guards is taken.
//!
//! `docs/manifest.md` states the same numbers.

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

/// Those of one project. The rest are summed up in one more.
pub(crate) const WARNINGS: usize = 1000;

pub(crate) const IMAGE_PIXELS: u64 = 1 << 27;
pub(crate) const ALL_IMAGE_PIXELS: u64 = 1 << 28;
