//! Tile worlds of any size in Bevy, from Tiled, LDtk or code. A map is one entity.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_tilewright::prelude::*;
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
//! | Load a project's levels around the player | [`TilemapLevels`], [`StreamFocus`] |
//! | Make one in code, edit cells, and convert between the world and cells | [`Tilemap`], [`TilemapCursor`] |
//! | Save and load what the player has changed | [`SaveEdits`] |
//! | Give objects their behaviour | [`RegisterClass`], [`TilemapObject`], [`TilewrightPlugin::live_objects`] |
//! | Collide | [`TilemapBarriers`], and `TilemapColliders` or with the feature `avian2d` `TilemapPhysics` |
//! | Walk behind trees | [`YSort`] |
//! | Dig, with tiles that follow | [`TilemapRules`] |
//! | Light a map, with shadows | [`TilemapLighting`], [`TilemapLight`] |
//! | Hide what has not been seen | `TilemapFog`, `FogViewer` |
//! | Ripple water, or fade a roof | [`TilemapMaterials`] |
//! | Leave layers out of a minimap | [`HiddenLayers`] |
//! | Draw thousands of sprites in one batch | [`TilemapSprites`], [`to_tilewright_image`] |
//! | Stream an endless world | [`StreamFocus`], [`TilemapStreamer`], [`TilemapStreamed`] |
//!
//! The map's own types are those of [`tilewright`].

mod asset;
mod background;
mod classes;
#[cfg(feature = "query")]
mod colliders;
mod cursor;
mod edits;
#[cfg(feature = "query")]
mod fog;
mod hidden_layers;
mod image;
mod levels;
mod lighting;
mod loader;
mod objects;
#[cfg(feature = "avian2d")]
mod physics;
pub mod prelude;
mod render;
mod settings;
mod space;
mod streaming;
mod tilemap;
mod version;
mod y_sort;

use bevy::asset::AssetTrackingSystems;
use bevy::camera::CameraUpdateSystems;
use bevy::camera::visibility::{RenderLayers, VisibilitySystems};
use bevy::prelude::*;
pub use tilewright;
use tilewright::LoadOptions;

pub use self::asset::{TilemapAsset, TilemapFile, TilemapLoaded};
pub use self::background::TilemapBackground;
pub use self::classes::{RegisterClass, TilemapLayer, TilemapTile};
#[cfg(feature = "query")]
pub use self::colliders::TilemapColliders;
pub use self::cursor::TilemapCursor;
pub use self::edits::SaveEdits;
#[cfg(feature = "query")]
pub use self::fog::{FogViewer, TilemapFog};
pub use self::hidden_layers::HiddenLayers;
pub use self::image::to_tilewright_image;
pub use self::levels::{TilemapLevel, TilemapLevels, TilemapProject};
pub use self::lighting::{TilemapLight, TilemapLighting};
pub use self::objects::TilemapObject;
#[cfg(feature = "avian2d")]
pub use self::physics::{
    DropThrough, TilemapContact, TilemapContacts, TilemapHooks, TilemapPhysics, TilemapPlatform,
};
pub use self::render::TilemapStats;
pub use self::settings::{TilemapBarriers, TilemapMaterials, TilemapRules};
pub use self::streaming::{StreamFocus, TilemapStreamed, TilemapStreamer};
pub use self::tilemap::{Tilemap, TilemapFilter, TilemapSprites};
/// The library's module for the version of wgpu that this Bevy has.
pub use self::version::gpu;
use self::version::gpu::Options;
pub use self::y_sort::YSort;

/// Loads, streams and draws maps. Add it after Bevy's own plugins.
///
/// It needs Bevy's `AssetPlugin`. Without a renderer, as on a server, it does all but draw.
#[derive(Clone, Debug, Default)]
pub struct TilewrightPlugin {
    options: Options,
    load_options: LoadOptions,
    live_objects: bool,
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

    /// Whether an [object](TilemapObject) and its entity follow each other. By default they do not.
    ///
    /// - The object, and its tile with it, follows the entity's position, rotation about z, scale and visibility, even
    ///   under another parent. It is removed when the entity is despawned. It stays in its layer, whatever the z.
    /// - When the map's object changes, the entity is changed and keeps its components, unless the class changes.
    ///   Only a child of the map is moved so.
    /// - A reload leaves objects where the game has put them, unless the file has moved them too.
    #[must_use]
    pub fn live_objects(self, live_objects: bool) -> Self {
        Self { live_objects, ..self }
    }
}

/// The systems after which each map and its entities are there.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct LoadMaps;

impl Plugin for TilewrightPlugin {
    fn build(&self, app: &mut App) {
        let loader = loader::TilemapLoader::new(app, self.load_options.clone());
        let follow_maps = || {
            let remove_despawned = objects::remove_despawned.run_if(resource_exists::<objects::LiveObjects>);
            (remove_despawned, objects::follow_maps, classes::follow_maps, classes::follow_references).chain()
        };
        let set_up = || {
            let inherit = (
                levels::inherit::<TilemapFilter>,
                levels::inherit::<TilemapBackground>,
                levels::inherit::<RenderLayers>,
            );
            (inherit, settings::systems())
        };
        let load = (asset::show_loaded, levels::stream, set_up(), follow_maps()).chain();
        app.init_asset::<TilemapAsset>()
            .init_asset::<TilemapProject>()
            .register_asset_loader(loader::ProjectLoader::from(loader.clone()))
            .register_asset_loader(loader)
            .init_resource::<classes::Classes>()
            .init_resource::<edits::KeptEdits>()
            .add_systems(PreUpdate, load.in_set(LoadMaps).after(AssetTrackingSystems))
            .add_systems(
                PostUpdate,
                (
                    (tilemap::follow_anchors, set_up(), (follow_maps(), background::follow_maps))
                        .chain()
                        .before(TransformSystems::Propagate)
                        .before(VisibilitySystems::VisibilityPropagate),
                    streaming::stream.after(TransformSystems::Propagate).after(CameraUpdateSystems),
                ),
            );
        if self.live_objects {
            let move_objects = objects::move_objects.after(TransformSystems::Propagate);
            app.insert_resource(objects::LiveObjects)
                .add_systems(PostUpdate, move_objects.after(VisibilitySystems::VisibilityPropagate));
        }
        #[cfg(feature = "query")]
        app.add_systems(PreUpdate, colliders::follow_maps.after(LoadMaps))
            .add_systems(PostUpdate, fog::lift.after(streaming::stream).after(objects::move_objects));
        #[cfg(feature = "avian2d")]
        app.add_systems(PreUpdate, physics::follow_colliders.after(colliders::follow_maps));
        render::build(app, &self.options);
    }
}

#[cfg(all(doctest, feature = "avian2d", feature = "path"))]
#[doc = include_str!("../README.md")]
struct ReadmeCompiles;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/tutorial.md")]
struct TutorialCompiles;
