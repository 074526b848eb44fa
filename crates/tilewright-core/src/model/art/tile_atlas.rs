//! Every image that fills one of a map's cells, each in a numbered slot with its own mipmaps.
//!
//! Slot 0 is clear. Terrain parts come next, so that their numbers fit 16 bits, and then the tiles.

use std::sync::OnceLock;
use std::time::Duration;

use glam::{UVec2, Vec4};
use rayon::prelude::*;

use super::Art;
use super::animation::AnimationTable;
use super::float_image::FloatImage;
use super::mips::{mip_rects, smaller_levels};
use super::terrain::picker::Pickers;
use crate::basics::color::{color_of_texel, texel};
use crate::basics::stamp::Stamp;
use crate::{ColorSpace, Tileset};

/// Set in a display tile that names an animation instead of a slot.
pub const ANIMATED: u32 = 1 << 28;

/// How much of its cell an image hides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// No pixel shows.
    Clear,
    /// Some pixels show, and some are not opaque.
    Partial,
    /// Every pixel is opaque.
    Opaque,
}

/// One level of every slot's mipmaps.
pub struct AtlasLevel {
    /// The size of one slot in texels.
    pub size: UVec2,
    /// Premultiplied RGBA, slot after slot.
    texels: Vec<[u8; 4]>,
}

impl AtlasLevel {
    /// A slot's texels in reading order.
    #[inline]
    pub fn slot(&self, slot: u32) -> &[[u8; 4]] {
        let length = self.size.element_product() as usize;
        &self.texels[slot as usize * length..][..length]
    }

    /// The texels of `slots`, the topmost first, laid over each other. `space` is the one that they are in.
    pub fn flatten(&self, slots: &[u32], space: ColorSpace) -> Vec<[u8; 4]> {
        let mut texels = self.slot(slots[0]).to_vec();
        for &slot in &slots[1..] {
            for (above, &below) in texels.iter_mut().zip(self.slot(slot)) {
                *above = match above[3] {
                    0 => below,
                    u8::MAX => *above,
                    _ => {
                        let color = color_of_texel(*above, space);
                        texel(color + color_of_texel(below, space) * (1.0 - color.w), space)
                    }
                };
            }
        }
        texels
    }
}

/// The texels of a map's tile atlas, and the tables that lead from cells to its slots.
pub struct TileAtlasData {
    stamp: Stamp,
    sources: Sources,
    mips: Vec<AtlasLevel>,
    coverages: Vec<Coverage>,
    pub(crate) pickers: Pickers,
    /// By tile number: its slot, 0 if it is clear or does not fit a cell, or [`ANIMATED`] and its animation.
    pub(crate) tiles: Vec<u32>,
    /// The animations, by their row of the [frame table](Self::frames_at). The frames are slots.
    animations: AnimationTable,
    /// How many rows at the start of the frame table are terrain parts. It is 0 unless a terrain is animated.
    part_rows: u32,
    rows: u32,
    /// The mean colours of each slot's quarters, in gamma and in linear light, made on first use.
    quarters: [OnceLock<Vec<[Vec4; 4]>>; 2],
}

impl TileAtlasData {
    pub(super) fn new(art: &Art) -> Self {
        let pickers = Pickers::new(art.slotted_terrains().map(|(slot, terrain)| (slot, &**terrain)));
        let first_tile_slot = 1 + art.terrains.iter().map(|terrain| terrain.part_count() as u32).sum::<u32>();

        let numbers: Vec<u32> =
            art.tilesets.iter().filter(|it| it.fits_cell()).flat_map(Tileset::numbers).collect();
        let mut slots = vec![0; art.tile_count() as usize + 1];
        numbers.iter().zip(first_tile_slot..).for_each(|(&number, slot)| slots[number as usize] = slot);
        let sources = Sources { art: art.unbaked(), first_tile_slot, numbers };
        let mips = sources.mips(ColorSpace::Gamma);
        let mut coverages: Vec<Coverage> =
            (0..sources.slot_count()).map(|slot| coverage(mips[0].slot(slot))).collect();

        let mut animations = Vec::new();
        for (first, terrain) in art.slotted_terrains() {
            for (number, animation) in terrain.animations() {
                let (slot, animation) = (first + number, animation.map(|frame| first + frame));
                // A display tile's parts are chosen once for all time, so one that changes its coverage hides nothing.
                if animation.frames().any(|&frame| coverages[frame as usize] != coverages[slot as usize]) {
                    coverages[slot as usize] = Coverage::Partial;
                }
                animations.push((slot, animation));
            }
        }

        let drawn = |&slot: &u32| if coverages[slot as usize] == Coverage::Clear { 0 } else { slot };
        let mut tiles: Vec<u32> = slots.iter().map(drawn).collect();
        let part_rows = if animations.is_empty() { 0 } else { first_tile_slot };
        let mut rows = part_rows;
        for (number, animation) in
            art.tilesets.iter().filter(|it| it.fits_cell()).flat_map(Tileset::animations)
        {
            tiles[number as usize] = ANIMATED | rows;
            animations.push((rows, animation.map(|frame| slots[frame as usize])));
            rows += 1;
        }

        let (stamp, animations, quarters) =
            (Stamp::fresh(), animations.into_iter().collect(), Default::default());
        Self { stamp, sources, mips, coverages, pickers, tiles, animations, part_rows, rows, quarters }
    }

    /// An id that no other atlas has.
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// The number of slots, the clear one included.
    pub fn slot_count(&self) -> u32 {
        self.sources.slot_count()
    }

    /// The mip levels, from the tile's own size down to one texel, averaged as stored sRGB values.
    #[inline]
    pub fn mips(&self) -> &[AtlasLevel] {
        &self.mips
    }

    /// The same levels, premultiplied and averaged in linear light and stored on the sRGB curve.
    pub fn linear_mips(&self) -> Vec<AtlasLevel> {
        self.sources.mips(ColorSpace::Linear)
    }

    /// For each slot, the premultiplied mean colours of its top left, top right, bottom left and bottom right quarters.
    pub(crate) fn quarters(&self, space: ColorSpace) -> &[[Vec4; 4]] {
        let made = &self.quarters[usize::from(space == ColorSpace::Linear)];
        // This runs outside `get_or_init` because baking a large tile uses the thread pool, whose threads may be the
        // ones waiting here.
        made.get().unwrap_or_else(|| {
            let quarters = |slot| {
                let pixels = self.sources.image(slot, space).shrunk(UVec2::splat(2)).pixels;
                std::array::from_fn(|at| pixels[at])
            };
            let slots =
                [Default::default()].into_iter().chain((1..self.slot_count()).map(quarters)).collect();
            made.get_or_init(|| slots)
        })
    }

    /// The most stacks of parts that its terrains can form.
    pub fn max_junctions(&self) -> u64 {
        if self.pickers.vary { u64::MAX } else { (self.pickers.terrains.len() as u64).pow(4) - 1 }
    }

    /// How much of its cell a slot hides.
    #[inline]
    pub fn coverage(&self, slot: u32) -> Coverage {
        self.coverages[slot as usize]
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

    /// The slot that each animation shows at `time`. If [any terrain moves](Self::has_animated_parts), every terrain
    /// part comes first, under the number of its slot.
    pub fn frames_at(&self, time: Duration) -> Vec<u32> {
        self.animations.frames_at(self.rows, time)
    }
}

fn coverage(texels: &[[u8; 4]]) -> Coverage {
    match texels.iter().fold((u8::MAX, 0), |(least, most), texel| (least.min(texel[3]), most.max(texel[3]))) {
        (_, 0) => Coverage::Clear,
        (u8::MAX, _) => Coverage::Opaque,
        _ => Coverage::Partial,
    }
}

/// Where each slot's image comes from.
struct Sources {
    art: Art,
    first_tile_slot: u32,
    /// The tile number in each slot from `first_tile_slot` on.
    numbers: Vec<u32>,
}

impl Sources {
    fn slot_count(&self) -> u32 {
        self.first_tile_slot + self.numbers.len() as u32
    }

    fn image(&self, slot: u32, space: ColorSpace) -> FloatImage {
        let number = slot.checked_sub(self.first_tile_slot).map(|nth| self.numbers[nth as usize]);
        match number.and_then(|number| Some(self.art.tileset_of(number)?.pixels(number))) {
            Some((image, corner, size)) => FloatImage::cut(image, corner, size, space),
            None => self.art.part(slot, space),
        }
    }

    fn mips(&self, space: ColorSpace) -> Vec<AtlasLevel> {
        const SLOTS_PER_TASK: usize = 64;
        let count = self.slot_count() as usize;
        let blank =
            |size: UVec2| AtlasLevel { size, texels: vec![[0; 4]; count * size.element_product() as usize] };
        let mut mips: Vec<AtlasLevel> =
            mip_rects(self.art.geometry.size).map(|level| blank(level.size)).collect();

        let mut tasks: Vec<Vec<_>> = Vec::new();
        tasks.resize_with((count - 1).div_ceil(SLOTS_PER_TASK), Vec::new);
        for AtlasLevel { size, texels } in &mut mips {
            let length = size.element_product() as usize;
            for (task, texels) in tasks.iter_mut().zip(texels[length..].chunks_mut(SLOTS_PER_TASK * length)) {
                task.push(texels.chunks_mut(length));
            }
        }
        tasks.into_par_iter().enumerate().for_each(|(task, mut levels)| {
            for slot in (1 + task * SLOTS_PER_TASK..count).take(SLOTS_PER_TASK) {
                let (full, mut slots) =
                    (self.image(slot as u32, space), levels.iter_mut().filter_map(Iterator::next));
                let mut store = |level: &FloatImage| {
                    let out = slots.next().into_iter().flatten();
                    out.zip(&level.pixels).for_each(|(out, &pixel)| *out = texel(pixel, space));
                };
                store(&full);
                smaller_levels(full.size, |at| full.at(at)).for_each(|level| store(&level));
            }
        });
        mips
    }
}
