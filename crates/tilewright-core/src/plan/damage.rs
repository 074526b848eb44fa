//! Which blocks of a fused run have changed since the last frame, and which are empty, opaque or hidden.
//!
//! It compares hashes of what each block shows, so it keeps no cells alive, and an edit costs the sectors of its chunk.

use std::hash::BuildHasher;

use glam::Vec4;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::block_set::BLOCK_SHIFT;
use super::fused::offset_between;
use super::sector::{SECTOR_SHIFT, SectorLayer};
use super::{BlockSet, Clock, FusedRun, LayerView, Stamp};
use crate::basics::area::Area;

/// Follows one fused run from frame to frame.
#[derive(Default)]
pub struct DamageTracker {
    /// A hash of all that changes the whole picture.
    key: u64,
    clock: Clock,
    /// From how many blocks away the run's materials can take a pixel.
    reach: i64,
    /// Whether they may make clear what is opaque.
    fades: bool,
    /// The texels that it follows.
    texels: Area,
    layers: Vec<LayerState>,
    sectors: FxHashMap<(i64, i64), Sector>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct LayerState {
    stamps: ([Stamp; 3], Stamp),
    tint: Vec4,
}

struct Sector {
    layers: Vec<SectorLayer>,
    /// For each layer, the blocks that it occupies and that no layer above hides.
    shown: Vec<u64>,
    opaque: u64,
    changed: u64,
}

impl DamageTracker {
    /// Whether `run` has the same layers, art and level as at the last update.
    pub fn follows(&self, run: &FusedRun) -> bool {
        self.key == key_of(run)
    }

    /// Moves on to these `texels` of `run`, and says whether any block has changed or is new to it.
    pub fn update(&mut self, run: &FusedRun, texels: Area, clock: &Clock) -> bool {
        let (key, reach) = (key_of(run), i64::from(run.layers[0].reach().div_ceil(1 << BLOCK_SHIFT)));
        let wanted = texels.grown(reach << BLOCK_SHIFT, reach << BLOCK_SHIFT).blocks(SECTOR_SHIFT);
        if key != self.key {
            *self = Self { key, layers: vec![LayerState::default(); run.layers.len()], ..Self::default() };
        }
        let state = |view: &LayerView| {
            let content = &view.layer.content;
            LayerState { stamps: (content.planes.stamps(), content.objects.stamp()), tint: view.tint }
        };
        let before = std::mem::replace(&mut self.layers, run.layers.iter().map(state).collect());
        self.sectors.retain(|&(x, y), _| wanted.contains(x, y));

        self.reach = reach;
        let mut materials = run.layers[0].layer.materials().iter();
        self.fades =
            run.has_materials() && materials.any(|material| material.program.shaded_channels == Some(4));

        let (mut has_changed, has_ticked) = (run.has_materials(), *clock != self.clock);
        for (x, y) in wanted.points() {
            let (texels, mut is_new) = (Area::block(x, y, SECTOR_SHIFT), false);
            let sector = self.sectors.entry((x, y)).or_insert_with(|| {
                is_new = true;
                let count = run.layers.len();
                Sector {
                    layers: vec![SectorLayer::EMPTY; count],
                    shown: vec![0; count],
                    opaque: 0,
                    changed: 0,
                }
            });
            (sector.opaque, sector.changed) = (0, if is_new { u64::MAX } else { 0 });
            for (at, view) in run.layers.iter().enumerate().rev() {
                let (layer, mut changed) = (&mut sector.layers[at], 0);
                if is_new || self.layers[at].stamps != before[at].stamps {
                    let signature = view.layer.signature_in(run.pixels_under(view, texels));
                    if signature != layer.signature {
                        let old = std::mem::replace(layer, SectorLayer::new(run, view, texels, signature));
                        changed |= layer.differences(&old);
                    }
                }
                if view.tint != before[at].tint || view.has_materials {
                    changed |= layer.occupied;
                }
                for &(number, blocks) in layer.animations.iter().filter(|_| has_ticked) {
                    let table = SectorLayer::animation_table(view);
                    if table.frame(number, clock) != table.frame(number, &self.clock) {
                        changed |= blocks;
                    }
                }
                sector.changed |= changed & !sector.opaque;
                sector.shown[at] = layer.occupied & !sector.opaque;
                sector.opaque |= if view.tint.w == 1.0 { layer.opaque } else { 0 };
            }
            has_changed |= sector.changed != 0;
        }
        (self.clock, self.texels) = (clock.clone(), texels);
        has_changed
    }

    /// The blocks whose picture differs from that at the update before, or that were not followed then.
    pub fn changed(&self) -> BlockSet {
        self.blocks(true, |sector| sector.changed)
    }

    /// The blocks in which the layer at `index` of the run shows.
    pub fn shown(&self, index: usize) -> BlockSet {
        self.blocks(true, |sector| sector.shown[index])
    }

    /// The blocks in which any layer shows.
    pub fn occupied(&self) -> BlockSet {
        self.blocks(true, |sector| sector.shown.iter().fold(0, |all, shown| all | shown))
    }

    /// The blocks in which every texel is opaque.
    pub fn opaque(&self) -> BlockSet {
        self.blocks(false, |sector| if self.fades { 0 } else { sector.opaque })
    }

    /// The blocks in the masks. Within the materials' reach, it spreads those that are a `member`, or those that are not.
    fn blocks(&self, member: bool, mask_of: impl Fn(&Sector) -> u64) -> BlockSet {
        let (blocks, reach) = (self.texels.blocks(BLOCK_SHIFT), self.reach);
        let sectors = blocks.grown(reach, reach).blocks(SECTOR_SHIFT - BLOCK_SHIFT);
        let masks: Vec<u64> = sectors.points().map(|at| mask_of(&self.sectors[&at])).collect();
        let has =
            |(x, y): (i64, i64)| masks[sectors.index(x >> 3, y >> 3)] >> ((y & 7) * 8 + (x & 7)) & 1 == 1;
        BlockSet::from_fn(blocks, |x, y| match reach {
            0 => has((x, y)),
            _ => Area::new(x, y, 1, 1).grown(reach, reach).points().any(|at| has(at) == member) == member,
        })
    }
}

fn key_of(run: &FusedRun) -> u64 {
    let LayerView { map, space, .. } = run.layers[0];
    run.layers.iter().fold(FxBuildHasher.hash_one((map.art.stamp, space, run.level)), |key, view| {
        let layer = view.layer;
        let order = (layer.common.order, layer.y_sorted(), layer.column_sorted(), layer.needs_quads());
        let order = (order, view.has_materials, view.reach());
        FxBuildHasher.hash_one((key, layer.identity, offset_between(&run.layers[0], view), order))
    })
}
