//! The library through its public API. Picture tests run on the CPU, on Vulkan and on GL.

mod blending;
mod budget;
mod camera;
mod cells;
mod clipping;
mod colors;
mod generator_failures;
mod grids;
mod host;
mod layers;
mod overview;
mod picking;
mod seams;
mod sprites;
mod streaming;
mod support;
mod tall_tiles;
mod terrain;
mod terrain_art;
mod tiles;
mod wang;
