//! Stacked tile layers drawn as 3D blocks.
//!
//! `column` cuts the world into columns that are coarser with distance. For each, a worker reads a `volume` from a
//! snapshot of the `stack` and makes its `mesh`. `meshes` keeps those up to date, `draws` picks what the camera
//! can see of them, and `backend` draws that.
//!
//! This crate is internal: only what the `tilewright` crate exports is public, and the rest may change in
//! any release.

#![cfg_attr(
    not(any(feature = "wgpu29", feature = "wgpu30", feature = "wgpu31")),
    allow(dead_code, reason = "only a renderer keeps and draws meshes")
)]

mod blocks;
mod camera;
pub mod column;
mod draws;
pub mod mesh;
mod meshes;
mod options;
mod pick;
pub mod stack;
mod versions;
pub mod volume;

pub use blocks::{Block, Blocks, Opacity};
pub use camera::{Camera, Point};
pub use options::{Options, Stats, without_culling};
pub use pick::Hit;
#[cfg(feature = "wgpu29")]
pub use versions::v29::backend as wgpu29;
#[cfg(feature = "wgpu30")]
pub use versions::v30::backend as wgpu30;
#[cfg(feature = "wgpu31")]
pub use versions::v31::backend as wgpu31;
