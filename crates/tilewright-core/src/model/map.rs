//! The map: its bounds, and what belongs to it as a whole.

use std::sync::Arc;

use glam::DVec2;

use crate::basics::area::Area;
use crate::basics::geometry::Geometry;
use crate::model::art::Art;
use crate::model::art::playback::Playbacks;
use crate::model::layer::Common;
use crate::model::stream::Generation;
use crate::{CellRect, Color, Error, GridKind, Layer, MapPoint, Metadata};

/// Layers of cells on one grid, with their tilesets and terrains.
///
/// A clone is a snapshot. It costs a few words to a layer, shares every cell until one side changes it, and
/// can go to another thread.
#[derive(Clone)]
pub struct Map {
    pub(crate) art: Arc<Art>,
    bounds: Option<CellRect>,
    pub(crate) common: Common,
    /// The layers from bottom to top.
    pub(crate) layers: Vec<Layer>,
    /// How many layers it has ever had, which is the next one's id.
    pub(crate) layers_added: usize,
    pub(crate) generation: Option<Arc<Generation>>,
    background: Color,
    pub(crate) start: Option<MapPoint>,
    /// The clip rectangle, measured from the origin so that it moves with the map.
    pub(crate) clip: Option<[DVec2; 2]>,
    pub(crate) metadata: Arc<Metadata>,
    pub(crate) playbacks: Option<Arc<Playbacks>>,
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
            layers_added: 0,
            generation: None,
            background: Color::TRANSPARENT,
            start: None,
            clip: None,
            metadata: Arc::default(),
            playbacks: None,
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
        // This is past every cell, and near enough that the rectangle's size is finite.
        const FAR: DVec2 = DVec2::splat((1u64 << 44) as f64);
        let from_origin = |corner: MapPoint| (corner.vector() - self.common.origin).clamp(-FAR, FAR);
        self.clip = corners.map(|corners| corners.map(from_origin));
        self
    }
}

pub(super) fn check_bounds(bounds: CellRect) -> Result<(), Error> {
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
