//! The overview: what a map looks like from so far that a cell is two pixels or less.
//!
//! It is a pyramid of averaged colours, in pages. Level 0 has a texel to each quarter of a cell, because
//! terrain lies half a cell off the grid, and each level is half as fine as the one before. There is one
//! pyramid to each [`Run`] of layers, which are composited before they are averaged: averaged apart, two layers
//! that complement each other would let the background through.
//!
//! Every page is made straight from cells and not from finer pages, so a far view needs no more memory than
//! a near one, and an edit is mended by redrawing one block of each page that shows it.

mod cache;
mod cover;
mod exact;
mod page;
mod run;
mod sampled;

pub use self::cache::Overview;
pub use self::cover::{Cover, FarView, Held, Patch};
pub use self::page::{PAGE_SIDE, Page, PageId};
pub(crate) use self::run::Run;

/// At this level the whole `i32` range is a texel or two.
const TOP_LEVEL: u32 = 32;
