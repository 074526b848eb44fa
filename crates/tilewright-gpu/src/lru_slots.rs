//! A fixed number of slots for pages, of which the least recently used is given up first.
//!
//! Queued writes all take effect before any pass runs, so a slot that this frame has used is never given up.

use std::hash::Hash;

use rustc_hash::FxHashMap;

pub struct LruSlots<K> {
    capacity: usize,
    frame: u64,
    by_key: FxHashMap<K, usize>,
    /// What each slot holds, and the frame that last used it.
    entries: Vec<(K, u64)>,
    /// Slots of earlier frames, the oldest last. Listed at most once in a frame, when first needed.
    evictable: Option<Vec<usize>>,
}

impl<K: Copy + Eq + Hash> LruSlots<K> {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, frame: 0, by_key: FxHashMap::default(), entries: Vec::new(), evictable: None }
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn used(&self) -> usize {
        self.entries.len()
    }

    pub fn begin_frame(&mut self) {
        self.frame += 1;
        self.evictable = None;
    }

    pub fn find(&self, key: &K) -> Option<usize> {
        self.by_key.get(key).copied()
    }

    /// Finds a key's slot and keeps it for this frame.
    pub fn touch(&mut self, key: &K) -> Option<usize> {
        let slot = self.find(key)?;
        self.entries[slot].1 = self.frame;
        Some(slot)
    }

    /// Whether [`allocate`](Self::allocate) would give a slot.
    pub fn has_room(&mut self) -> bool {
        if self.entries.len() < self.capacity {
            return true;
        }
        let (entries, frame) = (&self.entries, self.frame);
        let evictable = self.evictable.get_or_insert_with(|| {
            let mut slots: Vec<usize> = (0..entries.len()).collect();
            slots.sort_unstable_by_key(|&slot| std::cmp::Reverse(entries[slot].1));
            slots
        });
        while evictable.pop_if(|slot| entries[*slot].1 == frame).is_some() {}
        !evictable.is_empty()
    }

    /// A slot for a key that has none. Slots are first given out in order.
    pub fn allocate(&mut self, key: K) -> Option<usize> {
        if !self.has_room() {
            return None;
        }
        let slot = match self.evictable.as_mut().and_then(Vec::pop) {
            Some(slot) => {
                self.by_key.remove(&std::mem::replace(&mut self.entries[slot], (key, self.frame)).0);
                slot
            }
            None => {
                self.entries.push((key, self.frame));
                self.entries.len() - 1
            }
        };
        self.by_key.insert(key, slot);
        Some(slot)
    }
}
