//! Tests of the `tilewright` command.

mod animation;
#[cfg(target_os = "linux")]
mod capped;
mod check;
mod colliders;
mod console;
mod each;
mod effects;
mod export;
mod files;
mod hints;
mod import;
mod info;
mod levels;
mod modules;
mod new;
mod outputs;
mod overlays;
mod path;
mod released;
mod render;
mod terrain;
mod tiles;
mod viewer;
mod voxels;
