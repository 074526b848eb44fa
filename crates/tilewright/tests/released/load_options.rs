//! Options for loading, and projects made in code.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use tilewright::{Files, LoadError, LoadOptions, Map, Project};

use crate::AutoTraits;

fn load_options() {
    implements!(LoadOptions: Clone + Debug + Default + AutoTraits);
    let _: fn(LoadOptions, bool) -> LoadOptions = LoadOptions::text;
    let _: fn(LoadOptions, bool) -> LoadOptions = LoadOptions::entity_tiles;
    let _: fn(LoadOptions, bool) -> LoadOptions = LoadOptions::whole_levels;

    fn within(it: LoadOptions, folder: impl Into<PathBuf>) -> LoadOptions {
        LoadOptions::within(it, folder)
    }
}

fn project() {
    async fn open_with(
        files: &mut impl Files,
        path: impl AsRef<Path>,
        options: &LoadOptions,
    ) -> Result<Project, LoadError> {
        Project::open_with(files, path, options).await
    }
    fn open_blocking_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Project, LoadError> {
        Project::open_blocking_with(path, options)
    }
    fn from_levels(levels: impl IntoIterator<Item = (impl Into<String>, Map)>) -> Option<Project> {
        Project::from_levels(levels)
    }
}
