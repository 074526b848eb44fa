//! The edges that cast a light's shadows.
//!
//! Light is stopped where it would leave something opaque, so that the thing itself is lit. In a wall of cells it also
//! stops behind the *faces*, which are the cells that touch open ground on the light's side. Whatever the light is in
//! does not count, so that a torch can hang on a wall.

use glam::{DVec2, I64Vec2};
use rustc_hash::FxHashSet;

use crate::Barrier;
use crate::basics::area::Area;
use crate::model::barriers::{BarrierMap, CellPart, Part, PlacedGrid, ShapePart, edges, polygon_contains};

/// Shadows are cast from up to this many cells away.
const MAX_CELLS: f64 = 256.0;

/// Visits the edges that stop a light at `center`. They run clockwise around it, and are measured from it.
pub(super) fn visit(barriers: &BarrierMap, center: DVec2, radius: f64, block: &mut impl FnMut([DVec2; 2])) {
    let Some(grid) = barriers.grid() else { return };
    let radius = radius.min(MAX_CELLS * f64::from(barriers.map().art.geometry.size.min_element()));
    let cells = grid.cells_under(Area::around([center - radius, center + radius]));
    // A face is known by its neighbours, which on a staggered grid lie up to two rows away.
    let known = cells.grown(4, 4);
    let mut all =
        Occluders { grid, center, known, opaque: vec![false; known.count() as usize], polygons: Vec::new() };
    barriers.parts(grid.pixels_of(known), &mut |part| match part {
        Part::Cells(part) => all.add_cells(&part),
        Part::Shape(ShapePart { anchor, corners, barrier, .. }) => all.add_polygon(anchor, corners, barrier),
    });
    all.visit_polygons(block);
    all.visit_cells(cells, block);
}

struct Occluders {
    grid: PlacedGrid,
    center: DVec2,
    /// The map's own cells around the light, and which of them are opaque.
    known: Area,
    opaque: Vec<bool>,
    /// All else that is opaque, clockwise and measured from the light.
    polygons: Vec<Vec<DVec2>>,
}

impl Occluders {
    fn add_cells(&mut self, &CellPart { grid, area, barriers, .. }: &CellPart) {
        let corners = (!grid.coincides_with(&self.grid)).then(|| grid.corners());
        for ((x, y), &barrier) in area.points().zip(barriers).filter(|(_, it)| **it != Barrier::NONE) {
            if barrier.contains(Barrier::BRIDGE) || corners.is_some() {
                let own = corners.clone().unwrap_or_else(|| grid.corners());
                let as_polygon = if corners.is_some() { barrier } else { Barrier::BRIDGE };
                self.add_polygon(grid.center(x, y), &own, as_polygon);
            }
            if corners.is_none() && self.known.contains(x, y) {
                self.opaque[self.known.index(x, y)] |= barrier.contains(Barrier::OPAQUE);
            }
        }
    }

    fn add_polygon(&mut self, anchor: DVec2, corners: &[DVec2], barrier: Barrier) {
        let mut polygon: Vec<_> = corners.iter().map(|&corner| anchor - self.center + corner).collect();
        if barrier.contains(Barrier::BRIDGE) {
            let middle = |other: &[DVec2]| other.iter().sum::<DVec2>() / other.len() as f64;
            self.polygons.retain(|other| !polygon_contains(&polygon, middle(other)));
            let under = self.grid.cells_under(Area::around(corners.iter().map(|&corner| anchor + corner)));
            for (x, y) in under.intersection(self.known).points() {
                self.opaque[self.known.index(x, y)] &=
                    !polygon_contains(&polygon, self.grid.center(x, y) - self.center);
            }
        }
        if barrier.contains(Barrier::OPAQUE) && !polygon_contains(&polygon, DVec2::ZERO) {
            if edges(corners).map(|[from, to]| from.perp_dot(to)).sum::<f64>() < 0.0 {
                polygon.reverse();
            }
            self.polygons.push(polygon);
        }
    }

    /// Light passes an edge that two polygons share, or a row of them would shade each other like the teeth of a saw.
    fn visit_polygons(&self, block: &mut impl FnMut([DVec2; 2])) {
        let key = |ends: [DVec2; 2]| ends.map(|end| end.to_array().map(f64::to_bits));
        let all = self.polygons.iter().flat_map(|polygon| edges(polygon));
        let has_area =
            |polygon: &[DVec2]| edges(polygon).map(|[from, to]| from.perp_dot(to)).sum::<f64>() > 0.0;
        let wide = self.polygons.iter().filter(|polygon| has_area(polygon));
        let entered: FxHashSet<_> = wide.flat_map(|polygon| edges(polygon)).map(key).collect();
        for [from, to] in all.filter(|[from, to]| from.perp_dot(*to) > 0.0) {
            if !entered.contains(&key([to, from])) {
                block([from, to]);
            }
        }
    }

    fn visit_cells(&mut self, cells: Area, block: &mut impl FnMut([DVec2; 2])) {
        let (x, y) = self.grid.cell_at(self.center);
        self.opaque[self.known.index(x, y)] = false;
        let (grid, corners) = (&self.grid, self.grid.corners());
        // The steps to the cell across each side, and to the one past that side's end. They depend on a cell's parity.
        let steps = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| {
            let towards =
                |offset: DVec2| I64Vec2::from(grid.cell_at(grid.center(x, y) + offset)) - I64Vec2::new(x, y);
            Vec::from_iter(edges(&corners).map(|[from, to]| [towards(from + to), towards(2.0 * to)]))
        });
        let is_open = |cell: I64Vec2| !self.opaque[self.known.index(cell.x, cell.y)];
        let sides = |cell: I64Vec2| {
            let middle = grid.center(cell.x, cell.y) - self.center;
            let steps = &steps[(cell.x & 1 | (cell.y & 1) << 1) as usize];
            edges(&corners)
                .zip(steps)
                .map(move |(ends, steps)| (ends.map(|end| middle + end), steps.map(|it| cell + it)))
        };
        let faces_light = |[from, to]: [DVec2; 2]| from.perp_dot(to) < 0.0;
        let is_face = |cell: I64Vec2| {
            let following = sides(cell).skip(1).chain(sides(cell).take(1));
            sides(cell).zip(following).any(|((side, [across, diagonal]), (next, _))| {
                faces_light(side)
                    && (is_open(across) || (corners.len() == 4 && faces_light(next) && is_open(diagonal)))
            })
        };
        for cell in cells.points().map(I64Vec2::from).filter(|&cell| !is_open(cell)) {
            for (side, [across, _]) in sides(cell).filter(|([from, to], _)| from.perp_dot(*to) > 0.0) {
                if is_open(across) || !is_face(across) {
                    block(side);
                }
            }
        }
    }
}
