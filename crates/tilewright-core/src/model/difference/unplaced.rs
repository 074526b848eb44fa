//! The report on edits that a map cannot take.

use std::fmt::{self, Display};

use crate::{CellRect, Error, Id};

/// Edits that [`Difference::apply`](crate::Difference::apply) could not make as they were. It displays as a whole
/// message. Each `layer` is the name that the layer had in the base.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Unplaced {
    /// The map has no such layer, so all edits to it are lost.
    #[non_exhaustive]
    Layer {
        /// The layer's name.
        layer: String,
    },
    /// The map's layer is not [saved](crate::Layer::is_saved), so all edits to it are lost, or it is derived, so those
    /// to its cells are.
    #[non_exhaustive]
    NotSaved {
        /// The layer's name.
        layer: String,
    },
    /// The map cannot have a layer that was added, or one of a layer's settings.
    #[non_exhaustive]
    Refused {
        /// The layer's name.
        layer: String,
        /// Why not.
        error: Error,
    },
    /// Edited cells or tints lie outside the layer.
    #[non_exhaustive]
    OutOfBounds {
        /// The layer's name.
        layer: String,
        /// The number of edits.
        count: u64,
        /// A box around them.
        area: CellRect,
    },
    /// The map lacks the terrain or a tile of edited cells, which stay as the map has them.
    #[non_exhaustive]
    Art {
        /// The layer's name.
        layer: String,
        /// The name of the terrain or tileset.
        art: String,
        /// The number of cells.
        count: u64,
        /// A box around them.
        area: CellRect,
    },
    /// The map no longer has an object that was changed.
    #[non_exhaustive]
    Object {
        /// The layer's name.
        layer: String,
        /// The object's id.
        id: Id,
    },
    /// The map lacks the tile that an object was given. The object has its other changes.
    #[non_exhaustive]
    ObjectTile {
        /// The layer's name.
        layer: String,
        /// The object's id.
        id: Id,
        /// The tileset's name.
        art: String,
    },
    /// The map has given the number of an added object to another. It now has both, and the added one has a new id.
    #[non_exhaustive]
    IdTaken {
        /// The layer's name.
        layer: String,
        /// The id that the object was added with.
        id: Id,
        /// The id that it has now.
        new_id: Id,
    },
    /// The map has cells of another size, or has both moved and changed its bounds. The edits keep their cells' numbers
    /// and their objects' positions, which may no longer be where they belong.
    #[non_exhaustive]
    Shifted,
}

impl Display for Unplaced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Names may come from a file, and `{:?}` keeps their control characters out of the message.
        let quoted = |id: &Id| format!("{:?}", id.to_string());
        let edits = |count: u64| if count == 1 { "1 edit is".into() } else { format!("{count} edits are") };
        match self {
            Self::Layer { layer } => {
                write!(f, "the edits to layer {layer:?} are lost: the map has no such layer")
            }
            Self::NotSaved { layer } => {
                write!(f, "the edits to layer {layer:?} are lost: the map's layer is derived, or not saved")
            }
            Self::Refused { layer, error } => {
                write!(
                    f,
                    "an edit to layer {layer:?} is lost: {}",
                    error.to_string().replace(char::is_control, " ")
                )
            }
            Self::OutOfBounds { layer, count, area } => {
                write!(
                    f,
                    "{} lost among {area:?} of layer {layer:?}: the layer does not reach there",
                    edits(*count)
                )
            }
            Self::Art { layer, art, count, area } => write!(
                f,
                "{} lost among {area:?} of layer {layer:?}: the map lacks {art:?}, or a tile of it",
                edits(*count)
            ),
            Self::Object { layer, id } => {
                write!(
                    f,
                    "the edits to object {} of layer {layer:?} are lost: the map has no such object",
                    quoted(id)
                )
            }
            Self::ObjectTile { layer, id, art } => write!(
                f,
                "object {} of layer {layer:?} has lost its new tile: the map lacks {art:?}, or that tile of it",
                quoted(id)
            ),
            Self::IdTaken { layer, id, new_id } => write!(
                f,
                "the object that was added to layer {layer:?} as {} is now {}: the map has another with that id",
                quoted(id),
                quoted(new_id)
            ),
            Self::Shifted => {
                f.write_str("the edits may be misplaced: the map has been rescaled, or moved and resized")
            }
        }
    }
}
