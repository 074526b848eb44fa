//! A project whose levels are read when they are wanted.

use std::sync::{Arc, Weak};

use async_lock::Mutex;
use bevy::prelude::*;
use bevy::tasks::{IoTaskPool, Task};
use tilewright::{Disk, Level, LoadError, Map, Project};

use crate::loader::{SourceFiles, load_level};

/// The list of a project's levels, for [`TilemapLevels`](crate::TilemapLevels). Unlike a
/// [`TilemapAsset`](crate::TilemapAsset), it holds no map: each is read when a focus comes near it.
#[derive(Asset, TypePath, Clone)]
pub struct TilemapProject(pub(super) Arc<Listing>);

pub(super) struct Listing {
    pub levels: Vec<Level>,
    pub worlds: Vec<tilewright::World>,
    project: Mutex<Project>,
    /// Where its other files are, unless on the disk.
    source: Option<SourceFiles>,
}

/// A level's map, and what is known of the level now that it is loaded.
pub(super) type LoadedLevel = Result<(Map, Level), LoadError>;

impl TilemapProject {
    pub(crate) fn new(project: Project, source: Option<SourceFiles>) -> Self {
        let (levels, worlds) = (project.levels().to_vec(), project.worlds().to_vec());
        Self(Arc::new(Listing { levels, worlds, project: Mutex::new(project), source }))
    }

    /// Those of all its worlds, in the order of the file. There is at least one.
    pub fn levels(&self) -> &[Level] {
        &self.0.levels
    }

    /// Differs after each reload.
    pub(super) fn version(&self) -> Weak<Listing> {
        Arc::downgrade(&self.0)
    }

    pub(super) fn start_loading(&self, level: usize) -> Task<LoadedLevel> {
        let listing = self.0.clone();
        IoTaskPool::get().spawn(async move {
            let mut project = listing.project.lock().await;
            let map = match listing.source.clone() {
                Some(mut files) => load_level(&mut project, &mut files, level).await,
                None => load_level(&mut project, &mut Disk, level).await,
            };
            Ok((map?, project.levels()[level].clone()))
        })
    }
}

/// A project that was [made in code](Project::from_levels), or opened on the disk, as a world file must be.
impl From<Project> for TilemapProject {
    fn from(project: Project) -> Self {
        Self::new(project, None)
    }
}

impl std::fmt::Debug for TilemapProject {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TilemapProject").field("levels", &self.levels()).finish_non_exhaustive()
    }
}
