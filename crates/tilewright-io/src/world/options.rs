//! What goes into a save beside the map.

use std::collections::BTreeMap;

use tilewright_core::CellRect;

use super::attachments::ImageLinks;

/// What one save does beside writing the map. Game data and links stay in the file until they are changed,
/// so later saves need not repeat them.
#[derive(Clone, Debug, Default)]
pub struct SaveOptions {
    pub(super) replace: bool,
    pub(super) tileset_links: BTreeMap<String, String>,
    pub(super) terrain_links: BTreeMap<String, String>,
    pub(super) image_links: ImageLinks,
    /// `None` removes.
    pub(super) data: BTreeMap<String, Option<Data>>,
}

#[derive(Clone, Debug)]
pub(super) struct Data {
    pub area: Option<CellRect>,
    pub bytes: Vec<u8>,
}

impl SaveOptions {
    /// Lets a new file take the place of an existing world file. One that is damaged, newer or not a world
    /// file is never replaced.
    #[must_use]
    pub fn replace(mut self, replace: bool) -> Self {
        self.replace = replace;
        self
    }

    /// Saves `path`, which is relative to the world file's folder, in place of this tileset's image.
    #[must_use]
    pub fn link_tileset(mut self, name: &str, path: &str) -> Self {
        self.tileset_links.insert(name.into(), path.into());
        self
    }

    /// Saves `path`, which is relative to the world file's folder, in place of this terrain's image.
    #[must_use]
    pub fn link_terrain(mut self, name: &str, path: &str) -> Self {
        self.terrain_links.insert(name.into(), path.into());
        self
    }

    /// Saves the game's own bytes under `key`, in place of any that it had.
    #[must_use]
    pub fn data(mut self, key: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.data.insert(key.into(), Some(Data { area: None, bytes: bytes.into() }));
        self
    }

    /// As [`data`](Self::data), for bytes that belong to `area` and can be
    /// [found by it](super::WorldBytes::data_in).
    #[must_use]
    pub fn data_at(mut self, key: &str, area: CellRect, bytes: impl Into<Vec<u8>>) -> Self {
        self.data.insert(key.into(), Some(Data { area: Some(area), bytes: bytes.into() }));
        self
    }

    /// Removes the bytes under `key`, if there are any.
    #[must_use]
    pub fn remove_data(mut self, key: &str) -> Self {
        self.data.insert(key.into(), None);
        self
    }
}
