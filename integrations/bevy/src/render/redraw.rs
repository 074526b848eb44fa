//! An app that draws only on demand would stop at a coarse picture, unless it is asked for more frames.

use bevy::prelude::*;
use bevy::window::RequestRedraw;

use super::TilemapStats;
use crate::Tilemap;

/// With pipelined rendering, a frame's stats come this many updates after it.
const STATS_LAG: u8 = 2;

#[derive(Default)]
pub(super) struct RedrawState {
    /// Compared by value: a game that writes the same transform in each frame must still come to rest.
    transforms: Vec<GlobalTransform>,
    projections: Vec<Mat4>,
    frames_owed: u8,
}

type ChangedMaps = (With<Tilemap>, Or<(Changed<Tilemap>, Changed<InheritedVisibility>)>);

pub(super) fn until_settled(
    mut state: Local<RedrawState>,
    stats: Res<TilemapStats>,
    changed: Query<(), ChangedMaps>,
    maps: Query<&GlobalTransform, With<Tilemap>>,
    cameras: Query<(&GlobalTransform, &Camera), With<Camera2d>>,
    redraws: Option<ResMut<Messages<RequestRedraw>>>,
) {
    let Some(mut redraws) = redraws.filter(|_| !maps.is_empty()) else { return };
    let cameras = || cameras.iter().filter(|(_, camera)| camera.is_active);
    let transforms: Vec<_> = maps.iter().chain(cameras().map(|(transform, _)| transform)).copied().collect();
    let projections: Vec<_> = cameras().map(|(_, camera)| camera.clip_from_view()).collect();
    if !changed.is_empty() || transforms != state.transforms || projections != state.projections {
        *state = RedrawState { transforms, projections, frames_owed: STATS_LAG };
    }
    if state.frames_owed > 0 || stats.get().pages_pending > 0 {
        redraws.write(RequestRedraw);
    }
    state.frames_owed = state.frames_owed.saturating_sub(1);
}
