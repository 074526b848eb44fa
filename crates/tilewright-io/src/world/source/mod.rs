//! Saving edits back to a manifest's files or a Tiled map.
//!
//! A save patches the files in memory, loads the result and compares it with the map. Only then does it write. So a
//! file that is stranger than its patcher expects is refused, and never damaged.

mod verify;
mod versions;

use std::path::{Path, PathBuf};

use tilewright_core::{Map, store};

use self::versions::Versions;
use super::error::Fault;
use super::{WorldError, WorldErrorKind};
use crate::origin::Origin;
use crate::patch::{Edits, Patched, in_layer};
use crate::project::Source;
use crate::{LoadError, LoadOptions, Project, manifest, tiled};

/// The files that a level was loaded from, to save its edits to: a Tiled map, or a manifest and its cells.
///
/// Whatever was not edited stays byte for byte. Calls wait for the disk, so to keep a window running, send the handle
/// and a clone of the map to another thread. Clones are cheap.
#[derive(Clone)]
pub struct SourceFiles {
    /// The manifest or the Tiled map.
    path: PathBuf,
    origin: Origin,
    options: LoadOptions,
    versions: Versions,
    /// What the files hold.
    base: Map,
}

impl SourceFiles {
    /// The files of the level at this index. `loaded` is the map that the project gave for it, before any edit.
    ///
    /// # Errors
    /// [`Invalid`](WorldErrorKind::Invalid) if the level was not loaded from a manifest or a Tiled map on the
    /// [`Disk`](crate::Disk), and [`Conflict`](WorldErrorKind::Conflict) if a file has changed since.
    ///
    /// # Panics
    /// If there is no level at the index.
    pub fn new(project: &Project, level: usize, loaded: &Map) -> Result<Self, WorldError> {
        assert!(level < project.levels().len(), "the project has no level at index {level}");
        let (source, session) = project.parts();
        let own = project.files().next().unwrap_or(Path::new("the map"));
        let path = match source {
            Source::Ldtk(_) => return Err(refusal(own, "an LDtk project is exported, not written")),
            Source::Loaded(_) => own.into(),
            Source::Tiled(maps) => maps.paths().nth(level).unwrap_or_default(),
        };
        let origin = session.origins.get(&path).ok_or_else(|| {
            refusal(&path, "edits can be saved only to a manifest or a Tiled map that has been loaded")
        })?;
        let cell_files = if let Origin::Manifest { cell_files, .. } = origin { &cell_files[..] } else { &[] };
        let versions = Versions::as_loaded([&path].into_iter().chain(cell_files), &session.stamps)?;
        // Drawing text and entities takes time, and changes no cell.
        let options = LoadOptions { within: session.options.within.clone(), ..LoadOptions::default() };
        Ok(Self { path, origin: origin.clone(), options, versions, base: store::saved_part(loaded) })
    }

    /// The files that [`save`](Self::save) would make or replace. It does all the work of a save but the writing.
    ///
    /// # Errors
    /// As [`save`](Self::save).
    pub fn files_to_write(&self, map: &Map) -> Result<Vec<PathBuf>, WorldError> {
        Ok(self.patch(map)?.into_iter().map(|file| file.path).collect())
    }

    /// Writes what differs from the load or the last save, and gives the files that it made or replaced. Any
    /// snapshot will do, an older one too. A crash or a full disk leaves each file whole.
    ///
    /// # Errors
    /// [`Invalid`](WorldErrorKind::Invalid) if an edit has no place in the files,
    /// [`Conflict`](WorldErrorKind::Conflict) if something else has changed one of them, and
    /// [`Io`](WorldErrorKind::Io) if one cannot be written. If others were replaced before it, the message lists
    /// them, and the map must be loaded again before another save.
    pub fn save(&mut self, map: &Map) -> Result<Vec<PathBuf>, WorldError> {
        let files = self.patch(map)?;
        self.versions.replace(&files)?;
        self.base = store::saved_part(map);
        Ok(files.into_iter().map(|file| file.path).collect())
    }

    /// The files' new contents, in an order in which the map loads after each one.
    fn patch(&self, map: &Map) -> Result<Vec<Patched>, WorldError> {
        self.versions.check_whole().map_err(|fault| fault.in_file(&self.path))?;
        let refuse = |cause| refusal(&self.path, cause);
        // It would look removed, and be deleted from the file.
        let is_in_file = |id, name| self.base.get_layer(id).is_some_and(|layer| layer.name() == name);
        if let Some(layer) = map.layers().iter().find(|it| !it.is_saved() && is_in_file(it.id(), it.name())) {
            return Err(refuse(in_layer(layer, "it comes from the source, but is marked as not saved")));
        }
        let map = &store::saved_part(map);
        let edits = Edits::between(&self.base, map).map_err(refuse)?;
        if edits.is_empty() {
            return Ok(Vec::new());
        }
        self.versions.check()?;
        let files = match &self.origin {
            Origin::Manifest { tilesets, .. } => manifest::patch(&self.path, tilesets, &edits),
            Origin::Tiled { first_gids } => tiled::patch(&self.path, first_gids, &edits).map(|it| vec![it]),
        };
        let files = files.map_err(|error: LoadError| refusal(error.path(), error.summary()))?;
        files.iter().try_for_each(|file| versions::check_writable(&file.path))?;
        verify::loads_as(map, &self.path, &files, &self.options).map_err(refuse)?;
        Ok(files)
    }
}

impl std::fmt::Debug for SourceFiles {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SourceFiles").field("path", &self.path).finish_non_exhaustive()
    }
}

fn refusal(path: &Path, cause: impl std::fmt::Display) -> WorldError {
    Fault::new(WorldErrorKind::Invalid, cause).in_file(path)
}
