//! The components of a map's entity.

use std::sync::atomic::{AtomicU64, Ordering};

use bevy::camera::visibility::{VisibilityClass, add_visibility_class};
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use tilewright::{Barriers, Filter, Layer, LayerId, Level, Map, MapPoint, Sprites};

use crate::classes::{self, ClassEntities};
use crate::objects::ObjectEntities;
use crate::{TilemapStreamer, edits};

/// A map in the world. It dereferences to its [`Map`], and what a system changes there shows in the same frame.
///
/// A map pixel is one unit of the entity's space. Map pixel 0,0 lies on the entity, and rows go down from it. With
/// an [`Anchor`], that point of a bounded map lies on the entity instead.
///
/// Each layer lies at [its own z](Self::layer_z). `Visibility` and `RenderLayers` work as they do for a sprite.
#[derive(Component, Clone, Debug, Deref, DerefMut)]
#[require(Transform, Visibility, VisibilityClass, TilemapStreamer, ObjectEntities, ClassEntities)]
#[component(on_add = add_visibility_class::<Tilemap>, on_insert = inserted, on_remove = removed)]
pub struct Tilemap {
    #[deref]
    map: Map,
    /// The map pixel that lies on the entity.
    pub(crate) pivot: MapPoint,
    /// The z of the lowest layer.
    pub(crate) base_z: f32,
    /// Tells this map from any that its entity had before.
    pub(crate) serial: u64,
    pub(crate) barriers: Option<Barriers>,
}

impl Tilemap {
    /// Shows `map`.
    pub fn new(map: Map) -> Self {
        Self { map, pivot: MapPoint::default(), base_z: 0.0, serial: next_serial(), barriers: None }
    }

    pub(crate) fn of_level(map: Map, level: &Level, depth_step: u32) -> Self {
        Self { base_z: level.depth() as f32 * depth_step as f32, ..Self::new(map) }
    }

    /// What its [`TilemapBarriers`](crate::TilemapBarriers) come to for this map, as for finding paths.
    pub fn barriers(&self) -> Option<&Barriers> {
        self.barriers.as_ref()
    }

    /// The z of a layer in the entity's space: 0 for the lowest, 1 for the next, and so on. What lies at the same
    /// z is drawn over it. A level's [depth](crate::TilemapFile::with_depth_step) adds to it.
    pub fn layer_z(&self, layer: LayerId) -> f32 {
        let added_before = || self.layers().iter().filter(|other| other.id() < layer).count();
        self.base_z + self.layer_position(layer).unwrap_or_else(added_before) as f32
    }

    /// Where a layer's pixel 0,0 lies in the entity's space.
    pub(crate) fn layer_corner(&self, layer: &Layer) -> Vec3 {
        let (origin, [x, y]) = (self.origin(), layer.offset());
        self.map_to_local(MapPoint::new(origin.x + x, origin.y + y)).extend(self.layer_z(layer.id()))
    }

    fn pivot_for(&self, anchor: Option<&Anchor>) -> MapPoint {
        let Some((anchor, [least, most])) = anchor.zip(self.extent()) else { return MapPoint::default() };
        let between = |from: f64, to: f64, share: f32| from + (to - from) * f64::from(share);
        MapPoint::new(between(least.x, most.x, 0.5 + anchor.x), between(least.y, most.y, 0.5 - anchor.y))
    }
}

/// How the map on this entity is sampled when it is magnified. Without one, it is [`Filter::Nearest`].
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TilemapFilter(pub Filter);

/// Sprites that are drawn with the map on this entity, in one batch to a layer and with no entity each. Their
/// positions are in map pixels, and their animations follow Bevy's virtual time, as the map's do.
#[derive(Component, Clone, Debug, Default, Deref, DerefMut)]
pub struct TilemapSprites(pub Sprites);

fn inserted(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut entities) = world.get_mut::<ObjectEntities>(entity) {
        entities.is_of_another_map = true;
    }
    // At once, so that conversions are right in the observers of the insertion too.
    let anchor = world.get::<Anchor>(entity).copied();
    if let Some(mut tilemap) = world.get_mut::<Tilemap>(entity) {
        (tilemap.pivot, tilemap.serial) = (tilemap.pivot_for(anchor.as_ref()), next_serial());
    }
}

fn next_serial() -> u64 {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    COUNT.fetch_add(1, Ordering::Relaxed)
}

fn removed(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    edits::keep(&mut world, entity);
    forget_entities(world, entity);
}

/// Despawns the entities of a map's objects, tiles and layers, so that its next `Tilemap` gets new ones. The lists are
/// read at once, since the map's entity may be gone when commands run.
pub(crate) fn forget_entities(mut world: DeferredWorld, map: Entity) {
    let objects = world.get_mut::<ObjectEntities>(map).map(|mut it| it.forget());
    let others = world.get_mut::<ClassEntities>(map).map(|mut it| it.forget());
    world.commands().queue(move |world: &mut World| {
        objects.into_iter().chain(others).flatten().for_each(|entity| _ = world.try_despawn(entity));
        classes::remove_components(world, map);
    });
}

pub(crate) fn follow_anchors(mut maps: Query<(&mut Tilemap, Option<&Anchor>)>) {
    for (mut tilemap, anchor) in &mut maps {
        let pivot = tilemap.pivot_for(anchor);
        if pivot != tilemap.pivot {
            tilemap.pivot = pivot;
        }
    }
}
