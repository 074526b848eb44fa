//! A map's file as each contender's own loader shows it, with the map's middle halfway along the pan.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_ecs_ldtk::prelude::{LdtkProject, LdtkSettings, LdtkWorldBundle, LevelBackground, LevelSelection};
use bevy_ecs_tiled::prelude::{TiledMap, TiledMapAsset, TiledMapLayerZOffset};
use bevy_ecs_tilemap::prelude::{TilemapAnchor, TilemapRenderSettings};
use bevy_tilewright::{TilemapAsset, TilemapFile};

use crate::maps::ecs_settings;
use crate::protocol::MapFile;
use crate::{PAN, PAN_FRAMES};

pub fn ours(app: &mut App, file: &MapFile) -> UntypedHandle {
    let handle: Handle<TilemapAsset> = load(app, file);
    app.world_mut().spawn((TilemapFile::new(handle.clone()), Anchor::BOTTOM_LEFT, bottom_left(file)));
    handle.untyped()
}

/// With any anchor but one at the bottom, it would misplace tall tiles.
pub fn ecs_tiled(app: &mut App, file: &MapFile, chunk_side: u32) -> UntypedHandle {
    let handle: Handle<TiledMapAsset> = load(app, file);
    let settings = (TilemapAnchor::BottomLeft, TiledMapLayerZOffset(1.0), ecs_settings(chunk_side));
    app.world_mut().spawn((TiledMap(handle.clone()), settings, bottom_left(file)));
    handle.untyped()
}

/// It draws no background, as we draw none.
pub fn ecs_ldtk(app: &mut App, file: &MapFile, chunk_side: u32) -> UntypedHandle {
    let handle: Handle<LdtkProject> = load(app, file);
    let set_chunk_side =
        move |mut layers: Query<&mut TilemapRenderSettings, Added<TilemapRenderSettings>>| {
            layers.iter_mut().for_each(|mut settings| *settings = ecs_settings(chunk_side));
        };
    app.insert_resource(LdtkSettings { level_background: LevelBackground::Nonexistent, ..default() })
        .insert_resource(LevelSelection::index(0))
        .add_systems(PostUpdate, set_chunk_side);
    let ldtk_handle = handle.clone().into();
    app.world_mut().spawn(LdtkWorldBundle { ldtk_handle, transform: bottom_left(file), ..default() });
    handle.untyped()
}

fn load<A: Asset>(app: &App, file: &MapFile) -> Handle<A> {
    app.world().resource::<AssetServer>().load(file.path.clone())
}

fn bottom_left(file: &MapFile) -> Transform {
    let corner = PAN * (PAN_FRAMES / 2) as f32 - (UVec2::from(file.pixels) / 2).as_vec2();
    Transform::from_translation(corner.extend(0.0))
}
