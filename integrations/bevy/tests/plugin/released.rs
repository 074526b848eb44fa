//! Every signature that a release has exported. Nothing runs: if this stops compiling, so does somebody's game.
//!
//! A release adds lines here, and none is ever changed or removed.

#![allow(dead_code, clippy::type_complexity, reason = "it spells out types, and only has to compile")]

#[macro_use]
#[path = "../../../../crates/tilewright/tests/released/implements.rs"]
mod implements;

use std::fmt::Debug;
use std::ops::{Deref, DerefMut};

use bevy::ecs::component::Mutable;
use bevy::ecs::system::{ReadOnlySystemParam, SystemParam};
use bevy::prelude::*;
use bevy_tilewright::tilewright::wgpu29::{Options, Stats};
use bevy_tilewright::tilewright::{
    self, Cell, Error, Filter, LayerId, Level, Map, MapPoint, Object, Sprites, StreamEvent, Streamer,
};
use bevy_tilewright::{
    StreamFocus, Tilemap, TilemapAsset, TilemapCursor, TilemapFile, TilemapFilter, TilemapObject,
    TilemapSprites, TilemapStats, TilemapStreamed, TilemapStreamer, TilewrightPlugin, YSort,
    to_tilewright_image,
};

use self::implements::AutoTraits;

fn plugin() {
    implements!(TilewrightPlugin: Plugin + Clone + Debug + Default + AutoTraits);
    let _: fn(TilewrightPlugin, Options) -> TilewrightPlugin = TilewrightPlugin::options;

    implements!(TilemapStats: Resource + Clone + Debug + Default + AutoTraits);
    let _: fn(&TilemapStats) -> Stats = TilemapStats::get;
}

fn loading() {
    implements!(TilemapAsset: Asset + TypePath + Clone + Debug + From<Map> + Unpin);
    let _: fn(&TilemapAsset) -> &[Level] = TilemapAsset::levels;
    let _: fn(&TilemapAsset, usize) -> Option<&Map> = TilemapAsset::map;

    implements!(TilemapFile: Component<Mutability = Mutable> + Clone + Debug + Eq);
    let _: fn(Handle<TilemapAsset>) -> TilemapFile = TilemapFile::new;
    let _: fn(TilemapFile, usize) -> TilemapFile = TilemapFile::with_level_index;
    let _: fn(&TilemapFile) -> &Handle<TilemapAsset> = TilemapFile::handle;

    fn with_level(it: TilemapFile, name: impl Into<String>) -> TilemapFile {
        TilemapFile::with_level(it, name)
    }
}

fn tilemap() {
    implements!(Tilemap: Component<Mutability = Mutable> + Clone + Debug + DerefMut<Target = Map> + Unpin);
    let _: fn(Map) -> Tilemap = Tilemap::new;
    let _: fn(&Tilemap, LayerId) -> f32 = Tilemap::layer_z;
    let _: fn(&Tilemap, &GlobalTransform, Vec2) -> MapPoint = Tilemap::world_to_map;
    let _: fn(&Tilemap, &GlobalTransform, MapPoint) -> Vec2 = Tilemap::map_to_world;
    let _: fn(&Tilemap, &GlobalTransform, Vec2) -> Option<Cell> = Tilemap::world_to_cell;
    let _: fn(&Tilemap, &GlobalTransform, Cell) -> Vec2 = Tilemap::cell_to_world;
    let _: fn(&Tilemap, &GlobalTransform, &Camera, &GlobalTransform) -> Option<tilewright::Camera> =
        Tilemap::camera;

    implements!(TilemapFilter: Component<Mutability = Mutable> + Copy + Debug + Default + Eq + AutoTraits);
    let _: fn(Filter) -> TilemapFilter = TilemapFilter;
}

fn cursor<'w, 's>(_: TilemapCursor<'w, 's>) {
    implements!(TilemapCursor<'w, 's>: SystemParam + ReadOnlySystemParam + Send + Sync + Unpin);
    let _: fn(&TilemapCursor<'w, 's>) -> Option<Vec2> = TilemapCursor::world;
    let _: fn(&TilemapCursor<'w, 's>) -> Option<Entity> = TilemapCursor::camera;
}

fn objects() {
    implements!(TilemapObject: Component<Mutability = Mutable> + Clone + Debug + PartialEq + AutoTraits);
    implements!(TilemapObject: Deref<Target = Object>);
    let _: fn(&TilemapObject) -> LayerId = TilemapObject::layer;
}

fn sprites() {
    implements!(TilemapSprites: Component<Mutability = Mutable> + Clone + Debug + Default + AutoTraits);
    implements!(TilemapSprites: DerefMut<Target = Sprites>);
    let _: fn(Sprites) -> TilemapSprites = TilemapSprites;
    let _: fn(&Image) -> Result<tilewright::Image, Error> = to_tilewright_image;

    implements!(YSort: Component<Mutability = Mutable> + Copy + Debug + Default + PartialEq + AutoTraits);
    let _: fn(f32) -> YSort = YSort::from_offset;
}

fn streaming() {
    implements!(StreamFocus: Component<Mutability = Mutable> + Copy + Debug + Default + Eq + AutoTraits);
    let _: fn(u32) -> StreamFocus = StreamFocus::from_radius;

    implements!(TilemapStreamer: Component<Mutability = Mutable> + Debug + Default + Unpin);
    implements!(TilemapStreamer: DerefMut<Target = Streamer>);
    let _: fn(Streamer) -> TilemapStreamer = TilemapStreamer;

    implements!(TilemapStreamed: EntityEvent + Clone + Debug + Eq + AutoTraits);
    let _: fn(TilemapStreamed) -> Entity = |it| it.entity;
    let _: fn(TilemapStreamed) -> StreamEvent = |it| it.change;
}
