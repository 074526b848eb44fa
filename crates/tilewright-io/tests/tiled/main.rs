//! Tiled maps that each test writes for itself, in memory.

mod cells;
mod data;
mod objects;
mod odd_values;
mod pictures;
mod refusals;
mod support;
mod tilesets;
mod worlds;
