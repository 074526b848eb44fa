//! Light for the maps that a camera sees.

use bevy::prelude::*;
use tilewright::Lighting;

/// On a camera, lights the maps that it sees and their [sprites](crate::TilemapSprites). Other entities are not lit.
///
/// Lights are placed in map pixels, which [`Tilemap::world_to_map`](crate::Tilemap::world_to_map) gives.
#[derive(Component, Clone, Debug, Deref, DerefMut)]
pub struct TilemapLighting(pub Lighting);
