//! What every importer reads through: it fetches files, and keeps note of them and of warnings.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use tilewright_core::Image;

use crate::files::{self, File, Files};
use crate::images::Images;
use crate::{LoadError, LoadOptions, Warning, aseprite, limits};

/// What is kept from one level of a project to the next.
#[derive(Default)]
pub(crate) struct Session {
    pub options: LoadOptions,
    pub paths: IndexSet<PathBuf>,
    pub warnings: IndexSet<Warning>,
    pub images: Images,
}

pub(crate) struct Reader<'a, F> {
    pub files: &'a mut F,
    pub session: &'a mut Session,
}

impl<F: Files> Reader<'_, F> {
    pub async fn file(&mut self, path: &Path) -> Result<File, LoadError> {
        self.session.paths.insert(path.into());
        File::new(path, self.files.read(path).await)
    }

    pub async fn image(&mut self, path: &Path) -> Result<Image, LoadError> {
        if let Some(image) = self.images().known(path) {
            return Ok(image);
        }
        let file = self.file(path).await?;
        if !matches!(files::extension(path).as_str(), "ase" | "aseprite") {
            return self.images().get(&file);
        }
        let decoded = aseprite::decode(&file.bytes(limits::ASEPRITE_BYTES)?, self.images());
        let (image, warnings) = decoded.map_err(|cause| LoadError::new(path, cause))?;
        warnings.iter().for_each(|warning| self.warn(path, warning));
        self.images().remember(path, &image);
        Ok(image)
    }

    pub fn images(&mut self) -> &mut Images {
        &mut self.session.images
    }

    /// The names of the files in `folder`, sorted.
    pub async fn list(&mut self, folder: &Path) -> Result<Vec<String>, LoadError> {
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
    pub fn warn(&mut self, path: &Path, message: impl std::fmt::Display) {
        match self.warnings.len() {
            ..limits::WARNINGS => self.warnings.insert(Warning::new(path, message)),
            limits::WARNINGS => self.warnings.insert(Warning::new(path, "further warnings are left out")),
            _ => false,
        };
    }
}
