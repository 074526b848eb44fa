//! A plan into wgpu draws: the page cache, the atlases, and the grid, quad and overview passes.
//!
//! This crate is internal: only what the `tilewright` crate exports is public, and the rest may change in
//! any release.
#![cfg(feature = "wgpu30")]

mod atlas_layout;
mod groups;
mod junctions;
mod page_cache;
mod picture_layout;
mod places;
mod records;
pub mod wgpu30;

/// What the block renderer borrows. It lies outside [`wgpu30`], all of which is public.
pub mod lent30 {
    pub use crate::wgpu30::lent::*;
}
