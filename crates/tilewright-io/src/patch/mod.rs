//! What the patchers of manifests and of Tiled maps share: the edits to write, and the text to write them in.

mod cell_edits;
mod document;
mod edits;

use std::fmt::Display;
use std::path::PathBuf;

use tilewright_core::Layer;

pub(crate) use self::cell_edits::CellEdits;
pub(crate) use self::document::{Document, Splice, Splicer};
pub(crate) use self::edits::{Edits, LayerEdits, Step, unwritable};
use crate::error::excerpt;

/// A file's new contents.
pub(crate) struct Patched {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

pub(crate) fn in_layer(layer: &Layer, cause: impl Display) -> String {
    format!("layer \"{}\": {cause}", excerpt(layer.name()))
}
