//! One numbering of cells for several levels.

use glam::{DVec2, I64Vec2};

use crate::basics::area::Area;
use crate::basics::geometry::Geometry;
use crate::{Cell, Error, GridKind, Map, MapPoint};

/// Numbers the cells of neighbouring levels alike, for paths and sight that cross them.
///
/// The first level's cells keep their numbers, and its grid runs on over the others, which lie where their
/// [origins](Map::origin) put them, to the nearest cell. Where levels overlap, the earlier has the cell.
#[derive(Clone, Debug, Default)]
pub struct LevelGrid {
    /// The first level's geometry and origin.
    first: Option<(Geometry, DVec2)>,
    levels: Vec<Placement>,
}

/// Where a level lies on a [`LevelGrid`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// Its cells, as the shared grid numbers them.
    pub cells: Area,
    /// The shared number of its cell 0,0.
    pub offset: (i64, i64),
}

impl LevelGrid {
    /// The grid of these levels, which its calls know by their indices here.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a level has another grid or cell size than the first, or staggered rows that do not line up
    /// with its.
    pub fn new<'a>(levels: impl IntoIterator<Item = &'a Map>) -> Result<Self, Error> {
        let mut grid = Self::default();
        for map in levels {
            grid.first.get_or_insert((map.art.geometry, map.common.origin));
            grid.levels.push(placement_of(&grid, map)?);
        }
        Ok(grid)
    }

    /// The cell under `point`, whether or not a level has it.
    pub fn cell_at(&self, point: MapPoint) -> Option<Cell> {
        let (geometry, origin) = self.first?;
        geometry.cell_within(point.vector() - origin, Area::ALL_CELLS)
    }

    /// The middle of `cell`.
    pub fn cell_center(&self, cell: Cell) -> MapPoint {
        let center =
            |(geometry, origin): (Geometry, _)| origin + geometry.center(cell.x.into(), cell.y.into());
        MapPoint::of(self.first.map_or(DVec2::ZERO, center))
    }

    /// The index of the level that has `cell`, and the number that the cell has there.
    pub fn level_cell(&self, cell: Cell) -> Option<(usize, Cell)> {
        let (x, y) = (i64::from(cell.x), i64::from(cell.y));
        let index = self.levels.iter().position(|level| level.cells.contains(x, y))?;
        let (right, down) = self.levels[index].offset;
        Some((index, Cell::new((x - right) as i32, (y - down) as i32)))
    }
}

/// Where each level lies.
pub fn placements(grid: &LevelGrid) -> &[Placement] {
    &grid.levels
}

/// The kind of grid that the levels have.
pub fn grid_kind(grid: &LevelGrid) -> GridKind {
    grid.first.map_or(GridKind::default(), |(geometry, _)| geometry.kind)
}

/// Where a map lies on a grid, whether or not it is one of its levels. It fails as [`LevelGrid::new`] does.
pub fn placement_of(grid: &LevelGrid, map: &Map) -> Result<Placement, Error> {
    let (geometry, origin) = grid.first.unwrap_or((map.art.geometry, map.common.origin));
    let refuse = |why: &str| Err(Error::Invalid(format!("the levels cannot share one grid: {why}")));
    if (geometry.kind, geometry.size) != (map.grid(), map.art.geometry.size) {
        return refuse("their cells differ in shape or size");
    }
    let shift = map.common.origin - origin;
    if !shift.is_finite() {
        return refuse("an origin is not finite");
    }
    let [offset, next] = [0, 1].map(|nth| geometry.cell_at(geometry.center(nth, nth) + shift));
    if next != offset + I64Vec2::ONE {
        return refuse("their staggered rows or columns do not line up");
    }
    Ok(Placement {
        cells: map.area().moved(offset.x, offset.y).intersection(Area::ALL_CELLS),
        offset: offset.into(),
    })
}
