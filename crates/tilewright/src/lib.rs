//! Draws 2D tile worlds of any size.

pub use tilewright_core::{
    Camera, Cell, CellRect, CellValue, Color, ColorSpace, Error, Filter, Flip, Generator, GeneratorId, Image,
    Interest, Layer, LayerId, LayerKind, LayerMut, Layout, Map, MapPoint, Samples, ScreenPoint, StreamEvent,
    StreamOptions, Streamer, Terrain, TerrainOptions, Tile, Tileset, TilesetOptions, Value,
};

/// Drawing without a GPU, with threads and SIMD.
#[cfg(feature = "cpu")]
pub mod cpu {
    pub use tilewright_cpu::{Frame, Renderer, unpremultiply};
}

/// Saving and loading: the `.tilewright` world file.
#[cfg(feature = "world")]
pub mod world {
    pub use tilewright_io::world::{SaveOptions, WorldError, WorldErrorKind, WorldFile};
}

#[cfg(feature = "wgpu30")]
pub use tilewright_gpu::wgpu30;
#[cfg(feature = "io")]
pub use tilewright_io::{LoadError, load};
