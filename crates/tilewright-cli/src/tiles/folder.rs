//! The output folder, which remembers what its tiles were made from.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::format::{self, Format};
use super::pyramid::TileId;
use super::sheet::Sheet;

/// Marks a folder as this command's. It holds a hash, since the folder is published and paths are private.
const STAMP: &str = ".tilewright-tiles";
/// More than any region needs.
const MOST_LEVELS: u32 = 40;

pub struct Folder {
    path: PathBuf,
    format: Format,
}

impl Folder {
    /// Keeps the tiles that are there only if they were made by the same `recipe`.
    pub fn open(path: &Path, format: Format, recipe: &str) -> Result<Self> {
        let cannot_write = || format!("cannot write to {}", path.display());
        let mut hasher = DefaultHasher::new();
        recipe.hash(&mut hasher);
        let (stamp, folder) = (format!("{:016x}\n", hasher.finish()), Self { path: path.into(), format });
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
        self.write(&self.name(id), &self.format.encode(tile)?)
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
