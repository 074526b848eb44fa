//! What each slot of a tile atlas holds. All maps with one cell size share the atlas, and it has each sheet once.
//!
//! A slot keeps its number when the atlas grows, and is freed only between frames, so pages and prepared views stay
//! valid.

use std::sync::Arc;

use glam::UVec2;
use rustc_hash::{FxHashMap, FxHashSet};
use tilewright_core::ColorSpace;
use tilewright_core::plan::{BakedSheet, BakedTile, Stamp, TileAtlasData, sheet_size};

use crate::junctions::{self, Junctions};

/// A generated terrain with more bytes of parts than this is not uploaded whole, but as pages meet its parts.
const MAX_GENERATED_BYTES: u64 = 2 << 20;

/// A tile or terrain part: its sheet's stamp, and its index there.
pub type TileId = (Stamp, u32);

/// What a slot holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    Tile(TileId),
    /// Several parts, the topmost first.
    Junction(Box<[TileId]>),
}

struct Resident {
    sheet: Arc<BakedSheet>,
    /// The slot of each tile that has one yet. A blank tile has slot 0, which is clear.
    slots: Vec<Option<u32>>,
}

pub struct AtlasSlots {
    pub tile_size: UVec2,
    pub space: ColorSpace,
    pub junctions: Junctions,
    sheets: FxHashMap<Stamp, Resident>,
    /// The slots that the sheets have or may come to need.
    reserved: u64,
    /// The unused slots before `end`, the lowest last.
    free: Vec<u32>,
    end: u32,
    /// The slots whose texels are still to be uploaded.
    pub unwritten: Vec<(u32, Content)>,
}

impl AtlasSlots {
    pub fn new(tile_size: UVec2, space: ColorSpace) -> Self {
        let (junctions, sheets, free, unwritten) = Default::default();
        Self { tile_size, space, junctions, sheets, reserved: 0, free, end: 1, unwritten }
    }

    pub fn slot_bytes(&self) -> u64 {
        4 * u64::from(sheet_size(self.tile_size).element_product())
    }

    /// The most slots that can come to be used with the sheets that it has, and with `maps`.
    pub fn capacity_for(&self, maps: &[Arc<TileAtlasData>]) -> u32 {
        let mut seen = FxHashSet::default();
        let sheets = maps.iter().flat_map(|map| map.sheets()).map(|(_, sheet)| sheet);
        let new =
            sheets.filter(|sheet| !self.sheets.contains_key(&sheet.stamp()) && seen.insert(sheet.stamp()));
        let slots = self.reserved
            + new.map(|sheet| shown_count(sheet)).sum::<u64>()
            + self.junction_limit(maps) as u64;
        (1 + slots).try_into().unwrap_or(u32::MAX)
    }

    fn junction_limit(&self, maps: &[Arc<TileAtlasData>]) -> usize {
        junctions::slots_for(maps, self.slot_bytes()).max(self.junctions.len())
    }

    /// Gives slots to the sheets of `maps` that lack them, and sets slots aside for their junctions.
    pub fn add(&mut self, maps: &[Arc<TileAtlasData>]) {
        self.junctions.limit = self.junction_limit(maps);
        for (_, sheet) in maps.iter().flat_map(|map| map.sheets()) {
            if self.sheets.contains_key(&sheet.stamp()) {
                continue;
            }
            let (stamp, indices, count) = (sheet.stamp(), 0..sheet.tile_count(), shown_count(sheet));
            let slots = indices.clone().map(|index| sheet.is_blank(index).then_some(0)).collect();
            self.sheets.insert(stamp, Resident { sheet: sheet.clone(), slots });
            self.reserved += count;
            if !sheet.is_generated() || count * self.slot_bytes() <= MAX_GENERATED_BYTES {
                for index in indices.filter(|&index| !sheet.is_blank(index)) {
                    self.insert(Content::Tile((stamp, index)));
                }
            }
        }
    }

    /// Frees the sheets and junctions that none of `maps` has.
    pub fn keep_only(&mut self, maps: &[Arc<TileAtlasData>]) {
        let used: FxHashSet<Stamp> =
            maps.iter().flat_map(|map| map.sheets()).map(|(_, it)| it.stamp()).collect();
        for (_, Resident { sheet, slots }) in self.sheets.extract_if(|stamp, _| !used.contains(stamp)) {
            self.reserved -= shown_count(&sheet);
            self.free.extend(slots.into_iter().flatten().filter(|&slot| slot != 0));
        }
        let freed = self.junctions.remove_if(|parts| parts.iter().any(|(sheet, _)| !used.contains(sheet)));
        self.release(freed);
        self.junctions.limit = self.junction_limit(maps).min(self.junctions.limit);
    }

    pub fn begin_frame(&mut self) {
        let freed = self.junctions.begin_frame();
        if !freed.is_empty() {
            self.release(freed);
        }
    }

    fn release(&mut self, slots: Vec<u32>) {
        self.free.extend(slots);
        // Slots that are given out in order can be written a row at a time.
        self.free.sort_unstable_by(|a, b| b.cmp(a));
    }

    pub fn find(&self, content: &Content) -> Option<u32> {
        match content {
            Content::Tile((sheet, index)) => self.sheets.get(sheet)?.slots[*index as usize],
            Content::Junction(parts) => self.junctions.find(parts),
        }
    }

    /// Gives a slot to content that has none.
    pub fn insert(&mut self, content: Content) {
        let slot = self.free.pop().unwrap_or(self.end);
        self.end = self.end.max(slot + 1);
        match &content {
            Content::Tile((sheet, index)) => {
                self.sheets.entry(*sheet).and_modify(|it| it.slots[*index as usize] = Some(slot));
            }
            Content::Junction(parts) => self.junctions.insert(parts.clone(), slot),
        }
        self.unwritten.push((slot, content));
    }

    /// Marks every slot in use as unwritten, for a new texture.
    pub fn rewrite_all(&mut self) {
        let tiles = self.sheets.iter().flat_map(|(&stamp, resident)| {
            let slots = resident.slots.iter().zip(0..);
            slots.filter_map(move |(slot, index)| {
                Some((slot.filter(|&it| it != 0)?, Content::Tile((stamp, index))))
            })
        });
        let junctions = self.junctions.iter().map(|(parts, slot)| (slot, Content::Junction(parts.into())));
        self.unwritten = tiles.chain(junctions).collect();
        self.unwritten.sort_unstable_by_key(|&(slot, _)| slot);
    }

    pub fn bake(&self, content: &Content) -> Arc<BakedTile> {
        let tile = |(sheet, index): &TileId| self.sheets[sheet].sheet.tile_to_upload(*index, self.space);
        match content {
            Content::Tile(id) => tile(id),
            Content::Junction(parts) => {
                let parts: Vec<_> = parts.iter().map(tile).collect();
                Arc::new(parts[0].over(parts[1..].iter().map(Arc::as_ref), self.tile_size, self.space))
            }
        }
    }
}

/// How many of a sheet's tiles can need a slot.
fn shown_count(sheet: &BakedSheet) -> u64 {
    (0..sheet.tile_count()).filter(|&index| !sheet.is_blank(index)).count() as u64
}
