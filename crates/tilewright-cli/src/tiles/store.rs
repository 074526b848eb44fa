//! The files of one version's tiles, in the site or in its staging folder.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use xxhash_rust::xxh3::xxh3_128;

use super::format::{self, Format};
use super::pixmap::Pixmap;
use super::pyramid::TileId;
use crate::shared::internals::rename_when_free;
use crate::shared::interrupt;

/// This many files take at most 64 MB, and a tenth of that for most art.
const CACHE_CAPACITY: usize = 256;

pub struct TileStore {
    root: PathBuf,
    format: Format,
    /// Files by a hash of their pixels. A sea or a void is one tile many times, and compressing is most of the work.
    cache: Mutex<HashMap<u128, Arc<[u8]>>>,
}

impl TileStore {
    pub fn new(root: PathBuf, format: Format) -> Self {
        Self { root, format, cache: Mutex::default() }
    }

    fn path(&self, id: TileId) -> PathBuf {
        self.root.join(id.path(self.format.extension()))
    }

    /// Whether the tile is there and was not cut short. It is not decoded.
    pub fn has(&self, id: TileId) -> bool {
        format::is_truncated(&self.path(id)).is_ok_and(|is_truncated| !is_truncated)
    }

    /// Gives nothing for a tile that is missing or damaged.
    pub fn read(&self, id: TileId) -> Option<Pixmap> {
        self.has(id).then(|| format::decode(&fs::read(self.path(id)).ok()?))?
    }

    /// Writes what [`encode`](Self::encode) gave. The file appears whole or not at all. A later run writes over a draft
    /// that a kill left.
    pub fn write(&self, id: TileId, file: &[u8]) -> Result<()> {
        let path = self.path(id);
        let draft = path.with_added_extension("draft");
        let replace = || {
            fs::create_dir_all(path.parent().unwrap_or(&self.root))
                .and_then(|()| fs::write(&draft, file))
                .and_then(|()| super::swap::copy_permissions(&path, &draft))
                .and_then(|()| rename_when_free(&draft, &path))
        };
        interrupt::uninterrupted(replace).with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn encode(&self, tile: Pixmap) -> Result<Arc<[u8]>> {
        let (hash, cache) =
            (xxh3_128(&tile.rgba), || self.cache.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(file) = cache().get(&hash) {
            return Ok(file.clone());
        }
        let file: Arc<[u8]> = self.format.encode(tile)?.into();
        let mut cache = cache();
        if cache.len() >= CACHE_CAPACITY {
            cache.clear();
        }
        cache.insert(hash, file.clone());
        Ok(file)
    }
}
