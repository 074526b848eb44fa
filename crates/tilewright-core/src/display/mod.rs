//! A layer's cells as display tiles and as quads.
//!
//! A *display tile* is a square of the picture that one lookup serves. In a tile layer it is a cell. In a
//! terrain layer, display tile x,y lies half a cell right of and below cell x,y, between four cells' centres.

pub mod colors;
pub mod layout;
pub mod quad;
mod terrain_quads;
mod tile_quads;
pub mod tiles;
pub(crate) mod uniform;
