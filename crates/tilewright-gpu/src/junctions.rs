//! Stacks of terrain parts, flattened into spare slots of the atlas as pages meet them.
//!
//! A flattened stack costs a pixel one sample, like a plain tile, which is about 1.6 times quicker than walking
//! the stack from the front. A real map has some hundreds of them, and an animated stack takes a slot for each frame. A
//! page with more than there is room for keeps its stacks, and is drawn by the slower shader.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use tilewright_core::plan::{Stamp, TileAtlasData};

use crate::atlas_slots::TileId;

/// The room for junctions in an atlas. It is doubled if a terrain is animated.
const MAX_BYTES: u64 = 12 << 20;
const MAX_SLOTS: u64 = 8192;
/// A junction with more frames than this is not flattened.
pub const MAX_FRAMES: usize = 64;

/// Emptying the slots reloads every terrain page in view, so it is done at most once in this many frames.
const FRAMES_BETWEEN_RESETS: u32 = 600;
/// Slots that fill up this soon after a reset hold only what is in view, so another reset would gain nothing.
const FRAMES_TO_LOAD_A_VIEW: u32 = 60;

/// The slots to set aside for the junctions of `maps`. Those that have the same terrains count once.
pub fn slots_for(maps: &[Arc<TileAtlasData>], slot_bytes: u64) -> usize {
    let (mut seen, mut wanted, mut scale) = (FxHashSet::default(), 0u64, 1);
    for map in maps {
        let sheets = map.sheets().iter().map(|(_, sheet)| sheet);
        let terrains: Vec<Stamp> = sheets.take_while(|it| it.is_terrain()).map(|it| it.stamp()).collect();
        let moves = map.has_animated_parts();
        if !terrains.is_empty() && seen.insert((terrains, moves)) {
            let frames = if moves { MAX_FRAMES as u64 } else { 1 };
            wanted = wanted.saturating_add(map.max_junctions().saturating_mul(frames));
            scale = scale.max(1 + u64::from(moves));
        }
    }
    wanted.min(scale * MAX_SLOTS.min(MAX_BYTES / slot_bytes)) as usize
}

pub struct Junctions {
    /// Changes when slots are given new meanings, which outdates the pages that use them.
    pub epoch: Stamp,
    /// The most slots that they may take.
    pub limit: usize,
    slots: FxHashMap<Box<[TileId]>, u32>,
    crowded: bool,
    age: u32,
}

impl Default for Junctions {
    fn default() -> Self {
        Self { epoch: Stamp::fresh(), limit: 0, slots: FxHashMap::default(), crowded: false, age: 0 }
    }
}

impl Junctions {
    /// Starts afresh if the slots have run out, since the camera may have left their stacks behind. Gives the slots
    /// that this frees.
    pub fn begin_frame(&mut self) -> Vec<u32> {
        self.age = self.age.saturating_add(1);
        if !self.crowded || self.age <= FRAMES_BETWEEN_RESETS {
            return Vec::new();
        }
        let fresh = Self { limit: self.limit, ..Self::default() };
        std::mem::replace(self, fresh).slots.into_values().collect()
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Notes that a page found no room.
    pub fn note_crowding(&mut self) {
        self.crowded |= self.age > FRAMES_TO_LOAD_A_VIEW;
    }

    pub fn find(&self, parts: &[TileId]) -> Option<u32> {
        self.slots.get(parts).copied()
    }

    pub fn insert(&mut self, parts: Box<[TileId]>, slot: u32) {
        self.slots.insert(parts, slot);
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[TileId], u32)> {
        self.slots.iter().map(|(parts, &slot)| (&**parts, slot))
    }

    /// Forgets the junctions whose parts are `gone`, and gives their slots.
    pub fn remove_if(&mut self, gone: impl Fn(&[TileId]) -> bool) -> Vec<u32> {
        self.slots.extract_if(|parts, _| gone(parts)).map(|(_, slot)| slot).collect()
    }
}
