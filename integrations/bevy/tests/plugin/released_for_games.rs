//! More signatures that a release has exported, for both versions of Bevy. As in `released.rs`, no line is ever changed.

#![allow(dead_code, clippy::type_complexity, reason = "it spells out types, and only has to compile")]

use std::fmt::Debug;
use std::ops::DerefMut;
use std::path::Path;

use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use bevy::reflect::GetTypeRegistration;
use bevy_tilewright::tilewright::query::{Body, Colliders, Source};
use bevy_tilewright::tilewright::world::Edits;
use bevy_tilewright::tilewright::{
    Barrier, Barriers, Cell, Error, LayerId, Level, Lighting, LoadOptions, Map, MapPoint, Material, Project,
    Property, Rules, Tile,
};
#[cfg(feature = "avian2d")]
use bevy_tilewright::{
    DropThrough, TilemapContact, TilemapContacts, TilemapHooks, TilemapPhysics, TilemapPlatform,
};
use bevy_tilewright::{
    FogViewer, HiddenLayers, RegisterClass, SaveEdits, Tilemap, TilemapBackground, TilemapBarriers,
    TilemapColliders, TilemapFile, TilemapFog, TilemapLayer, TilemapLevel, TilemapLevels, TilemapLight,
    TilemapLighting, TilemapLoaded, TilemapMaterials, TilemapProject, TilemapRules, TilemapTile,
    TilewrightPlugin, YSort,
};

/// Compiles only if the type is a component that meets the bounds.
macro_rules! component {
    ($type:ty: $($bounds:tt)+) => {{
        fn meets<T: Component<Mutability = Mutable> + Clone + Debug + $($bounds)+>() {}
        meets::<$type>();
    }};
}

#[expect(unused_imports, reason = "it only names them")]
mod prelude {
    use bevy_tilewright::gpu::{Options, Stats, wgpu};
    use bevy_tilewright::prelude::{
        Barrier, Body, Cell, CellRect, Edits, Flip, FogViewer, HiddenLayers, LayerId, LayerKind, LoadOptions,
        Map, MapCamera, MapColor, MapImage, MapMaterial, MapPoint, MapSprite, Object, Property,
        RegisterClass, Rule, Rules, SaveEdits, StreamFocus, Terrain, Tile, Tilemap, TilemapAsset,
        TilemapBackground, TilemapBarriers, TilemapColliders, TilemapCursor, TilemapFile, TilemapFilter,
        TilemapFog, TilemapLayer, TilemapLevel, TilemapLevels, TilemapLight, TilemapLighting, TilemapLoaded,
        TilemapMaterials, TilemapObject, TilemapProject, TilemapRules, TilemapSprites, TilemapTile,
        TilewrightPlugin, Value, YSort,
    };
    #[cfg(feature = "avian2d")]
    use bevy_tilewright::prelude::{DropThrough, TilemapContacts, TilemapHooks, TilemapPhysics};
}

fn loading(name: impl Into<String> + Copy) {
    fn is_event<T: EntityEvent + Copy + Debug + Eq>() {}
    fn is_asset<T: Asset + Clone + Debug + From<Project>>() {}

    let _: fn(TilewrightPlugin, LoadOptions) -> TilewrightPlugin = TilewrightPlugin::load_options;
    let _: fn(TilewrightPlugin, bool) -> TilewrightPlugin = TilewrightPlugin::live_objects;
    let _: fn(TilemapFile, u32) -> TilemapFile = TilemapFile::with_depth_step;
    let _: fn(TilemapFile) -> TilemapFile = TilemapFile::keep_edits;
    let _ = |it: TilemapFile| -> TilemapFile { it.with_save_name(name) };
    is_event::<TilemapLoaded>();
    let _: fn(TilemapLoaded) -> Entity = |it| it.entity;
    component!(TilemapBackground: Copy + Default + Eq);
    let _ = TilemapBackground;

    is_asset::<TilemapProject>();
    let _: fn(&TilemapProject) -> &[Level] = TilemapProject::levels;
    component!(TilemapLevels: Send);
    let _: fn(Handle<TilemapProject>) -> TilemapLevels = TilemapLevels::new;
    let _ = |it: TilemapLevels| -> TilemapLevels { it.with_world(name).with_save_name(name) };
    let _: fn(TilemapLevels, i32) -> TilemapLevels = TilemapLevels::with_depth;
    let _: fn(TilemapLevels, f32) -> TilemapLevels = TilemapLevels::with_reach;
    let _: fn(TilemapLevels, u32) -> TilemapLevels = TilemapLevels::with_depth_step;
    let _: fn(&TilemapLevels) -> &Handle<TilemapProject> = TilemapLevels::handle;
    let _: [fn(&TilemapLevels) -> bool; 2] = [TilemapLevels::is_loading, TilemapLevels::has_failed];
    component!(TilemapLevel: Eq);
    let _: fn(&TilemapLevel) -> usize = TilemapLevel::index;
}

fn saving(world: &mut World, path: impl AsRef<Path> + Copy) {
    let _: [Result; 2] = [world.save_tilemap_edits(path), world.load_tilemap_edits(path)];
    let _: fn(&mut World) -> Result<Edits> = World::tilemap_edits;
    let _: fn(&mut World, Edits) = World::set_tilemap_edits;
}

fn classes<T>(app: &mut App, class: impl Into<String>, path: impl AsRef<Path>)
where
    T: Component<Mutability = Mutable> + Reflect + GetTypeRegistration + Default,
{
    let _: &mut App = app.register_class::<T>(class);
    let _: Result<&mut App> = app.export_tiled_types(path);
    component!(TilemapLayer: Copy + Eq);
    let _: fn(&TilemapLayer) -> LayerId = TilemapLayer::id;
    component!(TilemapTile: Copy + Eq);
    let _: fn(&TilemapTile) -> LayerId = TilemapTile::layer;
    let _: fn(&TilemapTile) -> Cell = TilemapTile::cell;
    let _: fn(&TilemapTile) -> Tile = TilemapTile::tile;
    let _: fn(&Tilemap, Tile, &mut Assets<Image>) -> Option<Sprite> = Tilemap::tile_sprite;
    let _: fn(&Tilemap, &Property, &mut Assets<Image>) -> Option<Sprite> = Tilemap::property_sprite;
    let _: fn(YSort, &str) -> YSort = YSort::on_layer;
}

fn settings(
    name: impl Into<String> + Copy,
    add: impl Fn(&Map, Barriers) -> Barriers + Send + Sync + 'static,
) {
    component!(TilemapRules: Default);
    let _ = |it: TilemapRules, rules: Rules| -> TilemapRules { it.with(name, name, rules) };
    component!(TilemapMaterials: Default);
    let _ = |it: TilemapMaterials, material: Material| -> TilemapMaterials { it.with(name, material) };
    let _: for<'a> fn(&'a mut TilemapMaterials, &str) -> Option<&'a mut Material> = TilemapMaterials::get_mut;
    component!(TilemapBarriers: Default);
    let wall = Barrier::WALL;
    let _: TilemapBarriers =
        TilemapBarriers::default().layer(name, wall).number(name, 1u32, wall).class(name, wall).with(add);
    let _: fn(&Tilemap) -> Option<&Barriers> = Tilemap::barriers;

    component!(TilemapColliders: Default + DerefMut<Target = Colliders>);
    let _: fn(&mut TilemapColliders, Body, Vec2, Vec2) -> Result<Vec2, Error> = TilemapColliders::slide;
    let _: fn(&TilemapColliders, Vec2, Vec2) -> Option<(Entity, Source)> = TilemapColliders::source_at;
    let _: fn(&TilemapColliders, Vec2) -> MapPoint = TilemapColliders::world_to_map;
    let _: fn(&TilemapColliders, MapPoint) -> Vec2 = TilemapColliders::map_to_world;
}

fn seeing(names: impl IntoIterator<Item = impl Into<String>>) {
    component!(TilemapLighting: DerefMut<Target = Lighting>);
    let _: fn(Lighting) -> TilemapLighting = TilemapLighting;
    let _: fn(Color) -> TilemapLighting = TilemapLighting::new;
    component!(TilemapLight: Copy + Default + PartialEq + Reflect);
    let _: fn(Color, f32) -> TilemapLight = TilemapLight::new;
    let _: fn(TilemapLight, f32) -> TilemapLight = TilemapLight::with_cone;
    let _: fn(TilemapLight) -> (Color, [f32; 3], Option<f32>, bool) =
        |it| (it.color, [it.radius, it.intensity, it.softness], it.cone, it.shadows);
    component!(TilemapFog: Copy + Default + PartialEq);
    let _: fn(Color, Color) -> TilemapFog = TilemapFog::new;
    component!(FogViewer: Copy + Default + Eq + Reflect);
    let _: fn(u32) -> FogViewer = FogViewer::new;
    let _: fn(FogViewer) -> u32 = |it| it.radius;
    component!(HiddenLayers: Default + Eq);
    let _: HiddenLayers = HiddenLayers::new(names);
}

#[cfg(feature = "avian2d")]
fn physics<'w, 's>(_: TilemapContacts<'w, 's>, contact: TilemapContact) {
    fn are_hooks<T: avian2d::prelude::CollisionHooks>() {}
    fn is_param<T: bevy::ecs::system::ReadOnlySystemParam>() {}

    are_hooks::<TilemapHooks>();
    is_param::<TilemapContacts>();
    component!(TilemapPhysics: Copy + Default + Eq);
    component!(TilemapPlatform: Copy + Eq);
    component!(DropThrough: Copy + Default + Eq);
    let _ = DropThrough;
    let _: fn(&TilemapContacts<'w, 's>, Entity) -> Vec<TilemapContact> = TilemapContacts::of;
    let _: (bool, String) = (contact == contact.clone(), format!("{contact:?}"));
    let TilemapContact { map, layer, cell, object, point, normal, is_one_way, .. } = contact;
    let _: (Entity, Option<LayerId>, Option<Cell>, Option<tilewright::Id>, [Vec2; 2], bool) =
        (map, layer, cell, object, [point, normal], is_one_way);
}
