//! From one map's slots to those of the atlas that it shares with others.
//!
//! Pages are translated as they are uploaded, so most pixels pay nothing for the sharing. Only what is animated, and
//! the parts of a page that stays stacked, go through the map's frame table. Its rows are the terrain parts, then the
//! animated tiles, and then the animated junctions.

#[cfg(test)]
mod tests;

use rustc_hash::{FxHashMap, FxHashSet};
use tilewright_core::plan::{ANIMATED, Clock, DisplayTile, Stamp, TileAtlasData, Timeline};

use crate::atlas_slots::{AtlasSlots, Content};
use crate::junctions::MAX_FRAMES;

/// A page with more new junctions than this is noise, and would fill the slots for little gain.
const MAX_FROM_ONE_PAGE: usize = 1024;
/// The rows of the frame table that a map with animated terrain has for its junctions.
const JUNCTION_ROWS: usize = 8192;

/// What became of a page of terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flattening {
    /// Each of its tiles is now one slot or animation.
    Flat,
    /// There is no room for its junctions, so it is as it was.
    Stacked,
    /// It needs more texels than the frame may upload.
    Waiting,
}

/// A stack of parts, what each of its frames shows, and when.
type Stack = (DisplayTile, Vec<Content>, Timeline);

pub struct MapSlots {
    /// The atlas's slot for each of the map's. A part that is uploaded on demand has 0 until a stacked page needs it.
    slots: Vec<u32>,
    /// What to add to the map's number for an animated tile to get its row.
    row_shift: u32,
    first_junction_row: u32,
    /// The epoch of the junctions that `flattened` and `animated` name.
    epoch: Stamp,
    flattened: FxHashMap<DisplayTile, DisplayTile>,
    /// The slots of each animated junction's frames, in the order of their rows.
    animated: Vec<(Vec<u32>, Timeline)>,
}

impl MapSlots {
    /// `atlas` has the map's sheets already.
    pub fn new(atlas: &AtlasSlots, map: &TileAtlasData) -> Self {
        let mut slots = vec![0; map.slot_count() as usize];
        for (first, sheet) in map.sheets() {
            for (slot, index) in slots[*first as usize..].iter_mut().zip(0..sheet.tile_count()) {
                *slot = atlas.find(&Content::Tile((sheet.stamp(), index))).unwrap_or(0);
            }
        }
        let row_shift = if map.has_animated_parts() { 0 } else { map.first_tile_slot() };
        Self {
            slots,
            row_shift,
            first_junction_row: row_shift + map.frames_at(&Clock::default()).len() as u32,
            epoch: atlas.junctions.epoch,
            flattened: FxHashMap::default(),
            animated: Vec::new(),
        }
    }

    /// The most rows that the frame table can have.
    pub fn max_rows(&self, map: &TileAtlasData) -> u32 {
        self.first_junction_row + if map.has_animated_parts() { JUNCTION_ROWS as u32 } else { 0 }
    }

    /// The frame table: the atlas's slot for each row.
    pub fn frames_at(&self, map: &TileAtlasData, clock: &Clock) -> Vec<u32> {
        let own = (0..self.row_shift).chain(map.frames_at(clock)).map(|slot| self.slots[slot as usize]);
        own.chain(self.animated.iter().map(|(slots, timeline)| slots[timeline.frame_at(clock)])).collect()
    }

    /// The atlas's slot for a tile's slot in the map, or [`ANIMATED`] and its row for an animation.
    #[inline]
    pub fn translate(&self, number: u32) -> u32 {
        if number & ANIMATED == 0 { self.slots[number as usize] } else { number + self.row_shift }
    }

    /// Replaces every stack in a page of terrain with one slot or animation, if there is room. The page may add about
    /// `bytes` of texels to `atlas`. What it has added stays, so a page that waits gets further in each frame.
    pub fn flatten(
        &mut self,
        atlas: &mut AtlasSlots,
        map: &TileAtlasData,
        tiles: &mut [DisplayTile],
        bytes: u64,
    ) -> Flattening {
        if std::mem::replace(&mut self.epoch, atlas.junctions.epoch) != self.epoch {
            self.flattened.clear();
            self.animated.clear();
        }
        let distinct = distinct(tiles.chunk_by(|a, b| a == b).map(|run| run[0]).filter(|it| !it.is_empty()));
        let Some(stacks) = self.new_stacks(atlas, map, &distinct) else {
            return self.keep_stacked(atlas, map, &distinct, bytes);
        };
        let missing = missing(atlas, stacks.iter().flat_map(|(_, frames, _)| frames));
        let slots = missing.iter().filter(|content| matches!(content, Content::Junction(_))).count();
        if atlas.junctions.len() + slots > atlas.junctions.limit {
            atlas.junctions.note_crowding();
            return self.keep_stacked(atlas, map, &distinct, bytes);
        }
        if !insert_within(atlas, missing, bytes) {
            return Flattening::Waiting;
        }
        for (stack, frames, timeline) in stacks {
            let slots: Vec<u32> = frames.iter().map(|frame| atlas.find(frame).unwrap_or(0)).collect();
            let number = if let [slot] = slots[..] {
                slot
            } else {
                self.animated.push((slots, timeline));
                ANIMATED | (self.first_junction_row + self.animated.len() as u32 - 1)
            };
            self.flattened.insert(stack, DisplayTile::of_slot(number));
        }
        for run in tiles.chunk_by_mut(|a, b| a == b).filter(|run| !run[0].is_empty()) {
            run.fill(self.flattened[&run[0]]);
        }
        Flattening::Flat
    }

    /// Those of `tiles` that have not been flattened yet, unless they are too many or have too many frames.
    fn new_stacks(
        &self,
        atlas: &mut AtlasSlots,
        map: &TileAtlasData,
        tiles: &[DisplayTile],
    ) -> Option<Vec<Stack>> {
        let new = tiles.iter().filter(|tile| !self.flattened.contains_key(tile));
        if new.clone().filter(|tile| tile.part_count() > 1).count() > MAX_FROM_ONE_PAGE {
            return None;
        }
        let stack = |&tile: &DisplayTile| {
            // The frames of a lone part take no room among the junctions.
            let most = if tile.part_count() == 1 { usize::MAX } else { MAX_FRAMES };
            let (frames, timeline) = map.stack_frames(&tile.parts()[..tile.part_count()], most)?;
            Some((tile, frames.iter().map(|parts| content(map, parts)).collect(), timeline))
        };
        let stacks: Vec<Stack> = new.map(stack).collect::<Option<_>>()?;
        if self.animated.len() + stacks.iter().filter(|(_, frames, _)| frames.len() > 1).count()
            > JUNCTION_ROWS
        {
            atlas.junctions.note_crowding();
            return None;
        }
        Some(stacks)
    }

    /// Makes sure that the frame table leads to every frame of every part of `tiles`.
    pub fn keep_stacked(
        &mut self,
        atlas: &mut AtlasSlots,
        map: &TileAtlasData,
        tiles: &[DisplayTile],
        bytes: u64,
    ) -> Flattening {
        let parts = distinct(tiles.iter().flat_map(|tile| tile.parts()).filter(|&part| part != 0));
        let frames = parts.into_iter().flat_map(|part| map.part_frames(part));
        let frames: Vec<_> = frames.map(|slot| (slot, content(map, &[slot]))).collect();
        let missing = missing(atlas, frames.iter().map(|(_, content)| content));
        if !insert_within(atlas, missing, bytes) {
            return Flattening::Waiting;
        }
        for (slot, content) in frames {
            self.slots[slot as usize] = atlas.find(&content).unwrap_or(0);
        }
        Flattening::Stacked
    }
}

/// What a slot holds that shows these parts of `map`.
fn content(map: &TileAtlasData, parts: &[u32]) -> Content {
    let ids = parts.iter().filter_map(|&slot| map.locate(slot)).map(|(sheet, index)| (sheet.stamp(), index));
    match ids.collect::<Box<[_]>>() {
        ids if ids.len() == 1 => Content::Tile(ids[0]),
        ids => Content::Junction(ids),
    }
}

/// Those of `wanted` that have no slot, each once.
fn missing<'a>(atlas: &AtlasSlots, wanted: impl Iterator<Item = &'a Content>) -> Vec<&'a Content> {
    distinct(wanted.filter(|content| atlas.find(content).is_none()))
}

/// Gives slots to as much as `bytes` pays for, rounded up, and says whether that was all.
fn insert_within(atlas: &mut AtlasSlots, contents: Vec<&Content>, bytes: u64) -> bool {
    let count = bytes.div_ceil(atlas.slot_bytes()).min(contents.len() as u64) as usize;
    contents[..count].iter().for_each(|&content| atlas.insert(content.clone()));
    count == contents.len()
}

fn distinct<T: Copy + Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = FxHashSet::default();
    items.filter(|&item| seen.insert(item)).collect()
}
