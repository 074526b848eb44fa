//! A map's colliders in Avian.
//!
//! `chunks` keeps an entity for each piece of them near the bodies, `hooks` drops the contacts that seams and one-way
//! platforms must not make, and `contacts` traces the others back to cells. All three read `edges`.

mod chunks;
mod contacts;
mod edges;
mod hooks;
mod refresh;

use avian2d::prelude::RigidBody;
use bevy::prelude::*;

use self::chunks::ChunkEntities;
pub(crate) use self::chunks::follow_colliders;
pub use self::contacts::{TilemapContact, TilemapContacts};
pub use self::hooks::{DropThrough, TilemapHooks};

/// Gives Avian the colliders that this entity's [`TilemapBarriers`](crate::TilemapBarriers) describe. They follow edits,
/// streamed land and levels from the next frame on. Give Avian the [`TilemapHooks`] too.
///
/// The entity is their `RigidBody`, static unless you give it another, so its `Friction` and `Restitution` count. So do
/// its `CollisionLayers`.
///
/// A map of up to 512x512 cells has colliders all over. A larger one has them within 32 cells of each body that is not
/// static, and of each [`StreamFocus`](crate::StreamFocus). They are outlines: a body that you put inside a wall is not
/// pushed out.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[require(RigidBody::Static, ChunkEntities)]
#[non_exhaustive]
pub struct TilemapPhysics {}

/// On the colliders of one-way platforms. Avian's rays, shape casts and `MoveAndSlide` call no hooks and find them solid, so
/// look for this on what they hit.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TilemapPlatform;
