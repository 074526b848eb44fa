//! Where layers go among the other items of one camera's phase, and y-sorted entities among their tiles.
//!
//! The phase is sorted again by z and then by a rank. Ranks never run out, as steps of z between two layers would,
//! and the game's transforms stay its own.

use std::ops::Bound::{self, Excluded, Included, Unbounded};

use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::ecs::entity::EntityHashMap;
use bevy::math::FloatOrd;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_phase::{DrawFunctionId, SortedRenderPhase};
use bevy::render::sync_world::MainEntity;
use tilewright::LayerId;
use tilewright::wgpu29::View;

use super::draw::Slot;
use super::extract::{Footing, SceneMap, Sight};
use crate::space::{Lens, box_around};

type Phase = SortedRenderPhase<Transparent2d>;
type Maps = EntityHashMap<SceneMap>;
type ItemKey = (Entity, MainEntity);

/// A layer in view.
#[derive(Clone, Copy)]
struct Sheet {
    map: Entity,
    layer: LayerId,
    z: FloatOrd,
    is_sorted: bool,
}

/// A y-sorted item of the phase.
struct Walker {
    item: ItemKey,
    own_z: FloatOrd,
    /// That of the layer which it joins.
    z: FloatOrd,
    footing: Footing,
    /// How near the front it is among those of its z.
    nearness: f64,
}

/// The sorted layers at one z.
struct Floor {
    z: FloatOrd,
    /// The one whose pixels measure its walkers.
    map: Entity,
    /// What each layer's map covers of the world, unless it is endless.
    grounds: Vec<Option<Rect>>,
}

impl Floor {
    fn all(sheets: &[Sheet], maps: &Maps) -> Vec<Self> {
        let sorted: Vec<&Sheet> = sheets.iter().filter(|sheet| sheet.is_sorted).collect();
        let ground = |sheet: &&Sheet| {
            let SceneMap { tilemap, transform, .. } = &maps[&sheet.map];
            Some(box_around(tilemap.extent()?, |corner| tilemap.map_to_world(transform, corner)))
        };
        let floor = |level: &[&Sheet]| Self {
            z: level[0].z,
            map: level[0].map,
            grounds: level.iter().map(ground).collect(),
        };
        sorted.chunk_by(|a, b| a.z == b.z).map(floor).collect()
    }

    fn under(floors: &[Self], base: Vec3) -> Option<&Self> {
        let lacks = |ground: &Option<Rect>| ground.is_some_and(|ground| !ground.contains(base.xy()));
        let is_elsewhere = |floor: &Self| floors.len() > 1 && floor.grounds.iter().all(lacks);
        floors.iter().min_by_key(|floor| (is_elsewhere(floor), FloatOrd((floor.z.0 - base.z).abs())))
    }
}

pub(super) struct Order {
    /// From back to front.
    sheets: Vec<Sheet>,
    /// From back to front.
    walkers: Vec<Walker>,
    /// The z of everything but the maps, rising.
    others: Vec<f32>,
}

impl Order {
    pub fn new(phase: &Phase, sight: &Sight, maps: &Maps, y_sorted: &EntityHashMap<Footing>) -> Self {
        let mut sheets = Vec::new();
        for (&map, shown) in sight.maps.iter().map(|map| (map, &maps[map])) {
            sheets.extend(shown.shown().map(|layer| Sheet {
                map,
                layer: layer.id(),
                z: FloatOrd(shown.z(layer.id())),
                is_sorted: layer.y_sorted(),
            }));
        }
        sheets.sort_by_key(|sheet| sheet.z);
        let floors = Floor::all(&sheets, maps);

        let (mut walkers, mut others) = (Vec::new(), sight.meshes.clone());
        for (&item, Transparent2d { sort_key, .. }) in &phase.items {
            let Some(&footing) = y_sorted.get(&item.1.id()) else {
                others.push(sort_key.0);
                continue;
            };
            let Vec3 { y, z, .. } = footing.base;
            let (z, nearness) = match Floor::under(&floors, footing.base) {
                Some(floor) => (floor.z, base_in(&maps[&floor.map], footing)),
                None => (FloatOrd(z), -f64::from(y)),
            };
            others.push(z.0);
            walkers.push(Walker { item, own_z: *sort_key, z, footing, nearness });
        }
        let within_family = |walker: &Walker| (walker.footing.root, walker.own_z, tie_break(walker.item));
        walkers.sort_by(|a, b| {
            a.z.cmp(&b.z)
                .then(a.nearness.total_cmp(&b.nearness))
                .then(within_family(a).cmp(&within_family(b)))
        });
        others.dedup();
        others.sort_by(f32::total_cmp);
        Self { sheets, walkers, others }
    }

    /// The layers of `map`, not yet split, that have something else between them and the layer below. Maps at its own
    /// z do not count: they are levels that lie side by side.
    pub fn splits(&self, map: &SceneMap, sight: &Sight, maps: &Maps) -> Vec<LayerId> {
        let base = |map: &SceneMap| map.transform.translation().z;
        let is_level = sight
            .maps
            .first()
            .into_iter()
            .chain(sight.maps.last())
            .all(|other| base(&maps[other]) == base(map));
        let has_between = |below: f32, above: f32| {
            let first = self.others.get(self.others.partition_point(|&z| z < below));
            let mut sheets = self.sheets.iter().take_while(|_| !is_level);
            first.is_some_and(|&z| z < above)
                || sheets
                    .any(|sheet| (below..=above).contains(&sheet.z.0) && base(&maps[&sheet.map]) != base(map))
        };
        let pairs = map.tilemap.layers().windows(2).map(|pair| (pair[0].id(), pair[1].id()));
        let apart = pairs.filter(|&(below, above)| {
            !map.splits.contains(&above) && has_between(map.z(below), map.z(above))
        });
        apart.map(|(_, above)| above).collect()
    }

    /// Adds the layers to `phase` and sorts it. Gives what each added item draws.
    pub fn arrange(
        self,
        phase: &mut Phase,
        draw_function: DrawFunctionId,
        maps: &Maps,
        views: &EntityHashMap<View>,
        lens: &Lens,
    ) -> Vec<Slot> {
        let (mut slots, mut places) = (Vec::new(), HashMap::<ItemKey, (FloatOrd, usize)>::new());
        let mut add = |sheet: &Sheet, band: (Bound<f64>, Bound<f64>)| {
            let map = &maps[&sheet.map];
            let depth = lens.depth(&map.transform, map.tilemap.layer_z(sheet.layer));
            let item = Slot::item(slots.len(), sheet.z, draw_function);
            let key = item.entity;
            slots.push(Slot { map: sheet.map, layer: sheet.layer, band, depth });
            phase.add_transient(item);
            key
        };
        let mut place = |item: ItemKey, z: FloatOrd| {
            let rank = places.len();
            places.insert(item, (z, rank));
        };

        let has_walkers = |z: FloatOrd| self.walkers.binary_search_by_key(&z, |walker| walker.z).is_ok();
        let (banded, whole): (Vec<&Sheet>, Vec<&Sheet>) = (self.sheets.iter())
            .filter(|sheet| views.contains_key(&sheet.map))
            .partition(|sheet| sheet.is_sorted && has_walkers(sheet.z));
        whole.into_iter().for_each(|sheet| place(add(sheet, (Unbounded, Unbounded)), sheet.z));
        for walkers in self.walkers.chunk_by(|a, b| a.z == b.z) {
            let z = walkers[0].z;
            // For each layer: where its next band starts, and the first base in that. Walkers that come before
            // that base stay together, so that Bevy can batch them.
            let mut rests: Vec<_> = banded
                .iter()
                .filter(|sheet| sheet.z == z)
                .map(|&sheet| (sheet, Unbounded, Some(f64::NEG_INFINITY)))
                .collect();
            for walker in walkers {
                for (sheet, start, next_base) in &mut rests {
                    let y = base_in(&maps[&sheet.map], walker.footing);
                    if next_base.is_some_and(|base| base <= y) {
                        place(add(sheet, (*start, Included(y))), z);
                        (*start, *next_base) = (Excluded(y), views[&sheet.map].next_base(sheet.layer, y));
                    }
                }
                place(walker.item, z);
            }
            for (sheet, start, _) in rests.into_iter().filter(|(.., next_base)| next_base.is_some()) {
                place(add(sheet, (start, Unbounded)), z);
            }
        }
        phase.items.sort_by_cached_key(|&key, item| {
            (places.get(&key).copied().unwrap_or((item.sort_key, usize::MAX)), tie_break(key))
        });
        slots
    }
}

/// Meshes stay in the phase between frames, and are shuffled as our items leave it. Sprites and text are added anew,
/// in an order that must stand.
fn tie_break((render, main): ItemKey) -> Option<Entity> {
    (render == Entity::PLACEHOLDER).then_some(main.id())
}

/// In map pixels.
fn base_in(map: &SceneMap, footing: Footing) -> f64 {
    map.tilemap.world_to_map(&map.transform, footing.base.xy()).y
}
