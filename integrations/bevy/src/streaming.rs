//! Loading generated land around marked entities.

use bevy::prelude::*;
use bevy::window::RequestRedraw;
use tilewright::{Interest, StreamEvent, Streamer};

use crate::Tilemap;

const DEFAULT_RADIUS: u32 = 128;

/// Keeps the land of every [generated](tilewright::Map::set_generator) map loaded near this entity, and the levels of every
/// [`TilemapLevels`](crate::TilemapLevels).
///
/// By default, the land is what a camera shows and a margin, or 128 cells around anything else. Land that is not loaded
/// is drawn coarsely, and reads as [`NotLoaded`](tilewright::Value::NotLoaded).
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[require(Transform)]
pub struct StreamFocus {
    radius: Option<u32>,
}

impl StreamFocus {
    /// Wants this many cells around the entity, up to 4096. A camera still gets what it shows.
    pub fn from_radius(cells: u32) -> Self {
        Self { radius: Some(cells) }
    }
}

/// The [`Streamer`] of the map on this entity. Each map gets one. Insert your own for other options, and reach it to
/// [pin](Streamer::pin) land.
#[derive(Component, Debug, Default, Deref, DerefMut)]
pub struct TilemapStreamer(pub Streamer);

/// Triggered on a map's entity when a piece of its land loads, unloads or fails.
#[derive(EntityEvent, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TilemapStreamed {
    /// The map's entity.
    pub entity: Entity,
    /// What happened, and to which cells.
    pub change: StreamEvent,
}

pub(crate) fn stream(
    mut commands: Commands,
    mut maps: Query<(Entity, &mut Tilemap, &mut TilemapStreamer, &GlobalTransform)>,
    focuses: Query<(&StreamFocus, &GlobalTransform, Option<&Camera>)>,
    mut redraws: Option<ResMut<Messages<RequestRedraw>>>,
) {
    for (entity, mut tilemap, mut streamer, transform) in &mut maps {
        let mut interests = Vec::new();
        for (focus, place, camera) in focuses.iter().filter(|_| tilemap.generator_id().is_some()) {
            let seen = camera
                .filter(|camera| camera.is_active)
                .and_then(|camera| tilemap.camera(transform, camera, place));
            interests.extend(seen.iter().flat_map(|camera| Interest::view(&tilemap, camera)));
            let radius = focus.radius.or(camera.is_none().then_some(DEFAULT_RADIUS));
            let cell = tilemap.world_to_cell(transform, place.translation().xy());
            interests.extend(cell.zip(radius).map(|(cell, radius)| Interest::around(cell, radius)));
        }
        for change in streamer.update(tilemap.bypass_change_detection(), &interests) {
            match &change {
                StreamEvent::Failed { rect, message, .. } => {
                    warn!("the generator failed for {rect:?}: {message}")
                }
                _ => tilemap.set_changed(),
            }
            commands.trigger(TilemapStreamed { entity, change });
        }
        if let Some(redraws) = redraws.as_mut().filter(|_| streamer.is_loading()) {
            redraws.write(RequestRedraw);
        }
    }
}
