//! What a map holds for the game and not for the picture: ids, classes, properties and objects.
//!
//! One model serves every editor, so that a game need not know which one made its map.

mod metadata;
mod object;
mod properties;

pub use metadata::{Id, Metadata};
pub use object::{Object, Shape};
pub use properties::{Properties, Property, Reference};
