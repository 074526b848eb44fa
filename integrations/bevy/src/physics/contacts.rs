//! From Avian's contacts back to cells.

use avian2d::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use tilewright::{Cell, Id, LayerId, MapPoint};

use super::edges::{Edges, Pose};
use crate::TilemapColliders;

/// Avian also lists what a body is about to touch. That counts only within this many pixels.
const TOUCHING_GAP: f32 = 0.25;
/// A contact that is further from every edge was with one that an edit has since removed.
const MOST_STRAY: f32 = 1.0;

/// A system parameter that tells what a collider touches of the maps.
#[derive(SystemParam)]
pub struct TilemapContacts<'w, 's> {
    graph: Res<'w, ContactGraph>,
    chunks: Query<'w, 's, (&'static Edges, Pose<'static>, &'static ChildOf)>,
    colliders: Query<'w, 's, &'static TilemapColliders>,
}

/// A place where a collider touches a map.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TilemapContact {
    /// The entity with the [`Tilemap`](crate::Tilemap).
    pub map: Entity,
    /// The layer, unless the cell blocks for being empty or not loaded.
    pub layer: Option<LayerId>,
    /// The cell in that layer.
    pub cell: Option<Cell>,
    /// The object, if it is no cell.
    pub object: Option<Id>,
    /// Where it is in the world.
    pub point: Vec2,
    /// The unit vector that points out of the map's surface: up, for a floor.
    pub normal: Vec2,
    /// Whether it is a one-way platform.
    pub is_one_way: bool,
}

impl TilemapContacts<'_, '_> {
    /// What `collider` touched as the latest step of physics began. A box on a floor has a contact at each of
    /// its two corners. What lies outside every level gives none.
    pub fn of(&self, collider: Entity) -> Vec<TilemapContact> {
        let mut contacts = Vec::new();
        for pair in self.graph.contact_pairs_with(collider) {
            let (chunk, sign) =
                if pair.collider1 == collider { (pair.collider2, -1.0) } else { (pair.collider1, 1.0) };
            let Ok((edges, pose, child_of)) = self.chunks.get(chunk) else { continue };
            let Ok(colliders) = self.colliders.get(child_of.parent()) else { continue };
            let points =
                pair.manifolds.iter().flat_map(|it| it.points.iter().map(|point| (point, sign * it.normal)));
            for (point, normal) in points {
                let Some(touch) = edges
                    .touch(pose, point, normal)
                    .filter(|it| it.depth >= -TOUCHING_GAP && it.stray <= MOST_STRAY)
                else {
                    continue;
                };
                let at = MapPoint::new(
                    edges.corner.x + f64::from(touch.point.x),
                    edges.corner.y - f64::from(touch.point.y),
                );
                let outwards = [touch.normal.x, -touch.normal.y].map(f64::from);
                contacts.extend(colliders.source_in_map(at, outwards).map(|(map, source)| TilemapContact {
                    map,
                    layer: source.layer,
                    cell: source.cell,
                    object: source.object,
                    point: colliders.map_to_world(at),
                    normal,
                    is_one_way: edges.is_one_way,
                }));
            }
        }
        contacts
    }
}
