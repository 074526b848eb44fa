//! The map, and the plan of what a view shows. No GPU, files or windows.
//!
//! This crate is internal: only what the `tilewright` crate exports is public, and the rest may change in
//! any release.

pub mod area;
mod art;
mod blend;
mod camera;
mod cells;
mod color;
mod coordinates;
mod data;
mod error;
mod geometry;
mod image;
mod layer;
mod map;
pub mod overview;
mod pick;
pub mod plan;
mod rules;
mod sprites;
mod stamp;
pub mod store;
mod stream;
pub mod survey;
mod value;
pub mod workers;

pub use art::terrain::edge::{Edge, EdgeStyle};
pub use art::terrain::inspect::{misfit, standard_sheet};
pub use art::terrain::layout::Layout;
pub use art::terrain::options::TerrainOptions;
pub use art::tileset::{Tileset, TilesetOptions};
pub use art::wang::{WangColor, WangKind, WangSet};
pub use blend::Blend;
pub use camera::{Camera, Filter};
pub use color::{Color, ColorSpace};
pub use coordinates::{Cell, CellRect, MapPoint, ScreenPoint};
pub use data::{Group, Id, Metadata, Object, Properties, Property, Reference, Shape};
pub use error::Error;
pub use geometry::{DrawOrder, GridKind, Stagger};
pub use image::Image;
pub use layer::backdrop::ImageOptions;
pub use layer::edit::LayerMut;
pub use layer::scatter::FreeTile;
pub use layer::{Layer, LayerId, LayerKind, pending_edit_bytes};
pub use map::Map;
pub use pick::Pick;
pub use sprites::{Sprite, SpriteImage, Sprites};
pub use stream::{Generator, GeneratorId, Interest, Samples, StreamEvent, StreamOptions, Streamer};
pub use value::{CellValue, Flip, Terrain, Tile, Value};
