//! Replacing a site's tiles with staged ones, in as few renames as leave the owner's files where they are.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::metadata::{EntryKind, Metadata};
use crate::shared::internals::rename_when_free;

/// Paths that its methods take and give are from the top of the site.
pub struct Swap<'a> {
    pub site: &'a Path,
    /// Holds the new tiles before the swap, and old ones after it.
    pub spare: &'a Path,
    /// The versions whose tiles may be in the site.
    pub old: &'a [Metadata],
    pub new: &'a Metadata,
}

impl Swap<'_> {
    /// The tiles, and the folders that hold nothing else, which are to be added, replaced or removed.
    /// Fails if one of the owner's files has a name that the new version needs.
    pub fn plan(&self) -> Result<Vec<PathBuf>> {
        let mut plan = Vec::new();
        self.plan_folder(Path::new(""), &mut plan)?;
        Ok(plan)
    }

    /// Adds to the plan, and says whether the folder holds only tiles.
    fn plan_folder(&self, folder: &Path, plan: &mut Vec<PathBuf>) -> Result<bool> {
        let mut has_only_tiles = true;
        let cannot_read = |path: &Path| format!("cannot read {}", self.site.join(path).display());
        for path in self.entries(folder).with_context(|| cannot_read(folder))? {
            let found = match self.site.join(&path).symlink_metadata() {
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    plan.push(path);
                    continue;
                }
                found => found.with_context(|| cannot_read(&path))?,
            };
            let kind = if found.is_dir() { EntryKind::Folder } else { EntryKind::Tile };
            let is_old = self.old.iter().any(|old| old.kind_of(&path) == Some(kind));
            let needed_as = self.new.kind_of(&path);
            if found.is_dir() && (is_old || needed_as == Some(kind)) {
                let start = plan.len();
                if self.plan_folder(&path, plan)? && is_old {
                    plan.truncate(start);
                    plan.push(path);
                } else {
                    has_only_tiles = false;
                }
            } else if is_old {
                plan.push(path);
            } else {
                ensure!(
                    needed_as.is_none(),
                    "{}: the map's tiles need this name, so move it away",
                    self.site.join(path).display()
                );
                has_only_tiles = false;
            }
        }
        Ok(has_only_tiles)
    }

    /// What is in the folder in either tree.
    fn entries(&self, folder: &Path) -> io::Result<BTreeSet<PathBuf>> {
        let mut paths = BTreeSet::new();
        for listed in [self.site, self.spare].map(|root| root.join(folder)).iter().filter(|it| it.is_dir()) {
            for entry in fs::read_dir(listed)? {
                paths.insert(folder.join(entry?.file_name()));
            }
        }
        Ok(paths)
    }

    /// Fills a folder of the spare tree with links to the staged tiles, with the permissions of those they replace.
    pub fn link_staged(&self, staging: &Path, folder: &Path) -> io::Result<()> {
        fs::create_dir(self.spare.join(folder))?;
        for entry in fs::read_dir(staging.join(folder))? {
            let entry = entry?;
            let path = folder.join(entry.file_name());
            let link = self.spare.join(&path);
            if entry.file_type()?.is_dir() {
                self.link_staged(staging, &path)?;
            } else if fs::hard_link(entry.path(), &link).is_err() {
                // FAT and many network drives have no links.
                fs::copy(entry.path(), &link)?;
            }
            copy_permissions(&self.site.join(&path), &link)?;
        }
        Ok(())
    }

    /// Carries out one step of the plan. A tile that both versions have is never missing.
    pub fn apply(&self, path: &Path) -> io::Result<()> {
        let (live, spare) = (self.site.join(path), self.spare.join(path));
        match (live.is_dir(), spare.try_exists()?) {
            (true, true) if exchange(&spare, &live) => Ok(()),
            (true, true) => self.entries(path)?.iter().try_for_each(|path| self.apply(path)),
            (false, true) => rename_when_free(&spare, &live),
            (true, false) => fs::remove_dir_all(live),
            (false, false) => fs::remove_file(live),
        }
    }
}

/// Gives `new` the permissions of `old`, if that is there and is a folder or a file likewise.
pub fn copy_permissions(old: &Path, new: &Path) -> io::Result<()> {
    let Ok(old) = old.metadata() else { return Ok(()) };
    let found = new.metadata()?;
    if old.is_dir() == found.is_dir() && old.permissions() != found.permissions() {
        fs::set_permissions(new, old.permissions())?;
    }
    Ok(())
}

/// Swaps two folders in one step, and says whether the file system could.
#[cfg(any(target_os = "linux", target_os = "macos"))]
fn exchange(one: &Path, other: &Path) -> bool {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE).is_ok()
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn exchange(_: &Path, _: &Path) -> bool {
    false
}
