//! The choices that a load offers.

use std::path::PathBuf;

/// How a [`Project`](crate::Project) is read.
#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    pub(crate) text: bool,
    pub(crate) entity_tiles: bool,
    pub(crate) whole_levels: bool,
    pub(crate) within: Option<PathBuf>,
}

impl LoadOptions {
    /// Whether Tiled's text objects are drawn, which needs the Cargo feature `text`. By default they are only kept.
    #[must_use]
    pub fn text(mut self, drawn: bool) -> Self {
        self.text = drawn;
        self
    }

    /// Whether an LDtk entity gets its tile, fitted to its box as in the editor, and so is drawn. By default it is not.
    #[must_use]
    pub fn entity_tiles(mut self, drawn: bool) -> Self {
        self.entity_tiles = drawn;
        self
    }

    /// Whether a level whose own file is missing or damaged is an error. By default it is empty, with a warning.
    #[must_use]
    pub fn whole_levels(mut self, required: bool) -> Self {
        self.whole_levels = required;
        self
    }

    /// Refuses a map that reads a file outside `folder`. By default a map may name any file.
    ///
    /// Symbolic links on the disk are followed. Images that are hidden or unused count too.
    #[must_use]
    pub fn within(mut self, folder: impl Into<PathBuf>) -> Self {
        self.within = Some(folder.into());
        self
    }
}
