//! Draws 2D tile worlds of any size. A frame costs what its pixels cost.
//!
//! A [`Map`] holds layers of compressed cells and their art, a [`Camera`] says what is seen, and a renderer
//! draws it.
//!
//! ```
//! use tilewright::{Camera, CellRect, Color, Image, LayerKind, Layout, Map, Sprites, TerrainOptions, cpu};
//!
//! let mut map = Map::new([16, 16])?;
//! let texture = Image::from_fn(16, 16, |_, _| Color::rgb(96, 160, 72));
//! let grass = map.add_terrain("grass", &texture, &TerrainOptions::default().layout(Layout::Plain))?;
//! let ground = map.add_layer("ground", LayerKind::Terrain);
//! map.layer_mut(ground).fill(CellRect::new(1, 1, 2, 2), grass)?;
//!
//! let (camera, mut pixels) = (Camera::new([64, 64]), vec![0; 64 * 64 * 4]);
//! cpu::Renderer::new().draw(&map, &Sprites::new(), &camera, &cpu::Frame::default(), &mut pixels)?;
//! assert_eq!(pixels[(32 * 64 + 32) * 4..][..4], [96, 160, 72, 255]);
//! # Ok::<(), tilewright::Error>(())
//! ```
//!
//! | Feature | Default | Adds |
//! | --- | --- | --- |
//! | `cpu` | yes | `cpu`: drawing without a GPU |
//! | `io` | yes | `load` and `Project`: reading map files |
//! | `text` | no | Drawing Tiled's text objects, if `LoadOptions::text` asks for it |
//! | `svg` | no | SVG files as art |
//! | `extra-images` | no | TGA, TIFF, ICO, PNM and QOI files as art |
//! | `path` | no | `path`: finding paths |
//! | `query` | no | `query`: colliders, sweeps, rays and sight |
//! | `voxel` | no | `voxel`: stacked layers as 3D blocks, drawn with a `wgpu` feature |
//! | `save` | no | `world`: saving a world to bytes, and a project's edits to bytes, a file or its source |
//! | `world` | no | `world`: also the world file, with SQLite |
//! | `export` | no | `export`: any map as a Tiled map, with terrain and rules baked into tiles |
//! | `wgpu29`, `wgpu30`, `wgpu31` | no | A module of that name: drawing with that version of wgpu. They are alike, and build together. |

pub use tilewright_core::{Barrier, Barriers, LevelGrid};
pub use tilewright_core::{
    Blend, Camera, Cell, CellRect, CellValue, Color, ColorSpace, DrawOrder, Error, Filter, Flip, FreeTile,
    Generator, GeneratorId, GridKind, Image, ImageOptions, Interest, Layer, LayerId, LayerKind, LayerMut,
    Layout, Map, MapPoint, Pick, Samples, ScreenPoint, Sprite, SpriteImage, Sprites, StackedTile, Stagger,
    StreamEvent, StreamOptions, Streamer, Terrain, TerrainOptions, Tile, Tileset, TilesetOptions, Value,
};
pub use tilewright_core::{Checker, Difference, Rule, Rules, Unplaced};
pub use tilewright_core::{Edge, EdgeStyle, WangColor, WangKind, WangPart, WangSet};
pub use tilewright_core::{Group, Id, Metadata, Object, Properties, Property, Reference, Shape};
pub use tilewright_core::{Light, Lighting, Material, Playback};

/// Drawing without a GPU, with threads and SIMD.
#[cfg(feature = "cpu")]
pub mod cpu {
    pub use tilewright_cpu::{Frame, Renderer, unpremultiply};
}

/// Exporting a map for Tiled, and for any engine that reads Tiled's maps.
#[cfg(feature = "export")]
pub mod export {
    pub use tilewright_io::export::{Export, ExportOptions};
}

/// Finding paths.
#[cfg(feature = "path")]
pub mod path {
    pub use tilewright_path::{
        BLOCKED, Costs, DistanceField, Ground, Moves, Obstacle, Options, Outcome, Path, Searcher,
    };
}

/// Colliding with the map, and seeing across it.
#[cfg(feature = "query")]
pub mod query {
    pub use tilewright_query::{
        Body, Chunk, Colliders, Contact, FieldOfView, Fog, Hit, Moved, MovingBox, Segment, Sight, Source,
        SweepOptions, objects_touching,
    };
}

/// Stacked tile layers as blocks in 3D.
#[cfg(feature = "voxel")]
pub mod voxel {
    pub use tilewright_voxel::{Block, Blocks, Camera, Hit, Opacity, Options, Point, Stats};

    /// Drawing blocks with wgpu 29.
    #[cfg(feature = "wgpu29")]
    pub mod wgpu29 {
        pub use tilewright_voxel::wgpu29::Renderer;
    }

    /// Drawing blocks with wgpu 30.
    #[cfg(feature = "wgpu30")]
    pub mod wgpu30 {
        pub use tilewright_voxel::wgpu30::Renderer;
    }

    /// Drawing blocks with wgpu 31.
    #[cfg(feature = "wgpu31")]
    pub mod wgpu31 {
        pub use tilewright_voxel::wgpu31::Renderer;
    }
}

/// Saving and loading: to bytes, to the `.tilewright` world file, and back to a map's source.
#[cfg(feature = "save")]
pub mod world {
    #[cfg(feature = "world")]
    pub use tilewright_io::world::WorldFile;
    pub use tilewright_io::world::{Edits, SaveOptions, SourceFiles, WorldBytes, WorldError, WorldErrorKind};
}

/// Drawing with wgpu 29, as Bevy 0.19 does.
#[cfg(feature = "wgpu29")]
pub mod wgpu29 {
    pub use tilewright_gpu::wgpu29::{Options, Renderer, Stats, Target, View, wgpu};
}

/// Drawing with wgpu 30.
#[cfg(feature = "wgpu30")]
pub mod wgpu30 {
    pub use tilewright_gpu::wgpu30::{Options, Renderer, Stats, Target, View, wgpu};
}

/// Drawing with wgpu 31.
#[cfg(feature = "wgpu31")]
pub mod wgpu31 {
    pub use tilewright_gpu::wgpu31::{Options, Renderer, Stats, Target, View, wgpu};
}

#[cfg(feature = "io")]
pub use tilewright_io::{
    Contents, Disk, Files, Level, LoadError, LoadOptions, Neighbor, Project, Side, Warning, World, load,
};

#[cfg(all(doctest, feature = "io", feature = "wgpu30"))]
#[doc = include_str!("../../../README.md")]
struct ReadmeCompiles;

#[cfg(all(doctest, feature = "io"))]
#[doc = include_str!("../../../docs/loading.md")]
struct LoadingCompiles;

#[cfg(all(doctest, feature = "wgpu30"))]
#[doc = include_str!("../../../docs/sprites.md")]
struct SpritesCompiles;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/editing.md")]
struct EditingCompiles;

#[cfg(all(doctest, feature = "io"))]
#[doc = include_str!("../../../docs/rules.md")]
struct RulesCompiles;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/grids.md")]
struct GridsCompiles;

#[cfg(all(doctest, feature = "io", feature = "path"))]
#[doc = include_str!("../../../docs/paths.md")]
struct PathsCompiles;

#[cfg(all(doctest, feature = "voxel", feature = "wgpu30"))]
#[doc = include_str!("../../../docs/voxels.md")]
struct VoxelsCompiles;

#[cfg(all(doctest, feature = "save"))]
#[doc = include_str!("../../../docs/web.md")]
struct WebCompiles;

#[cfg(all(doctest, feature = "save"))]
#[doc = include_str!("../../../docs/differences.md")]
struct DifferencesCompiles;

#[cfg(all(doctest, feature = "export"))]
#[doc = include_str!("../../../docs/export.md")]
struct ExportCompiles;

#[cfg(all(doctest, feature = "save"))]
#[doc = include_str!("../../../docs/source-files.md")]
struct SourceFilesCompiles;

#[cfg(all(doctest, feature = "io", feature = "query"))]
#[doc = include_str!("../../../docs/collision.md")]
struct CollisionCompiles;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/materials.md")]
struct MaterialsCompiles;

#[cfg(all(doctest, feature = "wgpu30"))]
#[doc = include_str!("../../../docs/light.md")]
struct LightCompiles;
