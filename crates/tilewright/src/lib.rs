//! Draws 2D tile worlds of any size.

pub use tilewright_core::{
    Camera, Cell, CellRect, CellValue, Color, ColorSpace, Error, Filter, Flip, Image, Layer, LayerId,
    LayerKind, LayerMut, Layout, Map, MapPoint, ScreenPoint, Terrain, TerrainOptions, Tile, Tileset,
    TilesetOptions, Value,
};
