//! An entity for each of a map's objects.
//!
//! `follow` brings the entities up to date with the map. Where objects are live, `write_back` does the reverse, and
//! `reload` keeps what it wrote when the file changes.

mod follow;
mod reload;
mod write_back;

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use tilewright::{Id, Layer, LayerId, Object};

pub(crate) use self::follow::follow_maps;
pub(crate) use self::reload::carry_over;
pub(crate) use self::write_back::{move_objects, remove_despawned, write_back_now};

/// One of a map's objects, on a child of the map's entity. It dereferences to the [`Object`], with its class and
/// properties. [Register components](crate::RegisterClass) for its class, or insert your own when it is added.
///
/// The child starts with the object's `Name` and visibility, and a `Transform` at its position, rotation and
/// layer's z. With [live objects](crate::TilewrightPlugin::live_objects), each then follows the other.
///
/// Without, the entity is the game's to move or despawn, and the object and its tile stay as they are. When the map
/// changes or reloads, the objects that differ are despawned and spawned again.
#[derive(Component, Clone, Debug, PartialEq, Deref)]
pub struct TilemapObject {
    #[deref]
    object: Object,
    layer: LayerId,
}

impl TilemapObject {
    /// The layer that holds it.
    pub fn layer(&self) -> LayerId {
        self.layer
    }
}

/// Present if objects follow their entities.
#[derive(Resource)]
pub(crate) struct LiveObjects;

/// Ties a live object's entity to its map, and has what the two last agreed on. Only what differs from that is written,
/// since an `f32` would round an object's position.
#[derive(Component)]
#[component(on_remove = note_despawn)]
pub(crate) struct Link {
    map: Entity,
    /// In the space of the map's entity.
    transform: Transform,
    /// The object's size at a scale of 1.
    size: [f64; 2],
}

/// The entities of a map's objects.
#[derive(Component, Default)]
pub(crate) struct ObjectEntities {
    /// The object layers as the entities last had them, each with its pixel 0,0 in the space of the map's entity.
    layers: Vec<(Layer, Vec3)>,
    /// Files may give several objects one id. The game may have despawned any of the entities.
    by_id: HashMap<Id, Vec<(LayerId, Entity)>>,
    /// The live objects whose entities have gone since the last frame.
    despawned: Vec<(Entity, TilemapObject)>,
    /// Whether the game has inserted another `Tilemap` that the entities have yet to follow.
    pub is_of_another_map: bool,
}

impl ObjectEntities {
    pub fn find(&self, id: &Id) -> Option<Entity> {
        Some(self.by_id.get(id)?.first()?.1)
    }

    /// Gives all the entities, and keeps nothing.
    pub fn forget(&mut self) -> Vec<Entity> {
        std::mem::take(self).by_id.into_values().flatten().map(|(_, entity)| entity).collect()
    }

    fn insert(&mut self, layer: LayerId, id: &Id, entity: Entity) {
        self.by_id.entry(id.clone()).or_default().push((layer, entity));
    }

    /// Takes out the entity with this id that `rank` puts first, of those that it ranks.
    fn take(&mut self, id: &Id, rank: impl Fn(LayerId, Entity) -> Option<u8>) -> Option<Entity> {
        let namesakes = self.by_id.get_mut(id)?;
        let ranked = namesakes.iter().enumerate().filter_map(|(at, it)| Some((rank(it.0, it.1)?, at)));
        let (_, entity) = namesakes.remove(ranked.min()?.1);
        if namesakes.is_empty() {
            self.by_id.remove(id);
        }
        Some(entity)
    }
}

/// The map is changed later, by a system, since it may be on its way out too.
fn note_despawn(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(object) = world.get::<TilemapObject>(entity).cloned() else { return };
    let map = world.get::<Link>(entity).map(|link| link.map);
    if let Some(mut entities) = map.and_then(|map| world.get_mut::<ObjectEntities>(map)) {
        entities.despawned.push((entity, object));
    }
}
