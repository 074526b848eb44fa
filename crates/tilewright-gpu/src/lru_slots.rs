//! A fixed number of slots for pages, of which the least recently used is given up first.
//!
//! Queued writes all take effect before any pass runs, so a slot that this frame has used is never given up.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// A slot that this many frames have not used is taken before a new one, so that memory follows what is in use.
const STALE_FRAMES: u64 = 120;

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
        self.entries.len() < self.capacity || self.oldest().is_some()
    }

    /// The least recently used slot, unless this frame has used them all.
    fn oldest(&mut self) -> Option<usize> {
        let (entries, frame) = (&self.entries, self.frame);
        let evictable = self.evictable.get_or_insert_with(|| {
            let mut slots: Vec<usize> = (0..entries.len()).collect();
            slots.sort_unstable_by_key(|&slot| std::cmp::Reverse(entries[slot].1));
            slots
        });
        while evictable.pop_if(|slot| entries[*slot].1 == frame).is_some() {}
        evictable.last().copied()
    }

    /// A slot for a key that has none. Slots are first given out in order.
    pub fn allocate(&mut self, key: K) -> Option<usize> {
        let is_full = self.entries.len() == self.capacity;
        let oldest =
            self.oldest().filter(|&slot| is_full || self.frame - self.entries[slot].1 > STALE_FRAMES);
        let slot = match oldest {
            Some(slot) => {
                self.by_key.remove(&std::mem::replace(&mut self.entries[slot], (key, self.frame)).0);
                slot
            }
            None if is_full => return None,
            None => {
                self.entries.push((key, self.frame));
                self.entries.len() - 1
            }
        };
        self.by_key.insert(key, slot);
        Some(slot)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slots_that_are_long_unused_are_taken_before_new_ones() {
        let mut slots = LruSlots::new(1000);
        slots.allocate(0);
        for key in 1..900 {
            slots.begin_frame();
            assert_eq!(slots.touch(&0), Some(0));
            slots.allocate(key).unwrap();
        }
        assert_eq!(slots.used(), 2 + STALE_FRAMES as usize);
    }
}
