//! A map's grid, as a game sees it.

use std::sync::Arc;

use crate::basics::geometry::Geometry;
use crate::basics::geometry::topology::Topology;
use crate::model::art::Art;
use crate::model::layer::Common;
use crate::{Cell, DrawOrder, Error, GridKind, Map, MapPoint};

impl Map {
    /// How its cells are laid out.
    pub fn grid(&self) -> GridKind {
        self.art.geometry.kind
    }

    /// Sets the [grid](Self::grid) of a new map.
    ///
    /// # Errors
    /// If the map has a layer, a tileset or a terrain already, or its cells cannot have that shape.
    pub fn set_grid(&mut self, grid: GridKind) -> Result<(), Error> {
        if !(self.layers.is_empty() && self.art.tilesets.is_empty() && self.art.terrains.is_empty()) {
            return Err(Error::Invalid("set a map's grid before adding layers, tilesets or terrains".into()));
        }
        self.art = Arc::new(Art::new(Geometry::new(grid, self.cell_size())?));
        Ok(())
    }

    /// The order in which tiles that overlap are drawn.
    pub fn draw_order(&self) -> DrawOrder {
        self.common.order
    }

    /// Sets the [draw order](Self::draw_order).
    pub fn set_draw_order(&mut self, order: DrawOrder) -> &mut Self {
        self.share(Common { order, ..self.common });
        self
    }

    /// Where the top left corner of the box around cell 0,0 lies, or on an oblique grid of the cell itself.
    pub fn origin(&self) -> MapPoint {
        MapPoint::of(self.common.origin)
    }

    /// Moves the [origin](Self::origin), and with it every layer. Maps placed so can share one camera.
    pub fn set_origin(&mut self, origin: MapPoint) -> &mut Self {
        self.share(Common { origin: origin.vector(), ..self.common });
        self
    }

    /// Where the camera's centre is when layers of any [parallax](crate::Layer::parallax) line up. It is map pixel
    /// 0,0 unless set.
    pub fn parallax_origin(&self) -> MapPoint {
        MapPoint::of(self.common.parallax_origin)
    }

    /// Sets the [parallax origin](Self::parallax_origin).
    pub fn set_parallax_origin(&mut self, point: MapPoint) -> &mut Self {
        self.share(Common { parallax_origin: point.vector(), ..self.common });
        self
    }

    fn share(&mut self, common: Common) {
        self.common = common;
        self.layers.iter_mut().for_each(|layer| layer.common = common);
    }

    /// The cell under `point`, if the map has one there.
    pub fn cell_at(&self, point: MapPoint) -> Option<Cell> {
        self.art.geometry.cell_within(point.vector() - self.common.origin, self.area())
    }

    /// The middle of `cell`.
    pub fn cell_center(&self, cell: Cell) -> MapPoint {
        MapPoint::of(self.common.origin + self.art.geometry.center(cell.x.into(), cell.y.into()))
    }

    /// The four or six corners of `cell`, clockwise.
    pub fn cell_outline(&self, cell: Cell) -> Vec<MapPoint> {
        let corners = self.art.geometry.outline(cell.x.into(), cell.y.into());
        corners.into_iter().map(|corner| MapPoint::of(self.common.origin + corner)).collect()
    }

    /// The map's cells that share an edge with `cell`: up to six hexagons, or four of any other shape.
    #[inline]
    pub fn neighbors(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<> {
        let cells = self.area();
        let all = Topology::of(self.grid()).neighbors((cell.x.into(), cell.y.into()));
        all.filter(move |&(x, y)| cells.contains(x, y)).map(|(x, y)| Cell::new(x as i32, y as i32))
    }

    /// The top left and bottom right corners of the box around its cells, unless it is endless. Tiles may reach
    /// past it.
    pub fn extent(&self) -> Option<[MapPoint; 2]> {
        let corners = self.art.geometry.extent(self.bounds()?.into());
        Some(corners.map(|corner| MapPoint::of(self.common.origin + corner)))
    }
}
