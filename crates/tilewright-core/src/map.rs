//! The map: layers, and the art that they are drawn with.

use std::num::NonZeroU16;
use std::sync::Arc;

use glam::{DVec2, UVec2};

use crate::area::Area;
use crate::art::Art;
use crate::stream::Generation;
use crate::{
    Cell, CellRect, Color, Error, Image, Layer, LayerId, LayerKind, LayerMut, MapPoint, Terrain,
    TerrainOptions, Tile, Tileset, TilesetOptions,
};

/// A tile and its mipmaps must fit the 2048 texels that every GPU offers.
const LONGEST_CELL_SIDE: u32 = 1024;

/// Layers of cells on one grid, with their tilesets and terrains.
///
/// A clone is a snapshot. It costs a few words to a layer, shares every cell until one side changes it, and
/// can go to another thread.
#[derive(Clone)]
pub struct Map {
    pub(crate) art: Arc<Art>,
    bounds: Option<CellRect>,
    pub(crate) layers: Vec<Layer>,
    pub(crate) generation: Option<Arc<Generation>>,
    background: Color,
    start: MapPoint,
}

impl Map {
    /// An empty map over the whole `i32` range, with cells of this width and height in pixels.
    ///
    /// # Errors
    /// If a side is not from 1 to 1024.
    pub fn new(cell_size: [u32; 2]) -> Result<Self, Error> {
        let [width, height] = cell_size;
        if !cell_size.iter().all(|side| (1..=LONGEST_CELL_SIDE).contains(side)) {
            return Err(Error::Invalid(format!(
                "a cell cannot be {width}x{height} pixels: each side is from 1 to {LONGEST_CELL_SIDE}"
            )));
        }
        Ok(Self {
            art: Arc::new(Art::new(UVec2::new(width, height))),
            bounds: None,
            layers: Vec::new(),
            generation: None,
            background: Color::TRANSPARENT,
            start: MapPoint::default(),
        })
    }

    /// An empty map that has only the cells of `bounds`. Terrain runs straight up to its edge.
    ///
    /// # Errors
    /// As [`new`](Self::new), and if `bounds` is empty or leaves the `i32` range.
    pub fn bounded(cell_size: [u32; 2], bounds: CellRect) -> Result<Self, Error> {
        let area = Area::from(bounds);
        if area.is_empty() || !Area::ALL_CELLS.covers(area) {
            return Err(Error::Invalid(format!(
                "a map cannot have {bounds:?}: it needs at least one, all within i32"
            )));
        }
        let map = Self::new(cell_size)?;
        let middle = DVec2::new((area.x0 + area.x1) as f64, (area.y0 + area.y1) as f64) / 2.0;
        let start = middle * map.art.cell_size.as_dvec2();
        Ok(Self { bounds: Some(bounds), start: MapPoint::new(start.x, start.y), ..map })
    }

    /// The width and height of a cell in map pixels.
    pub fn cell_size(&self) -> [u32; 2] {
        self.art.cell_size.into()
    }

    /// The cells that it has, unless it is endless.
    pub fn bounds(&self) -> Option<CellRect> {
        self.bounds
    }

    #[inline]
    pub(crate) fn area(&self) -> Area {
        self.bounds.map_or(Area::ALL_CELLS, Area::from)
    }

    /// The colour that belongs behind the layers. Renderers leave it to the host to clear to it.
    pub fn background(&self) -> Color {
        self.background
    }

    /// Sets the [background](Self::background).
    pub fn set_background(&mut self, background: Color) {
        self.background = background;
    }

    /// Where a camera should look first. Unless set, the middle of a bounded map or the origin.
    pub fn start(&self) -> MapPoint {
        self.start
    }

    /// Sets the [start](Self::start).
    pub fn set_start(&mut self, start: MapPoint) {
        self.start = start;
    }

    /// The cell under `point`, if the map has one there.
    pub fn cell_at(&self, point: MapPoint) -> Option<Cell> {
        let at = (DVec2::new(point.x, point.y) / self.art.cell_size.as_dvec2()).floor();
        let inside = at.is_finite() && self.area().contains(at.x as i64, at.y as i64);
        inside.then(|| Cell::new(at.x as i32, at.y as i32))
    }

    /// The middle of `cell`.
    pub fn cell_center(&self, cell: Cell) -> MapPoint {
        let center = (DVec2::new(cell.x.into(), cell.y.into()) + 0.5) * self.art.cell_size.as_dvec2();
        MapPoint::new(center.x, center.y)
    }

    /// Adds an empty layer on top of the others.
    pub fn add_layer(&mut self, name: &str, kind: LayerKind) -> LayerId {
        let id = LayerId(self.layers.len());
        self.layers.push(Layer::new(id, name, kind));
        id
    }

    /// The layers from bottom to top.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The lowest layer with exactly this name.
    pub fn find_layer(&self, name: &str) -> Option<LayerId> {
        self.layers.iter().find(|layer| layer.name() == name).map(Layer::id)
    }

    /// A layer to read.
    ///
    /// # Panics
    /// If `id` comes from a map with more layers.
    #[inline]
    pub fn layer(&self, id: LayerId) -> &Layer {
        &self.layers[id.0]
    }

    /// A layer to change.
    ///
    /// # Panics
    /// If `id` comes from a map with more layers.
    #[inline]
    pub fn layer_mut(&mut self, id: LayerId) -> LayerMut<'_> {
        LayerMut { bounds: self.area(), layer: &mut self.layers[id.0], art: &self.art }
    }

    /// Cuts `image` into tiles of the cell's size, which any tile layer can then use.
    ///
    /// # Errors
    /// If no whole tile fits, an animation is not valid, or the map's art would pass 268 million pixels.
    pub fn add_tileset(
        &mut self,
        name: &str,
        image: &Image,
        options: &TilesetOptions,
    ) -> Result<Tileset, Error> {
        let tileset = Tileset::new(name, image, options, &self.art)?;
        self.art = Arc::new(self.art.with_tileset(tileset.clone())?);
        Ok(tileset)
    }

    /// The tilesets in the order added.
    pub fn tilesets(&self) -> &[Tileset] {
        &self.art.tilesets
    }

    /// Whether any of its tiles is animated, so that a still view needs drawing again as time passes.
    pub fn is_animated(&self) -> bool {
        self.tilesets().iter().any(Tileset::is_animated)
    }

    /// The tileset that `tile` comes from, and its index there.
    pub fn tile_source(&self, tile: Tile) -> Option<(&Tileset, u32)> {
        self.tilesets().iter().find_map(|tileset| Some((tileset, tileset.index_of(tile)?)))
    }

    /// Adds a terrain, which any terrain layer can then use.
    ///
    /// # Errors
    /// If the name is taken, a side of the cell is odd, `image` does not fit the layout, or the map's
    /// terrains would need more than 65,535 parts. A sheet needs 15, and a `plain` texture 15 for each
    /// tile that it spans.
    pub fn add_terrain(
        &mut self,
        name: &str,
        image: &Image,
        options: &TerrainOptions,
    ) -> Result<Terrain, Error> {
        if self.find_terrain(name).is_some() {
            return Err(Error::Invalid(format!("there is already a terrain named \"{name}\"")));
        }
        let terrain = Terrain(NonZeroU16::MIN.saturating_add(self.art.terrains.len() as u16));
        self.art = Arc::new(self.art.with_terrain(name, image, options)?);
        Ok(terrain)
    }

    /// The terrains and their names, in the order added.
    pub fn terrains(&self) -> impl ExactSizeIterator<Item = (Terrain, &str)> {
        let id = |index: usize| Terrain(NonZeroU16::MIN.saturating_add(index as u16));
        self.art.terrains.iter().enumerate().map(move |(index, terrain)| (id(index), terrain.name.as_str()))
    }

    /// The terrain with exactly this name.
    pub fn find_terrain(&self, name: &str) -> Option<Terrain> {
        self.terrains().find(|&(_, other)| other == name).map(|(terrain, _)| terrain)
    }
}

impl std::fmt::Debug for Map {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Map")
            .field("cell_size", &self.cell_size())
            .field("bounds", &self.bounds)
            .field("layers", &self.layers)
            .finish_non_exhaustive()
    }
}
