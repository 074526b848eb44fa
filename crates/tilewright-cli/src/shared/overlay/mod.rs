//! The shapes of the overlays that `render` and the viewer draw over a map.
//!
//! All positions are in map pixels, with the map's origin and the layer's offset but without parallax.

mod cells;
mod collision;
mod objects;
mod shapes;

use clap::ValueEnum;

pub use self::cells::number_color;
pub use self::collision::Collision;
pub use self::objects::{object_label, object_sides};
pub use self::shapes::{Anchor, LABEL_SIZE, Label, POINT_RADIUS, Shapes, View};

/// In drawing order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Overlay {
    /// The cells of number layers, each number in a colour of its own
    Numbers,
    /// The tiles' collision shapes, or what --blocked names
    Collision,
    /// The edges of the cells
    Grid,
    /// Objects' outlines and names
    Objects,
}
