//! Where layers go among the other items of one camera's phase, and y-sorted entities among their tiles.
//!
//! The phase is sorted again by z and then by a rank. Ranks never run out, as steps of z between two layers would,
//! and the game's transforms stay its own.

use std::ops::Bound::{self, Excluded, Included, Unbounded};

use crate::gpu::View;
use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::ecs::entity::EntityHashMap;
use bevy::math::FloatOrd;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_phase::{DrawFunctionId, SortedRenderPhase};
use bevy::render::sync_world::MainEntity;
use tilewright::LayerId;

use super::draw::{Content, Slot};
use super::extract::{CameraView, SceneMap, SortAnchor};
use super::sorting_planes::SortingPlanes;
use crate::space::ViewProjection;

type Phase = SortedRenderPhase<Transparent2d>;
type Maps = EntityHashMap<SceneMap>;
type ItemKey = (Entity, MainEntity);

/// A layer in view.
#[derive(Clone, Copy)]
struct VisibleLayer {
    map: Entity,
    layer: LayerId,
    z: FloatOrd,
    is_sorted: bool,
}

/// A y-sorted item of the phase.
struct YSortedItem {
    item: ItemKey,
    own_z: FloatOrd,
    /// The z of the layer that it is sorted into.
    z: FloatOrd,
    anchor: SortAnchor,
    /// How near the front it is among those of its z.
    nearness: f64,
}

pub(super) struct Order {
    /// Sorted from back to front.
    layers: Vec<VisibleLayer>,
    /// Sorted from back to front.
    sorted_items: Vec<YSortedItem>,
    /// The z of everything but the maps, rising.
    others: Vec<f32>,
}

impl Order {
    pub fn new(
        phase: &Phase,
        camera_view: &CameraView,
        maps: &Maps,
        y_sorted: &EntityHashMap<SortAnchor>,
    ) -> Self {
        let mut layers = Vec::new();
        for (&map, shown) in camera_view.maps.iter().map(|map| (map, &maps[map])) {
            layers.extend(shown.shown().map(|layer| VisibleLayer {
                map,
                layer: layer.id(),
                z: FloatOrd(shown.z(layer.id())),
                is_sorted: layer.y_sorted(),
            }));
        }
        layers.sort_by_key(|visible| visible.z);
        let mut planes = SortingPlanes::new(camera_view, maps);

        let (mut sorted_items, mut others) = (Vec::new(), camera_view.meshes.clone());
        for (&item, Transparent2d { sort_key, .. }) in &phase.items {
            let Some(&anchor) = y_sorted.get(&item.1.id()) else {
                others.push(sort_key.0);
                continue;
            };
            let Vec3 { y, z, .. } = anchor.base;
            let (z, nearness) = match planes.joined_by(anchor) {
                Some((z, map)) => (z, base_in(&maps[&map], anchor)),
                None => (FloatOrd(z), -f64::from(y)),
            };
            others.push(z.0);
            sorted_items.push(YSortedItem { item, own_z: *sort_key, z, anchor, nearness });
        }
        let within_family = |sorted_item: &YSortedItem| {
            (sorted_item.anchor.root, sorted_item.own_z, tie_break(sorted_item.item))
        };
        sorted_items.sort_by(|a, b| {
            a.z.cmp(&b.z)
                .then(a.nearness.total_cmp(&b.nearness))
                .then(within_family(a).cmp(&within_family(b)))
        });
        others.dedup();
        others.sort_by(f32::total_cmp);
        Self { layers, sorted_items, others }
    }

    /// The layers of `map`, not yet split, that have something else between them and the layer below. Maps at its own
    /// z do not count: they are levels that lie side by side.
    pub fn splits(&self, map: &SceneMap, camera_view: &CameraView, maps: &Maps) -> Vec<LayerId> {
        let base = SceneMap::base_z;
        let is_level = camera_view
            .maps
            .first()
            .into_iter()
            .chain(camera_view.maps.last())
            .all(|other| base(&maps[other]) == base(map));
        let has_between = |below: f32, above: f32| {
            let first = self.others.get(self.others.partition_point(|&z| z < below));
            let mut layers = self.layers.iter().take_while(|_| !is_level);
            first.is_some_and(|&z| z < above)
                || layers.any(|visible| {
                    (below..=above).contains(&visible.z.0) && base(&maps[&visible.map]) != base(map)
                })
        };
        let pairs = map.tilemap.layers().windows(2).map(|pair| (pair[0].id(), pair[1].id()));
        let apart = pairs.filter(|&(below, above)| {
            !map.splits.contains(&above) && has_between(map.z(below), map.z(above))
        });
        apart.map(|(_, above)| above).collect()
    }

    /// The layers of `map` that are drawn in bands, around y-sorted items.
    pub fn banded_layers(&self, map: Entity) -> impl Iterator<Item = LayerId> {
        self.layers
            .iter()
            .filter(move |visible| visible.map == map && self.is_banded(visible))
            .map(|it| it.layer)
    }

    fn is_banded(&self, visible: &VisibleLayer) -> bool {
        visible.is_sorted && self.sorted_items.binary_search_by_key(&visible.z, |item| item.z).is_ok()
    }

    /// Adds the layers to `phase` and sorts it. Gives what each added item draws.
    pub fn arrange(
        self,
        phase: &mut Phase,
        draw_function: DrawFunctionId,
        maps: &Maps,
        views: &EntityHashMap<View>,
        projection: &ViewProjection,
    ) -> Vec<Slot> {
        let (mut slots, mut ranks) = (Vec::new(), HashMap::<ItemKey, (FloatOrd, usize)>::new());
        let mut add = |visible: &VisibleLayer, band: (Bound<f64>, Bound<f64>)| {
            let map = &maps[&visible.map];
            let depth = projection.depth(&map.transform, map.tilemap.layer_z(visible.layer));
            let item = Slot::item(slots.len(), visible.z, draw_function);
            let key = item.entity;
            let content = match band {
                (Unbounded, Unbounded) => Content::Layers(visible.layer, visible.layer),
                _ => Content::Band(visible.layer, band),
            };
            slots.push(Slot { map: visible.map, content, depth });
            phase.add_transient(item);
            key
        };
        let mut set_rank = |item: ItemKey, z: FloatOrd| {
            let rank = ranks.len();
            ranks.insert(item, (z, rank));
        };

        let (banded, whole): (Vec<&VisibleLayer>, Vec<&VisibleLayer>) = (self.layers.iter())
            .filter(|visible| views.contains_key(&visible.map))
            .partition(|visible| self.is_banded(visible));
        whole.into_iter().for_each(|visible| set_rank(add(visible, (Unbounded, Unbounded)), visible.z));
        for sorted_items in self.sorted_items.chunk_by(|a, b| a.z == b.z) {
            let z = sorted_items[0].z;
            // For each layer: where its next band starts, and the first base in that. Items that come before
            // that base stay together, so that Bevy can batch them.
            let mut rests: Vec<_> = banded
                .iter()
                .filter(|visible| visible.z == z)
                .map(|&visible| (visible, Unbounded, Some(f64::NEG_INFINITY)))
                .collect();
            for sorted_item in sorted_items {
                for (visible, start, next_base) in &mut rests {
                    let y = base_in(&maps[&visible.map], sorted_item.anchor);
                    if next_base.is_some_and(|base| base <= y) {
                        set_rank(add(visible, (*start, Included(y))), z);
                        (*start, *next_base) = (Excluded(y), views[&visible.map].next_base(visible.layer, y));
                    }
                }
                set_rank(sorted_item.item, z);
            }
            for (visible, start, _) in rests.into_iter().filter(|(.., next_base)| next_base.is_some()) {
                set_rank(add(visible, (start, Unbounded)), z);
            }
        }
        phase.items.sort_by_cached_key(|&key, item| {
            (ranks.get(&key).copied().unwrap_or((item.sort_key, usize::MAX)), tie_break(key))
        });
        slots
    }
}

/// Bevy keeps the z that a mesh had when it entered the phase, so a sprite could never move to another layer.
pub(super) fn refresh_sort_keys(phase: &mut Phase, camera_view: &CameraView) {
    for &(sprite, z) in &camera_view.mesh_sprites {
        if let Some(item) = phase.items.get_mut(&(Entity::PLACEHOLDER, MainEntity::from(sprite))) {
            item.sort_key = FloatOrd(z);
        }
    }
}

/// Meshes stay in the phase between frames, and are shuffled as our items leave it. Other items are added anew, in an
/// order that must stand.
fn tie_break((render, main): ItemKey) -> Option<Entity> {
    (render == Entity::PLACEHOLDER).then_some(main.id())
}

/// The y of an anchor in a map's pixels.
fn base_in(map: &SceneMap, anchor: SortAnchor) -> f64 {
    map.tilemap.world_to_map(&map.transform, anchor.base.xy()).y
}
