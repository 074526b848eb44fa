//! What is drawn as turned rectangles, one after another: sprites, and tiles that do not just fill a cell of an
//! orthogonal grid.
//!
//! A layer's quads are [listed](TileList) for a little more than the view, and a back end keeps the list for as
//! long as its [key](ListKey) stays the same. So a frame in which nothing changed does no work for any cell.

mod brush;
mod frame;
mod interleave;
mod lay;
mod list;

use bytemuck::{Pod, Zeroable};

pub use self::brush::Brush;
pub use self::frame::QuadFrame;
pub use self::interleave::{Stretch, interleave};
pub(crate) use self::lay::{Laid, Owner, lay_out};
pub(crate) use self::list::seen_pixels;
pub use self::list::{ListKey, QuadPlan, TileList};

/// Set in [`Quad::picture`] if the quad adds its colours to what is under it.
pub const ADDITIVE: u32 = 1 << 31;

/// One picture on a turned rectangle, as the GPU gets it. Lengths are map pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    /// From the origin of its [frame](QuadFrame).
    pub center: [f32; 2],
    /// Half its width and height, negative where it is mirrored.
    pub half: [f32; 2],
    /// The cosine and sine of its clockwise turn.
    pub turn: [f32; 2],
    /// Its number in a gallery, and [`ADDITIVE`].
    pub picture: u32,
    /// In sRGB with straight alpha.
    pub tint: [u8; 4],
}
