//! An entity for the walls of each chunk of colliders, and one for its platforms.

use avian2d::prelude::*;
use bevy::math::{DVec2, I64Vec2};
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use tilewright::MapPoint;

use super::edges::Edges;
use super::refresh::refresh_contacts;
use super::{TilemapPhysics, TilemapPlatform};
use crate::{StreamFocus, Tilemap, TilemapColliders};

/// The cells along the side of a chunk, which is also how far colliders reach past a body.
const CHUNK_CELLS: f64 = 32.0;
/// A map of up to this many chunks has colliders all over.
const MAX_WHOLE_CHUNKS: f64 = 256.0;

#[derive(Component, Default)]
pub(crate) struct ChunkEntities {
    /// By a chunk's id, and whether they are its platforms.
    by_id: HashMap<([i64; 2], bool), Entity>,
    /// What was last asked for: pairs of a first and a last chunk.
    wanted: HashSet<[I64Vec2; 2]>,
}

type Holder<'a> = (
    Entity,
    &'a mut TilemapColliders,
    &'a mut ChunkEntities,
    Option<Ref<'a, CollisionLayers>>,
    Has<TilemapPhysics>,
);
type Chunk<'a> = (&'a Edges, &'a mut Transform);

pub(crate) fn follow_colliders(
    mut commands: Commands,
    mut holders: Query<Holder>,
    (mut chunks, maps): (Query<Chunk>, Query<&Tilemap>),
    colliders: Query<(&ColliderOf, &ColliderAabb, &GlobalTransform), Without<Edges>>,
    bodies: Query<&RigidBody>,
    focuses: Query<&GlobalTransform, With<StreamFocus>>,
) {
    let point = |place: &GlobalTransform| Rect::from_center_size(place.translation().xy(), Vec2::ZERO);
    let movers = colliders.iter().filter(|(of, ..)| bodies.get(of.body).is_ok_and(|it| !it.is_static()));
    // A new collider has no box until its first step.
    let area = |(_, aabb, place): (_, &ColliderAabb, _)| {
        Some(Rect { min: aabb.min, max: aabb.max }).filter(|it| !it.is_empty()).unwrap_or(point(place))
    };
    let movers = movers.map(area).chain(focuses.iter().map(point));

    for (holder, mut colliders, mut entities, layers, has_physics) in &mut holders {
        let held =
            Vec::from_iter(colliders.maps.iter().filter_map(|&it| maps.get(it).ok()).filter(|_| has_physics));
        let size = held.first().map_or(DVec2::ONE, |it| UVec2::from(it.cell_size()).as_dvec2() * CHUNK_CELLS);
        let wanted = wanted_chunks(&held, &colliders, size, movers.clone());
        let layers_changed = layers.as_ref().is_some_and(Ref::is_changed);
        // If the game has despawned any, all are asked for again.
        let is_whole = entities.by_id.values().all(|&it| chunks.contains(it));
        if !is_whole {
            _ = colliders.changed_chunks(&[]);
        }
        if is_whole && wanted == entities.wanted && !colliders.is_changed() && !layers_changed {
            continue;
        }
        let middle = |chunk: I64Vec2| (chunk.as_dvec2() + 0.5) * size;
        let areas =
            Vec::from_iter(wanted.iter().map(|it| it.map(middle).map(|at| MapPoint::new(at.x, at.y))));
        entities.wanted = wanted;
        let changed = colliders.bypass_change_detection().changed_chunks(&areas).unwrap_or_else(|fault| {
            error_once!("the physics of entity {holder} cannot follow its map: {fault}");
            Vec::new()
        });

        let layers = layers.as_deref().copied().unwrap_or_default();
        let place = |corner| held.first().map_or(Vec3::ZERO, |it| it.map_to_local(corner).extend(0.0));
        entities.by_id.retain(|_, it| chunks.contains(*it));
        for &entity in entities.by_id.values() {
            // An `Anchor` moves the map under its entity.
            if let Ok((edges, mut transform)) = chunks.get_mut(entity) {
                transform.set_if_neq(Transform::from_translation(place(edges.corner)));
            }
            if layers_changed && let Ok(mut entity) = commands.get_entity(entity) {
                entity.try_insert(layers);
            }
        }
        for chunk in changed {
            let corner = chunk.corner();
            for edges in
                [Edges::new(corner, chunk.walls(), false), Edges::new(corner, chunk.platforms(), true)]
            {
                let id = (chunk.id(), edges.is_one_way);
                let old = entities.by_id.remove(&id).and_then(|it| Some((it, chunks.get(it).ok()?.0)));
                if let Some((entity, _)) = old.filter(|(_, old)| **old != edges) {
                    commands.queue(move |world: &mut World| refresh_contacts(world, entity));
                }
                let entity = match (old, edges.collider()) {
                    (Some((entity, old)), _) if *old == edges => entity,
                    (Some((entity, _)), Some(collider)) => {
                        commands.entity(entity).try_insert((edges, collider)).id()
                    }
                    (None, Some(collider)) => {
                        let place = (Transform::from_translation(place(corner)), ChildOf(holder));
                        commands
                            .spawn((edges, collider, layers, ActiveCollisionHooks::MODIFY_CONTACTS, place))
                            .insert_if(TilemapPlatform, || id.1)
                            .id()
                    }
                    (old, None) => {
                        old.into_iter().for_each(|(entity, _)| commands.entity(entity).try_despawn());
                        continue;
                    }
                };
                entities.by_id.insert(id, entity);
            }
        }
    }
}

/// Rectangles of chunks, each as its first and its last. `size` is a chunk's in map pixels.
fn wanted_chunks(
    maps: &[&Tilemap],
    colliders: &TilemapColliders,
    size: DVec2,
    movers: impl Iterator<Item = Rect>,
) -> HashSet<[I64Vec2; 2]> {
    let in_chunks = |at: MapPoint| DVec2::new(at.x, at.y) / size;
    let with_margin =
        |[least, most]: [DVec2; 2], by: f64| [least - by, most + by].map(|it| it.floor().as_i64vec2());
    let extents = maps.iter().filter_map(|map| map.extent()).map(|corners| corners.map(in_chunks));
    let small = extents.filter(|[least, most]| (most - least).element_product() <= MAX_WHOLE_CHUNKS);
    // The walls around a level lie just outside it.
    let mut wanted = Vec::from_iter(small.map(|it| with_margin(it, 1.0 / CHUNK_CELLS)));
    if wanted.len() < maps.len() {
        wanted.extend(movers.filter(|it| it.min.is_finite() && it.max.is_finite()).map(
            |Rect { min, max }| {
                let corners = [min, min.with_x(max.x), min.with_y(max.y), max]
                    .map(|at| in_chunks(colliders.world_to_map(at)));
                with_margin(
                    [DVec2::min, DVec2::max].map(|pick| corners.into_iter().fold(corners[0], pick)),
                    1.0,
                )
            },
        ));
    }
    wanted.into_iter().collect()
}
