//! Where files come from. This is the only module that reads a map's files, apart from the world file's.

use std::fs;
use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read, Seek};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use encoding_rs_io::DecodeReaderBytes;

use crate::{LoadError, limits};

/// Gives a loader the files that it asks for: from memory, an archive, an engine's assets or the network.
///
/// Paths are the one given to [`Project::open`](crate::Project::open) and those that its files name, joined
/// to the folder of the file that names them, with backslashes, `.` and `..` resolved. A load can go to
/// another thread if these methods' futures can.
pub trait Files {
    /// The whole of a file. `Ok(bytes.into())` makes it from a `Vec<u8>`.
    fn read(&mut self, path: &Path) -> impl Future<Output = io::Result<Contents>>;

    /// The names of what is in a folder. Tiled worlds that find their maps by pattern need it, and it gives the
    /// error of a missing file a hint about letter case.
    fn list(&mut self, folder: &Path) -> impl Future<Output = io::Result<Vec<String>>> {
        let _ = folder;
        std::future::ready(Err(ErrorKind::Unsupported.into()))
    }
}

/// What is in a file. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Contents(Place);

#[derive(Clone, Debug)]
enum Place {
    Memory(Shared),
    /// Left there until it is needed, so that a file of cells is streamed and never held whole.
    Disk {
        path: PathBuf,
        stamp: FileStamp,
    },
}

/// What tells, without reading a file, that it has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FileStamp {
    length: u64,
    modified: Option<SystemTime>,
}

impl FileStamp {
    pub fn of(metadata: &fs::Metadata) -> Self {
        Self { length: metadata.len(), modified: metadata.modified().ok() }
    }
}

#[derive(Clone)]
struct Shared(Arc<Vec<u8>>);

impl AsRef<[u8]> for Shared {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl std::fmt::Debug for Shared {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} bytes", self.0.len())
    }
}

impl From<Vec<u8>> for Contents {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Place::Memory(Shared(Arc::new(bytes))))
    }
}

/// The file system. It blocks while it reads, and refuses whatever is not a regular file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    async fn read(&mut self, path: &Path) -> io::Result<Contents> {
        on_disk(path)
    }

    async fn list(&mut self, folder: &Path) -> io::Result<Vec<String>> {
        let entries = fs::read_dir(Path::new(".").join(folder))?;
        entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    }
}

#[derive(Debug, thiserror::Error)]
#[error("this is not a regular file")]
struct NotRegular;

pub(crate) fn on_disk(path: &Path) -> io::Result<Contents> {
    // Checked before opening, which would wait for ever on a pipe.
    match fs::metadata(path)? {
        found if found.is_file() => {
            Ok(Contents(Place::Disk { path: path.into(), stamp: FileStamp::of(&found) }))
        }
        found if found.is_dir() => Err(ErrorKind::IsADirectory.into()),
        _ => Err(io::Error::other(NotRegular)),
    }
}

pub(crate) trait Stream: BufRead + Seek + Send {}

impl<T: BufRead + Seek + Send> Stream for T {}

pub(crate) type Bytes = Box<dyn Stream>;
/// UTF-8, without a byte order mark.
pub(crate) type Text = DecodeReaderBytes<Bytes, Vec<u8>>;

/// A file that was found, and can be read any number of times.
#[derive(Clone, Debug)]
pub(crate) struct File {
    pub path: PathBuf,
    contents: Contents,
}

impl File {
    pub fn new(path: &Path, found: io::Result<Contents>) -> Result<Self, LoadError> {
        Ok(Self { path: path.into(), contents: found.map_err(|error| unreadable(path, &error))? })
    }

    #[cfg(feature = "save")]
    pub fn on_disk(path: &Path) -> Result<Self, LoadError> {
        pollster::block_on(async {
            match Self::new(path, on_disk(path)) {
                Err(error) if error.is_not_found() => {
                    Err(crate::letter_case::explain(&mut Disk, error).await)
                }
                found => found,
            }
        })
    }

    #[cfg(feature = "world")]
    pub fn disk_path(&self) -> Option<&Path> {
        if let Place::Disk { path, .. } = &self.contents.0 { Some(path) } else { None }
    }

    /// As it was when the file was found, if that was on the disk.
    pub fn stamp(&self) -> Option<FileStamp> {
        if let Place::Disk { stamp, .. } = self.contents.0 { Some(stamp) } else { None }
    }

    fn length(&self) -> u64 {
        match &self.contents.0 {
            Place::Memory(bytes) => bytes.0.len() as u64,
            Place::Disk { stamp, .. } => stamp.length,
        }
    }

    pub fn stream(&self, most_bytes: u64) -> Result<Bytes, LoadError> {
        let length = self.length();
        if length > most_bytes {
            let cause =
                format!("the file has {length} bytes, and {} MiB is the most", most_bytes / limits::MIB);
            return Err(LoadError::new(&self.path, cause));
        }
        Ok(match &self.contents.0 {
            Place::Memory(bytes) => Box::new(Cursor::new(bytes.clone())),
            Place::Disk { path, .. } => Box::new(BufReader::new(
                fs::File::open(path).map_err(|error| unreadable(&self.path, &error))?,
            )),
        })
    }

    pub fn bytes(&self, most_bytes: u64) -> Result<Vec<u8>, LoadError> {
        let mut bytes = Vec::new();
        let read = self.stream(most_bytes)?.take(most_bytes).read_to_end(&mut bytes);
        read.map_err(|error| unreadable(&self.path, &error))?;
        Ok(bytes)
    }

    pub fn text_stream(&self, most_bytes: u64) -> Result<Text, LoadError> {
        self.stream(most_bytes).map(DecodeReaderBytes::new)
    }

    pub fn text(&self, most_bytes: u64) -> Result<String, LoadError> {
        // Some files of the system claim to be empty and never end. UTF-16 grows by half at most.
        let mut stream = self.text_stream(most_bytes)?.take(2 * most_bytes);
        let mut text = String::with_capacity(self.length() as usize);
        stream.read_to_string(&mut text).map_err(|error| unreadable(&self.path, &error))?;
        Ok(text)
    }
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> LoadError {
    match error.kind() {
        ErrorKind::NotFound => LoadError::not_found(path),
        ErrorKind::IsADirectory => LoadError::new(path, "this is a folder, not a file"),
        ErrorKind::InvalidData => LoadError::new(path, "this is not UTF-8 text").hint("save it as UTF-8"),
        _ if error.get_ref().is_some_and(|inner| inner.is::<NotRegular>()) => LoadError::new(path, error),
        _ => LoadError::new(path, format!("the file cannot be read: {error}")),
    }
}

/// The file that the one at `from` means by `name`, which may have been written on Windows.
///
/// `..` is resolved in the text, as editors do when they write it, and because an archive cannot do it.
pub(crate) fn beside(from: &Path, name: &str) -> PathBuf {
    from.parent().unwrap_or(from).join(name.replace('\\', "/")).components().fold(PathBuf::new(), step)
}

/// Where `part` leads from `path`.
pub(crate) fn step(mut path: PathBuf, part: Component<'_>) -> PathBuf {
    match (part, path.components().next_back()) {
        (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
        (Component::ParentDir, Some(Component::Normal(_))) => drop(path.pop()),
        _ => path.push(part),
    }
    path
}

/// In lower case, and empty if there is none.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_resolve_against_the_folder_of_the_file_that_gives_them() {
        for (from, name, expected) in [
            ("maps/a.tmx", r"..\art\.\b.png", "art/b.png"),
            ("./a.tmx", "../../b.png", "../../b.png"),
            ("../maps/a.tmx", "../../b.png", "../../b.png"),
            ("/a.tmx", "../b.png", "/b.png"),
            ("maps/a.tmx", "/art/b.png", "/art/b.png"),
        ] {
            assert_eq!(beside(Path::new(from), name), Path::new(expected));
        }
    }
}
