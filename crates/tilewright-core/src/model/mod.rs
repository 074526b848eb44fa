//! Cells, art, layers, objects, sprites and streaming. It knows nothing of views or back ends.

pub mod art;
pub mod barriers;
pub mod camera;
pub mod cells;
pub mod classifier;
pub mod data;
pub mod difference;
pub mod layer;
pub mod level_grid;
pub mod lighting;
pub mod map;
mod map_art;
mod map_grid;
pub mod map_layers;
pub mod material;
pub mod objects;
pub mod raw;
pub mod rules;
pub mod sprites;
pub mod stacked_tile;
pub mod store;
pub mod stream;
mod validator;
pub mod value;
