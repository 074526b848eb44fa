//! A map's colliders, for games with no physics engine and for those with one.

use bevy::ecs::entity::EntityHashMap;
use bevy::math::{DAffine2, DVec2};
use bevy::prelude::*;
use tilewright::query::{Body, Colliders, Source, SweepOptions};
use tilewright::{Error, MapPoint};

use crate::{Tilemap, TilemapBarriers, TilemapLevel};

/// What is solid in the map on this entity, or in all its loaded levels together, as the frame began. An entity gets it
/// with its [`TilemapBarriers`].
///
/// Its own methods work in the world. It dereferences to the library's [`Colliders`], whose sweeps and rays work in map
/// pixels. With `TilemapPhysics`, leave [`Colliders::changed_chunks`] to that.
#[derive(Component, Clone, Debug, Deref, DerefMut)]
pub struct TilemapColliders {
    #[deref]
    colliders: Colliders,
    /// In the order of the colliders' levels.
    pub(crate) maps: Vec<Entity>,
    world_from_map: DAffine2,
}

impl Default for TilemapColliders {
    fn default() -> Self {
        Self {
            colliders: default(),
            maps: Vec::new(),
            world_from_map: DAffine2::from_scale(DVec2::new(1.0, -1.0)),
        }
    }
}

impl TilemapColliders {
    /// Where a body ends up that moves from a position by `motion`, and slides along what it meets. Its size is in map pixels.
    ///
    /// # Errors
    /// As [`Colliders::sweep`].
    pub fn slide(&mut self, body: Body, from: Vec2, motion: Vec2) -> Result<Vec2, Error> {
        let (from, motion) =
            (self.world_to_map(from), self.world_from_map.inverse().transform_vector2(motion.as_dvec2()));
        let moved = self.colliders.sweep(body, from, motion.into(), &[], SweepOptions::default())?;
        Ok(self.map_to_world(moved.position))
    }

    /// The map's entity, and the cell or object in it, that lie behind a point of a surface. `normal` points out of the
    /// surface, and is zero for a point inside.
    pub fn source_at(&self, point: Vec2, normal: Vec2) -> Option<(Entity, Source)> {
        let normal = self.world_from_map.matrix2.transpose() * normal.as_dvec2();
        self.source_in_map(self.world_to_map(point), normal.into())
    }

    pub(crate) fn source_in_map(&self, point: MapPoint, normal: [f64; 2]) -> Option<(Entity, Source)> {
        let source = self.colliders.source(point, normal)?;
        Some((*self.maps.get(source.level)?, source))
    }

    /// The map pixel at a point of the world.
    pub fn world_to_map(&self, point: Vec2) -> MapPoint {
        let DVec2 { x, y } = self.world_from_map.inverse().transform_point2(point.as_dvec2());
        MapPoint::new(x, y)
    }

    /// Where a map pixel lies in the world.
    pub fn map_to_world(&self, point: MapPoint) -> Vec2 {
        self.world_from_map.transform_point2(DVec2::new(point.x, point.y)).as_vec2()
    }
}

pub(crate) fn follow_maps(
    mut commands: Commands,
    mut holders: Query<(Entity, &mut TilemapColliders, &GlobalTransform)>,
    maps: Query<(Entity, Ref<Tilemap>, Option<&TilemapLevel>)>,
    barriers: Query<(), With<TilemapBarriers>>,
) {
    // A level with barriers of its own still collides together with the others.
    let holder = |map, level: Option<&TilemapLevel>| {
        level.map(|it| it.root).filter(|&it| barriers.contains(it)).unwrap_or(map)
    };
    let mut groups = EntityHashMap::<Vec<_>>::new();
    for map in maps.iter().filter(|(_, tilemap, _)| tilemap.barriers.is_some()) {
        groups.entry(holder(map.0, map.2)).or_default().push(map);
    }
    for (entity, mut colliders, transform) in &mut holders {
        if maps.get(entity).is_ok_and(|(map, _, level)| holder(map, level) != entity) {
            commands.entity(entity).try_remove::<TilemapColliders>();
        }
        let mut held = groups.remove(&entity).unwrap_or_default();
        held.sort_by_key(|(map, _, level)| (level.map(TilemapLevel::index), *map));
        if let Some((_, first, _)) = held.first() {
            colliders.bypass_change_detection().world_from_map = first.world_from_map(transform);
        }
        let entities = Vec::from_iter(held.iter().map(|it| it.0));
        if entities != colliders.maps || held.iter().any(|it| it.1.is_changed()) {
            colliders
                .update(held.iter().filter_map(|(_, tilemap, _)| Some((&***tilemap, tilemap.barriers()?))));
            colliders.maps = entities;
        }
    }
}
