//! Stacks of terrain parts, flattened into spare slots of the atlas as pages meet them.
//!
//! A flattened stack costs a pixel one sample, like a plain tile, which is about 1.6 times quicker than walking
//! the stack from the front. A real map has some hundreds of them. A page with more than there is room for
//! keeps its stacks, and is drawn by the slower shader.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use tilewright_core::plan::{DisplayTile, Stamp};

/// A page with more new stacks than this is noise, and would fill the slots for little gain.
const MAX_FROM_ONE_PAGE: usize = 1024;
/// Emptying the slots reloads every terrain page in view, so it is done at most once in this many frames.
const FRAMES_BETWEEN_RESETS: u32 = 600;

/// Slots that fill up this soon after a reset hold only what is in view, so another reset would gain nothing.
const FRAMES_TO_LOAD_A_VIEW: u32 = 60;

pub struct Junctions {
    /// Changes when slots are given new meanings, which outdates the pages that use them.
    pub epoch: Stamp,
    spare_slots: Range<u32>,
    slots: FxHashMap<DisplayTile, u32>,
    crowded: bool,
    age: u32,
}

impl Junctions {
    pub fn new(spare_slots: Range<u32>) -> Self {
        Self { epoch: Stamp::fresh(), spare_slots, slots: FxHashMap::default(), crowded: false, age: 0 }
    }

    /// Starts afresh if the slots have run out, since the camera may have left their stacks behind.
    pub fn begin_frame(&mut self) {
        self.age = self.age.saturating_add(1);
        if self.crowded && self.age > FRAMES_BETWEEN_RESETS {
            *self = Self::new(self.spare_slots.clone());
        }
    }

    /// Replaces every stack in `tiles` with one slot, or none if there is no room, and says which. `fill` is
    /// given each new slot and the parts to flatten into it.
    pub fn flatten(&mut self, tiles: &mut [DisplayTile], mut fill: impl FnMut(u32, &[u32])) -> bool {
        let stacks = tiles.iter().filter(|tile| tile.part_count() > 1);
        let new: FxHashSet<DisplayTile> =
            stacks.filter(|tile| !self.slots.contains_key(tile)).copied().collect();
        if new.len() > MAX_FROM_ONE_PAGE {
            return false;
        }
        if self.slots.len() + new.len() > self.spare_slots.len() {
            self.crowded |= self.age > FRAMES_TO_LOAD_A_VIEW;
            return false;
        }
        for stack in new {
            let slot = self.spare_slots.start + self.slots.len() as u32;
            fill(slot, &stack.parts()[..stack.part_count()]);
            self.slots.insert(stack, slot);
        }
        for tile in tiles.iter_mut().filter(|tile| tile.part_count() > 1) {
            *tile = DisplayTile::of_slot(self.slots[tile]);
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stack(top: u32, bottom: u32) -> DisplayTile {
        bytemuck::cast([top | bottom << 16, 0])
    }

    #[test]
    fn a_page_without_room_is_left_whole_and_gets_room_later() {
        let mut junctions = Junctions::new(10..12);
        let (mut first, mut second) = ([stack(1, 2), stack(3, 0), stack(1, 2)], [stack(4, 5), stack(6, 7)]);
        assert!(junctions.flatten(&mut first, |slot, parts| assert_eq!((slot, parts), (10, &[1, 2][..]))));
        assert_eq!(first, [10, 3, 10].map(DisplayTile::of_slot));
        assert!(!junctions.flatten(&mut second, |_, _| panic!("there is no room")));
        assert_eq!(second, [stack(4, 5), stack(6, 7)]);

        let epoch = junctions.epoch;
        (0..=FRAMES_BETWEEN_RESETS).for_each(|_| junctions.begin_frame());
        assert_eq!(junctions.epoch, epoch, "a view that never fitted gains nothing from a reset");
        assert!(!junctions.flatten(&mut second, |_, _| ()));
        junctions.begin_frame();
        assert_ne!(junctions.epoch, epoch);
        assert!(junctions.flatten(&mut second, |_, _| ()));
    }
}
