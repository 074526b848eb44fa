//! Tile worlds of any size in Bevy 0.19, from Tiled, LDtk or code. A map is one entity.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_tilewright::{TilemapFile, TilewrightPlugin};
//!
//! fn setup(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn(Camera2d);
//!     commands.spawn(TilemapFile::new(assets.load("island.tmx")));
//! }
//!
//! App::new().add_plugins((DefaultPlugins, TilewrightPlugin::default())).add_systems(Startup, setup).run();
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | Load a map, and reload it when its files change | [`TilemapFile`], [`TilemapAsset`] |
//! | Make one in code, edit cells, and convert between the world and cells | [`Tilemap`], [`TilemapCursor`] |
//! | Give objects their behaviour | [`TilemapObject`] |
//! | Walk behind trees | [`YSort`] |
//! | Draw thousands of sprites in one batch | [`TilemapSprites`], [`to_tilewright_image`] |
//! | Stream an endless world | [`StreamFocus`], [`TilemapStreamer`], [`TilemapStreamed`] |
//!
//! The map's own types are those of [`tilewright`].

mod asset;
mod cursor;
mod image;
mod loader;
mod objects;
mod render;
mod space;
mod streaming;
mod tilemap;
mod y_sort;

use bevy::asset::AssetTrackingSystems;
use bevy::camera::CameraUpdateSystems;
use bevy::prelude::*;
pub use tilewright;
use tilewright::LoadOptions;
use tilewright::wgpu29::Options;

pub use self::asset::{TilemapAsset, TilemapFile};
pub use self::cursor::TilemapCursor;
pub use self::image::to_tilewright_image;
pub use self::objects::TilemapObject;
pub use self::render::TilemapStats;
pub use self::streaming::{StreamFocus, TilemapStreamed, TilemapStreamer};
pub use self::tilemap::{Tilemap, TilemapFilter, TilemapSprites};
pub use self::y_sort::YSort;

/// Loads, streams and draws maps. Add it after Bevy's own plugins.
///
/// It needs Bevy's `AssetPlugin`. Without a renderer, as on a server, it does all but draw.
#[derive(Clone, Debug, Default)]
pub struct TilewrightPlugin {
    options: Options,
    load_options: LoadOptions,
}

impl TilewrightPlugin {
    /// The budgets of the one renderer that draws all maps.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// How every map is loaded. The folder of [`LoadOptions::within`] is an asset path, such as `"mods"`.
    #[must_use]
    pub fn load_options(self, load_options: LoadOptions) -> Self {
        Self { load_options, ..self }
    }
}

impl Plugin for TilewrightPlugin {
    fn build(&self, app: &mut App) {
        let loader = loader::TilemapLoader::new(app, self.load_options.clone());
        app.init_asset::<TilemapAsset>()
            .register_asset_loader(loader)
            .add_observer(asset::forget_shown)
            .add_observer(objects::despawn_with_map)
            .add_systems(
                PreUpdate,
                (asset::show_loaded, objects::follow_maps).chain().after(AssetTrackingSystems),
            )
            .add_systems(
                PostUpdate,
                (
                    (tilemap::follow_anchors, objects::follow_maps)
                        .chain()
                        .before(TransformSystems::Propagate),
                    streaming::stream.after(TransformSystems::Propagate).after(CameraUpdateSystems),
                ),
            );
        render::build(app, &self.options);
    }
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeCompiles;
