//! Finding the maps in files and folders.

use std::collections::HashSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::shared::internals::{Problem, ProblemKind, is_map};

#[derive(Default)]
pub struct Search {
    /// In the order given, and within a folder by name.
    pub maps: Vec<PathBuf>,
    /// The folders that cannot be listed.
    pub problems: Vec<Problem>,
    seen: HashSet<PathBuf>,
}

impl Search {
    /// A file that is named is taken for a map, whatever it holds.
    pub fn add(&mut self, path: &Path) {
        // The loaders name files without `.`, and a problem that two maps share must read the same from both.
        let plain = PathBuf::from_iter(path.components().filter(|part| *part != Component::CurDir));
        if path.is_dir() { self.add_folder(&plain) } else { self.add_map(plain) }
    }

    fn add_map(&mut self, path: PathBuf) {
        if self.seen.insert(path.clone()) {
            self.maps.push(path);
        }
    }

    fn add_folder(&mut self, folder: &Path) {
        let entries =
            fs::read_dir(Path::new(".").join(folder)).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let mut entries = entries.unwrap_or_else(|error| {
            let (kind, message) = (ProblemKind::Invalid, format!("the folder cannot be listed: {error}"));
            self.problems.push(Problem { kind, file: folder.into(), line: None, target: None, message });
            Vec::new()
        });
        entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let path = folder.join(entry.file_name());
            // This does not follow a symbolic link, which could lead in a circle.
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                // Cargo's `target` and other caches mark themselves with this file.
                if entry.file_name() != "node_modules" && !path.join("CACHEDIR.TAG").exists() {
                    self.add_folder(&path);
                }
            } else if !path.is_dir() && is_map(&path) {
                self.add_map(path);
            }
        }
    }
}
