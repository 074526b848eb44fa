//! Which quad of a list is in which slot on the GPU.
//!
//! Quads are found by their content, so one that a pan or an edit leaves in the list keeps its slot. Only the new ones
//! are uploaded, along with an order of four bytes to a quad. A list that changes throughout, such as one of moving
//! sprites, is uploaded whole and needs no order.

use std::ops::Range;

use rustc_hash::FxHashMap;
use tilewright_core::plan::{Quad, Splice};

/// Changed slots that are this near each other are uploaded together.
const LARGEST_GAP: usize = 32;
/// A list resembles the last if all but one of this many of its quads were in that.
const SAMPLES: usize = 5;
/// In an order, a quad that has no slot yet.
const NEW: u32 = u32::MAX;

#[derive(Default)]
pub struct QuadSlots {
    /// What each slot holds. Some may no longer be in the list.
    pub records: Vec<Quad>,
    /// The slots of the list from back to front, unless that is all of them in turn.
    pub order: Option<Vec<u32>>,
    /// The slot of each record, while there is an order.
    by_content: FxHashMap<[u64; 4], u32>,
    /// Slots are given out in a ring, so those ahead of this one are the oldest.
    cursor: usize,
}

fn content(quad: &Quad) -> [u64; 4] {
    bytemuck::cast(*quad)
}

impl QuadSlots {
    /// How many quads the list has.
    pub fn count(&self) -> usize {
        self.order.as_ref().map_or(self.records.len(), Vec::len)
    }

    /// The slot of the list's quad at `index`.
    #[inline]
    pub fn slot(&self, index: usize) -> u32 {
        self.order.as_ref().map_or(index as u32, |order| order[index])
    }

    fn has_at(&self, index: usize, quad: &Quad) -> bool {
        index < self.count() && content(&self.records[self.slot(index) as usize]) == content(quad)
    }

    /// Whether the list is `quads`.
    pub fn is(&self, quads: &[Quad]) -> bool {
        quads.len() == self.count() && quads.iter().enumerate().all(|(index, quad)| self.has_at(index, quad))
    }

    /// Whether most of `quads` seem to have slots. It looks at only a few, so that moving sprites pay next to nothing.
    pub fn resembles(&self, quads: &[Quad]) -> bool {
        let is_known = |&nth: &usize| {
            let at = |count: usize| count * (2 * nth + 1) / (2 * SAMPLES);
            let (quad, middle, reach) = (&quads[at(quads.len())], at(self.count()), 64 + self.count() / 32);
            let near = middle.saturating_sub(reach)..(middle + reach).min(self.count());
            match self.order {
                Some(_) => self.by_content.contains_key(&content(quad)),
                None => {
                    self.records[near].iter().any(|known| known.center[0] == quad.center[0] && known == quad)
                }
            }
        };
        quads.is_empty() || (0..SAMPLES).filter(|nth| !is_known(nth)).nth(1).is_none()
    }

    /// Makes the list whatever `fill` leaves in the records.
    pub fn replace(&mut self, fill: impl FnOnce(&mut Vec<Quad>)) {
        fill(&mut self.records);
        (self.order, self.by_content, self.cursor) = (None, FxHashMap::default(), self.records.len());
    }

    /// Makes the list `quads`, of which there are at most `capacity`, and gives the slots that have changed.
    pub fn merge(&mut self, quads: &[Quad], capacity: usize) -> Vec<Range<usize>> {
        self.index_contents();
        let find = |(index, quad)| if self.has_at(index, quad) { self.slot(index) } else { self.find(quad) };
        let order = quads.iter().enumerate().map(find).collect();
        self.assign(order, quads.iter().enumerate(), capacity)
    }

    /// As [`merge`](Self::merge), for a list that differs by a `splice` in which `quads` enter.
    pub fn splice(&mut self, splice: &Splice, quads: &[Quad], capacity: usize) -> Vec<Range<usize>> {
        self.index_contents();
        let mut order = self.order.take().unwrap_or_else(|| (0..self.records.len() as u32).collect());
        splice.apply(&mut order, &quads.iter().map(|quad| self.find(quad)).collect::<Vec<_>>());
        self.assign(order, splice.entered().zip(quads), capacity)
    }

    fn index_contents(&mut self) {
        if self.order.is_none() {
            self.by_content = self.records.iter().map(content).zip(0..).collect();
        }
    }

    fn find(&self, quad: &Quad) -> u32 {
        self.by_content.get(&content(quad)).copied().unwrap_or(NEW)
    }

    /// Takes over `order`, and gives slots to those of `quads` that lack one there.
    fn assign<'a>(
        &mut self,
        mut order: Vec<u32>,
        quads: impl Iterator<Item = (usize, &'a Quad)>,
        capacity: usize,
    ) -> Vec<Range<usize>> {
        let mut is_used = vec![false; capacity];
        order.iter().filter(|&&slot| slot != NEW).for_each(|&slot| is_used[slot as usize] = true);

        let mut changed: Vec<Range<usize>> = Vec::new();
        for (index, quad) in quads {
            let slot = &mut order[index];
            if *slot != NEW {
                continue;
            }
            let mut ring = (self.cursor..self.cursor + capacity).map(|at| at % capacity);
            let free = ring.find(|&at| !is_used[at]).expect("there is a slot for each quad");
            (*slot, is_used[free], self.cursor) = (free as u32, true, free + 1);
            match self.records.get_mut(free) {
                Some(old) => drop(self.by_content.remove(&content(&std::mem::replace(old, *quad)))),
                None => self.records.push(*quad),
            }
            self.by_content.insert(content(quad), *slot);
            match changed.last_mut().filter(|last| (last.end..last.end + LARGEST_GAP).contains(&free)) {
                Some(last) => last.end = free + 1,
                None => changed.push(free..free + 1),
            }
        }
        self.order = Some(order);
        changed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(numbers: Range<u32>) -> Vec<Quad> {
        numbers.map(|number| Quad { center: [number as f32, 0.0], ..Quad::default() }).collect()
    }

    #[test]
    fn a_sliding_list_uploads_only_what_is_new_however_far_it_goes() {
        let mut slots = QuadSlots::default();
        slots.replace(|records| *records = row(0..100));
        let mut gpu = row(0..256);
        for start in (7..2000).step_by(7) {
            let quads = row(start..start + 100);
            assert!(slots.resembles(&quads) && !slots.resembles(&row(5000..5100)) && !slots.is(&quads));
            let changed = slots.merge(&quads, 256);
            assert_eq!(changed.iter().map(Range::len).sum::<usize>(), 7);
            changed.into_iter().for_each(|range| gpu[range.clone()].copy_from_slice(&slots.records[range]));
            assert!(slots.is(&quads) && (0..100).all(|at| gpu[slots.slot(at) as usize] == quads[at]));
        }
    }
}
