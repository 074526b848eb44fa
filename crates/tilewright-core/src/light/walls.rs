//! The opaque cells of one grid around a light.
//!
//! Light enters the *faces*, which are the cells that touch open ground on its side, and goes no deeper.

use glam::{DVec2, I64Vec2};

use crate::basics::area::Area;
use crate::model::barriers::{PlacedGrid, edges};

/// A face is known by its neighbours, which on a staggered grid lie up to two rows away.
const MARGIN: i64 = 4;

pub(super) struct Walls {
    pub grid: PlacedGrid,
    /// The cells that it knows, and which of them are opaque.
    known: Area,
    opaque: Vec<bool>,
    corners: Vec<DVec2>,
    /// By a cell's parity, the steps to the cell across each side, and to the one past that side's end.
    steps: [Vec<[I64Vec2; 2]>; 4],
}

impl Walls {
    /// With every cell under `pixels` open.
    pub fn new(grid: PlacedGrid, pixels: Area) -> Self {
        let (known, corners) = (grid.cells_under(pixels).grown(MARGIN, MARGIN), grid.corners());
        let steps = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| {
            let towards =
                |offset| I64Vec2::from(grid.cell_at(grid.center(x, y) + offset)) - I64Vec2::new(x, y);
            edges(&corners).map(|[from, to]| [towards(from + to), towards(2.0 * to)]).collect()
        });
        Self { grid, known, opaque: vec![false; known.count() as usize], corners, steps }
    }

    pub fn set(&mut self, x: i64, y: i64, is_opaque: bool) {
        if self.known.contains(x, y) {
            self.opaque[self.known.index(x, y)] = is_opaque;
        }
    }

    /// Opens the cells under `pixels` whose middles pass a test.
    pub fn clear(&mut self, pixels: Area, test: impl Fn(DVec2) -> bool) {
        for (x, y) in self.grid.cells_under(pixels).intersection(self.known).points() {
            self.opaque[self.known.index(x, y)] &= !test(self.grid.center(x, y));
        }
    }

    #[inline]
    fn is_open(&self, cell: I64Vec2) -> bool {
        !self.opaque[self.known.index(cell.x, cell.y)]
    }

    /// A cell's sides, measured from `light`, each with the cell across it and the one past its end.
    #[inline]
    fn sides(&self, cell: I64Vec2, light: DVec2) -> impl Iterator<Item = ([DVec2; 2], [I64Vec2; 2])> {
        let (middle, steps) = (
            self.grid.center(cell.x, cell.y) - light,
            &self.steps[(cell.x & 1 | (cell.y & 1) << 1) as usize],
        );
        edges(&self.corners)
            .zip(steps)
            .map(move |(ends, steps)| (ends.map(|end| middle + end), steps.map(|it| cell + it)))
    }

    /// If `light` is in a cell of a wall, that cell's sides towards open ground, measured from it.
    pub fn ways_out(&self, light: DVec2) -> impl Iterator<Item = [DVec2; 2]> {
        let cell = I64Vec2::from(self.grid.cell_at(light));
        let is_in_wall =
            !self.is_open(cell) && self.sides(cell, light).any(|(_, [across, _])| !self.is_open(across));
        self.sides(cell, light)
            .filter(move |&(_, [across, _])| is_in_wall && self.is_open(across))
            .map(|(side, _)| side)
    }

    /// Visits the sides that stop `light`, measured from it.
    pub fn visit(&self, light: DVec2, block: &mut impl FnMut([DVec2; 2])) {
        let faces_light = |[from, to]: [DVec2; 2]| from.perp_dot(to) < 0.0;
        let is_face = |cell: I64Vec2| {
            let following = self.sides(cell, light).skip(1).chain(self.sides(cell, light).take(1));
            self.sides(cell, light).zip(following).any(|((side, [across, diagonal]), (next, _))| {
                let is_corner = || self.corners.len() == 4 && faces_light(next) && self.is_open(diagonal);
                faces_light(side) && (self.is_open(across) || is_corner())
            })
        };
        let cells = self.known.grown(-MARGIN, -MARGIN).points().map(I64Vec2::from);
        for cell in cells.filter(|&cell| !self.is_open(cell)) {
            for (side, [across, _]) in
                self.sides(cell, light).filter(|([from, to], _)| from.perp_dot(*to) > 0.0)
            {
                if self.is_open(across) || !is_face(across) {
                    block(side);
                }
            }
        }
    }
}
