//! Tests of the `tilewright` command.

#[cfg(target_os = "linux")]
mod capped;
mod colliders;
mod console;
mod effects;
mod files;
mod hints;
mod import;
mod info;
mod levels;
mod modules;
mod outputs;
mod path;
mod released;
mod render;
mod terrain;
mod tiles;
mod viewer;
mod voxels;
