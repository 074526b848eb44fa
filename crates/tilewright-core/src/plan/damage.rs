//! Which blocks of a fused run have changed since the last frame, and which are empty, opaque or hidden.
//!
//! It compares hashes of what each block shows, so it keeps no cells alive, and an edit costs the sectors of its chunk.

use std::hash::BuildHasher;
use std::time::Duration;

use glam::Vec4;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::block_set::BLOCK_SHIFT;
use super::fused::offset_between;
use super::sector::{SECTOR_SHIFT, SectorLayer};
use super::{BlockSet, FusedRun, LayerView, Stamp};
use crate::basics::area::Area;

/// Follows one fused run from frame to frame.
#[derive(Default)]
pub struct DamageTracker {
    /// A hash of all that changes the whole picture.
    key: u64,
    time: Duration,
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

    /// Moves on to these `texels` of `run` at `time`, and says whether any block has changed or is new to it.
    pub fn update(&mut self, run: &FusedRun, texels: Area, time: Duration) -> bool {
        let (key, wanted) = (key_of(run), texels.blocks(SECTOR_SHIFT));
        if key != self.key {
            *self = Self { key, layers: vec![LayerState::default(); run.layers.len()], ..Self::default() };
        }
        let state = |view: &LayerView| {
            let content = &view.layer.content;
            LayerState { stamps: (content.planes.stamps(), content.objects.stamp()), tint: view.tint }
        };
        let before = std::mem::replace(&mut self.layers, run.layers.iter().map(state).collect());
        self.sectors.retain(|&(x, y), _| wanted.contains(x, y));

        let mut has_changed = false;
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
                if view.tint != before[at].tint {
                    changed |= layer.occupied;
                }
                for &(number, blocks) in layer.animations.iter().filter(|_| time != self.time) {
                    let table = SectorLayer::animation_table(view);
                    if table.frame(number, time) != table.frame(number, self.time) {
                        changed |= blocks;
                    }
                }
                sector.changed |= changed & !sector.opaque;
                sector.shown[at] = layer.occupied & !sector.opaque;
                sector.opaque |= if view.tint.w == 1.0 { layer.opaque } else { 0 };
            }
            has_changed |= sector.changed != 0;
        }
        (self.time, self.texels) = (time, texels);
        has_changed
    }

    /// The blocks whose picture differs from that at the update before, or that were not followed then.
    pub fn changed(&self) -> BlockSet {
        self.blocks(|sector| sector.changed)
    }

    /// The blocks in which the layer at `index` of the run shows.
    pub fn shown(&self, index: usize) -> BlockSet {
        self.blocks(|sector| sector.shown[index])
    }

    /// The blocks in which any layer shows.
    pub fn occupied(&self) -> BlockSet {
        self.blocks(|sector| sector.shown.iter().fold(0, |all, shown| all | shown))
    }

    /// The blocks in which every texel is opaque.
    pub fn opaque(&self) -> BlockSet {
        self.blocks(|sector| sector.opaque)
    }

    fn blocks(&self, mask_of: impl Fn(&Sector) -> u64) -> BlockSet {
        let sectors = self.texels.blocks(SECTOR_SHIFT);
        let masks: Vec<u64> = sectors.points().map(|at| mask_of(&self.sectors[&at])).collect();
        BlockSet::from_fn(self.texels.blocks(BLOCK_SHIFT), |x, y| {
            masks[sectors.index(x >> 3, y >> 3)] >> ((y & 7) * 8 + (x & 7)) & 1 == 1
        })
    }
}

fn key_of(run: &FusedRun) -> u64 {
    let LayerView { map, space, .. } = run.layers[0];
    run.layers.iter().fold(FxBuildHasher.hash_one((map.art.stamp, space, run.level)), |key, view| {
        let layer = view.layer;
        let order = (layer.common.order, layer.y_sorted(), layer.column_sorted(), layer.needs_quads());
        FxBuildHasher.hash_one((key, layer.identity, offset_between(&run.layers[0], view), order))
    })
}
