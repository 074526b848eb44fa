//! A save that holds only differences. It is small, so it is written whole each time and needs no database.

mod format;
mod level_name;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;

use tilewright_core::Difference;

pub(super) use self::level_name::LevelName;
use super::WorldError;
use super::bytes::NAME;
use super::draft::{Draft, NOT_REPLACED};
use super::error::{Fault, Result as Outcome, blame};
use crate::Project;

/// A saved game: the [`Difference`] of each map and level that has been played, and the game's own data.
///
/// It holds no art and nothing that the maps' files have, so it outlives changes to them. What one release saved opens in
/// every later one.
#[derive(Clone, Default, PartialEq)]
pub struct Edits {
    pub(super) maps: BTreeMap<String, Difference>,
    pub(super) levels: Vec<(LevelName, Difference)>,
    pub(super) data: BTreeMap<String, Vec<u8>>,
}

impl Edits {
    /// The difference of the map that the game calls `name`.
    pub fn map(&self, name: &str) -> Option<&Difference> {
        self.maps.get(name)
    }

    /// Keeps the difference of a map that is no level of a project, in place of any under that name.
    pub fn set_map(&mut self, name: &str, difference: Difference) -> &mut Self {
        self.maps.insert(name.into(), difference);
        self
    }

    /// The difference of the level at this index. Levels are matched by id, or by name if they have none, so it may have
    /// been set with another version of the project.
    ///
    /// # Panics
    /// If there is no level at the index.
    pub fn level(&self, project: &Project, level: usize) -> Option<&Difference> {
        Some(&self.levels[self.position(project, level)?].1)
    }

    /// Keeps the difference of the level at this index, in place of any that it had.
    ///
    /// # Panics
    /// If there is no level at the index.
    pub fn set_level(&mut self, project: &Project, level: usize, difference: Difference) -> &mut Self {
        let position = self.position(project, level);
        let entry = (LevelName::of(project, level), difference);
        match position {
            Some(position) => self.levels[position] = entry,
            None => self.levels.push(entry),
        }
        self
    }

    /// The names of the edited levels that `project` does not have. Their differences are kept, in case they come back.
    pub fn missing_levels<'a>(&'a self, project: &Project) -> Vec<&'a str> {
        let missing = self.levels.iter().filter(|(name, it)| !it.is_empty() && name.find(project).is_none());
        missing.map(|(level, _)| level.name.as_str()).collect()
    }

    fn position(&self, project: &Project, index: usize) -> Option<usize> {
        assert!(index < project.levels().len(), "the project has no level at index {index}");
        let level = &project.levels()[index];
        self.levels.iter().position(|(name, _)| name.may_be(level) && name.find(project) == Some(index))
    }

    /// The game's bytes under `key`.
    pub fn data(&self, key: &str) -> Option<&[u8]> {
        self.data.get(key).map(Vec::as_slice)
    }

    /// Keeps the game's own bytes under `key`, in place of any that it had.
    pub fn set_data(&mut self, key: &str, bytes: impl Into<Vec<u8>>) -> &mut Self {
        self.data.insert(key.into(), bytes.into());
        self
    }

    /// Removes the bytes under `key`, if there are any.
    pub fn remove_data(&mut self, key: &str) -> &mut Self {
        self.data.remove(key);
        self
    }

    /// All of it, as for a browser's storage. A [saved](Self::save) file has the same bytes.
    ///
    /// # Errors
    /// If it is past a limit.
    pub fn to_bytes(&self) -> Result<Vec<u8>, WorldError> {
        blame(Path::new(NAME), || format::encode(self))
    }

    /// Takes what [`to_bytes`](Self::to_bytes) gave, and checks all of it.
    ///
    /// # Errors
    /// If the bytes are damaged, cut short, not saved edits or from a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WorldError> {
        blame(Path::new(NAME), || format::decode(bytes))
    }

    /// Writes a file, in place of any earlier edits there. A crash leaves the old file or the new one, which is on the
    /// disk when this returns.
    ///
    /// # Errors
    /// As [`to_bytes`](Self::to_bytes), if the file cannot be written, and if one is there that is damaged, newer or not
    /// saved edits.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), WorldError> {
        let path = path.as_ref();
        blame(path, || {
            if fs::metadata(path).is_ok_and(|old| !old.is_file() || old.len() > 0) {
                open_file(path).and_then(format::checked_body).map_err(|fault| fault.hint(NOT_REPLACED))?;
            }
            let bytes = format::encode(self)?;
            Draft::new(path, true)?.write_bytes(&bytes)
        })
    }

    /// Reads a file that [`save`](Self::save) wrote, and checks all of it.
    ///
    /// # Errors
    /// If the file is missing, and as [`from_bytes`](Self::from_bytes).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, WorldError> {
        blame(path.as_ref(), || format::decode(open_file(path.as_ref())?))
    }
}

fn open_file(path: &Path) -> Outcome<File> {
    // Checked before opening, which would wait for ever on a pipe.
    if !fs::metadata(path)?.is_file() {
        return Err(Fault::invalid("this is not a regular file"));
    }
    Ok(File::open(path)?)
}

impl std::fmt::Debug for Edits {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let levels = Vec::from_iter(self.levels.iter().map(|(level, _)| &level.name));
        f.debug_struct("Edits")
            .field("maps", &self.maps.keys())
            .field("levels", &levels)
            .finish_non_exhaustive()
    }
}
