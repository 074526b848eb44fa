//! The map: layers, and the art that they are drawn with.

use std::num::NonZeroU16;
use std::sync::Arc;

use glam::DVec2;

use crate::area::Area;
use crate::art::Art;
use crate::art::terrain::TerrainArt;
use crate::geometry::Geometry;
use crate::layer::Common;
use crate::stream::Generation;
use crate::{
    CellRect, Color, Error, GridKind, Image, Layer, LayerId, LayerKind, LayerMut, MapPoint, Metadata,
    Terrain, TerrainOptions, Tile, Tileset, TilesetOptions, WangColor,
};

/// Layers of cells on one grid, with their tilesets and terrains.
///
/// A clone is a snapshot. It costs a few words to a layer, shares every cell until one side changes it, and
/// can go to another thread.
#[derive(Clone)]
pub struct Map {
    pub(crate) art: Arc<Art>,
    bounds: Option<CellRect>,
    pub(crate) common: Common,
    pub(crate) layers: Vec<Layer>,
    pub(crate) generation: Option<Arc<Generation>>,
    background: Color,
    start: Option<MapPoint>,
    /// Counted from the origin, so that it moves with the map.
    pub(crate) clip: Option<[DVec2; 2]>,
    pub(crate) metadata: Arc<Metadata>,
}

impl Map {
    /// An empty map over the whole `i32` range, with cells of this width and height in pixels.
    ///
    /// # Errors
    /// If a side is not from 1 to 1024.
    pub fn new(cell_size: [u32; 2]) -> Result<Self, Error> {
        Ok(Self {
            art: Arc::new(Art::new(Geometry::new(GridKind::Orthogonal, cell_size)?)),
            bounds: None,
            common: Common::default(),
            layers: Vec::new(),
            generation: None,
            background: Color::TRANSPARENT,
            start: None,
            clip: None,
            metadata: Arc::default(),
        })
    }

    /// An empty map that has only the cells of `bounds`. Terrain runs straight up to its edge.
    ///
    /// # Errors
    /// As [`new`](Self::new), and if `bounds` is empty or leaves the `i32` range.
    pub fn bounded(cell_size: [u32; 2], bounds: CellRect) -> Result<Self, Error> {
        check_bounds(bounds)?;
        Ok(Self { bounds: Some(bounds), ..Self::new(cell_size)? })
    }

    /// The width and height of a cell in map pixels.
    pub fn cell_size(&self) -> [u32; 2] {
        self.art.geometry.size.into()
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
    pub fn set_background(&mut self, background: Color) -> &mut Self {
        self.background = background;
        self
    }

    /// Where a camera should look first. Unless set, the middle of a bounded map or the origin.
    pub fn start(&self) -> MapPoint {
        let middle = self
            .bounds
            .map(|bounds| self.art.geometry.extent(bounds.into()))
            .map(|[least, most]| least.midpoint(most));
        let DVec2 { x, y } = self.common.origin + middle.unwrap_or_default();
        self.start.unwrap_or(MapPoint::new(x, y))
    }

    /// Sets the [start](Self::start).
    pub fn set_start(&mut self, start: MapPoint) -> &mut Self {
        self.start = Some(start);
        self
    }

    /// The top left and bottom right corners past which its layers are cut off, as an LDtk level's are. Sprites are
    /// never cut off.
    pub fn clip(&self) -> Option<[MapPoint; 2]> {
        Some(self.clip?.map(|corner| MapPoint::of(corner + self.common.origin)))
    }

    /// Sets the [clip rectangle](Self::clip). It moves with the map's [origin](Self::origin).
    pub fn set_clip(&mut self, corners: Option<[MapPoint; 2]>) -> &mut Self {
        // Past every cell, and near enough that the rectangle's size is finite.
        const FAR: DVec2 = DVec2::splat((1u64 << 44) as f64);
        let from_origin = |corner: MapPoint| (corner.vector() - self.common.origin).clamp(-FAR, FAR);
        self.clip = corners.map(|corners| corners.map(from_origin));
        self
    }

    /// Adds an empty layer on top of the others.
    pub fn add_layer(&mut self, name: &str, kind: LayerKind) -> LayerId {
        self.push_layer(name, kind, self.art.geometry, self.area())
    }

    /// Adds an empty layer whose cells have a size and bounds of their own, as in LDtk.
    ///
    /// # Errors
    /// If it is a terrain layer, or no map of this grid could have such cells.
    pub fn add_layer_with_cells(
        &mut self,
        name: &str,
        kind: LayerKind,
        cell_size: [u32; 2],
        bounds: CellRect,
    ) -> Result<LayerId, Error> {
        check_bounds(bounds)?;
        if kind == LayerKind::Terrain {
            return Err(Error::Invalid(format!("terrain layer \"{name}\" must have the map's own cells")));
        }
        Ok(self.push_layer(name, kind, Geometry::new(self.grid(), cell_size)?, bounds.into()))
    }

    fn push_layer(&mut self, name: &str, kind: LayerKind, geometry: Geometry, cells: Area) -> LayerId {
        let id = LayerId(self.layers.len());
        self.layers.push(Layer::new(id, name, kind, geometry, cells, self.common));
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
        LayerMut { layer: &mut self.layers[id.0], art: &self.art, generation: self.generation.as_ref() }
    }

    /// Cuts `image` into tiles, which any tile layer can then use.
    ///
    /// # Errors
    /// If no whole tile fits, an animation is not valid, or the map's art would pass 268 million pixels.
    pub fn add_tileset(
        &mut self,
        name: &str,
        image: &Image,
        options: &TilesetOptions,
    ) -> Result<Tileset, Error> {
        self.push_tileset(Tileset::cut(name, image, options, &self.art)?)
    }

    /// Adds a tileset in which each tile is an image of its own size. Indices may have gaps.
    ///
    /// # Errors
    /// As [`add_tileset`](Self::add_tileset), and if two images have one index or a side of one is not from 1 to
    /// 16,384 pixels.
    pub fn add_collection(
        &mut self,
        name: &str,
        images: impl IntoIterator<Item = (u32, Image)>,
        options: &TilesetOptions,
    ) -> Result<Tileset, Error> {
        self.push_tileset(Tileset::collect(name, images.into_iter().collect(), options, &self.art)?)
    }

    fn push_tileset(&mut self, tileset: Tileset) -> Result<Tileset, Error> {
        self.art = Arc::new(self.art.with_tileset(tileset.clone())?);
        Ok(tileset)
    }

    /// The tilesets in the order added.
    pub fn tilesets(&self) -> &[Tileset] {
        &self.art.tilesets
    }

    /// Whether any of its tiles or terrains is animated, so that a still view needs drawing again as time passes.
    pub fn is_animated(&self) -> bool {
        self.tilesets().iter().any(|tileset| !tileset.options().animations.is_empty())
            || self.art.terrains.iter().any(|terrain| terrain.animations().next().is_some())
    }

    /// The tileset that `tile` comes from, and its index there.
    pub fn tile_source(&self, tile: Tile) -> Option<(&Tileset, u32)> {
        let tileset = self.art.tileset_of(tile.number())?;
        Some((tileset, tileset.index_of(tile)?))
    }

    /// Adds a terrain, which any terrain layer can then use.
    ///
    /// # Errors
    /// If the name is taken, the grid is neither orthogonal nor isometric, a side of the cell is odd, `image` does
    /// not fit the layout, or the map's terrains would need more than 65,535 parts. A sheet needs 15, and a
    /// `plain` texture 15 for each tile that it spans, and as many again for each frame and variant.
    pub fn add_terrain(
        &mut self,
        name: &str,
        image: &Image,
        options: &TerrainOptions,
    ) -> Result<Terrain, Error> {
        self.push_terrain(TerrainArt::new(name, image, options, &self.art)?)
    }

    /// Adds a colour of a corner Wang set as a terrain. Where it meets the set's other colours, or no colour, the
    /// set's own tiles are drawn. Where the set has none, it is a [plain](crate::Layout::Plain) terrain of its
    /// fullest tile, so the layout in `options` is not used.
    ///
    /// # Errors
    /// As [`add_terrain`](Self::add_terrain), and if the colour is of another map, of another kind of set, or on no
    /// tile.
    pub fn add_wang_terrain(
        &mut self,
        name: &str,
        color: &WangColor,
        options: &TerrainOptions,
    ) -> Result<Terrain, Error> {
        self.push_terrain(color.terrain(name, options, &self.art)?)
    }

    fn push_terrain(&mut self, art: TerrainArt) -> Result<Terrain, Error> {
        if self.find_terrain(&art.name).is_some() {
            return Err(Error::Invalid(format!("there is already a terrain named \"{}\"", art.name)));
        }
        let terrain = Terrain(NonZeroU16::MIN.saturating_add(self.art.terrains.len() as u16));
        self.art = Arc::new(self.art.with_terrain(art)?);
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

fn check_bounds(bounds: CellRect) -> Result<(), Error> {
    let area = Area::from(bounds);
    if area.is_empty() || !Area::ALL_CELLS.covers(area) {
        return Err(Error::Invalid(format!(
            "a map cannot have {bounds:?}: it needs at least one, all within i32"
        )));
    }
    Ok(())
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
