//! Making Avian look at a collider's contacts again, when nothing has moved.

use avian2d::dynamics::solver::islands::WakeBody;
use avian2d::prelude::*;
use bevy::prelude::*;

/// Avian lets a body sleep on when the ground goes from under it, and from 0.8 keeps the contacts of one that lies still.
pub(super) fn refresh_contacts(world: &mut World, collider: Entity) {
    let Some(graph) = world.get_resource::<ContactGraph>() else { return };
    let pairs =
        graph.contact_pairs_with(collider).map(|it| ([it.collider1, it.collider2], [it.body1, it.body2]));
    for (colliders, bodies) in Vec::from_iter(pairs) {
        crate::version::forget_recycled_contacts(&mut world.resource_mut(), colliders);
        for body in bodies.into_iter().flatten() {
            if world.get::<Sleeping>(body).is_some() {
                // It fails only for what is no body.
                _ = WakeBody(body).apply(world);
            }
        }
    }
}
