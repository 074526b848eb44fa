//! Tiled maps that each test writes for itself, in memory.

mod cells;
mod classes;
mod data;
#[cfg(feature = "export")]
mod export;
mod forgiven;
mod objects;
mod odd_values;
mod pictures;
mod refusals;
mod support;
#[cfg(feature = "text")]
mod text;
mod tilesets;
mod worlds;
