//! Small maps, and a plain Dijkstra that knows nothing of the searcher's lattices.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::f64::consts::SQRT_2;

use tilewright_core::{Cell, CellRect, GridKind, LayerId, LayerKind, Map};
use tilewright_path::{BLOCKED, Costs, Ground, Moves, Obstacle, Outcome, Path};

/// The number that blocks a cell of a [`World`].
pub const WALL: u32 = 99_999_999;

/// A map with one layer of numbers, which are costs. 0 costs 1.
pub struct World {
    pub map: Map,
    pub layer: LayerId,
    /// Only walls count, so that the searcher jumps.
    pub walls: Costs,
    pub weights: Costs,
}

impl World {
    pub fn new(bounds: CellRect) -> Self {
        Self::with_grid(GridKind::Orthogonal, bounds)
    }

    pub fn with_grid(grid: GridKind, bounds: CellRect) -> Self {
        let mut map = Map::bounded([16, 16], bounds).unwrap();
        map.set_grid(grid).unwrap();
        Self::on(map)
    }

    /// An endless map of the same grid.
    pub fn plane(&self) -> Map {
        let mut plane = Map::new([16, 16]).unwrap();
        plane.set_grid(self.map.grid()).unwrap();
        plane
    }

    pub fn on(mut map: Map) -> Self {
        let layer = map.add_layer("costs", LayerKind::Numbers);
        let walls = Costs::default().number(layer, WALL, BLOCKED);
        Self { map, layer, weights: walls.clone().cost_layer(layer), walls }
    }

    pub fn fill(&mut self, rect: CellRect, number: u32) {
        self.map.layer_mut(self.layer).fill(rect, number).unwrap();
    }

    /// One for each engine.
    pub fn grounds(&self) -> [Ground; 2] {
        [self.walls.on(&self.map), self.weights.on(&self.map)]
    }
}

#[track_caller]
pub fn unreachable(outcome: Outcome) -> (Obstacle, Option<Path>) {
    let Outcome::Unreachable { obstacle, nearest, .. } = outcome else { panic!("{outcome:?}") };
    (obstacle, nearest)
}

pub struct Model<'a> {
    pub bounds: CellRect,
    /// An endless map, whose geometry tells which cells touch.
    pub plane: &'a Map,
    pub moves: Moves,
    pub cost: &'a dyn Fn(Cell) -> u32,
}

impl Model<'_> {
    fn edges(&self, cell: Cell) -> Vec<Cell> {
        self.plane.neighbors(cell).collect()
    }

    /// The cells that one move reaches, with its length.
    pub fn moves_from(&self, cell: Cell) -> Vec<(Cell, f64)> {
        let is_open = |cell| (self.cost)(cell) != BLOCKED;
        let edges = self.edges(cell);
        let mut moves: Vec<_> = edges.iter().map(|&edge| (edge, 1.0)).collect();
        let sides_needed = match self.moves {
            Moves::Diagonals if edges.len() == 4 => 2,
            Moves::CutCorners if edges.len() == 4 => 1,
            Moves::Squeeze if edges.len() == 4 => 0,
            _ => 3,
        };
        // A corner is the other cell that two neighbours have in common.
        let beyond: Vec<_> = edges.iter().map(|&edge| self.edges(edge)).collect();
        for (a, b) in (0..4).flat_map(|a| (0..a).map(move |b| (a, b))) {
            if usize::from(is_open(edges[a])) + usize::from(is_open(edges[b])) >= sides_needed {
                let corners =
                    beyond[a].iter().filter(|&corner| *corner != cell && beyond[b].contains(corner));
                moves.extend(corners.map(|&corner| (corner, SQRT_2)));
            }
        }
        moves.retain(|&(to, _)| is_open(to));
        moves
    }

    /// The cost of every cell from the origins, or if `backwards`, to them.
    pub fn dijkstra(&self, origins: &[Cell], backwards: bool) -> HashMap<Cell, f64> {
        let mut settled = HashMap::new();
        let open = origins.iter().filter(|&&cell| (self.cost)(cell) != BLOCKED);
        // The bits of numbers that are not negative are in the numbers' order.
        let mut queue: BinaryHeap<_> = open.map(|cell| Reverse((0, cell.x, cell.y))).collect();
        while let Some(Reverse((bits, x, y))) = queue.pop() {
            let (cell, so_far) = (Cell::new(x, y), f64::from_bits(bits));
            if settled.contains_key(&cell) {
                continue;
            }
            settled.insert(cell, so_far);
            for (to, length) in self.moves_from(cell).into_iter().filter(|(to, _)| !settled.contains_key(to))
            {
                let cost = so_far + length * f64::from((self.cost)(if backwards { cell } else { to }));
                queue.push(Reverse((cost.to_bits(), to.x, to.y)));
            }
        }
        settled
    }

    /// The cost of a walk, each of whose moves must be allowed.
    #[track_caller]
    pub fn walk(&self, cells: &[Cell]) -> f64 {
        let step = |&[from, to]: &[Cell; 2]| {
            let length = self.moves_from(from).into_iter().find(|&(other, _)| other == to);
            length.unwrap_or_else(|| panic!("no move leads from {from:?} to {to:?}")).1
                * f64::from((self.cost)(to))
        };
        cells.array_windows().map(step).sum()
    }
}
