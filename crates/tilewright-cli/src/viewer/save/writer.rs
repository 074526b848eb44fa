//! Writes snapshots to the world file on another thread.

use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use tilewright::Map;
use tilewright::world::{SaveOptions, WorldError, WorldErrorKind, WorldFile};

use crate::viewer::edit::Revision;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// The map's own file, which gets only what changed.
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
    Saved { revision: Revision, warning: Option<String> },
    Exists(PathBuf),
    Failed { path: PathBuf, problem: String },
}

/// The file, handed back, and perhaps a warning.
type Written = (Option<WorldFile>, Result<Option<String>, WorldError>);

struct Job {
    destination: Destination,
    revision: Revision,
    thread: JoinHandle<Written>,
}

pub struct Writer {
    /// The job has it during a save.
    file: Option<WorldFile>,
    job: Option<Job>,
}

impl Writer {
    pub fn new(file: Option<WorldFile>) -> Self {
        Self { file, job: None }
    }

    /// The map's own file, if it has one and no save is under way.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(WorldFile::path)
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// It must not be busy.
    pub fn start(&mut self, destination: Destination, map: Map, revision: Revision) {
        let (mut file, to) = (self.file.take(), destination.clone());
        let thread = thread::spawn(move || {
            let result = write(&mut file, &to, &map);
            (file, result)
        });
        self.job = Some(Job { destination, revision, thread });
    }

    /// How the save went, once it has ended.
    pub fn poll(&mut self) -> Option<Outcome> {
        let Job { destination, revision, thread } = self.job.take_if(|job| job.thread.is_finished())?;
        let path = destination.path().to_owned();
        let Ok((file, result)) = thread.join() else {
            return Some(Outcome::Failed { path, problem: "The save stopped on an internal error.".into() });
        };
        self.file = file;
        Some(match result {
            Ok(warning) => Outcome::Saved { revision, warning },
            Err(error) if error.kind() == WorldErrorKind::AlreadyExists => Outcome::Exists(path),
            Err(error) => Outcome::Failed { path, problem: error.to_string() },
        })
    }
}

impl Drop for Writer {
    /// The window can also end without asking, as on a panic.
    fn drop(&mut self) {
        if let Some(job) = self.job.take() {
            let _ = job.thread.join();
        }
    }
}

fn write(file: &mut Option<WorldFile>, to: &Destination, map: &Map) -> Result<Option<String>, WorldError> {
    let options = SaveOptions::default().replace(matches!(to, Destination::Replacing(_)));
    let mut warning = None;
    if let Some(own) = file {
        if let Destination::Own(_) = to {
            return own.save(map, &options).map(|()| None);
        }
        match own.save_as(to.path(), map, &options) {
            // The old file has gone or changed, which must not keep the edits from being saved anywhere.
            Err(error) if error.path() == own.path() && error.path() != to.path() => {
                warning = Some(format!("The map was saved without the game's own data from {error}"));
            }
            result => return result.map(|()| None),
        }
    }
    *file = Some(WorldFile::create(to.path(), map, &options)?);
    Ok(warning)
}
