//! A thread that looks at the files a few times a second, and loads them again when they have changed.
//!
//! It polls, which sees an editor's rename over a file, a file that does not exist yet and a network drive alike.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant, SystemTime};

use eframe::egui::Context;
use tilewright::LoadError;

use crate::shared::console::Message;
use crate::viewer::args::ViewArgs;
use crate::viewer::levels::Levels;
use crate::viewer::load::load;
use crate::viewer::save::Saver;

const INTERVAL: Duration = Duration::from_millis(200);

pub struct Loaded {
    pub began: Instant,
    /// The levels, or the message of the error.
    pub result: Result<(Levels, Saver), String>,
}

enum Order {
    Reload,
    Accept(Vec<(PathBuf, Stamp)>),
}

/// The handle of the polling thread, which ends when this is dropped.
pub struct Watcher {
    requests: Sender<Order>,
    results: Receiver<Loaded>,
    paused: Arc<AtomicBool>,
}

impl Watcher {
    /// Starts polling `files`, whose reading began at `since`.
    pub fn start(args: ViewArgs, files: Vec<PathBuf>, since: SystemTime, context: Context) -> Self {
        let ((requests, requested), (report, results)) = (mpsc::channel(), mpsc::channel());
        let watcher = Self { requests, results, paused: Arc::default() };
        let (paused, mut watched) = (Arc::clone(&watcher.paused), Watched::default());
        watched.add(files, since);
        std::thread::spawn(move || {
            loop {
                let is_due = match requested.recv_timeout(INTERVAL) {
                    Err(RecvTimeoutError::Disconnected) => return,
                    Ok(Order::Accept(stamps)) => {
                        watched.stamps.extend(stamps);
                        false
                    }
                    _ if paused.load(Ordering::Relaxed) => false,
                    order => watched.have_changed_and_settled() || order.is_ok(),
                };
                let began = Instant::now();
                if is_due && report.send(Loaded { began, result: reload(&args, &mut watched) }).is_ok() {
                    context.request_repaint();
                }
            }
        });
        watcher
    }

    pub fn reload(&self) {
        // The thread is gone only after a panic, which has been printed.
        let _ = self.requests.send(Order::Reload);
    }

    /// Takes files that the viewer has written as unchanged.
    pub fn accept(&self, files: Vec<PathBuf>) {
        let stamps = files.into_iter().map(|path| (path.clone(), stamp(&path)));
        let _ = self.requests.send(Order::Accept(stamps.collect()));
    }

    /// Stops the thread from reading a file that the viewer is writing.
    pub fn pause(&self, paused: bool) {
        self.paused.store(paused, Ordering::Relaxed);
    }

    /// The latest load that has not been taken.
    pub fn take(&self) -> Option<Loaded> {
        self.results.try_iter().last()
    }
}

fn reload(args: &ViewArgs, watched: &mut Watched) -> Result<(Levels, Saver), String> {
    let began = SystemTime::now();
    watched.changed = false;
    match load(args) {
        Ok((levels, saver)) => {
            watched.stamps.retain(|path, _| levels.files.contains(path));
            watched.add(levels.files.iter().cloned(), began);
            Ok((levels, saver))
        }
        Err(error) => {
            // The fault may be in a file that is newly named, or that is yet to be made.
            watched.add(error.downcast_ref::<LoadError>().map(|error| error.path().into()), began);
            Err(Message::of_error(&error).to_string())
        }
    }
}

/// A file's time of change and length, if it exists.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

#[derive(Default)]
struct Watched {
    stamps: HashMap<PathBuf, Stamp>,
    changed: bool,
}

impl Watched {
    /// A file that was written after `since` may have been read before that, and so counts as changed.
    fn add(&mut self, files: impl IntoIterator<Item = PathBuf>, since: SystemTime) {
        for path in files {
            self.stamps.entry(path).or_insert_with_key(|path| {
                let found = stamp(path);
                self.changed |= found.is_some_and(|(at, _)| at > since && at <= SystemTime::now());
                found
            });
        }
    }

    /// A change counts after a poll that finds nothing new, since an editor may write several files or pieces.
    fn have_changed_and_settled(&mut self) -> bool {
        let mut is_settled = true;
        for (path, known) in &mut self.stamps {
            let found = stamp(path);
            is_settled &= std::mem::replace(known, found) == found;
        }
        self.changed |= !is_settled;
        self.changed && is_settled
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_counts_once_it_has_settled_even_if_it_came_during_the_load() {
        let folder = tempfile::TempDir::new().unwrap();
        let (path, mut watched) = (folder.path().join("map"), Watched::default());
        watched.add([path.clone()], SystemTime::now());
        assert!(!watched.have_changed_and_settled());
        for text in ["half", "half and the rest"] {
            std::fs::write(&path, text).unwrap();
            assert!(!watched.have_changed_and_settled());
        }
        assert!(watched.have_changed_and_settled());

        for (since, is_due) in [(SystemTime::UNIX_EPOCH, true), (SystemTime::now(), false)] {
            let mut watched = Watched::default();
            watched.add([path.clone()], since);
            assert_eq!(watched.have_changed_and_settled(), is_due);
        }
    }
}
