//! What the library refuses, and why.

use crate::{CellRect, Id, LayerId, LayerKind};

/// Why a call was refused. A call that fails has changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A write reaches outside the map.
    #[error("{written:?} reach outside the map, which has {bounds:?}")]
    #[non_exhaustive]
    OutOfBounds {
        /// The cells to be written.
        written: CellRect,
        /// The cells that the map has.
        bounds: CellRect,
    },
    /// A value of one kind was used with a layer of another.
    #[error("layer \"{layer}\" holds {holds}, not {given}")]
    #[non_exhaustive]
    WrongKind {
        /// The layer's name.
        layer: String,
        /// What the layer holds.
        holds: LayerKind,
        /// What it was given or asked for.
        given: LayerKind,
    },
    /// An argument breaks a rule, which the message states.
    #[error("{0}")]
    Invalid(String),
    /// Something is larger than a limit, which the message states.
    #[error("{0}")]
    TooLarge(String),
    /// The layer has been removed, or is of another map.
    #[error("the map has no such layer: it was removed, or is of another map")]
    NoSuchLayer(LayerId),
    /// The layer has no object with this id.
    #[error("the layer has no object with the id {:?}", .0.to_string())]
    NoSuchObject(Id),
    /// The layer has an object with this id already.
    #[error("the layer has an object with the id {:?} already", .0.to_string())]
    DuplicateId(Id),
    /// A tile, tileset or terrain is of another map.
    #[error("{0}")]
    ForeignArt(String),
    /// A slice does not have one element for each cell.
    #[error("{0}")]
    WrongLength(String),
    /// A number is outside the range that the message states.
    #[error("{0}")]
    OutOfRange(String),
    /// An image cannot take another's place, for the reason that the message states.
    #[error("{0}")]
    ImageMismatch(String),
}

impl Error {
    /// Turns the newer kinds into [`Invalid`](Self::Invalid), for released calls whose callers match on that.
    #[cold]
    pub(crate) fn into_invalid(self) -> Self {
        match self {
            Self::ForeignArt(message) | Self::WrongLength(message) | Self::OutOfRange(message) => {
                Self::Invalid(message)
            }
            other => other,
        }
    }
}
