//! One barrier for each of the map's cells, which is what sight and paths need.

use glam::DVec2;

use super::{Barrier, BarrierMap, CellPart, Part, PlacedGrid, STEPS_PER_PIXEL, edges, polygon_contains};
use crate::basics::area::Area;

impl BarrierMap {
    /// The barriers of the map's cells in `area`, in reading order. A shape blocks every cell that it overlaps, and
    /// bridges those whose middle it covers. A cell of a layer with an offset counts in the one under its middle.
    pub fn cells(&self, area: Area) -> Vec<Barrier> {
        let barriers = vec![Barrier::NONE; area.count() as usize];
        let Some(grid) = self.grid() else { return barriers };
        let mut raster = Raster { grid, corners: grid.corners(), area, barriers };
        self.parts(grid.pixels_of(area), &mut |part| match part {
            Part::Cells(cells) => raster.add_cells(&cells),
            Part::Shape(shape) => raster.add_polygon(shape.anchor, shape.corners, shape.barrier),
        });
        raster.barriers
    }
}

struct Raster {
    grid: PlacedGrid,
    corners: Vec<DVec2>,
    area: Area,
    barriers: Vec<Barrier>,
}

impl Raster {
    fn add(&mut self, (x, y): (i64, i64), barrier: Barrier) {
        if self.area.contains(x, y) {
            let under = &mut self.barriers[self.area.index(x, y)];
            *under = barrier.over(*under);
        }
    }

    fn add_cells(&mut self, &CellPart { grid, area, barriers, .. }: &CellPart) {
        let corners = (grid.geometry.size != self.grid.geometry.size).then(|| grid.corners());
        for ((x, y), &barrier) in area.points().zip(barriers).filter(|(_, it)| **it != Barrier::NONE) {
            match &corners {
                Some(corners) => self.add_polygon(grid.center(x, y), corners, barrier),
                None if grid.shift == self.grid.shift => self.add((x, y), barrier),
                None => self.add(self.grid.cell_at(grid.center(x, y)), barrier),
            }
        }
    }

    fn add_polygon(&mut self, anchor: DVec2, polygon: &[DVec2], barrier: Barrier) {
        let pixels = Area::around(polygon.iter().map(|&corner| anchor + corner));
        for (x, y) in self.grid.cells_under(pixels).intersection(self.area).points() {
            let center = self.grid.center(x, y) - anchor;
            if polygon_contains(polygon, center) {
                self.add((x, y), barrier);
            } else if enters(polygon, center, &self.corners) {
                self.add((x, y), barrier.without_bridge());
            }
        }
    }
}

/// Whether an edge of a polygon reaches into the convex cell that has these corners around `center`.
fn enters(polygon: &[DVec2], center: DVec2, corners: &[DVec2]) -> bool {
    edges(polygon).any(|[from, to]| {
        let (mut first, mut last) = (0.0f64, 1.0f64);
        for [start, end] in edges(corners) {
            // Each side is moved inwards by a step, so that a polygon which only touches it stays out.
            let inwards = (end - start).perp().normalize();
            let [a, b] = [from, to].map(|at| (at - center - start).dot(inwards) - 1.0 / STEPS_PER_PIXEL);
            match (a > 0.0, b > 0.0) {
                (false, false) => return false,
                (false, true) => first = first.max(a / (a - b)),
                (true, false) => last = last.min(a / (a - b)),
                (true, true) => {}
            }
        }
        first < last
    })
}
