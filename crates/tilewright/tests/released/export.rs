//! The module `export`.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use tilewright::export::{Export, ExportOptions};
use tilewright::world::WorldError;
use tilewright::{CellRect, Map, Project, Warning};

use crate::AutoTraits;

fn export() {
    implements!(Export: Debug + Send + Sync + Unpin);
    let _: fn(&Export) -> Result<(), WorldError> = Export::write;

    fn new(map: &Map, path: impl AsRef<Path>, options: &ExportOptions) -> Result<Export, WorldError> {
        Export::new(map, path, options)
    }
    fn world<'a>(
        project: &Project,
        levels: impl IntoIterator<Item = (usize, &'a Map)>,
        path: impl AsRef<Path>,
        options: &ExportOptions,
    ) -> Result<Export, WorldError> {
        Export::world(project, levels, path, options)
    }
    fn warnings(it: &Export) -> impl ExactSizeIterator<Item = &Warning> {
        Export::warnings(it)
    }
    fn paths(it: &Export) -> impl ExactSizeIterator<Item = &Path> {
        Export::paths(it)
    }
}

fn export_options() {
    implements!(ExportOptions: Clone + Debug + Default + AutoTraits);
    let _: fn(ExportOptions, CellRect) -> ExportOptions = ExportOptions::region;
    let _: fn(ExportOptions, bool) -> ExportOptions = ExportOptions::replace;

    fn source(it: ExportOptions, path: impl Into<PathBuf>) -> ExportOptions {
        ExportOptions::source(it, path)
    }
}
