//! What the library refuses, and why.

use crate::{CellRect, LayerKind};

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
}
