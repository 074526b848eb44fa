//! Removing temporary files when Ctrl-C or SIGTERM ends the command, which runs no destructors.

use std::path::{Path, PathBuf};
use std::sync::{Once, PoisonError, RwLock};
use std::{fs, io, process, thread};

use signal_hook::consts::{SIGINT, SIGTERM};

/// The folders that may hold temporary files. The handler takes the write lock, and keeps it to the end.
static FOLDERS: RwLock<Vec<PathBuf>> = RwLock::new(Vec::new());

/// How the names of this process's temporary files start. The library names a new world file's the same way.
pub fn temporary_prefix() -> String {
    format!(".tilewright-draft-{}-", process::id())
}

/// Has a signal remove this process's temporary files from `folder`.
pub fn clean_on_signal(folder: &Path) {
    install_handler();
    FOLDERS.write().unwrap_or_else(PoisonError::into_inner).push(folder.into());
}

/// Runs a short `step` that a signal must not cut in two.
pub fn uninterrupted<T>(step: impl FnOnce() -> T) -> T {
    install_handler();
    let _guard = FOLDERS.read();
    step()
}

fn install_handler() {
    static INSTALLED: Once = Once::new();
    // If signals cannot be caught, they still end the command.
    INSTALLED.call_once(|| drop(listen().map(|wait| thread::spawn(|| clean_and_exit(wait())))));
}

fn clean_and_exit(signal: i32) {
    let (folders, prefix) = (FOLDERS.write().unwrap_or_else(PoisonError::into_inner), temporary_prefix());
    let entries = folders.iter().flat_map(fs::read_dir).flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix)) {
        let _ = fs::remove_file(entry.path());
    }
    // A shell stops its loop only if the command died of the signal.
    let _ = signal_hook::low_level::emulate_default_handler(signal);
    process::exit(128 + signal)
}

/// Catches the signals from now on, and gives a function that waits for the first.
#[cfg(unix)]
fn listen() -> io::Result<impl FnOnce() -> i32 + Send> {
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    Ok(move || signals.forever().next().unwrap_or(SIGTERM))
}

/// Windows offers only a flag to poll.
#[cfg(not(unix))]
fn listen() -> io::Result<impl FnOnce() -> i32 + Send> {
    let caught = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, caught.clone())?;
    }
    Ok(move || {
        while !caught.load(std::sync::atomic::Ordering::Relaxed) {
            thread::sleep(std::time::Duration::from_millis(20));
        }
        SIGINT
    })
}
