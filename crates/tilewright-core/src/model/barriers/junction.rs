//! Which pixels of a terrain's display tiles block.

use std::cmp::Reverse;

use glam::{UVec2, Vec2};

use super::parts::barrier_of;
use super::{Barrier, BarrierMap};
use crate::Layer;
use crate::basics::area::Area;
use crate::model::art::terrain::FULL;

/// The most samples along a side of a display tile.
const MAX_SAMPLES: u32 = 64;

/// What decides where a display tile blocks. Equal ones of the same art block alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Junction {
    /// From the top down, each terrain's slot in the atlas, the mask of its corners, and whether it blocks. The slot is
    /// 0 if the terrain has no outline of its own.
    parts: [(u32, u32, bool); 4],
    /// The mask of the corners that lie in the map.
    inside: u32,
}

impl Junction {
    /// Whether it blocks, if it does so everywhere or nowhere.
    pub fn uniform(&self) -> Option<bool> {
        match self.parts.iter().filter(|part| part.2).fold(0, |all, part| all | part.1) {
            0 => Some(false),
            FULL if self.inside == FULL => Some(true),
            _ => None,
        }
    }
}

impl BarrierMap {
    /// The display tiles of a terrain layer in reading order. Terrain blocks if it has the barrier `wanted`.
    pub fn junctions(&self, layer: &Layer, tiles: Area, wanted: Barrier) -> Vec<Junction> {
        let (rules, cells) = (self.barriers.0.classifier.rules_for(layer), layer.cells);
        let pickers = &self.map.art.atlas_data().pickers.terrains;
        let blocks =
            |word| rules.as_ref().and_then(|it| barrier_of(it, word)).is_some_and(|it| it.contains(wanted));
        let needed = tiles.grown(0, 1);
        let words = layer.content.planes.words.to_words(needed);
        let junction = |(x, y): (i64, i64)| {
            let corners = Area::new(x, y, 2, 2).corner_points();
            let inside = mask_of(corners.map(|(x, y)| cells.contains(x, y)));
            if inside == 0 {
                return Junction::default();
            }
            // Past the map's edge the nearest cell repeats.
            let corners = corners.map(|(x, y)| {
                words[needed.index(x.clamp(cells.x0, cells.x1 - 1), y.clamp(cells.y0, cells.y1 - 1))]
            });
            let (mut terrains, mut parts) = (corners, [(0, 0, false); 4]);
            terrains.sort_unstable_by_key(|&word| Reverse(pickers[word as usize].rank));
            let distinct = terrains.chunk_by(|a, b| a == b).map(|same| same[0]).filter(|&word| word != 0);
            for (part, word) in parts.iter_mut().zip(distinct) {
                let (picker, mask) = (&pickers[word as usize], mask_of(corners.map(|other| other == word)));
                // The lowest terrain is drawn whole if no corner is empty.
                let slot =
                    if word == terrains[3] || picker.wang.is_some() { 0 } else { picker.slot(mask, x, y) };
                *part = (slot, mask, blocks(word));
            }
            Junction { parts, inside }
        };
        tiles.points().map(junction).collect()
    }

    /// Whether a display tile blocks at each point of a square lattice along the grid's axes, in reading order. It also
    /// gives the lattice's side, which is a power of two, and the samples to a pixel.
    pub fn sample(&self, junction: &Junction) -> (Vec<bool>, u32, f64) {
        let art = &self.map.art;
        let pixels = art.terrains.first().map_or(2.0, |terrain| terrain.shape.sides().max_element());
        let side = (pixels as u32).next_power_of_two().clamp(2, MAX_SAMPLES);
        let covers = junction.parts.map(|(slot, mask, _)| art.part_cover(slot, mask));
        let is_whole = junction.parts.iter().fold(0, |all, part| all | part.1) == FULL;
        let lowest = junction.parts.iter().rfind(|part| part.1 != 0).filter(|_| is_whole);
        let blocks = |nth: u32| {
            let within = (UVec2::new(nth % side, nth / side).as_vec2() + 0.5) / side as f32;
            let quarter = 1 << within.cmpge(Vec2::splat(0.5)).bitmask();
            let mut parts = junction.parts.iter().zip(&covers);
            let top =
                parts.find(|(part, cover)| cover.as_ref().map_or(part.1 & quarter != 0, |it| it(within)));
            junction.inside & quarter != 0 && top.map(|(part, _)| part).or(lowest).is_some_and(|part| part.2)
        };
        ((0..side * side).map(blocks).collect(), side, f64::from(side) / f64::from(pixels))
    }
}

fn mask_of(corners: [bool; 4]) -> u32 {
    corners.into_iter().zip(0..).map(|(is_set, at)| u32::from(is_set) << at).sum()
}
