//! Every picture that fills one of a map's cells, each in a numbered slot with its own mipmaps.
//!
//! Slot 0 is clear. Terrain parts come next, so that their numbers fit 16 bits, and then the tiles.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use glam::UVec2;
use rayon::prelude::*;

use super::Art;
use super::animation::Animation;
use super::canvas::Canvas;
use super::quarters::Quarters;
use super::terrain::TerrainArt;
use super::terrain::picker::Pickers;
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

/// A map's art, ready to draw.
pub struct Bank {
    stamp: Stamp,
    sources: Sources,
    mips: Vec<Mip>,
    covers: Vec<Cover>,
    pub(crate) pickers: Pickers,
    /// By tile number: its slot, 0 if it is clear or not snug, or [`ANIMATED`] and its animation.
    pub(crate) tiles: Vec<u32>,
    /// By slot, or empty if no terrain is animated.
    parts: Vec<Option<Animation<u32>>>,
    animations: Vec<Animation<u32>>,
    /// In gamma and in linear light, made on first use.
    quarters: [OnceLock<Quarters>; 2],
}

impl Bank {
    pub(super) fn new(art: &Art) -> Self {
        let pickers = Pickers::new(art.slotted_terrains().map(|(slot, terrain)| (slot, &**terrain)));
        let first_tile_slot = 1 + art.terrains.iter().map(|terrain| terrain.part_count() as u32).sum::<u32>();

        let (mut tilesets, mut slots, mut slot_count) = (Vec::new(), vec![0], first_tile_slot);
        for tileset in &art.tilesets {
            if tileset.is_snug() {
                tilesets.push((slot_count, tileset.clone()));
                slots.extend(slot_count..slot_count + tileset.tile_count());
                slot_count += tileset.tile_count();
            }
            slots.resize(tileset.numbers().end as usize, 0);
        }
        let sources = Sources {
            size: art.geometry.size,
            terrains: art.slotted_terrains().map(|(slot, terrain)| (slot, terrain.clone())).collect(),
            tilesets,
            slot_count,
        };
        let mips = sources.mips(ColorSpace::Gamma);
        let mut covers: Vec<Cover> = (0..sources.slot_count).map(|slot| cover(mips[0].slot(slot))).collect();

        let mut parts = Vec::new();
        for (first, terrain) in &sources.terrains {
            for (number, animation) in terrain.animations() {
                let (slot, animation) = ((first + number) as usize, animation.map(|frame| first + frame));
                // A stack is resolved once for all time.
                if animation.frames().any(|&frame| covers[frame as usize] != covers[slot]) {
                    covers[slot] = Cover::Partial;
                }
                parts.resize(first_tile_slot as usize, None);
                parts[slot] = Some(animation);
            }
        }

        let drawn = |&slot: &u32| if covers[slot as usize] == Cover::Clear { 0 } else { slot };
        let mut tiles: Vec<u32> = slots.iter().map(drawn).collect();
        let mut animations = Vec::new();
        for (number, animation) in sources.tilesets.iter().flat_map(|(_, tileset)| tileset.animations()) {
            tiles[number as usize] = ANIMATED | (parts.len() + animations.len()) as u32;
            animations.push(animation.map(|frame| slots[frame as usize]));
        }

        Self {
            stamp: Stamp::fresh(),
            sources,
            mips,
            covers,
            pickers,
            tiles,
            parts,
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
        if self.pickers.vary { u64::MAX } else { (self.pickers.terrains.len() as u64).pow(4) - 1 }
    }

    /// How much of its cell a slot hides.
    #[inline]
    pub fn cover(&self, slot: u32) -> Cover {
        self.covers[slot as usize]
    }

    /// Whether any terrain changes with time.
    #[inline]
    pub fn has_animated_parts(&self) -> bool {
        !self.parts.is_empty()
    }

    #[inline]
    pub(crate) fn is_animated_part(&self, slot: u32) -> bool {
        self.parts.get(slot as usize).is_some_and(Option::is_some)
    }

    /// The slot that each animation shows at `time`. If [any terrain moves](Self::has_animated_parts), every terrain
    /// part comes first, under the number of its slot.
    pub fn frames_at(&self, time: Duration) -> Vec<u32> {
        let parts =
            self.parts.iter().zip(0..).map(|(part, slot)| part.as_ref().map_or(slot, |it| *it.at(time)));
        parts.chain(self.animations.iter().map(|animation| *animation.at(time))).collect()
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
    /// The snug ones, with the slot of each one's first tile.
    tilesets: Vec<(u32, Tileset)>,
    slot_count: u32,
}

impl Sources {
    fn picture(&self, slot: u32, space: ColorSpace) -> Canvas {
        if let Some((first, tileset)) =
            self.tilesets[..self.tilesets.partition_point(|&(first, _)| first <= slot)].last()
        {
            let (image, corner, size) = tileset.pixels(tileset.numbers().start + slot - first);
            return Canvas::cut(image, corner, size, space);
        }
        let (first, terrain) = &self.terrains[self.terrains.partition_point(|&(first, _)| first <= slot) - 1];
        terrain.part(slot - first, space)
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
