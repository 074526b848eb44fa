//! The overview: what a map looks like from so far that a cell is a few pixels or less.
//!
//! It is a pyramid of averaged colours, in pages. A texel of level 0 is a fraction of a cell, which depends on the
//! `OverviewStyle`, and each level is half as fine as the one before. There is one pyramid to each `Run` of layers,
//! which are composited before they are averaged: averaged apart, two layers that complement each other would
//! let the background through.
//!
//! Every page is made straight from cells and not from finer pages, so a far view needs no more memory than a near one,
//! and an edit redraws only one block of each page that shows it. A block of a far level may take many jobs.

mod budget;
mod cache;
mod edges;
mod exact;
mod far_view;
mod page;
mod palette;
mod pattern;
mod quadtree;
mod rasterizer;
mod run;
mod sampled;
mod splats;
mod style;
#[cfg(test)]
mod tests;

pub use self::cache::Overview;
pub use self::far_view::{FarDraw, FarView, PageRef, Patch};
pub use self::page::{FAR_PAGE_SIDE, Page, PageId};
pub(crate) use self::run::Run;
pub(crate) use self::style::OverviewStyle;

/// At this level the whole `i32` range is a few texels.
const TOP_LEVEL: u32 = 32;
