//! Which pages of cells are on the GPU, and in which slots.
//!
//! Pages are found in two steps. A key (the stamps of the chunks that a page reads) gives a hash of the resolved
//! content, and that gives a slot. So an edit, which changes the keys of four pages, uploads only those whose content
//! changed; equal pages such as open sea share a slot; and forks of a map cannot collide.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use tilewright_core::plan::{DisplayLayer, DisplayTile, PageKey, PageShape, Stamp};
use xxhash_rust::xxh3::xxh3_128;

use crate::lru_slots::LruSlots;
use crate::map_slots::Flattening;

/// Bounds the memory of resolved pages that wait to be uploaded.
const RESOLVED_AT_ONCE: usize = 64;
/// Resolving a page takes about as long as waking a thread.
const PAGES_PER_TASK: usize = 4;

/// A page's own key, and the epoch of the atlas's slots that it names.
pub type Key = (PageKey, Stamp);

struct KnownPage {
    content: u128,
    shape: PageShape,
    last_used: u64,
}

pub struct PageCache {
    frame: u64,
    known: FxHashMap<Key, KnownPage>,
    pub slots: LruSlots<u128>,
}

/// The result of looking a page up.
pub enum Lookup<'a> {
    Empty,
    Resident { slot: usize, shape: &'a PageShape },
    Absent,
}

/// The GPU's side of loading.
pub trait Uploader {
    /// Gives a page of tiles the atlas's numbers for its slots.
    fn translate(&self, tiles: &mut [DisplayTile]);
    /// Replaces stacks of terrain parts with single slots, and leaves enough of the budget for the pages `ahead`.
    fn flatten(&mut self, tiles: &mut [DisplayTile], ahead: usize) -> Flattening;
    /// Whether this frame may upload another page.
    fn can_upload(&self) -> bool;
    fn upload(&mut self, slot: usize, tiles: &[DisplayTile]);
}

impl PageCache {
    pub fn new(capacity: usize) -> Self {
        Self { frame: 0, known: FxHashMap::default(), slots: LruSlots::new(capacity) }
    }

    /// Lets the pages of earlier frames be evicted.
    pub fn begin_frame(&mut self) {
        // Forgetting a key costs one resolve and no upload, so this can be blunt.
        if self.known.len() > 4 * self.slots.capacity() + 4096 {
            self.known.retain(|_, known| known.last_used == self.frame);
        }
        self.frame += 1;
        self.slots.begin_frame();
    }

    pub fn lookup(&self, key: &Key) -> Lookup<'_> {
        match self.known.get(key) {
            Some(known) if known.shape.bounds.is_empty() => Lookup::Empty,
            Some(KnownPage { content, shape, .. }) => {
                self.slots.find(content).map_or(Lookup::Absent, |slot| Lookup::Resident { slot, shape })
            }
            None => Lookup::Absent,
        }
    }

    /// Keeps the `wanted` pages until the next frame, as far as there is room and time.
    pub fn load<'a>(
        &mut self,
        wanted: impl Iterator<Item = (&'a DisplayLayer<'a>, Key)>,
        uploader: &mut impl Uploader,
    ) {
        let mut absent: Vec<_> = wanted.filter(|(_, key)| !self.touch(key)).collect();
        // A page that is known and has no room is not worth resolving again on every frame.
        if !absent.is_empty() && !self.slots.has_room() {
            absent.retain(|(_, key)| !self.known.contains_key(key));
        }
        // Sorting by position makes all layers of one area arrive together.
        absent.sort_by_key(|(_, (page, _))| page.coords());
        for batch in absent.chunks(RESOLVED_AT_ONCE) {
            if !uploader.can_upload() {
                return;
            }
            let resolve = |scratch: &mut Vec<u32>, (source, key): &(&DisplayLayer, Key)| {
                let mut tiles = Vec::new();
                (source.resolve_page(&key.0, &mut tiles, scratch), tiles)
            };
            let resolved: Vec<_> =
                batch.par_iter().with_min_len(PAGES_PER_TASK).map_init(Vec::new, resolve).collect();
            // New keys for resident content must hold on to it before anything is evicted.
            let mut waiting = Vec::new();
            for (&(source, key), (mut shape, mut tiles)) in batch.iter().zip(resolved) {
                if shape.stacked {
                    match uploader.flatten(&mut tiles, waiting.len()) {
                        Flattening::Flat => shape.stacked = false,
                        Flattening::Stacked => {}
                        Flattening::Waiting => continue,
                    }
                } else if source.names_slots() {
                    uploader.translate(&mut tiles);
                }
                let content = xxh3_128(bytemuck::cast_slice(&tiles));
                self.known.insert(key, KnownPage { content, shape, last_used: self.frame });
                if !self.touch(&key) {
                    waiting.push((content, tiles));
                }
            }
            for (content, tiles) in waiting {
                if self.slots.find(&content).is_none()
                    && uploader.can_upload()
                    && let Some(slot) = self.slots.allocate(content)
                {
                    uploader.upload(slot, &tiles);
                }
            }
        }
    }

    /// Marks a page as used in this frame, and says whether it needs nothing more.
    fn touch(&mut self, key: &Key) -> bool {
        let Some(known) = self.known.get_mut(key) else { return false };
        known.last_used = self.frame;
        known.shape.bounds.is_empty() || self.slots.touch(&known.content).is_some()
    }
}
