//! The open list: a priority queue whose least key never falls.
//!
//! Keys a little above the least go into a ring with a bucket for each key, where pushing and popping take
//! constant time, and the rest into a binary heap. A bucket gives its newest entry first, so a search that
//! has many equally good ways follows one of them to the end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::node::NodeId;
use crate::vec_bytes;

/// The ring's size, which is enough for a diagonal move into a cell that costs 27.
const BUCKETS: usize = 1 << 14;
const WORDS: usize = BUCKETS / 64;
const GROUPS: usize = WORDS / 64;
/// Ends a linked list of entries. Entry 0 is never used.
const NONE: u32 = 0;

#[derive(Clone, Copy, Default)]
struct Entry {
    node_id: NodeId,
    next: u32,
}

pub struct Queue {
    /// The key last popped.
    floor: u64,
    heads: Box<[u32; BUCKETS]>,
    /// A bit for each bucket that has entries, and in `groups` one for each of these words that has bits.
    filled: [u64; WORDS],
    groups: [u64; GROUPS],
    entries: Vec<Entry>,
    free: u32,
    far: BinaryHeap<Reverse<(u64, NodeId)>>,
}

impl Default for Queue {
    fn default() -> Self {
        Self {
            floor: 0,
            heads: vec![NONE; BUCKETS].try_into().expect("the length is the array's"),
            filled: [0; WORDS],
            groups: [0; GROUPS],
            entries: vec![Entry::default()],
            free: NONE,
            far: BinaryHeap::new(),
        }
    }
}

impl Queue {
    /// Empties it, for keys from `floor` up.
    pub fn reset(&mut self, floor: u64) {
        for (group, words) in self.groups.iter_mut().enumerate() {
            for word in bits(std::mem::take(words)).map(|bit| group * 64 + bit) {
                bits(std::mem::take(&mut self.filled[word]))
                    .for_each(|bit| self.heads[word * 64 + bit] = NONE);
            }
        }
        self.entries.truncate(1);
        self.far.clear();
        (self.floor, self.free) = (floor, NONE);
    }

    #[inline(always)]
    pub fn push(&mut self, key: u64, node_id: NodeId) {
        if key - self.floor >= BUCKETS as u64 {
            return self.push_far(key, node_id);
        }
        if self.free == NONE {
            self.grow();
        }
        let bucket = key as usize % BUCKETS;
        let entry = Entry { node_id, next: std::mem::replace(&mut self.heads[bucket], self.free) };
        self.free = std::mem::replace(&mut self.entries[self.free as usize], entry).next;
        self.filled[bucket / 64] |= 1 << (bucket % 64);
        self.groups[bucket / 4096] |= 1 << (bucket / 64 % 64);
    }

    #[inline(never)]
    fn push_far(&mut self, key: u64, node_id: NodeId) {
        self.far.push(Reverse((key, node_id)));
    }

    #[cold]
    fn grow(&mut self) {
        let first = self.entries.len() as u32;
        let chain = (first + 1..first + 32).chain([NONE]);
        self.entries.extend(chain.map(|next| Entry { next, ..Entry::default() }));
        self.free = first;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<(u64, NodeId)> {
        let from = self.floor as usize % BUCKETS;
        let ahead = self.filled[from / 64] >> (from % 64);
        let key = if ahead == 0 {
            self.key_in_later_word()
        } else {
            self.floor + u64::from(ahead.trailing_zeros())
        };
        if key == u64::MAX || self.far.peek().is_some_and(|Reverse((far, _))| *far < key) {
            return self.pop_far();
        }
        self.floor = key;
        let bucket = key as usize % BUCKETS;
        let head = self.heads[bucket];
        let entry = &mut self.entries[head as usize];
        let next = std::mem::replace(&mut entry.next, self.free);
        (self.heads[bucket], self.free) = (next, head);
        self.filled[bucket / 64] &= !(u64::from(next == NONE) << (bucket % 64));
        self.groups[bucket / 4096] &= !(u64::from(self.filled[bucket / 64] == 0) << (bucket / 64 % 64));
        Some((key, entry.node_id))
    }

    #[inline(never)]
    fn pop_far(&mut self) -> Option<(u64, NodeId)> {
        let Reverse((key, node_id)) = self.far.pop()?;
        self.floor = key;
        Some((key, node_id))
    }

    /// The least key in the ring, or `u64::MAX`, when none is in the rest of the floor's word.
    #[inline]
    fn key_in_later_word(&self) -> u64 {
        let first = (self.floor as usize / 64 + 1) % WORDS;
        let mut wanted = u64::MAX << (first % 64);
        for group in (first / 64..=first / 64 + GROUPS).map(|group| group % GROUPS) {
            if let Some(bit) = bits(self.groups[group] & wanted).next() {
                let word = group * 64 + bit;
                let bucket = word as u64 * 64 + u64::from(self.filled[word].trailing_zeros());
                return self.floor + bucket.wrapping_sub(self.floor) % BUCKETS as u64;
            }
            wanted = u64::MAX;
        }
        u64::MAX
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.heads)
            + vec_bytes(&self.entries)
            + self.far.capacity() * size_of::<(u64, NodeId)>()
    }
}

/// The positions of the bits that are set, from the lowest.
#[inline]
pub fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_come_out_in_order_from_the_ring_and_the_heap() {
        let (mut random, mut queue) = (fastrand::Rng::with_seed(1), Queue::default());
        for spread in [1, 70, 5000, BUCKETS as u64, 100_000] {
            let (mut floor, mut model) = (random.u64(..1 << 40), BinaryHeap::new());
            queue.reset(floor);
            for _ in 0..20_000 {
                if random.bool() {
                    let key = floor + random.u64(..=spread);
                    queue.push(key, NodeId::new(0, key as usize % 4096));
                    model.push(Reverse((key, key as usize % 4096)));
                } else {
                    let popped = queue.pop().map(|(key, node_id)| (key, node_id.index()));
                    assert_eq!(popped, model.pop().map(|Reverse(least)| least));
                    floor = popped.map_or(floor, |(key, _)| key);
                }
            }
        }
    }
}
