//! Writes snapshots on another thread.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};

use super::files::{Destination, MapFiles, Written};
use crate::viewer::levels::Snapshot;

/// How a save went.
pub struct Outcome {
    pub destination: Destination,
    pub snapshots: Vec<Snapshot>,
    pub result: Result<Written>,
}

pub struct Writer {
    files: Arc<Mutex<MapFiles>>,
    job: Option<(Destination, Vec<Snapshot>, JoinHandle<Result<Written>>)>,
}

impl Writer {
    pub fn new(files: MapFiles) -> Self {
        Self { files: Arc::new(Mutex::new(files)), job: None }
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Starts a save while none is running. `current` is an index into `snapshots`.
    pub fn start(&mut self, destination: Destination, snapshots: Vec<Snapshot>, current: usize) {
        let (files, to, shown) = (Arc::clone(&self.files), destination.clone(), snapshots.clone());
        let thread = thread::spawn(move || {
            files.lock().unwrap_or_else(PoisonError::into_inner).write(&to, &shown, current)
        });
        self.job = Some((destination, snapshots, thread));
    }

    /// Gives something once, when the save has ended.
    pub fn poll(&mut self) -> Option<Outcome> {
        let (destination, snapshots, thread) = self.job.take_if(|(.., thread)| thread.is_finished())?;
        let result = thread.join().unwrap_or_else(|_| Err(anyhow!("The save stopped on an internal error.")));
        Some(Outcome { destination, snapshots, result })
    }
}

impl Drop for Writer {
    /// Waits for a running save, since the window can close without asking, as on a panic.
    fn drop(&mut self) {
        if let Some((.., thread)) = self.job.take() {
            let _ = thread.join();
        }
    }
}
