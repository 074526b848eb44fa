//! What most games use. It can be imported beside `bevy::prelude::*`: the library's `Camera`, `Color`, `Image` and
//! `Sprite` are here with `Map` before their names.

pub use tilewright::{
    Camera as MapCamera, Cell, CellRect, Color as MapColor, Flip, Image as MapImage, LayerId, LayerKind,
    LoadOptions, Map, MapPoint, Object, Property, Sprite as MapSprite, Terrain, Tile, Value,
};

pub use crate::{
    RegisterClass, StreamFocus, Tilemap, TilemapAsset, TilemapBackground, TilemapCursor, TilemapFile,
    TilemapFilter, TilemapLayer, TilemapLighting, TilemapLoaded, TilemapObject, TilemapSprites, TilemapTile,
    TilewrightPlugin, YSort,
};
