//! What is solid, one-way or opaque in a map, and where that has changed.
//!
//! A [`BarrierMap`] lists what lies in an area as [`Part`]s: grids of cells, and polygons. Colliders unite those, and
//! sight and paths take the cells that they overlap.

mod cells;
mod changes;
mod junction;
mod parts;
mod polygons;
mod rules;

use glam::DVec2;

pub use self::junction::Junction;
pub use self::parts::{CellPart, Owner, Part, ShapePart};
pub use self::polygons::{edges, polygon_contains};
pub use self::rules::{Barrier, Barriers};
use crate::basics::area::Area;
use crate::basics::geometry::Geometry;
use crate::{Layer, LayerKind, Map};

/// Positions are rounded to this many steps in a pixel. An `f64` holds those exactly in every cell of every map.
pub const STEPS_PER_PIXEL: f64 = 256.0;
/// Whatever lies more than this many pixels from the origin blocks nothing.
pub const FAR: f64 = (1u64 << 44) as f64;

/// Whether a point is finite and no further than [`FAR`].
#[inline]
pub fn is_in_range(point: DVec2) -> bool {
    point.abs().cmple(DVec2::splat(FAR)).all()
}

/// A snapshot of a map under rules.
#[derive(Clone)]
pub struct BarrierMap {
    map: Map,
    barriers: Barriers,
}

impl BarrierMap {
    /// It is as cheap as a clone of the map.
    pub fn new(map: &Map, barriers: &Barriers) -> Self {
        Self { map: map.clone(), barriers: barriers.clone() }
    }

    /// The snapshot.
    #[inline]
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The barrier of what lies outside every level.
    pub fn outside(&self) -> Barrier {
        self.barriers.0.outside
    }

    /// The map's own cells, unless its origin is out of range.
    pub fn grid(&self) -> Option<PlacedGrid> {
        PlacedGrid::new(self.map.art.geometry, self.map.common.origin)
    }

    /// From the bottom up, the layers that may hold a barrier, each with its grid.
    fn layers(&self) -> impl Iterator<Item = (&Layer, PlacedGrid)> {
        let rules = &*self.barriers.0;
        let matters = |layer: &&Layer| {
            let has_rules = rules.classifier.rules_for(layer).is_some();
            match layer.kind() {
                LayerKind::Tiles => has_rules || rules.shapes.is_some(),
                LayerKind::Terrain | LayerKind::Numbers => has_rules,
                LayerKind::Objects => {
                    let by_tile = rules.shapes.is_some() || rules.classifier.has_tile_rules();
                    has_rules || by_tile || !rules.objects.is_empty()
                }
                LayerKind::Colors | LayerKind::Image => false,
            }
        };
        let layers = self.map.layers().iter().filter(matters);
        layers.filter_map(|layer| Some((layer, PlacedGrid::new(layer.geometry, layer.shift())?)))
    }

    /// How many times its own size a tile's shapes may reach past its image, unless no shapes count.
    fn shape_overhang(&self) -> Option<f64> {
        self.barriers.0.shapes.as_ref().and_then(|_| self.map.art.shape_overhang())
    }

    /// The pixels, from a cell's foot, that the collision shapes of a layer's tiles may cover.
    fn shape_reach(&self, layer: &Layer) -> Option<Area> {
        let (overhang, images) =
            (self.shape_overhang().filter(|_| layer.kind() == LayerKind::Tiles)?, layer.cell_reach());
        // The factor allows for a turn.
        let margin = (1.5 * overhang * images.width().max(images.height()) as f64) as i64 + 1;
        Some(images.grown(margin, margin))
    }
}

/// A grid of cells, at its place in map pixels.
#[derive(Clone, Copy, Debug)]
pub struct PlacedGrid {
    geometry: Geometry,
    shift: DVec2,
}

impl PlacedGrid {
    fn new(geometry: Geometry, shift: DVec2) -> Option<Self> {
        is_in_range(shift).then(|| Self { geometry, shift: snapped(shift) })
    }

    /// The middle of a cell.
    #[inline]
    pub fn center(&self, x: i64, y: i64) -> DVec2 {
        self.geometry.center(x, y) + self.shift
    }

    /// Any cell's corners, clockwise, measured from its middle.
    pub fn corners(&self) -> Vec<DVec2> {
        self.geometry.outline(0, 0).into_iter().map(|corner| corner - self.geometry.center(0, 0)).collect()
    }

    /// Whether its cells are those of `other`, which is a grid of the same map.
    pub fn coincides_with(&self, other: &Self) -> bool {
        (self.geometry.size, self.shift) == (other.geometry.size, other.shift)
    }

    /// Whether the cells of a row, and the rows, lie in straight lines.
    pub fn is_sheared(&self) -> bool {
        self.geometry.staggered().is_none()
    }

    /// The cell under a finite point.
    #[inline]
    pub fn cell_at(&self, point: DVec2) -> (i64, i64) {
        self.geometry.cell_at(point - self.shift).into()
    }

    /// A box around the cells that lie under `pixels`.
    pub fn cells_under(&self, pixels: Area) -> Area {
        self.geometry.cells_under(self.to_layer(pixels))
    }

    /// A box of map pixels around `cells`.
    pub fn pixels_of(&self, cells: Area) -> Area {
        if cells.is_empty() {
            Area::default()
        } else {
            self.to_map(Area::around(self.geometry.extent(cells)))
        }
    }

    /// The same grid half a cell further along both axes, where a terrain's display tiles lie.
    pub fn dual(&self) -> Self {
        Self { shift: self.shift + (self.center(1, 1) - self.center(0, 0)) / 2.0, ..*self }
    }

    fn to_layer(self, pixels: Area) -> Area {
        moved(pixels, -self.shift)
    }

    fn to_map(self, pixels: Area) -> Area {
        moved(pixels, self.shift)
    }
}

fn moved(pixels: Area, by: DVec2) -> Area {
    if pixels.is_empty() { Area::default() } else { pixels.spread(Area::around([by])) }
}

/// The nearest point that lies on whole [steps](STEPS_PER_PIXEL).
#[inline]
pub fn snapped(point: DVec2) -> DVec2 {
    (point * STEPS_PER_PIXEL + 0.5).floor() / STEPS_PER_PIXEL
}
