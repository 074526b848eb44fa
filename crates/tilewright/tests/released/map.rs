//! The map, its errors and what is picked in it.

use std::fmt::Debug;
use std::hash::Hash;
use std::time::Duration;

use tilewright::{
    Camera, Cell, CellRect, Color, DrawOrder, Error, Generator, GeneratorId, GridKind, Id, Image, Layer,
    LayerId, LayerKind, LayerMut, Map, MapPoint, Metadata, Object, Pick, ScreenPoint, Sprites, Terrain,
    TerrainOptions, Tile, Tileset, TilesetOptions, WangColor,
};

use crate::AutoTraits;

fn map() {
    implements!(Map: Clone + Debug + Send + Sync + Unpin);
    let _: fn(&Map) -> &Metadata = Map::metadata;
    let _: fn(&mut Map, Metadata) -> &mut Map = Map::set_metadata;
    let _: fn(&Map, Tile) -> Option<&Metadata> = Map::tile_metadata;
    let _: for<'a> fn(&'a Map, &Id) -> Option<(LayerId, &'a Object)> = Map::find_object;
    let _: fn(&Map) -> GridKind = Map::grid;
    let _: fn(&mut Map, GridKind) -> Result<(), Error> = Map::set_grid;
    let _: fn(&Map) -> DrawOrder = Map::draw_order;
    let _: fn(&mut Map, DrawOrder) -> &mut Map = Map::set_draw_order;
    let _: fn(&Map) -> MapPoint = Map::origin;
    let _: fn(&mut Map, MapPoint) -> &mut Map = Map::set_origin;
    let _: fn(&Map) -> MapPoint = Map::parallax_origin;
    let _: fn(&mut Map, MapPoint) -> &mut Map = Map::set_parallax_origin;
    let _: fn(&Map, MapPoint) -> Option<Cell> = Map::cell_at;
    let _: fn(&Map, Cell) -> MapPoint = Map::cell_center;
    let _: fn(&Map, Cell) -> Vec<MapPoint> = Map::cell_outline;
    let _: fn(&Map) -> Option<[MapPoint; 2]> = Map::extent;
    let _: fn([u32; 2]) -> Result<Map, Error> = Map::new;
    let _: fn([u32; 2], CellRect) -> Result<Map, Error> = Map::bounded;
    let _: fn(&Map) -> [u32; 2] = Map::cell_size;
    let _: fn(&Map) -> Option<CellRect> = Map::bounds;
    let _: fn(&Map) -> Color = Map::background;
    let _: fn(&mut Map, Color) -> &mut Map = Map::set_background;
    let _: fn(&Map) -> MapPoint = Map::start;
    let _: fn(&mut Map, MapPoint) -> &mut Map = Map::set_start;
    let _: fn(&mut Map, &str, LayerKind) -> LayerId = Map::add_layer;
    let _: fn(&mut Map, &str, LayerKind, [u32; 2], CellRect) -> Result<LayerId, Error> =
        Map::add_layer_with_cells;
    let _: fn(&Map) -> &[Layer] = Map::layers;
    let _: fn(&Map, &str) -> Option<LayerId> = Map::find_layer;
    let _: fn(&Map, LayerId) -> &Layer = Map::layer;
    let _: fn(&mut Map, LayerId) -> LayerMut<'_> = Map::layer_mut;
    let _: fn(&mut Map, &str, &Image, &TilesetOptions) -> Result<Tileset, Error> = Map::add_tileset;
    let _: fn(&Map) -> &[Tileset] = Map::tilesets;
    let _: fn(&Map) -> bool = Map::is_animated;
    let _: fn(&Map, Tile) -> Option<(&Tileset, u32)> = Map::tile_source;
    let _: fn(&mut Map, &str, &Image, &TerrainOptions) -> Result<Terrain, Error> = Map::add_terrain;
    let _: fn(&mut Map, &str, &WangColor, &TerrainOptions) -> Result<Terrain, Error> = Map::add_wang_terrain;
    let _: fn(&Map, &str) -> Option<Terrain> = Map::find_terrain;
    let _: fn(&Map, &Sprites, &Camera, ScreenPoint, Duration) -> Option<Pick> = Map::pick;
    let _: fn(&Map) -> Option<&GeneratorId> = Map::generator_id;
    let _: fn(&Map, CellRect) -> bool = Map::is_loaded;

    fn neighbors(it: &Map, cell: Cell) -> impl Iterator<Item = Cell> + use<> {
        Map::neighbors(it, cell)
    }
    fn add_collection(
        it: &mut Map,
        name: &str,
        images: impl IntoIterator<Item = (u32, Image)>,
        options: &TilesetOptions,
    ) -> Result<Tileset, Error> {
        Map::add_collection(it, name, images, options)
    }
    fn terrains(it: &Map) -> impl ExactSizeIterator<Item = (Terrain, &str)> {
        Map::terrains(it)
    }
    fn set_generator(
        it: &mut Map,
        id: GeneratorId,
        layers: &[LayerId],
        generator: impl Generator,
    ) -> Result<(), Error> {
        Map::set_generator(it, id, layers, generator)
    }
}

fn pick() {
    implements!(Pick: Copy + Debug + Eq + Hash + AutoTraits);
    let _: fn(LayerId, Cell) -> Pick = Pick::Cell;
    let _: fn(LayerId, usize) -> Pick = Pick::Sprite;
    let _: fn(LayerId, usize) -> Pick = Pick::Object;
}

fn error() {
    implements!(Error: Clone + PartialEq + std::error::Error + AutoTraits);
    let _: fn(Error) -> Option<(CellRect, CellRect)> = |it| match it {
        Error::OutOfBounds { written, bounds, .. } => Some((written, bounds)),
        _ => None,
    };
    let _: fn(Error) -> Option<(String, LayerKind, LayerKind)> = |it| match it {
        Error::WrongKind { layer, holds, given, .. } => Some((layer, holds, given)),
        _ => None,
    };
    let _: fn(String) -> Error = Error::Invalid;
    let _: fn(String) -> Error = Error::TooLarge;
}
