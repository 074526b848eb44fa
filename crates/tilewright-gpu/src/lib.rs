//! A plan into wgpu draws: the page cache, the atlases, and the grid, quad and overview passes.
//!
//! This crate is internal: only what the `tilewright` crate exports is public, and the rest may change in
//! any release.
#![cfg(any(feature = "wgpu29", feature = "wgpu30", feature = "wgpu31"))]

mod atlas_layout;
mod atlas_slots;
mod groups;
mod image_packer;
mod junctions;
mod lru_slots;
mod map_slots;
mod material_record;
mod options;
mod page_cache;
mod quad_slots;
mod records;
mod scroll;
mod shaders;
#[cfg(test)]
mod translation;
mod versions;

#[cfg(feature = "wgpu29")]
pub use versions::v29::backend as wgpu29;
#[cfg(feature = "wgpu30")]
pub use versions::v30::backend as wgpu30;
#[cfg(feature = "wgpu31")]
pub use versions::v31::backend as wgpu31;
