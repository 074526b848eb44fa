//! Which pages are on the GPU, and in which places.
//!
//! Pages are found in two steps. A key (the stamps of the chunks that a page reads) gives a hash of the
//! resolved content, and that gives a place. So an edit, which changes the keys of four pages, uploads only
//! those whose content changed; equal pages such as open sea share a place; and forks of a map cannot collide.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use tilewright_core::plan::{PageKey, PageShape, Resolved, Source};
use xxhash_rust::xxh3::xxh3_128;

/// Bounds the memory of resolved pages that wait to be uploaded.
const RESOLVED_AT_ONCE: usize = 256;
/// Resolving a page takes about as long as waking a thread.
const PAGES_TO_A_TASK: usize = 4;

struct Known {
    content: u128,
    shape: PageShape,
    last_used: u64,
}

struct Place {
    content: u128,
    last_used: u64,
}

pub struct PageCache {
    capacity: usize,
    frame: u64,
    known: FxHashMap<PageKey, Known>,
    resident: FxHashMap<u128, usize>,
    places: Vec<Place>,
}

/// What a page needs.
pub enum Lookup<'a> {
    Empty,
    Resident {
        place: usize,
        shape: &'a PageShape,
    },
    /// The budget had no room for it.
    Missing,
}

impl PageCache {
    pub fn new(capacity: usize) -> Self {
        Self {
            capacity,
            frame: 1,
            known: FxHashMap::default(),
            resident: FxHashMap::default(),
            places: Vec::new(),
        }
    }

    pub fn resident_count(&self) -> usize {
        self.places.len()
    }

    /// Lets the pages of earlier frames be evicted.
    pub fn begin_frame(&mut self) {
        // Forgetting a key costs one resolve and no upload, so this can be blunt.
        if self.known.len() > 4 * self.capacity + 4096 {
            self.known.retain(|_, known| known.last_used == self.frame);
        }
        self.frame += 1;
    }

    pub fn lookup(&self, key: &PageKey) -> Lookup<'_> {
        match self.known.get(key) {
            Some(known) if known.shape.bounds.is_empty() => Lookup::Empty,
            Some(Known { content, shape, .. }) => {
                self.resident.get(content).map_or(Lookup::Missing, |&place| Lookup::Resident { place, shape })
            }
            None => Lookup::Missing,
        }
    }

    /// Keeps the `wanted` pages until the next frame, as far as there is room, and hands `upload` each one
    /// that is new, with its place.
    pub fn load<'a>(
        &mut self,
        wanted: impl Iterator<Item = (&'a Source<'a>, PageKey)>,
        mut upload: impl FnMut(usize, &[Resolved]),
    ) {
        let absent: Vec<_> = wanted.filter(|(_, key)| !self.keep(key)).collect();
        if absent.is_empty() {
            return;
        }
        let mut evictable = self.evictable_for(absent.len());
        for batch in absent.chunks(RESOLVED_AT_ONCE) {
            let has_room = self.places.len() < self.capacity || !evictable.is_empty();
            let resolve = |scratch: &mut Vec<u32>, &(source, key): &(&Source, PageKey)| {
                let mut tiles = Vec::new();
                let shape = source.resolve_page(&key, &mut tiles, scratch);
                (
                    key,
                    Known { content: xxh3_128(bytemuck::cast_slice(&tiles)), shape, last_used: self.frame },
                    tiles,
                )
            };
            // A page that is known but found no room is not worth resolving again on every frame.
            let batch: Vec<_> =
                batch.iter().filter(|(_, key)| has_room || !self.known.contains_key(key)).collect();
            let resolved: Vec<_> =
                batch.into_par_iter().with_min_len(PAGES_TO_A_TASK).map_init(Vec::new, resolve).collect();
            // New keys for resident content must hold on to it before anything is evicted.
            let mut waiting = Vec::new();
            for (key, known, tiles) in resolved {
                let content = known.content;
                self.known.insert(key, known);
                if !self.keep(&key) {
                    waiting.push((content, tiles));
                }
            }
            for (content, tiles) in waiting {
                if !self.resident.contains_key(&content)
                    && let Some(place) = self.take_place(content, &mut evictable)
                {
                    upload(place, &tiles);
                }
            }
        }
    }

    /// Marks a page as used in this frame, and says whether it needs nothing more.
    fn keep(&mut self, key: &PageKey) -> bool {
        let Some(known) = self.known.get_mut(key) else { return false };
        known.last_used = self.frame;
        let place = self.resident.get(&known.content);
        if let Some(&place) = place {
            self.places[place].last_used = self.frame;
        }
        place.is_some() || known.shape.bounds.is_empty()
    }

    /// The places of earlier frames, the oldest last, if `count` more pages would not fit without them.
    fn evictable_for(&self, count: usize) -> Vec<usize> {
        if self.places.len() + count <= self.capacity {
            return Vec::new();
        }
        let mut places: Vec<usize> =
            (0..self.places.len()).filter(|&at| self.places[at].last_used < self.frame).collect();
        places.sort_unstable_by_key(|&at| std::cmp::Reverse(self.places[at].last_used));
        places
    }

    fn take_place(&mut self, content: u128, evictable: &mut Vec<usize>) -> Option<usize> {
        let taken = Place { content, last_used: self.frame };
        let place = if self.places.len() < self.capacity {
            self.places.push(taken);
            self.places.len() - 1
        } else {
            let place =
                std::iter::from_fn(|| evictable.pop()).find(|&at| self.places[at].last_used < self.frame)?;
            self.resident.remove(&std::mem::replace(&mut self.places[place], taken).content);
            place
        };
        self.resident.insert(content, place);
        Some(place)
    }
}
