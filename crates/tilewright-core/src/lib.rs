//! The map, and the plan of what a view shows. No GPU, files or windows.
//!
//! Each module uses only those before it, which the test `layering` holds: `basics`, `model`, `display`, `raster`,
//! `overview`, `light`, `plan`.
//!
//! This crate is internal: only what the `tilewright` crate exports is public, and the rest may change in
//! any release.

mod basics;
mod display;
pub mod light;
mod model;
pub mod overview;
pub mod plan;
mod raster;

pub use basics::blend::Blend;
pub use basics::color::{Color, ColorSpace};
pub use basics::coordinates::{Cell, CellRect, MapPoint, ScreenPoint};
pub use basics::error::Error;
pub use basics::geometry::{DrawOrder, GridKind, Stagger, topology};
pub use basics::ids::{Id, LayerId, LayerKind};
pub use basics::image::Image;
pub use basics::{area, workers};
pub use model::art::playback::Playback;
pub use model::art::terrain::edge::{Edge, EdgeStyle};
pub use model::art::terrain::inspect::{misfit, standard_sheet};
pub use model::art::terrain::layout::Layout;
pub use model::art::terrain::options::TerrainOptions;
pub use model::art::tileset::Tileset;
pub use model::art::tileset_options::TilesetOptions;
pub use model::art::wang::{WangColor, WangKind, WangPart, WangSet};
pub use model::barriers::{Barrier, Barriers};
pub use model::camera::{Camera, Filter};
pub use model::data::{Group, Metadata, Object, Properties, Property, Reference, Shape};
pub use model::difference::{Difference, Unplaced};
pub use model::layer::edit::LayerMut;
pub use model::layer::free_tiles::FreeTile;
pub use model::layer::image::ImageOptions;
pub use model::layer::{Layer, pending_edit_bytes};
pub use model::level_grid::LevelGrid;
pub use model::lighting::{Light, Lighting};
pub use model::map::Map;
pub use model::material::{Material, has_materials};
pub use model::rules::{Checker, Rule, Rules};
pub use model::sprites::{Sprite, SpriteImage, Sprites};
pub use model::stacked_tile::StackedTile;
pub use model::stream::{Generator, GeneratorId, Interest, Samples, StreamEvent, StreamOptions, Streamer};
pub use model::value::{CellValue, Flip, Terrain, Tile, Value};
pub use model::{barriers, classifier, level_grid, raw, store};
pub use plan::pick::Pick;
