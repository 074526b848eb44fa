//! Knowing whether source files are still as they were, and replacing them if they are.

use std::collections::{BTreeMap, HashMap};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::{fs, iter};

use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::files::FileStamp;
use crate::patch::Patched;
use crate::world::draft::Draft;
use crate::world::error::{Fault, Result as Outcome, blame};
use crate::world::{WorldError, WorldErrorKind};

/// A hash of each file. A time of change would miss a quick second write, and take a checkout for a change.
#[derive(Clone)]
pub(super) struct Versions {
    hashes: BTreeMap<PathBuf, u128>,
    /// The files that a save renamed into place before it failed.
    half_saved: Vec<PathBuf>,
}

impl Versions {
    /// A load notes only each file's stamp, so that those who never save do not pay for hashing.
    pub fn as_loaded<'a>(
        paths: impl Iterator<Item = &'a PathBuf>,
        stamps: &HashMap<PathBuf, FileStamp>,
    ) -> Result<Self, WorldError> {
        let version = |path: &PathBuf| {
            let loaded =
                stamps.get(path).ok_or_else(|| Fault::invalid("the file was not read from the disk"))?;
            let hash = hash_of_file(path)?;
            if FileStamp::of(&fs::metadata(path)?) == *loaded {
                Ok((path.clone(), hash))
            } else {
                Err(changed())
            }
        };
        let hashes = paths.map(|path| blame(path, || version(path))).collect::<Result<_, _>>()?;
        Ok(Self { hashes, half_saved: Vec::new() })
    }

    /// After a save that stopped half way, the files hold neither the old map nor the new, and cannot be patched.
    pub fn check_whole(&self) -> Outcome<()> {
        if self.half_saved.is_empty() {
            return Ok(());
        }
        Err(self.with_half_saved(Fault::new(WorldErrorKind::Conflict, "an earlier save failed")))
    }

    fn with_half_saved(&self, fault: Fault) -> Fault {
        if self.half_saved.is_empty() {
            return fault;
        }
        let written = Vec::from_iter(self.half_saved.iter().map(|path| path.display().to_string()));
        Fault::new(fault.kind, format!("{}; only these were written: {}", fault.cause, written.join(", ")))
            .hint("load the map again, or save a world file")
    }

    pub fn check(&self) -> Result<(), WorldError> {
        self.hashes.iter().try_for_each(|(path, &hash)| {
            blame(path, || if hash_of_file(path)? == hash { Ok(()) } else { Err(changed()) })
        })
    }

    /// Every file is on the disk before the first is renamed, so a full disk changes none.
    pub fn replace(&mut self, files: &[Patched]) -> Result<(), WorldError> {
        if files.is_empty() {
            return Ok(());
        }
        let draft = |Patched { path, bytes }: &Patched| {
            blame(path, || {
                let draft = Draft::new(path, self.hashes.contains_key(path))?;
                draft.fill(|mut file| file.write_all(bytes)).map(|()| draft)
            })
        };
        let drafts = files.iter().map(draft).collect::<Result<Vec<_>, _>>()?;
        self.check()?;
        for (done, (file, draft)) in iter::zip(files, drafts).enumerate() {
            if let Err(fault) = draft.put_in_place(()) {
                self.half_saved = files[..done].iter().map(|file| file.path.clone()).collect();
                return Err(self.with_half_saved(fault).in_file(&file.path));
            }
        }
        self.hashes.extend(files.iter().map(|file| (file.path.clone(), xxh3_128(&file.bytes))));
        Ok(())
    }
}

/// Renaming would replace a read-only file, which version control makes of one that is not checked out.
pub(super) fn check_writable(path: &Path) -> Result<(), WorldError> {
    match fs::metadata(path) {
        Ok(old) if old.permissions().readonly() => {
            Err(Fault::new(WorldErrorKind::Io, "the file is read-only").in_file(path))
        }
        _ => Ok(()),
    }
}

fn hash_of_file(path: &Path) -> Outcome<u128> {
    // Checked before opening, which would wait for ever on a pipe.
    if !path.is_file() {
        return Err(Fault::new(WorldErrorKind::Conflict, "the file has gone since it was loaded"));
    }
    let (mut file, mut hasher) = (fs::File::open(path)?, Xxh3::new());
    let mut buffer = vec![0; 1 << 16];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hasher.digest128()),
            length => hasher.update(&buffer[..length]),
        }
    }
}

fn changed() -> Fault {
    Fault::new(WorldErrorKind::Conflict, "the file has changed since it was loaded, so nothing was saved")
        .hint("load it again, or save a world file")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_that_fails_between_renames_names_what_it_wrote_then_and_later() {
        let folder = tempfile::TempDir::new().unwrap();
        // The second rename finds its name taken.
        let files =
            ["a.csv", "a.csv"].map(|name| Patched { path: folder.path().join(name), bytes: Vec::new() });
        let mut versions = Versions { hashes: BTreeMap::new(), half_saved: Vec::new() };
        let first = versions.replace(&files).unwrap_err();
        for error in [first, versions.check_whole().unwrap_err().in_file(folder.path())] {
            let message = error.to_string();
            let (_, written) = message.split_once("only these were written").unwrap();
            assert!(written.contains("a.csv") && written.contains("load the map again"), "{message}");
        }
    }
}
