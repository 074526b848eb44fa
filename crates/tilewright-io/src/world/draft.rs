//! Writing a new file beside its destination, so that it appears whole or not at all.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::error::{Fault, Result};
use super::{WorldErrorKind, rename};
#[cfg(feature = "world")]
use super::{database::Database, journals};

pub(super) const NOT_REPLACED: &str = "it was left as it is; move it away, or choose another name";

pub(crate) struct Draft {
    file: TempPath,
    destination: PathBuf,
    replace: bool,
}

impl Draft {
    pub fn new(path: &Path, replace: bool) -> Result<Self> {
        // Renaming would replace a link instead of the file that it leads to.
        let destination = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        if !replace && destination.exists() {
            return Err(std::io::Error::from(ErrorKind::AlreadyExists).into());
        }
        // The command finds its drafts by the process id, to remove them when it is interrupted.
        let file = tempfile::Builder::new()
            .prefix(&format!(".tilewright-draft-{}-", std::process::id()))
            .make_in(folder_of(&destination), |name| File::create_new(name))
            .map_err(|error| {
                let cause = match error.kind() {
                    ErrorKind::NotFound => "its folder does not exist".into(),
                    kind => format!("no file can be made in its folder: {kind}"),
                };
                Fault::new(WorldErrorKind::Io, cause)
            })?;
        Ok(Self { file: file.into_temp_path(), destination, replace })
    }

    pub fn destination(&self) -> &Path {
        &self.destination
    }

    /// Writes a plain file, and puts it in its place.
    pub fn write_bytes(self, bytes: &[u8]) -> Result<()> {
        self.fill(|mut file| file.write_all(bytes))?;
        self.put_in_place(())
    }

    /// Has `write` write a plain file, which is yet to be [put in its place](Self::put_in_place).
    pub fn fill(&self, write: impl FnOnce(&File) -> std::io::Result<()>) -> Result<()> {
        let file = File::options().write(true).open(&self.file)?;
        write(&file)?;
        if let Ok(old) = fs::metadata(&self.destination) {
            keep_access(&file, &old)?;
        }
        Ok(file.sync_all()?)
    }

    /// Renames the file, and holds `lock` until it has.
    pub fn put_in_place(self, lock: impl Sized) -> Result<()> {
        let Self { file, destination, replace } = self;
        rename::into_place(file, &destination, replace)?;
        drop(lock);
        // The file is in place, and not every system can sync a folder.
        let _ = File::open(folder_of(&destination)).and_then(|folder| folder.sync_all());
        Ok(())
    }

    /// Has `fill` write the records, and puts the file in its place.
    #[cfg(feature = "world")]
    pub(super) fn write<T>(self, fill: impl FnOnce(&mut Database) -> Result<T>) -> Result<T> {
        let mut database = Database::create(&self.file)?;
        let filled = fill(&mut database)?;
        // This syncs the file.
        database.commit()?;
        let lock = self.lock_old_world()?;
        journals::remove_all(&self.destination)?;
        // Windows cannot replace a file that is open, which also protects it while others write.
        self.put_in_place(lock.filter(|_| cfg!(unix)))?;
        Ok(filled)
    }

    /// Checks and locks the world that is to be replaced, if there is one.
    #[cfg(feature = "world")]
    fn lock_old_world(&self) -> Result<Option<Database>> {
        let Ok(old) = fs::metadata(&self.destination) else { return Ok(None) };
        let hold = || Database::hold(&self.destination).and_then(|lock| lock.check().map(|_| lock));
        let lock = (!old.is_file() || old.len() > 0).then(hold).transpose();
        let lock = lock.map_err(|fault| fault.hint(NOT_REPLACED))?;
        keep_access(&File::options().write(true).open(&self.file)?, &old)?;
        Ok(lock)
    }
}

/// Gives `file` the permissions of the `old` one that it replaces, and its owner and group if that is allowed.
pub fn keep_access(file: &File, old: &fs::Metadata) -> std::io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may keep the owner, and only a member the group.
        let _ = fchown(file, Some(old.uid()), None);
        let _ = fchown(file, None, Some(old.gid()));
    }
    // Some file systems refuse any change, even to the same value.
    if file.metadata()?.permissions() != old.permissions() {
        file.set_permissions(old.permissions())?;
    }
    Ok(())
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}
