//! Dropping the contacts that a map's colliders must not make.

use avian2d::prelude::*;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::system::SystemParam;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;

use super::edges::{Edges, Pose};
use super::refresh::refresh_contacts;

/// A body that is this many pixels deep in a one-way platform is on its way through.
const LANDING_DEPTH: f32 = 0.5;
/// The same for one that stands on it already, and may be pressed in by a load.
const STANDING_DEPTH: f32 = 3.0;

/// Makes one-way platforms one-way, and keeps bodies from catching on the seams between colliders. Give it to Avian:
/// `PhysicsPlugins::default().with_collision_hooks::<TilemapHooks>()`.
///
/// Avian takes one set of hooks. If you have your own, make this a field of them and call its `modify_contacts`.
#[derive(SystemParam)]
pub struct TilemapHooks<'w, 's> {
    chunks: Query<'w, 's, (&'static Edges, Pose<'static>)>,
    dropping: Query<'w, 's, (), With<DropThrough>>,
}

/// A body or a collider falls through one-way platforms while it has this.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[component(on_add = let_go)]
pub struct DropThrough;

impl CollisionHooks for TilemapHooks<'_, '_> {
    fn modify_contacts(&self, pair: &mut ContactPair, _: &mut Commands) -> bool {
        let sides = [
            (pair.collider1, 1.0, [Some(pair.collider2), pair.body2]),
            (pair.collider2, -1.0, [Some(pair.collider1), pair.body1]),
        ];
        let ours =
            sides.into_iter().find_map(|(own, sign, other)| Some((self.chunks.get(own).ok()?, sign, other)));
        // A sensor reports whatever it overlaps, from any side.
        let Some(((edges, pose), sign, other)) = ours.filter(|_| pair.generates_constraints()) else {
            return true;
        };
        if edges.is_one_way && other.into_iter().flatten().any(|it| self.dropping.contains(it)) {
            return false;
        }
        let deepest = if pair.is_touching() { STANDING_DEPTH } else { LANDING_DEPTH };
        pair.manifolds.retain_mut(|manifold| {
            let touch =
                manifold.find_deepest_contact().and_then(|it| edges.touch(pose, it, sign * manifold.normal));
            let touch = touch.filter(|it| !edges.is_one_way || it.depth <= deepest);
            touch.map(|it| manifold.normal = sign * it.world_normal(pose)).is_some()
        });
        !pair.manifolds.is_empty()
    }
}

fn let_go(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let of_body = world.get::<RigidBodyColliders>(entity).map(|it| it.iter().collect());
    for collider in of_body.unwrap_or(vec![entity]) {
        world.commands().queue(move |world: &mut World| refresh_contacts(world, collider));
    }
}
