//! Random worlds, and a slow account of what is solid in them.

use fastrand::Rng;
use tilewright::query::{Chunk, Colliders};
use tilewright::{
    Barrier, Barriers, Cell, CellRect, Color, GridKind, Image, LayerId, LayerKind, Map, MapPoint, Object,
    Shape, Stagger,
};

pub const GRIDS: [GridKind; 7] = [
    GridKind::Orthogonal,
    GridKind::Isometric,
    GridKind::Oblique([5, -3]),
    GridKind::Staggered(Stagger::OddRows),
    GridKind::Staggered(Stagger::EvenColumns),
    GridKind::Hexagonal(Stagger::EvenRows, 6),
    GridKind::Hexagonal(Stagger::OddColumns, 8),
];

/// A map in which 1 is a wall and 2 a platform, and every object is solid.
pub struct World {
    pub map: Map,
    pub walls: LayerId,
    pub things: LayerId,
    pub barriers: Barriers,
    /// Where its walls are.
    pub cells: CellRect,
}

impl World {
    pub fn empty(mut map: Map, cells: CellRect) -> Self {
        let (walls, things) =
            (map.add_layer("walls", LayerKind::Numbers), map.add_layer("things", LayerKind::Objects));
        let barriers = Barriers::default().number(walls, 1, Barrier::WALL).number(walls, 2, Barrier::ONE_WAY);
        Self { map, walls, things, barriers: barriers.layer(things, Barrier::SOLID), cells }
    }

    /// Rows of cells of 16 pixels from cell 0,0, in which `#` is a wall and `-` a platform.
    pub fn drawn(rows: &[&str]) -> Self {
        let cells = CellRect::new(0, 0, rows[0].len() as u32, rows.len() as u32);
        let mut world = Self::empty(Map::bounded([16, 16], cells).unwrap(), cells);
        let numbers = Vec::from_iter(rows.concat().chars().map(|it| ".#-".find(it).unwrap() as u32));
        world.map.layer_mut(world.walls).write(cells, &numbers).unwrap();
        world
    }

    /// On each grid, at the origin and a billion cells from it.
    pub fn all(objects: u32) -> impl Iterator<Item = (Self, Rng)> {
        let cases = GRIDS.into_iter().flat_map(|grid| [(grid, -20), (grid, 999_999_980)]);
        cases.zip(0..).map(move |((grid, start), seed)| {
            let (mut map, mut rng) = (Map::new([18, 12]).unwrap(), Rng::with_seed(seed));
            map.set_grid(grid).unwrap();
            map.set_origin(MapPoint::new((seed % 4 / 2) as f64 * 7.25, 0.0));
            let mut world = Self::empty(map, CellRect::new(start, -start - 40, 40, 40));
            let numbers = Vec::from_iter(world.cells.cells().map(|_| u32::from(rng.u8(..4) == 0)));
            world.map.layer_mut(world.walls).write(world.cells, &numbers).unwrap();
            for id in 0..objects {
                let object = world.random_object(&mut rng, id);
                world.map.layer_mut(world.things).add_object(object).unwrap();
            }
            println!("{grid:?} at {start}");
            (world, rng)
        })
    }

    pub fn random_cell(&self, rng: &mut Rng) -> Cell {
        let Cell { x, y } = self.cells.origin();
        Cell::new(x + rng.u32(..self.cells.width()) as i32, y + rng.u32(..self.cells.height()) as i32)
    }

    pub fn random_point(&self, rng: &mut Rng) -> MapPoint {
        let MapPoint { x, y } = self.map.cell_center(self.random_cell(rng));
        MapPoint::new(x + 18.0 * (rng.f64() - 0.5), y + 12.0 * (rng.f64() - 0.5))
    }

    /// Its polygons cross themselves.
    pub fn random_object(&self, rng: &mut Rng, id: u32) -> Object {
        let polygon = Shape::Polygon(Vec::from_iter((0..6).map(|_| [60.0 * rng.f64(), 60.0 * rng.f64()])));
        let shape = [polygon, Shape::Rectangle, Shape::Ellipse][id as usize % 3].clone();
        Object::new(id, self.random_point(rng))
            .with_shape(shape)
            .with_size([30.0, 14.0])
            .with_rotation(rng.f64())
    }

    /// A box around all that is solid.
    pub fn area(&self) -> [MapPoint; 2] {
        let centers = || self.cells.cells().map(|cell| self.map.cell_center(cell));
        let least = centers().reduce(|a, b| MapPoint::new(a.x.min(b.x), a.y.min(b.y))).unwrap();
        let most = centers().reduce(|a, b| MapPoint::new(a.x.max(b.x), a.y.max(b.y))).unwrap();
        [moved(least, [-120.0; 2]), moved(most, [120.0; 2])]
    }

    pub fn colliders(&self) -> Colliders {
        let mut colliders = Colliders::default();
        colliders.update([(&self.map, &self.barriers)]);
        colliders
    }

    pub fn chunks(&self) -> Vec<Chunk> {
        self.colliders().changed_chunks(&[self.area()]).unwrap()
    }

    pub fn is_wall(&self, cell: Cell) -> bool {
        self.map.layer(self.walls).get(cell) == 1.into()
    }

    /// Gives nothing within rounding of an edge.
    pub fn is_solid(&self, point: MapPoint) -> Option<bool> {
        let is_solid = |at: MapPoint| {
            let in_layer = moved(at, [-self.map.origin().x, 0.0]);
            self.map.cell_at(at).is_some_and(|cell| self.is_wall(cell))
                || self
                    .map
                    .layer(self.things)
                    .objects()
                    .iter()
                    .any(|it| winding(&[it.outline()], in_layer) % 2 != 0)
        };
        let around =
            [[0.02, 0.0], [-0.02, 0.0], [0.0, 0.02], [0.0, -0.02]].map(|step| is_solid(moved(point, step)));
        Some(is_solid(point)).filter(|&it| around == [it; 4])
    }
}

pub fn moved(point: MapPoint, [x, y]: [f64; 2]) -> MapPoint {
    MapPoint::new(point.x + x, point.y + y)
}

pub fn between(from: MapPoint, to: MapPoint) -> [f64; 2] {
    [to.x - from.x, to.y - from.y]
}

pub fn cross(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}

/// Each corner with the one before and the one after.
pub fn corners(ring: &[MapPoint]) -> impl Iterator<Item = [MapPoint; 3]> {
    (0..ring.len()).map(|at| [0, 1, 2].map(|nth| ring[(at + nth) % ring.len()]))
}

/// How often the rings run clockwise around a point.
pub fn winding(rings: &[Vec<MapPoint>], point: MapPoint) -> i32 {
    let turn = |[from, to, _]: [MapPoint; 3]| {
        let side = cross(between(from, to), between(from, point));
        i32::from(from.y <= point.y && to.y > point.y && side > 0.0)
            - i32::from(to.y <= point.y && from.y > point.y && side < 0.0)
    };
    rings.iter().flat_map(|ring| corners(ring)).map(turn).sum()
}

pub fn white(width: u32, height: u32) -> Image {
    Image::from_fn(width, height, |_, _| Color::WHITE)
}

#[track_caller]
pub fn assert_near(point: MapPoint, [x, y]: [f64; 2]) {
    assert!((point.x - x).hypot(point.y - y) < 0.05, "{point:?} is not {x}, {y}");
}
