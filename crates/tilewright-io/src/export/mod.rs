//! Any map as a Tiled map with its own images. See `docs/export.md`.
//!
//! `build` turns a map into a `document`, and bakes whatever Tiled cannot say into tiles. `write` puts that into
//! files, and only it knows whether they are XML or JSON.

mod build;
mod document;
mod names;
mod warnings;
mod write;

use std::path::{Path, PathBuf};

use tilewright_core::{CellRect, Map};

use self::names::Names;
use self::warnings::Warnings;
use self::write::Content;
pub use self::write::write_guarded;
use crate::world::{Fault, WorldError, blame};
use crate::{Project, Warning, level_path};

/// What an [`Export`] takes of a map, and what it may replace.
#[derive(Clone, Debug, Default)]
pub struct ExportOptions {
    region: Option<CellRect>,
    source: Option<PathBuf>,
    replace: bool,
}

impl ExportOptions {
    /// Takes only these cells, and what shows on them. An endless map needs a region.
    #[must_use]
    pub fn region(mut self, cells: CellRect) -> Self {
        self.region = Some(cells);
        self
    }

    /// The file that the map was loaded from, so that its file properties lead to the same files from the export's
    /// folder. Without it they are written as they are.
    #[must_use]
    pub fn source(mut self, path: impl Into<PathBuf>) -> Self {
        self.source = Some(path.into());
        self
    }

    /// Lets the export's files take the place of existing ones.
    #[must_use]
    pub fn replace(mut self, replace: bool) -> Self {
        self.replace = replace;
        self
    }
}

/// A Tiled map and its images, ready to be [written](Self::write).
pub struct Export {
    /// Each comes after those that it names.
    files: Vec<(PathBuf, Content)>,
    warnings: Vec<Warning>,
    replace: bool,
}

impl Export {
    /// Bakes `map` for a file at `path`, which ends in `.tmx` or `.tmj`. Layers that are not
    /// [saved](tilewright_core::Layer::is_saved) are left out.
    ///
    /// # Errors
    /// If the path has another extension, the map is endless and has no region, the region lies outside the map, the
    /// generator fails, or the result would be past a limit.
    pub fn new(map: &Map, path: impl AsRef<Path>, options: &ExportOptions) -> Result<Self, WorldError> {
        let (path, mut warnings) = (path.as_ref(), Warnings::default());
        let built = blame(path, || build::map(map, &mut Names::new(path)?, options, &mut warnings))?;
        Ok(Self { files: built.files, warnings: warnings.in_file(path), replace: options.replace })
    }

    /// Bakes a map for each of a project's `levels`, given by index and from back to front, and a Tiled world that places
    /// them. For the path `cave.tmx` they are `cave-LEVEL.tmx` and `cave.world`.
    ///
    /// # Errors
    /// As [`new`](Self::new), and if there is a region.
    ///
    /// # Panics
    /// If the project has no level at an index.
    pub fn world<'a>(
        project: &Project,
        levels: impl IntoIterator<Item = (usize, &'a Map)>,
        path: impl AsRef<Path>,
        options: &ExportOptions,
    ) -> Result<Self, WorldError> {
        let path = path.as_ref();
        let mut names = blame(path, || match options.region {
            Some(_) => Err(Fault::invalid("a region cuts one map, and not a world of levels")),
            None => Names::new(path),
        })?;
        let (mut files, mut places, mut warnings) = (Vec::new(), Vec::new(), Warnings::default());
        for (index, map) in levels {
            let mut level = names.level(project.levels()[index].name());
            let source = level_path(project, index).or_else(|| options.source.clone());
            let options = ExportOptions { source, ..options.clone() };
            let built = blame(&level.path(), || build::map(map, &mut level, &options, &mut warnings))?;
            places.push((level.file_name(), built.rectangle));
            files.extend(built.files);
        }
        files.push((path.with_extension("world"), Content::World(places)));
        Ok(Self { files, warnings: warnings.in_file(path), replace: options.replace })
    }

    /// What the map has that the export leaves out or changes.
    pub fn warnings(&self) -> impl ExactSizeIterator<Item = &Warning> {
        self.warnings.iter()
    }

    /// The files that it writes, all in one folder. The last is the one to open.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.files.iter().map(|(path, _)| path.as_path())
    }

    /// Writes every file beside its destination, and only then renames them all into place.
    ///
    /// # Errors
    /// If a file exists and is not to be [replaced](ExportOptions::replace), or writing fails.
    pub fn write(&self) -> Result<(), WorldError> {
        write_guarded(self, |step| step())
    }
}

impl std::fmt::Debug for Export {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Export").field("paths", &Vec::from_iter(self.paths())).finish_non_exhaustive()
    }
}
