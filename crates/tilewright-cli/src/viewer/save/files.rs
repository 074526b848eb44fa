//! The files that the levels belong to, and each way of writing them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use tilewright::export::{Export, ExportOptions};
use tilewright::world::{SaveOptions, SourceFiles, WorldError, WorldFile};
use tilewright::{Map, Project};

use crate::shared::files::names_a_world;
use crate::shared::{internals, output};
use crate::viewer::levels::Snapshot;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// The world file that the map came from or was last saved to.
    Own,
    /// The manifest's files of cells, or the Tiled maps. Nothing is written until that `is_allowed`.
    Source { is_allowed: bool },
    /// A world file, or a Tiled map to export to.
    Path { path: PathBuf, replace: bool },
}

pub enum Written {
    /// The files that the map has been saved to, where it came from.
    InPlace(Vec<PathBuf>),
    /// The map now belongs to the world file at `path`, which links to `images`.
    Moved {
        path: PathBuf,
        images: Vec<PathBuf>,
        warning: Option<String>,
    },
    Exported {
        path: PathBuf,
        warnings: Vec<String>,
    },
    /// Nothing was written, and these source files would be.
    NeedsConsent(Vec<PathBuf>),
}

pub struct MapFiles {
    /// As the map was opened or last saved.
    pub path: PathBuf,
    /// It is kept so that the levels which are not shown can be saved too.
    pub project: Project,
    pub world: Option<WorldFile>,
    /// One for each level that is shown, or none if the source cannot be written.
    pub sources: Vec<SourceFiles>,
}

impl MapFiles {
    /// `shown` has the window's levels, of which `current` is the one to export.
    pub fn write(&mut self, to: &Destination, shown: &[Snapshot], current: usize) -> Result<Written> {
        match *to {
            Destination::Own => self.save_own(shown),
            Destination::Source { is_allowed } => self.save_source(shown, is_allowed),
            Destination::Path { ref path, replace } if names_a_world(path) => {
                self.save_as(path, replace, shown)
            }
            Destination::Path { ref path, replace } if names_an_export(path) => {
                self.export(path, replace, &shown[current])
            }
            Destination::Path { ref path, .. } => {
                bail!("{}: Save as writes only .tilewright, .tmx and .tmj files", path.display())
            }
        }
    }

    fn save_source(&mut self, shown: &[Snapshot], is_allowed: bool) -> Result<Written> {
        // Every level is tried first, so that one which cannot be written leaves all as they were.
        let mut files = Vec::new();
        for (source, level) in self.sources.iter().zip(shown) {
            files.extend(source.files_to_write(&level.map)?);
        }
        let mut seen = HashSet::new();
        let is_repeat = |file: &&PathBuf| output::destination(file).is_ok_and(|real| !seen.insert(real));
        if let Some(file) = files.iter().find(is_repeat) {
            bail!(
                "{}: the world places this map more than once, and it can take the edits of only one of those levels",
                file.display()
            );
        }
        if !(is_allowed || files.is_empty()) {
            return Ok(Written::NeedsConsent(files));
        }
        files.drain(..).for_each(|file| output::prepare_world(&file));
        for (source, level) in self.sources.iter_mut().zip(shown) {
            match source.save(&level.map) {
                Ok(written) => files.extend(written),
                Err(error) if files.is_empty() => return Err(error.into()),
                Err(error) => {
                    let written = Vec::from_iter(files.iter().map(|file| file.display().to_string()));
                    bail!("{error}\nThe levels before it were saved, to {}", written.join(", "));
                }
            }
        }
        Ok(Written::InPlace(files))
    }

    fn save_own(&mut self, shown: &[Snapshot]) -> Result<Written> {
        output::prepare_world(&self.path);
        let maps = self.all_levels(shown)?;
        let own = self.world.as_mut().ok_or_else(|| anyhow!("the map has no world file"))?;
        // This writes only what changed, but only of the first level. It also refuses a file that something else has
        // saved to, whose changes to the other levels would be lost below.
        own.save(&maps[0], &SaveOptions::default())?;
        if maps.len() > 1 {
            let options = SaveOptions::default().replace(true);
            let options = internals::link_images(options, &internals::linked_images(&self.path)?, &self.path);
            own.save_project_as(&self.path, &self.project, &maps, &options)?;
        }
        Ok(Written::InPlace(vec![self.path.clone()]))
    }

    fn save_as(&mut self, path: &Path, replace: bool, shown: &[Snapshot]) -> Result<Written> {
        output::refuse_input(path, || internals::all_files(&mut self.project))?;
        output::prepare_world(path);
        let (maps, images) = (self.all_levels(shown)?, self.linked_images());
        let options = internals::link_images(SaveOptions::default().replace(replace), &images, path);
        let is_of_old_file = |error: &WorldError| error.path() == self.path && error.path() != path;
        let warning =
            match self.world.as_mut().map(|own| own.save_project_as(path, &self.project, &maps, &options)) {
                Some(Ok(())) => None,
                Some(Err(error)) if !is_of_old_file(&error) => return Err(error.into()),
                // The old file has gone or changed, which must not keep the edits from being saved anywhere.
                failed => {
                    self.world = Some(WorldFile::create_project(path, &self.project, &maps, &options)?);
                    let error = failed.and_then(Result::err);
                    error.map(|error| format!("The map was saved without the game's own data from {error}"))
                }
            };
        (self.path, self.sources) = (path.into(), Vec::new());
        Ok(Written::Moved { path: path.into(), images, warning })
    }

    fn export(&mut self, path: &Path, replace: bool, level: &Snapshot) -> Result<Written> {
        if level.map.bounds().is_none() {
            bail!(
                "The map is endless. Save a world file, and export a part of it with `tilewright export --region`."
            );
        }
        let source = internals::level_path(&self.project, level.index).unwrap_or_else(|| self.path.clone());
        let export =
            Export::new(&level.map, path, &ExportOptions::default().replace(replace).source(source))?;
        output::write_export(&export, || {
            [internals::all_files(&mut self.project), self.linked_images()].concat()
        })?;
        Ok(Written::Exported {
            path: path.into(),
            warnings: export.warnings().map(ToString::to_string).collect(),
        })
    }

    /// Those of the world file, if there is one and it can still be read.
    fn linked_images(&self) -> Vec<PathBuf> {
        self.world.iter().flat_map(|own| internals::linked_images(own.path())).flatten().collect()
    }

    /// Levels that are not in the window are saved as they were.
    fn all_levels(&mut self, shown: &[Snapshot]) -> Result<Vec<Map>> {
        let indices = 0..self.project.levels().len();
        let level = |index| match shown.iter().find(|level| level.index == index) {
            Some(level) => Ok(level.map.clone()),
            None => self
                .project
                .load_blocking(index)
                .map_err(|error| anyhow!("Another level cannot be read: {error}")),
        };
        indices.map(level).collect()
    }
}

fn names_an_export(path: &Path) -> bool {
    has_extension(path, &["tmx", "tmj"])
}

pub fn has_extension(path: &Path, among: &[&str]) -> bool {
    path.extension().is_some_and(|extension| among.iter().any(|it| extension.eq_ignore_ascii_case(it)))
}
