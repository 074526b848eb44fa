//! The cells that a round brush covers, and where they are on the screen.

use std::ops::Range;

use tilewright::{Camera, Cell, Error, Layer, Map, MapPoint, ScreenPoint};

use super::lattice::{Lattice, LatticePoint};
use crate::shared::internals::Area;
use crate::viewer::projection::{layer_camera, sides};

/// A disc of cells. Its position is its top left corner on a square lattice, and its centre on a staggered one.
pub struct Footprint {
    pub lattice: Lattice,
    first_row: i64,
    /// The span that each row covers, relative to the footprint's position.
    rows: Vec<Range<i64>>,
}

/// A layer's grid without its bounds, as a camera sees it.
pub struct GridView {
    grid: Map,
    camera: Camera,
}

/// An empty and endless map with the grid of `map`, and cells of this size.
pub fn unbounded_grid(map: &Map, cell_size: [u32; 2]) -> Result<Map, Error> {
    let mut grid = Map::new(cell_size)?;
    grid.set_grid(map.grid()).map(|()| grid)
}

impl GridView {
    pub fn new(map: &Map, layer: &Layer, camera: &Camera) -> Option<Self> {
        Some(Self {
            grid: unbounded_grid(map, layer.cell_size()).ok()?,
            camera: layer_camera(map, layer, camera),
        })
    }

    /// The map's own grid, which no offset or parallax moves.
    pub fn of_map(map: &Map, camera: &Camera) -> Option<Self> {
        let mut grid = unbounded_grid(map, map.cell_size()).ok()?;
        grid.set_origin(map.origin());
        Some(Self { grid, camera: *camera })
    }

    pub fn cell_at(&self, at: ScreenPoint) -> Option<Cell> {
        self.grid.cell_at(self.camera.screen_to_map(at))
    }

    /// The corners of a rectangle of cells, clockwise. On a staggered grid they are those of the box around it.
    pub fn corners(&self, area: Area) -> [ScreenPoint; 4] {
        let outline = |(x, y): (i64, i64)| self.grid.cell_outline(Cell::new(x as i32, y as i32));
        let ([left, top], [right, bottom]) = ([area.x0, area.y0], [area.x1 - 1, area.y1 - 1]);
        let cells = [(left, top), (right, top), (right, bottom), (left, bottom)];
        let corners = if Lattice::of(self.grid.grid()) == Lattice::Squares {
            std::array::from_fn(|nth| outline(cells[nth])[nth])
        } else {
            // The row or column beside a corner's may be the one that sticks out.
            let near = cells
                .into_iter()
                .flat_map(|(x, y)| Area::new(x - 1, y - 1, 3, 3).intersection(area).points());
            let points = Vec::from_iter(near.flat_map(outline));
            let extreme = |pick: fn(f64, f64) -> f64| {
                points.iter().fold(points[0], |a, b| MapPoint::new(pick(a.x, b.x), pick(a.y, b.y)))
            };
            let [min, max] = [extreme(f64::min), extreme(f64::max)];
            [min, MapPoint::new(max.x, min.y), max, MapPoint::new(min.x, max.y)]
        };
        corners.map(|corner| self.camera.map_to_screen(corner))
    }

    /// On a square lattice: the first corner of cell 0,0, and the steps to the next column and the next row.
    fn axes(&self) -> [[f64; 2]; 3] {
        let corners = self.grid.cell_outline(Cell::default());
        let side = |to: usize| [corners[to].x - corners[0].x, corners[to].y - corners[0].y];
        [[corners[0].x, corners[0].y], side(1), side(3)]
    }
}

impl Footprint {
    pub fn new(diameter: u32, lattice: Lattice) -> Self {
        let radius = f64::from(diameter) / 2.0;
        // A little less than the radius, so that a small disc is not a square.
        let half_chord = |down: f64| ((radius - 0.1).powi(2) - down.powi(2)).sqrt();
        let Lattice::Staggered { hexagons, .. } = lattice else {
            let row = |y: u32| {
                let inset = (radius - half_chord(f64::from(y) + 0.5 - radius) - 0.5).ceil() as i64;
                inset..i64::from(diameter) - inset
            };
            return Self { lattice, first_row: 0, rows: (0..diameter).map(row).collect() };
        };
        // The distances between cells in a row and between rows, if cells that share an edge are 1 apart.
        let [pitch, rise] = if hexagons { [1.0, 0.75] } else { [2.0, 0.5] }.map(f64::sqrt);
        let last = ((radius - 0.1) / rise) as i64;
        let row = |y: i64| {
            let (middle, half) = (-y as f64 / 2.0, half_chord(y as f64 * rise) / pitch);
            (middle - half).ceil() as i64..(middle + half).floor() as i64 + 1
        };
        Self { lattice, first_row: -last, rows: (-last..=last).map(row).collect() }
    }

    /// The position that centres the footprint on the pointer.
    pub fn place(&self, view: &GridView, at: ScreenPoint) -> Option<LatticePoint> {
        const PAST_EVERY_CELL: f64 = (1u64 << 32) as f64;
        let point = view.camera.screen_to_map(at);
        if self.lattice != Lattice::Squares {
            return self.place_under(view, point);
        }
        let [corner, across, down] = view.axes();
        let (point, radius) = ([point.x - corner[0], point.y - corner[1]], self.rows.len() as f64 / 2.0);
        let cross = |a: [f64; 2], b: [f64; 2]| a[0] * b[1] - a[1] * b[0];
        let cells = [cross(point, down), cross(across, point)].map(|area| area / cross(across, down));
        Some(
            cells.map(|along| (along - radius + 0.5).floor().clamp(-PAST_EVERY_CELL, PAST_EVERY_CELL) as i64),
        )
    }

    /// The lines of the footprint's outline, on the screen.
    pub fn outline(&self, view: &GridView, place: LatticePoint) -> Vec<[ScreenPoint; 2]> {
        let lines = match self.lattice {
            Lattice::Squares => self.steps_around(view, place),
            _ => self.outer_sides(view, place),
        };
        lines.into_iter().map(|ends| ends.map(|end| view.camera.map_to_screen(end))).collect()
    }

    /// The rows of cells that the footprint covers at any of `places`, which are neighbours along a line.
    pub fn sweep(&self, places: &[LatticePoint]) -> Vec<Area> {
        let top = places.iter().map(|&[_, y]| y + self.first_row).min().unwrap_or(0);
        let mut swept: Vec<Option<Area>> = vec![None; places.len() + self.rows.len()];
        for row in places.iter().flat_map(|&place| self.rows_at(place)) {
            let so_far = &mut swept[(row.y0 - top) as usize];
            *so_far = Some(so_far.map_or(row, |so_far| so_far.union(row)));
        }
        swept.into_iter().flatten().map(|row| self.lattice.cells_of(row)).collect()
    }

    fn rows_at(&self, [x, y]: LatticePoint) -> impl DoubleEndedIterator<Item = Area> {
        let rows = self.rows.iter().enumerate().filter(|(_, span)| !span.is_empty());
        rows.map(move |(row, span)| {
            Area::new(x + span.start, y + self.first_row + row as i64, span.end - span.start, 1)
        })
    }

    fn place_under(&self, view: &GridView, point: MapPoint) -> Option<LatticePoint> {
        let cell = view.grid.cell_at(point)?;
        Some(self.lattice.place_of([cell.x.into(), cell.y.into()]))
    }

    fn steps_around(&self, view: &GridView, place: LatticePoint) -> Vec<[MapPoint; 2]> {
        let right = self.rows_at(place).flat_map(|row| [[row.x1, row.y0], [row.x1, row.y1]]);
        let left = self.rows_at(place).rev().flat_map(|row| [[row.x0, row.y1], [row.x0, row.y0]]);
        let [corner, across, down] = view.axes();
        let point = |[x, y]: [i64; 2]| {
            let [x, y] = [0, 1].map(|axis| corner[axis] + x as f64 * across[axis] + y as f64 * down[axis]);
            MapPoint::new(x, y)
        };
        let mut corners: Vec<_> = right.chain(left).map(point).collect();
        corners.dedup();
        sides(&corners).collect()
    }

    /// The sides of the footprint's cells that border no other cell of it.
    fn outer_sides(&self, view: &GridView, place: LatticePoint) -> Vec<[MapPoint; 2]> {
        const AROUND: [LatticePoint; 6] = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]];
        let covers = |[x, y]: LatticePoint| {
            let row = usize::try_from(y - place[1] - self.first_row).ok().and_then(|row| self.rows.get(row));
            row.is_some_and(|span| span.contains(&(x - place[0])))
        };
        let places = self.rows_at(place).flat_map(Area::points);
        let rim = places.filter(|&(x, y)| !AROUND.iter().all(|[dx, dy]| covers([x + dx, y + dy])));
        let mut lines = Vec::new();
        for cell in rim.filter_map(|(x, y)| self.lattice.cell([x, y])) {
            let middle = view.grid.cell_center(cell);
            let beyond = |[a, b]: [MapPoint; 2]| MapPoint::new(a.x + b.x - middle.x, a.y + b.y - middle.y);
            let is_outer = |&side: &[MapPoint; 2]| !self.place_under(view, beyond(side)).is_some_and(covers);
            lines.extend(sides(&view.grid.cell_outline(cell)).filter(is_outer));
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use tilewright::{CellRect, GridKind, LayerKind, Stagger};

    use super::*;

    /// A map of each kind of grid, whose one layer is moved in every way that a layer can be.
    fn maps() -> impl Iterator<Item = Map> {
        let staggers = [Stagger::OddRows, Stagger::EvenRows, Stagger::OddColumns, Stagger::EvenColumns];
        let staggered =
            staggers.into_iter().flat_map(|it| [GridKind::Staggered(it), GridKind::Hexagonal(it, 8)]);
        staggered.chain([GridKind::Orthogonal, GridKind::Isometric, GridKind::Oblique([5, -3])]).map(|grid| {
            let mut map = Map::new([32, 32]).unwrap();
            map.set_grid(grid).unwrap();
            map.set_origin(MapPoint::new(300.0, -70.0));
            map.set_parallax_origin(MapPoint::new(11.0, 500.0));
            let bounds = CellRect::new(-500, -500, 1000, 1000);
            let layer = map.add_layer_with_cells("fine", LayerKind::Numbers, [20, 16], bounds).unwrap();
            map.layer_mut(layer).set_offset([37.0, -90.0]).set_parallax([0.5, 2.0]);
            map
        })
    }

    fn cells(footprint: &Footprint, places: &[LatticePoint]) -> HashSet<Cell> {
        footprint
            .sweep(places)
            .into_iter()
            .flat_map(Area::points)
            .map(|(x, y)| Cell::new(x as i32, y as i32))
            .collect()
    }

    #[test]
    fn on_every_grid_it_is_on_the_cell_under_the_pointer_and_its_outline_is_its_edge() {
        let (mut random, mut camera) = (fastrand::Rng::with_seed(1), Camera::new([400, 300]));
        camera.set_zoom(1.7).set_rotation(0.6);
        for map in maps() {
            let layer = &map.layers()[0];
            let view = GridView::new(&map, layer, &camera).unwrap();
            for _ in 0..20 {
                let at = ScreenPoint::new(random.f64() * 400.0, random.f64() * 300.0);
                let cell = camera.screen_to_cell(at, &map, layer.id()).unwrap();
                let [dot, small, large] = [1, 3, 12].map(|diameter| {
                    let footprint = Footprint::new(diameter, Lattice::of(map.grid()));
                    let place = footprint.place(&view, at).unwrap();
                    let (covered, outline) = (cells(&footprint, &[place]), footprint.outline(&view, place));
                    for [a, b] in outline.iter().copied() {
                        let inside = [0.01, -0.01].map(|out| {
                            let (x, y) = (a.x * 0.51 + b.x * 0.49, a.y * 0.51 + b.y * 0.49);
                            let beside = ScreenPoint::new(x + out * (b.y - a.y), y - out * (b.x - a.x));
                            covered.contains(&camera.screen_to_cell(beside, &map, layer.id()).unwrap())
                        });
                        assert_eq!(inside, [false, true], "{:?}", map.grid());
                    }
                    (covered, outline.len())
                });
                assert_eq!(dot, ([cell].into(), map.neighbors(cell).count()));
                assert_eq!(small.0, map.neighbors(cell).chain([cell]).collect());
                assert!(large.0.is_superset(&small.0) && (100..130).contains(&large.0.len()));
            }
        }
    }

    #[test]
    fn on_every_grid_a_line_is_of_cells_that_touch() {
        let mut random = fastrand::Rng::with_seed(2);
        for map in maps() {
            let lattice = Lattice::of(map.grid());
            for _ in 0..20 {
                let [from, to] = [(); 2].map(|()| [random.i64(-20..20), random.i64(-20..20)]);
                let line = (0..=lattice.steps(from, to)).map(|step| lattice.along_line(from, to, step));
                let line: Vec<_> = line.collect();
                assert_eq!([line[0], line[line.len() - 1]], [from, to]);
                for pair in line.array_windows::<2>() {
                    let [a, b] = pair.map(|place| lattice.cell(place).unwrap());
                    assert!(map.cell_outline(a).iter().any(|corner| map.cell_outline(b).contains(corner)));
                }
            }
        }
    }
}
