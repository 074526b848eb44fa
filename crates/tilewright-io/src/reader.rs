//! What every importer reads through: it fetches files, and keeps note of them and of warnings.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use tilewright_core::{Image, Properties};

use crate::files::{File, FileStamp, Files};
use crate::images::Images;
use crate::origin::Origin;
use crate::{LoadError, LoadOptions, Warning, confine, letter_case, limits};

/// What is kept from one level of a project to the next.
#[derive(Default)]
pub(crate) struct Session {
    pub options: LoadOptions,
    pub paths: IndexSet<PathBuf>,
    pub stamps: HashMap<PathBuf, FileStamp>,
    /// Of the manifests and Tiled maps that have been loaded.
    pub origins: HashMap<PathBuf, Origin>,
    pub warnings: IndexSet<Warning>,
    pub images: Images,
    #[cfg(feature = "text")]
    pub fonts: crate::text::fonts::Fonts,
    /// The first file outside the allowed folder. It fails the load, even if the importer could do without it.
    pub outside: Option<LoadError>,
    /// Why the last level to be loaded as an empty one could not be read.
    pub lost_level: Option<LoadError>,
    /// How many files were not found.
    pub missing: usize,
    /// In a check, all that has gone wrong. A plain load has none.
    pub faults: Option<Vec<LoadError>>,
    /// In a check, the properties of Tiled's tilesets and templates as written, with their file and words for their owner.
    pub lent_properties: Vec<(PathBuf, String, Properties)>,
}

pub(crate) struct Reader<'a, F> {
    pub files: &'a mut F,
    pub session: &'a mut Session,
}

impl<F: Files> Reader<'_, F> {
    pub async fn file(&mut self, path: &Path) -> Result<File, LoadError> {
        self.session.admit(path)?;
        match File::new(path, self.files.read(path).await) {
            Err(error) if error.is_not_found() && self.session.missing < limits::LETTER_CASE_HINTS => {
                self.session.missing += 1;
                Err(letter_case::explain(self.files, error).await)
            }
            found => {
                found.inspect(|file| self.session.stamps.extend(file.stamp().map(|it| (path.into(), it))))
            }
        }
    }

    pub async fn image(&mut self, path: &Path) -> Result<Image, LoadError> {
        if let Some(image) = self.images().known(path) {
            return Ok(image);
        }
        let file = self.file(path).await?;
        let image = self.images().get(&file);
        for (path, warning) in std::mem::take(&mut self.images().warnings) {
            self.warn(&path, warning);
        }
        image
    }

    pub fn images(&mut self) -> &mut Images {
        &mut self.session.images
    }

    /// The names of the files in `folder`, sorted.
    pub async fn list(&mut self, folder: &Path) -> Result<Vec<String>, LoadError> {
        self.session.check_place(folder)?;
        let names = self.files.list(folder).await;
        let mut names =
            names.map_err(|error| LoadError::new(folder, format!("the folder cannot be listed: {error}")))?;
        names.sort_unstable();
        Ok(names)
    }

    /// Tells of something in the file at `path` that is left out or drawn differently. Repeats are dropped.
    pub fn warn(&mut self, path: &Path, message: impl std::fmt::Display) {
        self.session.warn(path, message);
    }
}

impl Session {
    pub fn is_checking(&self) -> bool {
        self.faults.is_some()
    }

    pub fn fault_count(&self) -> usize {
        self.faults.as_ref().map_or(0, Vec::len)
    }

    /// Lists a fault, if this is a check.
    pub fn note(&mut self, error: LoadError) {
        if let Some(faults) = &mut self.faults {
            faults.push(error);
        }
    }

    /// A check lists the error and goes on without the value. A plain load fails.
    pub fn tolerate<T>(&mut self, result: Result<T, LoadError>) -> Result<Option<T>, LoadError> {
        match result {
            Err(error) if self.is_checking() => {
                self.note(error);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// Tells of a lost file that the load does without: as a warning that ends with `outcome`, or in a check as a fault.
    pub fn warn_of_loss(&mut self, error: &LoadError, outcome: impl std::fmt::Display) {
        match self.is_checking() {
            true => self.note(error.clone()),
            false => self.warn(error.path(), format_args!("{}, {outcome}", error.summary())),
        }
    }

    /// Notes that a file is about to be read, and refuses one outside the allowed folder.
    pub fn admit(&mut self, path: &Path) -> Result<(), LoadError> {
        self.paths.insert(path.into());
        self.check_place(path).inspect_err(|error| _ = self.outside.get_or_insert_with(|| error.clone()))
    }

    /// Whether `path` may be read. Unlike [`admit`](Self::admit), this does not fail the load.
    pub fn check_place(&self, path: &Path) -> Result<(), LoadError> {
        self.options.within.as_ref().map_or(Ok(()), |folder| confine::check(path, folder))
    }

    /// The result of a load, unless the load asked for a file outside the allowed folder.
    pub fn unless_outside<T>(&mut self, result: Result<T, LoadError>) -> Result<T, LoadError> {
        match (self.outside.take(), result) {
            // The importer's own error also tells which line asked.
            (Some(outside), Err(error)) if error.path() == outside.path() => Err(error),
            (Some(outside), _) => Err(self.paths.first().into_iter().fold(outside, |it, by| it.named_by(by))),
            (None, result) => result,
        }
    }

    pub fn warn(&mut self, path: &Path, message: impl std::fmt::Display) {
        match self.warnings.len() {
            ..limits::WARNINGS => self.warnings.insert(Warning::new(path, message)),
            limits::WARNINGS => self.warnings.insert(Warning::new(path, "further warnings are left out")),
            _ => false,
        };
    }
}
