//! The only module that touches the file system, apart from the world file's.

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind};
use std::path::{Component, Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;

use crate::{LoadError, limits};

pub(crate) type Bytes = BufReader<File>;
/// UTF-8, without a byte order mark.
pub(crate) type Text = DecodeReaderBytes<Bytes, Vec<u8>>;

/// Refuses what is missing or not a regular file, and gives the length of the rest.
pub(crate) fn check_regular(path: &Path) -> Result<u64, LoadError> {
    let metadata = fs::metadata(path).map_err(|error| unreadable(path, &error))?;
    if metadata.is_file() {
        return Ok(metadata.len());
    }
    let cause = if metadata.is_dir() { "this is a folder, not a file" } else { "this is not a regular file" };
    Err(LoadError::new(path, cause))
}

pub(crate) fn open(path: &Path, most_bytes: u64) -> Result<Bytes, LoadError> {
    // Checked before opening, which would wait for ever on a pipe.
    let length = check_regular(path)?;
    if length > most_bytes {
        let most = most_bytes / limits::MIB;
        return Err(LoadError::new(path, format!("the file has {length} bytes, and {most} MiB is the most")));
    }
    File::open(path).map(BufReader::new).map_err(|error| unreadable(path, &error))
}

pub(crate) fn open_text(path: &Path, most_bytes: u64) -> Result<Text, LoadError> {
    open(path, most_bytes).map(DecodeReaderBytes::new)
}

pub(crate) fn read_text(path: &Path, most_bytes: u64) -> Result<String, LoadError> {
    io::read_to_string(open_text(path, most_bytes)?).map_err(|error| unreadable(path, &error))
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> LoadError {
    match error.kind() {
        ErrorKind::NotFound => LoadError::new(path, "file not found"),
        ErrorKind::InvalidData => LoadError::new(path, "this is not UTF-8 text").hint("save it as UTF-8"),
        _ => LoadError::new(path, format!("the file cannot be read: {error}")),
    }
}

/// The file that the one at `from` means by `name`, which may have been written on Windows.
pub(crate) fn beside(from: &Path, name: &str) -> PathBuf {
    let path = from.parent().unwrap_or(from).join(name.replace('\\', "/"));
    path.components().filter(|&part| part != Component::CurDir).collect()
}

/// In lower case, and empty if there is none.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
