//! Writes snapshots to the world file on another thread.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};
use tilewright::world::{SaveOptions, WorldError, WorldErrorKind, WorldFile};
use tilewright::{Map, Project};

use crate::shared::{internals, output};
use crate::viewer::levels::Snapshot;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// The map's own file.
    Own(PathBuf),
    New(PathBuf),
    Replacing(PathBuf),
}

impl Destination {
    pub fn path(&self) -> &Path {
        let (Self::Own(path) | Self::New(path) | Self::Replacing(path)) = self;
        path
    }
}

pub enum Outcome {
    Saved { snapshots: Vec<Snapshot>, warning: Option<String> },
    Exists(PathBuf),
    Failed { path: PathBuf, problem: String },
}

/// What the thread returns: the world file's handle, and the result, which may hold a warning.
type Written = (Option<WorldFile>, Result<Option<String>>);

struct Job {
    destination: Destination,
    snapshots: Vec<Snapshot>,
    thread: JoinHandle<Written>,
}

pub struct Writer {
    project: Arc<Mutex<Project>>,
    /// The world file's handle, which the job holds during a save.
    file: Option<WorldFile>,
    job: Option<Job>,
}

impl Writer {
    pub fn new(project: Project, file: Option<WorldFile>) -> Self {
        Self { project: Arc::new(Mutex::new(project)), file, job: None }
    }

    /// The map's own file, if it has one and no save is under way.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(WorldFile::path)
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Starts a save while none is running.
    pub fn start(&mut self, destination: Destination, snapshots: Vec<Snapshot>) {
        let shown = snapshots.clone();
        let (mut file, to, project) = (self.file.take(), destination.clone(), Arc::clone(&self.project));
        let thread = thread::spawn(move || {
            let mut project = project.lock().unwrap_or_else(PoisonError::into_inner);
            let maps = prepare(&mut project, &to).and_then(|()| all_levels(&mut project, &shown));
            let result = maps.and_then(|maps| Ok(write(&mut file, &to, &project, &maps)?));
            (file, result)
        });
        self.job = Some(Job { destination, snapshots, thread });
    }

    /// How the save went, once it has ended.
    pub fn poll(&mut self) -> Option<Outcome> {
        let Job { destination, snapshots, thread } = self.job.take_if(|job| job.thread.is_finished())?;
        let path = destination.path().to_owned();
        let Ok((file, result)) = thread.join() else {
            return Some(Outcome::Failed { path, problem: "The save stopped on an internal error.".into() });
        };
        self.file = file;
        Some(match result {
            Ok(warning) => Outcome::Saved { snapshots, warning },
            Err(error)
                if error.downcast_ref().map(WorldError::kind) == Some(WorldErrorKind::AlreadyExists) =>
            {
                Outcome::Exists(path)
            }
            Err(error) => Outcome::Failed { path, problem: error.to_string() },
        })
    }
}

impl Drop for Writer {
    /// Waits for a running save, since the window can close without asking, as on a panic.
    fn drop(&mut self) {
        if let Some(job) = self.job.take() {
            let _ = job.thread.join();
        }
    }
}

fn prepare(project: &mut Project, to: &Destination) -> Result<()> {
    output::refuse_input(to.path(), || internals::all_files(project))?;
    output::prepare_world(to.path());
    Ok(())
}

/// Levels that are not in the window are saved as they were.
fn all_levels(project: &mut Project, shown: &[Snapshot]) -> Result<Vec<Map>> {
    let indices = 0..project.levels().len();
    let level = |index| match shown.iter().find(|level| level.index == index) {
        Some(level) => Ok(level.map.clone()),
        None => {
            project.load_blocking(index).map_err(|error| anyhow!("Another level cannot be read: {error}"))
        }
    };
    indices.map(level).collect()
}

fn write(
    file: &mut Option<WorldFile>,
    to: &Destination,
    project: &Project,
    maps: &[Map],
) -> Result<Option<String>, WorldError> {
    let options = SaveOptions::default().replace(!matches!(to, Destination::New(_)));
    let mut warning = None;
    if let Some(own) = file {
        if let Destination::Own(_) = to {
            // This writes only what changed, but only of the first level. It also refuses a file that something
            // else has saved to, whose changes to the other levels would be lost below.
            own.save(&maps[0], &options)?;
            if maps.len() == 1 {
                return Ok(None);
            }
        }
        match own.save_project_as(to.path(), project, maps, &options) {
            // The old file has gone or changed, which must not keep the edits from being saved anywhere.
            Err(error) if error.path() == own.path() && error.path() != to.path() => {
                warning = Some(format!("The map was saved without the game's own data from {error}"));
            }
            result => return result.map(|()| None),
        }
    }
    *file = Some(WorldFile::create_project(to.path(), project, maps, &options)?);
    Ok(warning)
}
