//! What most games use. It can be imported beside `bevy::prelude::*`: the library's `Camera`, `Color`, `Image`, `Material`
//! and `Sprite` are here with `Map` before their names.

#[cfg(feature = "query")]
pub use tilewright::query::Body;
pub use tilewright::world::Edits;
pub use tilewright::{
    Barrier, Camera as MapCamera, Cell, CellRect, Color as MapColor, Flip, Image as MapImage, LayerId,
    LayerKind, LoadOptions, Map, MapPoint, Material as MapMaterial, Object, Property, Rule, Rules,
    Sprite as MapSprite, Terrain, Tile, Value,
};

#[cfg(feature = "avian2d")]
pub use crate::{DropThrough, TilemapContacts, TilemapHooks, TilemapPhysics};
#[cfg(feature = "query")]
pub use crate::{FogViewer, TilemapColliders, TilemapFog};
pub use crate::{
    HiddenLayers, RegisterClass, SaveEdits, StreamFocus, Tilemap, TilemapAsset, TilemapBackground,
    TilemapBarriers, TilemapCursor, TilemapFile, TilemapFilter, TilemapLayer, TilemapLevel, TilemapLevels,
    TilemapLight, TilemapLighting, TilemapLoaded, TilemapMaterials, TilemapObject, TilemapProject,
    TilemapRules, TilemapSprites, TilemapTile, TilewrightPlugin, YSort,
};
