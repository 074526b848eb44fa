//! An entity for each of a map's objects.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use tilewright::{Id, Layer, LayerId, LayerKind, MapPoint, Object};

use crate::Tilemap;

/// One of a map's objects, on a child of the map's entity. It dereferences to the [`Object`], with its class and
/// properties. Observe `On<Add, TilemapObject>` to give it components of your own.
///
/// The child starts with the object's `Name` and visibility, and a `Transform` at its position, rotation and
/// layer's z. After that it is the game's, to move or despawn. When the map changes or reloads, only the objects
/// that differ are despawned and spawned again.
///
/// An object's tile is drawn by its layer, and does not follow the entity. Take the object out with
/// [`remove_object`](tilewright::LayerMut::remove_object), and both go.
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

/// What a map's object layers held when its entities were last brought up to date.
#[derive(Component, Default)]
pub(crate) struct Spawned(Vec<SpawnedLayer>);

impl Spawned {
    pub fn despawn(&mut self, commands: &mut Commands) {
        despawn(commands, self.0.drain(..).flat_map(|old| old.entities));
    }
}

struct SpawnedLayer {
    layer: Layer,
    /// One for each object. The game may have despawned it.
    entities: Vec<Entity>,
    /// The layer's pixel 0,0 in the space of the map's entity.
    corner: Vec3,
}

pub(crate) fn follow_maps(
    mut commands: Commands,
    mut maps: Query<(Entity, &Tilemap, &mut Spawned), Changed<Tilemap>>,
    mut transforms: Query<&mut Transform, With<TilemapObject>>,
) {
    for (parent, tilemap, mut spawned) in &mut maps {
        let mut earlier = std::mem::take(&mut spawned.0);
        for layer in tilemap.layers().iter().filter(|layer| layer.kind() == LayerKind::Objects) {
            let (origin, [x, y]) = (tilemap.origin(), layer.offset());
            let corner = tilemap
                .map_to_local(MapPoint::new(origin.x + x, origin.y + y))
                .extend(tilemap.layer_z(layer.id()));
            let old = earlier.extract_if(.., |old| old.layer.id() == layer.id()).next();
            if let Some(old) = old.as_ref().filter(|old| old.corner != corner) {
                let mut moved = transforms.iter_many_mut(&old.entities);
                while let Some(mut transform) = moved.fetch_next() {
                    transform.translation += corner - old.corner;
                }
            }
            let entities = match old {
                Some(old) if std::ptr::eq(old.layer.objects(), layer.objects()) => old.entities,
                old => exchange(&mut commands, old, layer, |object| {
                    (bundle(object, layer.id(), corner), ChildOf(parent))
                }),
            };
            spawned.0.push(SpawnedLayer { layer: layer.clone(), entities, corner });
        }
        despawn(&mut commands, earlier.into_iter().flat_map(|old| old.entities));
    }
}

pub(crate) fn despawn_with_map(
    removal: On<Remove, Tilemap>,
    mut commands: Commands,
    mut maps: Query<&mut Spawned>,
) {
    if let Ok(mut spawned) = maps.get_mut(removal.entity) {
        spawned.despawn(&mut commands);
    }
}

/// Gives an entity for each object of `layer`: the one in `old` if the object is the same.
fn exchange<B: Bundle>(
    commands: &mut Commands,
    old: Option<SpawnedLayer>,
    layer: &Layer,
    bundle: impl Fn(&Object) -> B,
) -> Vec<Entity> {
    let mut unclaimed = HashMap::<&Id, Vec<(&Object, Entity)>>::new();
    for (object, &entity) in old.iter().flat_map(|old| old.layer.objects().iter().zip(&old.entities)) {
        unclaimed.entry(object.id()).or_default().push((object, entity));
    }
    let mut claim = |object: &Object| {
        let namesakes = unclaimed.get_mut(object.id())?;
        Some(namesakes.swap_remove(namesakes.iter().position(|&(other, _)| other == object)?).1)
    };
    let kept: Vec<_> = layer.objects().iter().map(&mut claim).collect();
    // First, so that the game's observers never see both versions of an object.
    despawn(commands, unclaimed.into_values().flatten().map(|(_, entity)| entity));
    let entity =
        |(kept, object): (Option<Entity>, _)| kept.unwrap_or_else(|| commands.spawn(bundle(object)).id());
    kept.into_iter().zip(layer.objects()).map(entity).collect()
}

fn bundle(object: &Object, layer: LayerId, corner: Vec3) -> impl Bundle + use<> {
    let MapPoint { x, y } = object.position();
    (
        Name::new(if object.name().is_empty() { object.class() } else { object.name() }.to_owned()),
        Transform::from_translation(corner + Vec3::new(x as f32, -y as f32, 0.0))
            .with_rotation(Quat::from_rotation_z(-object.rotation() as f32)),
        if object.visible() { Visibility::Inherited } else { Visibility::Hidden },
        TilemapObject { object: object.clone(), layer },
    )
}

fn despawn(commands: &mut Commands, entities: impl Iterator<Item = Entity>) {
    for entity in entities {
        if let Ok(mut entity) = commands.get_entity(entity) {
            entity.try_despawn();
        }
    }
}
