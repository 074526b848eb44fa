//! Every image that fills one of a map's cells, each in a numbered slot.
//!
//! Slot 0 is clear. Terrain parts come next, so that their numbers fit 16 bits, and then the tiles. The texels belong
//! to [sheets](BakedSheet) that maps share.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use glam::Vec4;

use super::Art;
use super::animation::{AnimationTable, Phases, Timeline};
use super::baked_sheet::{BakedSheet, space_index};
use super::baked_tile::{AtlasLevel, BakedTile, Coverage};
use super::lazy_table::LazyTable;
use super::playback::Clock;
use super::terrain::picker::Pickers;
use crate::ColorSpace;
use crate::basics::stamp::Stamp;

/// Set in a display tile that names an animation instead of a slot.
pub const ANIMATED: u32 = 1 << 28;

/// Each coverage under its own number. A greater number means that it is not known yet.
const COVERAGES: [Coverage; 3] = [Coverage::Clear, Coverage::Partial, Coverage::Opaque];

/// The tables that lead from a map's cells to its slots, and from those to their texels.
pub struct TileAtlasData {
    stamp: Stamp,
    sheets: Vec<(u32, Arc<BakedSheet>)>,
    mips: Vec<AtlasLevel>,
    first_tile_slot: u32,
    is_orthogonal: bool,
    pub(crate) pickers: Pickers,
    /// By tile number: its slot, 0 if it is clear or does not fit a cell, or [`ANIMATED`] and its animation.
    pub(crate) tiles: Vec<u32>,
    /// The animations, by their row of the [frame table](Self::frames_at). The frames are slots.
    animations: AnimationTable,
    /// By row, the rows of an animation's phases.
    pub(crate) phases: Phases,
    /// How many rows at the start of the frame table are terrain parts. It is 0 unless a terrain is animated.
    part_rows: u32,
    rows: u32,
    // These remember by slot what the sheets have answered, which spares the inner loops a search for the sheet.
    coverages: Vec<AtomicU8>,
    baked: LazyTable<Arc<BakedTile>>,
    quarters: [LazyTable<[Vec4; 4]>; 2],
}

impl TileAtlasData {
    pub(super) fn new(art: &Art) -> Self {
        let (mut sheets, mut animations, mut phases) = (Vec::new(), Vec::new(), Phases::default());
        for (first, terrain) in art.slotted_terrains() {
            sheets.push((first, BakedSheet::of_terrain(terrain)));
            let in_slots =
                terrain.animations().map(|(part, it)| (first + part, it.map(|frame| first + frame)));
            animations.extend(in_slots);
        }
        let first_tile_slot = sheets.last().map_or(1, |(first, sheet)| first + sheet.tile_count());
        let part_rows = if animations.is_empty() { 0 } else { first_tile_slot };

        let (mut tiles, mut slot_count, mut rows) =
            (vec![0; art.tile_count() as usize + 1], first_tile_slot, part_rows);
        for tileset in art.tilesets.iter().filter(|tileset| tileset.fits_cell()) {
            let (first, mut numbers) = (slot_count, tileset.numbers());
            for sheet in tileset.sheets().map(BakedSheet::of_tiles) {
                for (index, number) in (0..sheet.tile_count()).zip(&mut numbers) {
                    tiles[number as usize] = if sheet.is_blank(index) { 0 } else { slot_count + index };
                }
                let next = slot_count + sheet.tile_count();
                sheets.push((std::mem::replace(&mut slot_count, next), sheet));
            }
            for (number, animation) in tileset.animations() {
                tiles[number as usize] = ANIMATED | rows;
                let (row, in_slots) =
                    (rows, animation.map(|frame| first + tileset.ordinal_of(frame).unwrap_or(0)));
                let count = if tileset.has_random_phase(number) { usize::MAX } else { 1 };
                for copy in in_slots.in_each_phase().take(count) {
                    animations.push((rows, copy));
                    rows += 1;
                }
                phases.0.extend((rows > row + 1).then_some((row, row..rows)));
            }
        }

        Self {
            stamp: Stamp::fresh(),
            sheets,
            mips: AtlasLevel::all(art.geometry.size).collect(),
            first_tile_slot,
            is_orthogonal: art.geometry.is_orthogonal(),
            pickers: Pickers::new(art.slotted_terrains().map(|(slot, terrain)| (slot, &**terrain))),
            tiles,
            animations: animations.into_iter().collect(),
            phases,
            part_rows,
            rows,
            coverages: (0..slot_count).map(|_| AtomicU8::new(u8::MAX)).collect(),
            baked: LazyTable::new(slot_count),
            quarters: std::array::from_fn(|_| LazyTable::new(slot_count)),
        }
    }

    /// An id that no other atlas has.
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// The number of slots, the clear one included.
    pub fn slot_count(&self) -> u32 {
        self.coverages.len() as u32
    }

    /// The slot after the terrains' parts.
    pub fn first_tile_slot(&self) -> u32 {
        self.first_tile_slot
    }

    /// The sheets that the grid pass can draw from, each with its first slot. Only an orthogonal map has any.
    pub fn sheets(&self) -> &[(u32, Arc<BakedSheet>)] {
        if self.is_orthogonal { &self.sheets } else { &[] }
    }

    /// The sheet that a slot is in, and its index there. The clear slot is in none.
    pub fn locate(&self, slot: u32) -> Option<(&BakedSheet, u32)> {
        let (first, sheet) =
            self.sheets[..self.sheets.partition_point(|&(first, _)| first <= slot)].last()?;
        Some((sheet, slot - first))
    }

    /// The mip levels, from the tile's own size down to one texel.
    #[inline]
    pub fn mips(&self) -> &[AtlasLevel] {
        &self.mips
    }

    /// A slot's texels, averaged as stored sRGB values.
    #[inline(always)]
    pub fn tile(&self, slot: u32) -> &BakedTile {
        self.baked.get_or_make(slot, || match self.locate(slot) {
            Some((sheet, index)) => sheet.tile(index, ColorSpace::Gamma).clone(),
            None => Arc::new(BakedTile::clear(self.mips[0].size)),
        })
    }

    /// The premultiplied mean colours of a slot's top left, top right, bottom left and bottom right quarters.
    #[inline]
    pub(crate) fn quarters(&self, slot: u32, space: ColorSpace) -> &[Vec4; 4] {
        self.quarters[space_index(space)].get_or_make(slot, || {
            self.locate(slot).map(|(sheet, index)| sheet.quarters(index, space)).unwrap_or_default()
        })
    }

    /// The most stacks of parts that its terrains can form.
    pub fn max_junctions(&self) -> u64 {
        if self.pickers.vary { u64::MAX } else { (self.pickers.terrains.len() as u64).pow(4) - 1 }
    }

    /// How much of its cell a slot hides.
    #[inline]
    pub fn coverage(&self, slot: u32) -> Coverage {
        let known = self.coverages[slot as usize].load(Ordering::Relaxed);
        COVERAGES.get(usize::from(known)).copied().unwrap_or_else(|| self.find_coverage(slot))
    }

    #[cold]
    fn find_coverage(&self, slot: u32) -> Coverage {
        let of = |slot| self.locate(slot).map_or(Coverage::Clear, |(sheet, index)| sheet.coverage(index));
        let own = of(slot);
        // A display tile's parts are chosen once for all time, so one that changes its coverage hides nothing.
        let coverage =
            if self.part_frames(slot).all(|frame| of(frame) == own) { own } else { Coverage::Partial };
        self.coverages[slot as usize].store(coverage as u8, Ordering::Relaxed);
        coverage
    }

    /// Whether any terrain changes with time.
    #[inline]
    pub fn has_animated_parts(&self) -> bool {
        self.part_rows > 0
    }

    #[inline]
    pub(crate) fn is_animated_part(&self, slot: u32) -> bool {
        slot < self.part_rows && self.animations.is_animated(slot)
    }

    /// Every slot that can show for a terrain part. For any other slot that is the slot itself.
    pub fn part_frames(&self, slot: u32) -> impl Iterator<Item = u32> {
        let frames = self.is_animated_part(slot).then(|| self.animations.frames(slot));
        let own = frames.is_none().then_some(slot);
        frames.into_iter().flatten().chain(own)
    }

    /// Every stack that a stack of terrain parts can show, and which one shows when, unless there are more than `most`.
    pub fn stack_frames(&self, parts: &[u32], most: usize) -> Option<(Vec<Vec<u32>>, Timeline)> {
        match self.has_animated_parts() {
            true => self.animations.combine(parts, most),
            false => Some((vec![parts.to_vec()], Timeline::default())),
        }
    }

    /// The animations, by their rows of the frame table.
    pub(crate) fn animations(&self) -> &AnimationTable {
        &self.animations
    }

    /// The slot that each animation shows. If [any terrain moves](Self::has_animated_parts), every terrain
    /// part comes first, under the number of its slot.
    pub fn frames_at(&self, clock: &Clock) -> Vec<u32> {
        self.animations.frames_at(self.rows, clock)
    }
}
