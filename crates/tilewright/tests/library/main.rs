//! The library through its public API. Picture tests run on the CPU, on Vulkan and on GL.

mod blending;
mod budget;
mod camera;
mod cells;
mod colors;
mod grids;
mod picking;
mod sprites;
mod tall_tiles;
mod host;
mod layers;
mod overview;
mod seams;
mod streaming;
mod support;
mod terrain;
mod terrain_art;
mod tiles;
mod wang;
