//! The files that SQLite keeps beside a database. It finds them by name alone, so those of an earlier file
//! would be played into whichever file has the name now.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

const ROLLBACK_JOURNAL: &str = "-journal";
const WRITE_AHEAD_LOG: &str = "-wal";
const LOG_INDEX: &str = "-shm";

/// Whether there is a write-ahead log with something in it.
pub(super) fn has_log(database: &Path) -> bool {
    fs::metadata(beside(database, WRITE_AHEAD_LOG)).is_ok_and(|log| log.len() > 0)
}

pub(super) fn remove_log(database: &Path) -> io::Result<()> {
    remove(database, WRITE_AHEAD_LOG)?;
    remove(database, LOG_INDEX)
}

pub(super) fn remove_all(database: &Path) -> io::Result<()> {
    remove(database, ROLLBACK_JOURNAL)?;
    remove_log(database)
}

fn remove(database: &Path, suffix: &str) -> io::Result<()> {
    let path = beside(database, suffix);
    match fs::remove_file(&path) {
        Err(error) if path.exists() => Err(io::Error::other(format!(
            "{} is of an earlier file, and cannot be removed: {error}",
            path.display()
        ))),
        _ => Ok(()),
    }
}

fn beside(database: &Path, suffix: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
