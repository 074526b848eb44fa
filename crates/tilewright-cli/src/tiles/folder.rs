//! Reading and replacing the files of a site other than its tiles.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::swap::copy_permissions;
use crate::shared::internals::rename_when_free;

/// Holds drafts, and a staging folder for each version. A run that finishes removes it.
pub const WORK: &str = ".tilewright-work";

#[derive(Clone, Copy)]
pub struct Folder<'a> {
    pub root: &'a Path,
}

impl Folder<'_> {
    pub fn path(self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// Gives nothing if the file is not there.
    pub fn read(self, name: &str) -> Result<Option<Vec<u8>>> {
        read_if_there(&self.path(name))
    }

    /// Replaces the file in one step, unless it has these bytes. It keeps its permissions, and a link stays a link.
    pub fn write(self, name: &str, bytes: &[u8]) -> Result<()> {
        if self.read(name)?.is_some_and(|old| old == bytes) {
            return Ok(());
        }
        let (path, draft) = (self.path(name), self.root.join(WORK).join("draft"));
        let replace = || {
            let target = path.canonicalize().unwrap_or_else(|_| path.clone());
            fs::create_dir_all(target.parent().unwrap_or(self.root))?;
            let mut file = File::create(&draft)?;
            file.write_all(bytes)?;
            file.sync_all()?;
            copy_permissions(&target, &draft)?;
            rename_when_free(&draft, &target)
        };
        replace().with_context(|| format!("cannot write {}", path.display()))
    }
}

pub fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}
