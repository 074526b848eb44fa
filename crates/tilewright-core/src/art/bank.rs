//! Every picture that a map's cells can show, each in a numbered slot with its own mipmaps.
//!
//! Slot 0 is clear. Terrain parts come next, so that their numbers fit 16 bits, and then the tiles.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use glam::UVec2;
use rayon::prelude::*;

use super::Art;
use super::canvas::Canvas;
use super::quarters::Quarters;
use super::terrain::TerrainArt;
use crate::color::{color_of_texel, texel};
use crate::stamp::Stamp;
use crate::{ColorSpace, Tileset};

/// Set in a resolved tile that names an animation instead of a slot.
pub const ANIMATED: u32 = 1 << 28;

/// How much of its cell a picture hides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    /// No pixel shows.
    Clear,
    /// Anything between.
    Partial,
    /// Every pixel is opaque.
    Opaque,
}

/// One level of every slot's mipmaps.
pub struct Mip {
    /// Of one slot, in texels.
    pub size: UVec2,
    /// Premultiplied RGBA, slot after slot.
    texels: Vec<[u8; 4]>,
}

impl Mip {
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

/// A terrain as the junction rules see it.
#[derive(Clone, Copy, Default)]
pub(crate) struct TerrainSlots {
    /// Its place in drawing order, from 1.
    pub rank: u32,
    pub first_slot: u32,
    pub period: UVec2,
}

/// The slot of each frame, and the time at which it ends, in nanoseconds.
struct Animation(Vec<(u32, u128)>);

/// A map's art, ready to draw.
pub struct Bank {
    stamp: Stamp,
    sources: Sources,
    mips: Vec<Mip>,
    covers: Vec<Cover>,
    /// By terrain number. Entry 0 is no terrain.
    pub(crate) terrains: Vec<TerrainSlots>,
    /// Whether any terrain's parts differ from place to place.
    pub(crate) terrain_spans_tiles: bool,
    /// By tile number: its slot, 0 if it is clear, or [`ANIMATED`] and its animation.
    pub(crate) tiles: Vec<u32>,
    animations: Vec<Animation>,
    /// In gamma and in linear light, made on first use.
    quarters: [OnceLock<Quarters>; 2],
}

impl Bank {
    pub(super) fn new(art: &Art) -> Self {
        let mut terrains = vec![TerrainSlots::default()];
        let mut first_tile_slot = 1;
        for terrain in &art.terrains {
            terrains.push(TerrainSlots { rank: 0, first_slot: first_tile_slot, period: terrain.period });
            first_tile_slot += terrain.part_count() as u32;
        }
        let mut order: Vec<usize> = (0..art.terrains.len()).collect();
        order.sort_by_key(|&index| art.terrains[index].priority);
        order.into_iter().zip(1..).for_each(|(index, rank)| terrains[index + 1].rank = rank);

        let sources = Sources {
            size: art.cell_size,
            terrains: terrains[1..].iter().map(|slots| slots.first_slot).zip(art.terrains.clone()).collect(),
            tilesets: art.tilesets.clone(),
            first_tile_slot,
            slot_count: first_tile_slot + art.tile_count(),
        };
        let mips = sources.mips(ColorSpace::Gamma);
        let covers: Vec<Cover> = (0..sources.slot_count).map(|slot| cover(mips[0].slot(slot))).collect();

        let drawn = |slot: u32| if covers[slot as usize] == Cover::Clear { 0 } else { slot };
        let mut tiles: Vec<u32> =
            [0].into_iter().chain(first_tile_slot..sources.slot_count).map(drawn).collect();
        let mut animations = Vec::new();
        for tileset in art.tilesets.iter().map(|tileset| &tileset.0) {
            for (&index, frames) in &tileset.animations {
                tiles[(tileset.first_number + index) as usize] = ANIMATED | animations.len() as u32;
                let ends = frames.iter().scan(0, |end, &(frame, duration)| {
                    *end += duration.as_nanos();
                    Some((first_tile_slot + tileset.first_number - 1 + frame, *end))
                });
                animations.push(Animation(ends.collect()));
            }
        }
        let terrain_spans_tiles = art.terrains.iter().any(|terrain| terrain.period != UVec2::ONE);
        Self {
            stamp: Stamp::fresh(),
            sources,
            mips,
            covers,
            terrains,
            terrain_spans_tiles,
            tiles,
            animations,
            quarters: Default::default(),
        }
    }

    /// Differs between any two banks.
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// The number of slots, the clear one included.
    pub fn slot_count(&self) -> u32 {
        self.sources.slot_count
    }

    /// From the tile's own size down to one texel, averaged as stored sRGB values.
    #[inline]
    pub fn mips(&self) -> &[Mip] {
        &self.mips
    }

    /// The same levels, premultiplied and averaged in linear light and stored on the sRGB curve.
    pub fn linear_mips(&self) -> Vec<Mip> {
        self.sources.mips(ColorSpace::Linear)
    }

    pub(crate) fn quarters(&self, space: ColorSpace) -> &Quarters {
        self.quarters[usize::from(space == ColorSpace::Linear)].get_or_init(|| {
            let quarters = |slot| {
                let pixels = self.sources.picture(slot, space).shrunk(UVec2::splat(2)).pixels;
                std::array::from_fn(|at| pixels[at])
            };
            let slots =
                [Default::default()].into_iter().chain((1..self.slot_count()).map(quarters)).collect();
            Quarters { slots, first_frames: self.frames_at(Duration::ZERO) }
        })
    }

    /// The most stacks of parts that its terrains can form.
    pub fn most_junctions(&self) -> u64 {
        if self.terrain_spans_tiles { u64::MAX } else { (self.terrains.len() as u64).pow(4) - 1 }
    }

    /// How much of its cell a slot hides.
    #[inline]
    pub fn cover(&self, slot: u32) -> Cover {
        self.covers[slot as usize]
    }

    /// The slot that each animation shows at `time`.
    pub fn frames_at(&self, time: Duration) -> Vec<u32> {
        let frame = |Animation(frames): &Animation| {
            let length = frames.last().map_or(0, |&(_, end)| end);
            let Some(elapsed) = time.as_nanos().checked_rem(length) else { return frames[0].0 };
            frames[frames.partition_point(|&(_, end)| end <= elapsed)].0
        };
        self.animations.iter().map(frame).collect()
    }
}

fn cover(texels: &[[u8; 4]]) -> Cover {
    match texels.iter().fold((u8::MAX, 0), |(least, most), texel| (least.min(texel[3]), most.max(texel[3]))) {
        (_, 0) => Cover::Clear,
        (u8::MAX, _) => Cover::Opaque,
        _ => Cover::Partial,
    }
}

/// Where each slot's picture comes from.
struct Sources {
    size: UVec2,
    /// With the slot of each one's first part.
    terrains: Vec<(u32, Arc<TerrainArt>)>,
    tilesets: Vec<Tileset>,
    first_tile_slot: u32,
    slot_count: u32,
}

impl Sources {
    fn picture(&self, slot: u32, space: ColorSpace) -> Canvas {
        if let Some(tile) = slot.checked_sub(self.first_tile_slot) {
            let number = tile + 1;
            let tileset = &self.tilesets[self.tilesets.partition_point(|set| set.last_number() < number)].0;
            return tileset.sheet.tile(number - tileset.first_number, space);
        }
        let (first, terrain) = &self.terrains[self.terrains.partition_point(|&(first, _)| first <= slot) - 1];
        terrain.part(slot - first, self.size, space)
    }

    fn mips(&self, space: ColorSpace) -> Vec<Mip> {
        const SLOTS_TO_A_TASK: usize = 64;
        let sizes =
            std::iter::successors(Some(self.size), |&size| (size != UVec2::ONE).then(|| (size + 1) / 2));
        let blank = |size: UVec2| vec![[0; 4]; self.slot_count as usize * size.element_product() as usize];
        let mut mips: Vec<Mip> = sizes.map(|size| Mip { size, texels: blank(size) }).collect();

        let mut tasks: Vec<Vec<_>> = Vec::new();
        tasks.resize_with((self.slot_count as usize - 1).div_ceil(SLOTS_TO_A_TASK), Vec::new);
        for Mip { size, texels } in &mut mips {
            let length = size.element_product() as usize;
            for (task, texels) in tasks.iter_mut().zip(texels[length..].chunks_mut(SLOTS_TO_A_TASK * length))
            {
                task.push((*size, texels.chunks_mut(length)));
            }
        }
        tasks.into_par_iter().enumerate().for_each(|(task, mut levels)| {
            let first = (1 + task * SLOTS_TO_A_TASK) as u32;
            for slot in (first..self.slot_count).take(SLOTS_TO_A_TASK) {
                let mut picture = self.picture(slot, space);
                for (size, slots) in &mut levels {
                    if *size != picture.size {
                        picture = picture.shrunk(*size);
                    }
                    let out = slots.next().into_iter().flatten();
                    out.zip(&picture.pixels).for_each(|(out, &pixel)| *out = texel(pixel, space));
                }
            }
        });
        mips
    }
}
