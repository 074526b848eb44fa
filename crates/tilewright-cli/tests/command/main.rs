//! Tests of the `tilewright` command.

#[cfg(target_os = "linux")]
mod capped;
mod console;
mod hints;
mod import;
mod levels;
mod path;
mod render;
mod terrain;
mod tiles;
mod viewer;
mod voxels;
