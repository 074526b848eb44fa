//! A fixed number of places for pages, of which the least recently used is given up first.
//!
//! Queued writes all land before any pass runs, so a place that this frame has used is never given up.

use std::hash::Hash;

use rustc_hash::FxHashMap;

pub struct LruSlots<K> {
    capacity: usize,
    frame: u64,
    by_key: FxHashMap<K, usize>,
    /// What each place holds, and the frame that last used it.
    held: Vec<(K, u64)>,
    /// Places of earlier frames, the oldest last. Listed at most once in a frame, when first needed.
    evictable: Option<Vec<usize>>,
}

impl<K: Copy + Eq + Hash> LruSlots<K> {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, frame: 0, by_key: FxHashMap::default(), held: Vec::new(), evictable: None }
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn taken(&self) -> usize {
        self.held.len()
    }

    pub fn begin_frame(&mut self) {
        self.frame += 1;
        self.evictable = None;
    }

    pub fn find(&self, key: &K) -> Option<usize> {
        self.by_key.get(key).copied()
    }

    /// Finds a key's place and keeps it for this frame.
    pub fn keep(&mut self, key: &K) -> Option<usize> {
        let place = self.find(key)?;
        self.held[place].1 = self.frame;
        Some(place)
    }

    /// Whether [`take`](Self::take) would give a place.
    pub fn has_room(&mut self) -> bool {
        if self.held.len() < self.capacity {
            return true;
        }
        let (held, frame) = (&self.held, self.frame);
        let evictable = self.evictable.get_or_insert_with(|| {
            let mut places: Vec<usize> = (0..held.len()).collect();
            places.sort_unstable_by_key(|&place| std::cmp::Reverse(held[place].1));
            places
        });
        while evictable.pop_if(|place| held[*place].1 == frame).is_some() {}
        !evictable.is_empty()
    }

    /// A place for a key that has none. Places are first given out in order.
    pub fn take(&mut self, key: K) -> Option<usize> {
        if !self.has_room() {
            return None;
        }
        let place = match self.evictable.as_mut().and_then(Vec::pop) {
            Some(place) => {
                self.by_key.remove(&std::mem::replace(&mut self.held[place], (key, self.frame)).0);
                place
            }
            None => {
                self.held.push((key, self.frame));
                self.held.len() - 1
            }
        };
        self.by_key.insert(key, place);
        Some(place)
    }
}
