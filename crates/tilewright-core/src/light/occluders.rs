//! The edges that cast a light's shadows.
//!
//! Light is stopped where it would leave something opaque, so that the thing itself is lit. A light that is inside a wall
//! shines from just outside it, so that a torch can hang there. One in a lone cell or a convex shape, such as a brazier,
//! shines out of it all round.

use glam::DVec2;
use rustc_hash::FxHashSet;

use super::off_the_grid;
use super::walls::Walls;
use crate::Barrier;
use crate::basics::area::Area;
use crate::model::barriers::{BarrierMap, CellPart, Part, ShapePart, edges, polygon_contains};

/// Shadows are cast from up to this many cells away.
const MAX_CELLS: f64 = 256.0;
/// The pixels between a wall and a light that has been moved out of it.
const CLEARANCE: f64 = 0.25;

/// What is opaque around one light.
pub(super) struct Occluders {
    /// Where the light is, in map pixels.
    pub center: DVec2,
    /// One for each grid that has opaque cells.
    walls: Vec<Walls>,
    /// All else, clockwise and measured from the light.
    polygons: Vec<Vec<DVec2>>,
}

impl Occluders {
    pub fn around(barriers: &BarrierMap, center: DVec2, radius: f64) -> Self {
        let cell = barriers.map().art.geometry.size.as_dvec2();
        let reach = radius.min(MAX_CELLS * cell.min_element()) + cell.max_element();
        let pixels = Area::around([center - reach, center + reach]);
        let mut all = Self { center, walls: Vec::new(), polygons: Vec::new() };
        // A wall's face is known by its neighbours.
        let margin = 3 * cell.max_element() as i64;
        barriers.parts(pixels.grown(margin, margin), &mut |part| match part {
            Part::Cells(part) => all.add_cells(&part, pixels),
            Part::Shape(ShapePart { anchor, corners, barrier, .. }) => {
                all.add_polygon(anchor, corners, barrier)
            }
        });
        all.free_the_light();
        all
    }

    fn add_cells(&mut self, &CellPart { grid, area, barriers, .. }: &CellPart, pixels: Area) {
        let known = self.walls.iter().position(|walls| walls.grid.coincides_with(&grid));
        let index = known.unwrap_or(self.walls.len());
        self.walls.extend(known.is_none().then(|| Walls::new(grid, pixels)));
        for ((x, y), barrier) in area.points().zip(barriers) {
            if barrier.contains(Barrier::BRIDGE) {
                self.add_polygon(grid.center(x, y), &grid.corners(), Barrier::BRIDGE);
            }
            if barrier.contains(Barrier::OPAQUE) {
                self.walls[index].set(x, y, true);
            }
        }
    }

    fn add_polygon(&mut self, anchor: DVec2, corners: &[DVec2], barrier: Barrier) {
        let mut polygon: Vec<_> = corners.iter().map(|&corner| anchor - self.center + corner).collect();
        if barrier.contains(Barrier::BRIDGE) {
            let middle = |other: &[DVec2]| other.iter().sum::<DVec2>() / other.len() as f64;
            self.polygons.retain(|other| !polygon_contains(&polygon, middle(other)));
            let pixels = Area::around(corners.iter().map(|&corner| anchor + corner));
            let is_spanned = |point| polygon_contains(corners, point - anchor);
            self.walls.iter_mut().for_each(|walls| walls.clear(pixels, is_spanned));
        }
        if barrier.contains(Barrier::OPAQUE) {
            if twice_the_area(corners) < 0.0 {
                polygon.reverse();
            }
            self.polygons.push(polygon);
        }
    }

    fn free_the_light(&mut self) {
        // The allowance is for the rounded corners of an ellipse.
        let is_convex = |polygon: &[DVec2]| {
            let along = Vec::from_iter(edges(polygon).map(|[from, to]| (to - from).normalize_or_zero()));
            edges(&along).all(|[one, next]| one.perp_dot(next) > -0.05)
        };
        self.polygons.retain(|polygon| !(polygon_contains(polygon, DVec2::ZERO) && is_convex(polygon)));
        let around = self.polygons.iter().filter(|polygon| polygon_contains(polygon, DVec2::ZERO));
        let ways_out = self.walls.iter().flat_map(|walls| walls.ways_out(self.center));
        let outside = ways_out.chain(around.flat_map(|polygon| edges(polygon))).filter_map(|[from, to]| {
            let along = (to - from).try_normalize()?;
            Some(from + along * (-from).dot(along).clamp(0.0, from.distance(to)) - along.perp() * CLEARANCE)
        });
        // On a tie it goes down, which is where a wall's face is drawn.
        let cost = |step: &DVec2| step.length() - 0.1 * step.y.signum();
        if let Some(step) = outside.min_by(|a, b| cost(a).total_cmp(&cost(b))) {
            let step = off_the_grid(self.center + step) - self.center;
            self.center += step;
            self.polygons.iter_mut().flatten().for_each(|corner| *corner -= step);
            self.polygons.retain(|polygon| !polygon_contains(polygon, DVec2::ZERO));
        }
        for walls in &mut self.walls {
            let (x, y) = walls.grid.cell_at(self.center);
            walls.set(x, y, false);
        }
    }

    /// Visits the edges that stop the light. They run clockwise around it, and are measured from it.
    pub fn visit(&self, mut block: impl FnMut([DVec2; 2])) {
        // Light passes an edge that two polygons share, or a row of them would shade each other like the teeth of a saw.
        let key = |ends: [DVec2; 2]| ends.map(|end| end.to_array().map(f64::to_bits));
        let wide = self.polygons.iter().filter(|polygon| twice_the_area(polygon) > 0.0);
        let entered: FxHashSet<_> = wide.flat_map(|polygon| edges(polygon)).map(key).collect();
        let stops = |&[from, to]: &[DVec2; 2]| from.perp_dot(to) > 0.0 && !entered.contains(&key([to, from]));
        self.polygons.iter().flat_map(|polygon| edges(polygon)).filter(stops).for_each(&mut block);
        self.walls.iter().for_each(|walls| walls.visit(self.center, &mut block));
    }
}

/// It is positive if the polygon runs clockwise.
fn twice_the_area(polygon: &[DVec2]) -> f64 {
    edges(polygon).map(|[from, to]| from.perp_dot(to)).sum()
}
