//! The output folder, which remembers what its tiles were made from.

use std::collections::HashMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use xxhash_rust::xxh3::xxh3_128;

use super::format::{self, Format};
use super::pyramid::TileId;
use super::sheet::Sheet;

/// Marks a folder as this command's. It holds a hash, since the folder is published and paths are private.
const STAMP: &str = ".tilewright-tiles";
/// More than any region needs.
const MOST_LEVELS: u32 = 40;
/// At most 64 MB, and a tenth of that for most art.
const MOST_RECENT: usize = 256;

pub struct Folder {
    path: PathBuf,
    format: Format,
    /// Files by a hash of their pixels. A sea or a void is one tile many times, and compressing is most of the work.
    recent: Mutex<HashMap<u128, Arc<[u8]>>>,
}

impl Folder {
    /// Keeps the tiles that are there only if they were made by the same `recipe`.
    pub fn open(path: &Path, format: Format, recipe: &str) -> Result<Self> {
        let cannot_write = || format!("cannot write to {}", path.display());
        let mut hasher = DefaultHasher::new();
        recipe.hash(&mut hasher);
        let (stamp, folder) = (
            format!("{:016x}\n", hasher.finish()),
            Self { path: path.into(), format, recent: Mutex::default() },
        );
        fs::create_dir_all(path).with_context(cannot_write)?;
        match fs::read(path.join(STAMP)) {
            Ok(old) if old == stamp.as_bytes() => return Ok(folder),
            Ok(_) => folder.remove_tiles().with_context(cannot_write)?,
            Err(_) => ensure!(
                fs::read_dir(path).with_context(cannot_write)?.next().is_none(),
                "{} has other files in it: choose a new or empty folder",
                path.display()
            ),
        }
        fs::write(path.join(STAMP), stamp).with_context(cannot_write)?;
        Ok(folder)
    }

    /// From the top, because a tile vouches for those below it.
    fn remove_tiles(&self) -> std::io::Result<()> {
        (0..MOST_LEVELS).try_for_each(|z| match fs::remove_dir_all(self.path.join(z.to_string())) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed,
        })
    }

    fn name(&self, TileId { z, x, y }: TileId) -> String {
        format!("{z}/{x}/{y}.{}", self.format.extension())
    }

    /// Gives nothing for a tile that is missing or was cut short.
    pub fn read_tile(&self, id: TileId) -> Option<Sheet> {
        let file = fs::read(self.path.join(self.name(id))).ok()?;
        format::decode(&file)
    }

    pub fn write_tile(&self, id: TileId, tile: Sheet) -> Result<()> {
        let (hash, recent) =
            (xxh3_128(&tile.rgba), || self.recent.lock().unwrap_or_else(PoisonError::into_inner));
        let known = recent().get(&hash).cloned();
        let file = match known {
            Some(file) => file,
            None => self.format.encode(tile)?.into(),
        };
        self.write(&self.name(id), &file)?;
        let mut recent = recent();
        if recent.len() >= MOST_RECENT {
            recent.clear();
        }
        recent.insert(hash, file);
        Ok(())
    }

    /// The file appears whole or not at all. A later run writes over a draft that was left.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.path.join(name);
        let draft = path.with_added_extension("draft");
        let written = match fs::write(&draft, bytes) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                fs::create_dir_all(path.parent().unwrap_or(&self.path))
                    .and_then(|()| fs::write(&draft, bytes))
            }
            written => written,
        };
        written
            .and_then(|()| fs::rename(&draft, &path))
            .with_context(|| format!("cannot write {}", path.display()))
    }
}
