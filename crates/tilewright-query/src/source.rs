//! Tracing a point of a collider back to what put it there.

use glam::DVec2;
use tilewright_core::area::Area;
use tilewright_core::barriers::{Owner, Part, STEPS_PER_PIXEL, polygon_contains};
use tilewright_core::{Barrier, Cell, Id, Layer, LayerId, MapPoint};

use crate::{Colliders, checked};

/// What a collider comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Source {
    /// The level's index among those of the last update.
    pub level: usize,
    /// The layer, unless the cell blocks for being empty or not loaded.
    pub layer: Option<LayerId>,
    /// The cell in that layer. For a tile's shape it is the tile's cell, wherever the shape lies.
    pub cell: Option<Cell>,
    /// The object, if it is no cell.
    pub object: Option<Id>,
}

/// A point just inside a surface. At a corner, `heading` decides between the cells that meet there.
pub(crate) fn behind(point: DVec2, normal: DVec2, heading: DVec2) -> DVec2 {
    point + (heading.normalize_or_zero() / 16.0 - normal) * (2.0 / STEPS_PER_PIXEL)
}

impl Colliders {
    /// The topmost solid or one-way thing behind a point of a surface, such as a physics engine's contact. `normal`
    /// points out of the surface, and is 0,0 for a point inside.
    pub fn source(&self, point: MapPoint, normal: [f64; 2]) -> Option<Source> {
        let (point, normal) = (checked(point).ok()?, DVec2::from(normal).normalize_or_zero());
        // At the very end of a surface, what is behind it lies to one side.
        let headings = [DVec2::ZERO, normal.perp(), -normal.perp()];
        headings.into_iter().find_map(|heading| self.source_at(behind(point, normal, heading)))
    }

    fn source_at(&self, at: DVec2) -> Option<Source> {
        let blocks =
            |barrier: Barrier| barrier.contains(Barrier::SOLID) || barrier.contains(Barrier::ONE_WAY);
        self.levels.0.iter().enumerate().find_map(|(level, barriers)| {
            let mut found = None;
            barriers.parts(Area::around([at]).grown(1, 1), &mut |part| {
                let (barrier, layer, cell, object) = match part {
                    Part::Cells(cells) => {
                        let (x, y) = cells.grid.cell_at(at);
                        // A drawn edge strays from its cell by up to half a cell.
                        let reach = i64::from(cells.has_drawn_edges);
                        let near =
                            Area::new(x, y, 1, 1).grown(reach, reach).intersection(cells.area).points();
                        let barrier = |(x, y)| cells.barriers[cells.area.index(x, y)];
                        let distance = |&(x, y): &(i64, i64)| cells.grid.center(x, y).distance_squared(at);
                        let near = near.filter(|&cell| reach == 0 || blocks(barrier(cell)));
                        let Some((x, y)) = near.min_by(|a, b| distance(a).total_cmp(&distance(b))) else {
                            return;
                        };
                        (
                            barrier((x, y)),
                            cells.layer.map(Layer::id),
                            Some(Cell::new(x as i32, y as i32)),
                            None,
                        )
                    }
                    Part::Shape(shape) if !polygon_contains(shape.corners, at - shape.anchor) => return,
                    Part::Shape(shape) => match shape.owner {
                        Owner::Cell(cell) => (shape.barrier, Some(shape.layer), Some(cell), None),
                        Owner::Object(id) => (shape.barrier, Some(shape.layer), None, Some(id.clone())),
                    },
                };
                if blocks(barrier) || barrier.contains(Barrier::BRIDGE) {
                    found = blocks(barrier).then_some(Source { level, layer, cell, object });
                }
            });
            found
        })
    }

    #[inline]
    pub(crate) fn cell_at(&self, point: DVec2) -> Option<Cell> {
        self.levels.0.iter().find_map(|level| level.map().cell_at(crate::point(point)))
    }
}
