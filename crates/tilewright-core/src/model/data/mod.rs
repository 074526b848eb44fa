//! What a map holds for the game and not for the picture: ids, classes, properties and objects.
//!
//! One model serves every editor, so that a game need not know which one made its map.

mod metadata;
mod object;
mod of_map;
mod properties;

pub use metadata::{Group, Metadata};
pub use object::{Object, Shape};
pub use properties::{Properties, Property, Reference};
