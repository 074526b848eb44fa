//! Stacked tile layers drawn as 3D blocks.
//!
//! `column` cuts the world into columns that are coarser with distance. For each, a worker reads a `volume` from a
//! snapshot of the `stack` and makes its `mesh`. `meshes` keeps those up to date, `draws` picks what the camera
//! can see of them, and `wgpu30` draws that.
//!
//! This crate is internal: only what the `tilewright` crate exports is public, and the rest may change in
//! any release.

#![cfg_attr(not(feature = "wgpu30"), allow(dead_code, reason = "only a renderer keeps and draws meshes"))]

mod blocks;
mod camera;
pub mod column;
mod draws;
pub mod mesh;
mod meshes;
mod options;
mod pick;
pub mod stack;
pub mod volume;
#[cfg(feature = "wgpu30")]
pub mod wgpu30;

pub use blocks::{Block, Blocks, Opacity};
pub use camera::{Camera, Point};
pub use options::{Options, Stats, without_culling};
pub use pick::Hit;
