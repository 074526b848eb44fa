//! Where the mouse is in the world.

use std::any::TypeId;

use bevy::camera::visibility::VisibleEntities;
use bevy::camera::{NormalizedRenderTarget, RenderTarget};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use crate::Tilemap;

/// A system parameter that finds the cursor in the world. [`Tilemap::world_to_cell`] then gives its cell.
#[derive(SystemParam)]
pub struct TilemapCursor<'w, 's> {
    cameras: Query<
        'w,
        's,
        (Entity, &'static Camera, &'static RenderTarget, &'static GlobalTransform, &'static VisibleEntities),
    >,
    windows: Query<'w, 's, &'static Window>,
    primary: Query<'w, 's, Entity, With<PrimaryWindow>>,
}

impl TilemapCursor<'_, '_> {
    /// The point under the cursor, in the topmost viewport under it that shows a map.
    pub fn world(&self) -> Option<Vec2> {
        let (_, camera, transform, cursor) = self.topmost()?;
        camera.viewport_to_world_2d(transform, cursor).ok()
    }

    /// The camera of that viewport.
    pub fn camera(&self) -> Option<Entity> {
        self.topmost().map(|(entity, ..)| entity)
    }

    fn topmost(&self) -> Option<(Entity, &Camera, &GlobalTransform, Vec2)> {
        let showing_maps = self.cameras.iter().filter(|(_, camera, .., visible)| {
            camera.is_active && !visible.is_empty(TypeId::of::<Tilemap>())
        });
        let under_cursor = showing_maps.filter_map(|(entity, camera, target, transform, _)| {
            let NormalizedRenderTarget::Window(window) = target.normalize(self.primary.iter().next())? else {
                return None;
            };
            let cursor = self.windows.get(window.entity()).ok()?.cursor_position()?;
            camera.logical_viewport_rect()?.contains(cursor).then_some((entity, camera, transform, cursor))
        });
        under_cursor.max_by_key(|(_, camera, ..)| camera.order)
    }
}
