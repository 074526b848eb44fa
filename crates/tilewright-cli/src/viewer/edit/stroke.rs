//! Painting one use of a tool, a piece at a time so that a frame can stop in between.

use std::collections::VecDeque;

use tilewright::{Camera, Cell, Error, LayerId, Map, ScreenPoint};

use super::flood::{BLOCK_SHIFT, Flood, check_size};
use super::footprint::{Footprint, GridView, unbounded_grid};
use super::ink::{Ink, cells_of, paint_edges};
use super::lattice::{Lattice, LatticePoint};
use crate::shared::internals::{self, Area};
use crate::viewer::projection::sides;

/// A line is painted this many cells at a time.
const PIECE: i64 = 64;

/// What a tool is to paint.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub layer: LayerId,
    pub ink: Ink,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// A round brush, which can be dragged on from there.
    Dab {
        diameter: u32,
        at: LatticePoint,
    },
    Rectangle(Area),
    Fill(Cell),
}

impl Mark {
    /// The lines around its cells, on the screen. A fill has only the cell that it starts from.
    pub fn outline(&self, map: &Map, camera: &Camera) -> Option<Vec<[ScreenPoint; 2]>> {
        let (view, lattice) = (GridView::new(map, map.layer(self.layer), camera)?, Lattice::of(map.grid()));
        let dab = |diameter, at| Footprint::new(diameter, lattice).outline(&view, at);
        Some(match self.shape {
            Shape::Dab { diameter, at } => dab(diameter, at),
            Shape::Fill(cell) => dab(1, lattice.place_of([cell.x.into(), cell.y.into()])),
            Shape::Rectangle(area) if area.count() == 1 => dab(1, lattice.place_of([area.x0, area.y0])),
            Shape::Rectangle(area) => sides(&view.corners(area)).collect(),
        })
    }
}

pub struct Stroke {
    layer: LayerId,
    ink: Ink,
    work: Work,
}

enum Work {
    Drag(Drag),
    /// A thin brush of an edge set, which paints the edges that it crosses on this grid.
    Edges(Drag, Box<Map>),
    Search(Box<Flood>),
    Areas(Box<dyn Iterator<Item = Area> + Send>),
}

/// Straight lines between the places where the pointer was seen.
struct Drag {
    footprint: Footprint,
    /// Where the line that is being painted starts.
    from: LatticePoint,
    /// How many steps of the current line are painted.
    painted: i64,
    ahead: VecDeque<LatticePoint>,
}

impl Drag {
    /// The next places along the line. The first is the last of the piece before.
    fn next_piece(&mut self) -> Option<Vec<LatticePoint>> {
        let (from, to, lattice) = (self.from, *self.ahead.front()?, self.footprint.lattice);
        let steps = lattice.steps(from, to);
        let last = steps.min(self.painted + PIECE);
        let places = (self.painted..=last).map(|step| lattice.along_line(from, to, step)).collect();
        self.painted = last;
        if last == steps {
            (self.from, self.painted) = (to, 0);
            self.ahead.pop_front();
        }
        Some(places)
    }
}

impl Stroke {
    /// Painting numbers turns on the rules that read them. After an error the map is as it was.
    pub fn begin(map: &mut Map, Mark { layer, ink, shape }: Mark) -> Result<Self, Error> {
        let work = match shape {
            Shape::Dab { diameter, at } => {
                let footprint = Footprint::new(diameter, Lattice::of(map.grid()));
                let drag = Drag { footprint, from: at, painted: 0, ahead: [at].into() };
                match ink.edge_color().filter(|_| diameter == 1) {
                    Some(_) => Work::Edges(drag, unbounded_grid(map, map.layer(layer).cell_size())?.into()),
                    None => Work::Drag(drag),
                }
            }
            Shape::Rectangle(area) => {
                let area = area.intersection(cells_of(map, layer));
                check_size(area.count())?;
                let piece = move |(x, y)| Area::block(x, y, BLOCK_SHIFT).intersection(area);
                Work::Areas(Box::new(area.blocks(BLOCK_SHIFT).points().map(piece)))
            }
            Shape::Fill(cell) => {
                Work::Search(Flood::new(map, layer, cell, !matches!(ink, Ink::Value(_)))?.into())
            }
        };
        internals::run_rules_of(map, |other| other.rules_source() == Some(layer))?;
        Ok(Self { layer, ink, work })
    }

    pub fn layer(&self) -> LayerId {
        self.layer
    }

    /// Drags a brush on. Other tools ignore it.
    pub fn extend(&mut self, to: LatticePoint) {
        if let Work::Drag(drag) | Work::Edges(drag, _) = &mut self.work
            && to != *drag.ahead.back().unwrap_or(&drag.from)
        {
            drag.ahead.push_back(to);
        }
    }

    /// Paints the next piece, and tells whether there was one.
    pub fn paint_piece(&mut self, map: &mut Map) -> Result<bool, Error> {
        let Self { layer, ink, work } = self;
        match work {
            Work::Drag(drag) => {
                let Some(places) = drag.next_piece() else { return Ok(false) };
                drag.footprint.sweep(&places).into_iter().try_for_each(|row| ink.fill(map, *layer, row))?;
            }
            Work::Edges(drag, grid) => {
                let (Some(places), Some(color)) = (drag.next_piece(), ink.edge_color()) else {
                    return Ok(false);
                };
                let cells =
                    Vec::from_iter(places.into_iter().filter_map(|at| drag.footprint.lattice.cell(at)));
                cells.array_windows().try_for_each(|&two| paint_edges(map, *layer, grid, two, color))?;
            }
            Work::Search(flood) => {
                if !flood.search(map)? {
                    *work = Work::Areas(Box::new(flood.take_areas()));
                }
            }
            Work::Areas(areas) => {
                let Some(area) = areas.next() else { return Ok(false) };
                ink.fill(map, *layer, area)?;
            }
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use tilewright::{
        CellRect, Color, GridKind, Image, LayerKind, Stagger, TilesetOptions, Value, WangKind, WangPart,
        WangSet,
    };

    use super::super::tests::numbers;
    use super::*;

    const GRIDS: [GridKind; 5] = [
        GridKind::Orthogonal,
        GridKind::Isometric,
        GridKind::Staggered(Stagger::OddRows),
        GridKind::Staggered(Stagger::EvenColumns),
        GridKind::Hexagonal(Stagger::OddColumns, 8),
    ];

    fn paint(map: &mut Map, mark: Mark, path: &[LatticePoint]) -> Result<(), Error> {
        let mut stroke = Stroke::begin(map, mark)?;
        path.iter().for_each(|&to| stroke.extend(to));
        while stroke.paint_piece(map)? {}
        Ok(())
    }

    fn ones(layer: LayerId, shape: Shape) -> Mark {
        Mark { layer, ink: Ink::Value(1.into()), shape }
    }

    fn drag(map: &mut Map, layer: LayerId, diameter: u32, path: &[LatticePoint]) {
        paint(map, ones(layer, Shape::Dab { diameter, at: path[0] }), path).unwrap();
    }

    fn holding(map: &Map, value: Value) -> HashSet<Cell> {
        map.bounds().unwrap().cells().filter(|&cell| map.layers()[0].get(cell) == value).collect()
    }

    /// An empty layer of tiles, and a sheet of 32 with one Wang set.
    fn wang_map(grid: GridKind, set: WangSet) -> (Map, LayerId) {
        let mut map = Map::bounded([16, 16], CellRect::new(0, 0, 20, 20)).unwrap();
        map.set_grid(grid).unwrap();
        let sheet = Image::from_fn(512, 16, |_, _| Color::WHITE);
        map.add_tileset("set", &sheet, &TilesetOptions::default().wang_set(set)).unwrap();
        let layer = map.add_layer("tiles", LayerKind::Tiles);
        (map, layer)
    }

    #[test]
    fn on_every_grid_a_fill_paints_the_like_cells_that_touch_and_no_others() {
        let mut random = fastrand::Rng::with_seed(3);
        for grid in GRIDS {
            let bounds = CellRect::new(-70, -9, 150, 90);
            let mut map = Map::bounded([16, 16], bounds).unwrap();
            map.set_grid(grid).unwrap();
            let layer = map.add_layer("numbers", LayerKind::Numbers);
            let walls = Vec::from_iter(bounds.cells().map(|_| if random.f32() < 0.36 { 2u32 } else { 0 }));
            map.layer_mut(layer).write(bounds, &walls).unwrap();
            map.layer_mut(layer).fill(CellRect::new(0, 0, 64, 64), 0).unwrap();

            let (mut open, mut region, mut pending) =
                (holding(&map, 0.into()), HashSet::new(), vec![Cell::new(1, 1)]);
            while let Some(cell) = pending.pop() {
                if open.remove(&cell) && region.insert(cell) {
                    pending.extend(map.neighbors(cell));
                }
            }
            paint(&mut map, ones(layer, Shape::Fill(Cell::new(1, 1))), &[]).unwrap();
            assert!(region.len() > 6000 && !open.is_empty());
            assert_eq!(holding(&map, 1.into()), region, "{grid:?}");
        }
    }

    #[test]
    fn on_an_endless_map_a_fill_must_be_enclosed_and_a_rectangle_has_a_limit() {
        let mut map = Map::new([16, 16]).unwrap();
        let layer = map.add_layer("numbers", LayerKind::Numbers);
        for shape in [Shape::Fill(Cell::new(0, 0)), Shape::Rectangle(Area::new(0, 0, 16385, 16384))] {
            assert!(matches!(paint(&mut map, ones(layer, shape), &[]), Err(Error::TooLarge(_))));
            assert_eq!(map.layer(layer).get(Cell::new(0, 0)), 0.into());
        }
        drag(&mut map, layer, 1, &[[-9, 0], [0, -9], [9, 0], [0, 9], [-9, 0]]);
        paint(&mut map, ones(layer, Shape::Fill(Cell::new(0, 0))), &[]).unwrap();
        assert_eq!([4, 5].map(|at| map.layer(layer).get(Cell::new(at, at))), [1.into(), 0.into()]);
    }

    #[test]
    fn a_rectangle_is_cut_to_the_map() {
        let (mut map, layer) = numbers();
        paint(&mut map, ones(layer, Shape::Rectangle(Area::new(-3, -1 << 30, 10, (1 << 30) + 5))), &[])
            .unwrap();
        assert_eq!(holding(&map, 1.into()), CellRect::new(-3, -50, 10, 55).cells().collect());
    }

    #[test]
    fn on_every_grid_a_thin_brush_of_an_edge_set_lays_one_road_with_two_ends() {
        for (grid, to) in
            GRIDS.into_iter().flat_map(|grid| [[14, 6], [6, 14], [13, 12], [2, 9]].map(|to| (grid, to)))
        {
            let (mut map, layer) = wang_map(grid, WangSet::edges("road", 0));
            let ink = Ink::Wang(map.tilesets()[0].wang_colors().next().unwrap());
            let path = [[6, 6], to].map(|cell| Lattice::of(grid).place_of(cell));
            paint(&mut map, Mark { layer, ink, shape: Shape::Dab { diameter: 1, at: path[0] } }, &path)
                .unwrap();
            let exits = |cell: Cell| match map.layer(layer).get(cell) {
                Value::Tile(tile) => {
                    WangPart::ALL.iter().flat_map(|&part| map.wang_colors(tile, part)).count()
                }
                _ => 0,
            };
            let ends = map.bounds().unwrap().cells().filter(|&cell| exits(cell) % 2 == 1);
            assert_eq!(
                Vec::from_iter(ends),
                [Cell::new(6, 6), Cell::new(to[0] as i32, to[1] as i32)],
                "{grid:?}"
            );
        }
    }

    #[test]
    fn a_wang_colour_joins_its_neighbours_and_fills_across_variants() {
        let corners =
            |mask: u32| std::array::from_fn(|at| (at % 2) as u8 * (1 + (mask >> (at / 2) & 1) as u8));
        let set = WangSet::new("land", WangKind::Corner, ["sand", "grass"]);
        let set = (0..17).fold(set, |set, index| set.tile(index, corners(index % 16), 1.0));
        let (mut map, layer) = wang_map(GridKind::Orthogonal, set);
        let colors = Vec::from_iter(map.tilesets()[0].wang_colors());
        let mut counts_after = |color: usize, shape| {
            paint(&mut map, Mark { layer, ink: Ink::Wang(colors[color].clone()), shape }, &[]).unwrap();
            [0, 16, 15].map(|index| holding(&map, map.tilesets()[0].tile(index).into()).len())
        };
        let [sand, variant, _] = counts_after(0, Shape::Rectangle(Area::new(0, 0, 20, 20)));
        assert!(sand + variant == 400 && sand.min(variant) > 100);
        let [sand, variant, grass] = counts_after(1, Shape::Dab { diameter: 1, at: [5, 5] });
        assert_eq!([sand + variant, grass], [391, 1]);
        assert_eq!(counts_after(1, Shape::Fill(Cell::new(15, 15))), [0, 0, 400]);
    }

    fn painted(diameter: u32, path: &[LatticePoint]) -> Vec<Cell> {
        let (mut map, layer) = numbers();
        drag(&mut map, layer, diameter, path);
        map.bounds().unwrap().cells().filter(|&cell| map.layer(layer).get(cell) == 1.into()).collect()
    }

    #[test]
    fn footprints_are_discs() {
        assert_eq!([1, 2, 3, 4, 5].map(|diameter| painted(diameter, &[[0, 0]]).len()), [1, 4, 5, 12, 21]);
    }

    #[test]
    fn a_jump_of_the_pointer_leaves_no_gap() {
        for path in [[[-13, -45], [20, 44]], [[40, 44], [-49, -45]], [[0, 44], [0, -45]]] {
            let cells = painted(1, &path);
            assert_eq!(cells.len(), 90);
            assert!(cells.windows(2).all(|two| two[1].y == two[0].y + 1 && (two[1].x - two[0].x).abs() <= 1));
        }
    }

    #[test]
    fn a_fast_stroke_paints_what_dabs_along_it_would() {
        let mut dabs: Vec<_> = (-45..40).flat_map(|at| painted(7, &[[at, -at]])).collect();
        dabs.sort_by_key(|cell| (cell.y, cell.x));
        dabs.dedup();
        assert_eq!(painted(7, &[[-45, 45], [39, -39]]), dabs);
    }

    #[test]
    fn strokes_are_clipped_to_the_map_and_to_the_range_of_cells() {
        assert_eq!(painted(3, &[[-9000, 0], [9000, 0]]).len(), 300);
        assert_eq!(painted(3, &[[-9000, 70], [9000, 70]]), []);
        let mut endless = Map::new([16, 16]).unwrap();
        let layer = endless.add_layer("numbers", LayerKind::Numbers);
        let last = i64::from(i32::MAX);
        drag(&mut endless, layer, 1, &[[last - 9, 0], [last + 9, 0]]);
        let ends = [i32::MAX, i32::MIN].map(|x| endless.layer(layer).get(Cell::new(x, 0)));
        assert_eq!(ends, [1.into(), 0.into()]);
    }
}
