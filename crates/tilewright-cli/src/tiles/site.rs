//! The output folder, which a web server may be serving and in which its owner may keep other files.
//!
//! A site's first version is drawn in place, and so are repairs. A later version is drawn in a staging folder. The
//! page shows that folder while the tiles are swapped in, so it has one whole version wherever a run is killed.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::slice;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::folder::{Folder, WORK, read_if_there};
use super::metadata::{EntryKind, Metadata};
use super::store::TileStore;
use super::swap::Swap;
use super::{legacy, page};

/// Marks a folder as a site. It lists the versions whose tiles are there: one, or more during a swap.
const STAMP: &str = ".tilewright-tiles";
const LOCK: &str = ".tilewright-lock";
/// A folder with nothing but these counts as empty.
const IGNORED: [&str; 8] =
    [LOCK, WORK, ".git", ".gitattributes", ".gitignore", ".gitkeep", ".nojekyll", ".DS_Store"];

pub struct Site {
    root: PathBuf,
    /// The versions whose tiles may be there, from the oldest.
    old: Vec<Metadata>,
    new: Metadata,
    _lock: File,
}

impl Site {
    /// Locks the folder against other runs. It must be a site, empty or not there.
    pub fn open(root: &Path, new: Metadata) -> Result<Self> {
        let cannot_write = || format!("cannot write to {}", root.display());
        fs::create_dir_all(root).with_context(cannot_write)?;
        let mut entries = fs::read_dir(root).with_context(cannot_write)?.flatten();
        ensure!(
            entries.all(|entry| IGNORED.iter().any(|name| entry.file_name() == *name))
                || root.join(STAMP).exists(),
            "{} has other files in it: choose a new or empty folder",
            root.display()
        );
        let lock = File::options().append(true).create(true).open(root.join(LOCK));
        let lock = lock.with_context(cannot_write)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                bail!("{}: another run is writing to this folder, so wait for it to end", root.display())
            }
            locked => locked.with_context(|| format!("cannot lock {}", root.join(LOCK).display()))?,
        }
        Ok(Self { root: root.into(), old: read_stamp(root)?, new, _lock: lock })
    }

    /// Refuses to go on if publishing could replace or delete one of `inputs`.
    pub fn check_inputs(&self, inputs: &[PathBuf]) -> Result<()> {
        let root = self.root.canonicalize()?;
        let pages = page::REWRITTEN.map(|name| root.join(name).canonicalize().ok());
        for input in inputs {
            let Ok(target) = input.canonicalize() else { continue };
            let is_output = |path: &Path| {
                let mut versions = self.old.iter().chain([&self.new]);
                path.starts_with(WORK) || versions.any(|it| it.kind_of(path) == Some(EntryKind::Tile))
            };
            ensure!(
                !target.strip_prefix(&root).is_ok_and(is_output) && !pages.contains(&Some(target)),
                "{}: the map uses this file, so choose another folder",
                input.display()
            );
        }
        Ok(())
    }

    /// Makes the new version the site's. `draw` adds what a store lacks. Gives a warning about the page, if any.
    pub fn publish(&self, draw: impl FnOnce(&TileStore) -> Result<()>) -> Result<Option<String>> {
        let (work, format) = (self.root.join(WORK), self.new.format);
        let cannot_write = || format!("cannot write to {}", self.root.display());
        self.clean_work_folder().with_context(cannot_write)?;
        let warning = if self.old.iter().all(|old| old.version == self.new.version) {
            if self.old.is_empty() {
                self.write_stamp([&self.new])?;
            }
            let warning = page::write(self.folder(), &self.old, &self.new, "")?;
            draw(&TileStore::new(self.root.clone(), format))?;
            warning
        } else {
            let (staging, spare) = (work.join(&self.new.version), work.join("spare"));
            let swap = Swap { site: &self.root, spare: &spare, old: &self.old, new: &self.new };
            // A name that is taken is better found before hours of drawing.
            swap.plan()?;
            fs::create_dir_all(&staging).with_context(cannot_write)?;
            draw(&TileStore::new(staging.clone(), format))?;
            swap.link_staged(&staging, Path::new("")).with_context(cannot_write)?;
            let plan = swap.plan()?;
            self.write_stamp(self.old.iter().chain([&self.new]))?;
            page::write(self.folder(), &self.old, &self.new, &format!("{WORK}/{}/", self.new.version))?;
            for path in plan {
                swap.apply(&path)
                    .with_context(|| format!("cannot write {}", self.root.join(path).display()))?;
            }
            page::write(self.folder(), slice::from_ref(&self.new), &self.new, "")?
        };
        self.write_stamp([&self.new])?;
        fs::remove_dir_all(work).with_context(cannot_write)?;
        Ok(warning)
    }

    /// Keeps only the staging folders that this run resumes or that the page may be showing.
    fn clean_work_folder(&self) -> io::Result<()> {
        let work = self.root.join(WORK);
        // What is deleted must be inside the site.
        if work.is_symlink() {
            fs::remove_file(&work)?;
        }
        fs::create_dir_all(&work)?;
        for entry in fs::read_dir(work)? {
            let entry = entry?;
            let is_kept = self.old.iter().chain([&self.new]).any(|it| entry.file_name() == *it.version);
            match entry.file_type()?.is_dir() {
                true if is_kept => {}
                true => fs::remove_dir_all(entry.path())?,
                false => fs::remove_file(entry.path())?,
            }
        }
        Ok(())
    }

    fn write_stamp<'a>(&self, versions: impl IntoIterator<Item = &'a Metadata>) -> Result<()> {
        let json: Value = versions.into_iter().map(Metadata::to_json).collect();
        self.folder().write(STAMP, format!("{json}\n").as_bytes())
    }

    fn folder(&self) -> Folder<'_> {
        Folder { root: &self.root }
    }
}

fn read_stamp(root: &Path) -> Result<Vec<Metadata>> {
    let Some(stamp) = read_if_there(&root.join(STAMP))? else { return Ok(Vec::new()) };
    let listed = serde_json::from_slice::<Vec<Value>>(&stamp).ok();
    match listed.and_then(|listed| listed.iter().map(Metadata::from_json).collect()) {
        Some(versions) => Ok(versions),
        None => Ok(legacy::versions(root, &read_if_there(&root.join(page::INDEX))?.unwrap_or_default())),
    }
}
