//! The cells that a round brush covers as it is dragged.

use std::collections::VecDeque;

use tilewright::{CellRect, Error, LayerId, Map, Value};

use super::footprint::Footprint;
use super::lattice::LatticePoint;
use crate::shared::internals::Area;

/// A line is painted this many cells at a time, so that a frame can stop in between.
const PIECE: i64 = 64;

/// One drag of the brush: straight lines between the places where the pointer was seen.
pub struct Stroke {
    layer: LayerId,
    value: Value,
    footprint: Footprint,
    /// Where the line that is being painted starts.
    from: LatticePoint,
    /// How many steps of the current line are painted.
    painted: i64,
    ahead: VecDeque<LatticePoint>,
}

impl Stroke {
    pub fn new(layer: LayerId, value: Value, footprint: Footprint, at: LatticePoint) -> Self {
        Self { layer, value, footprint, from: at, painted: 0, ahead: [at].into() }
    }

    pub fn layer(&self) -> LayerId {
        self.layer
    }

    pub fn extend(&mut self, to: LatticePoint) {
        if to != *self.ahead.back().unwrap_or(&self.from) {
            self.ahead.push_back(to);
        }
    }

    /// Paints the next piece, and tells whether there was one.
    pub fn paint_piece(&mut self, map: &mut Map) -> Result<bool, Error> {
        let Some(&to) = self.ahead.front() else { return Ok(false) };
        let from = self.from;
        let steps = self.footprint.lattice.steps(from, to);
        let last = steps.min(self.painted + PIECE);
        let places: Vec<_> =
            (self.painted..=last).map(|step| self.footprint.lattice.along_line(from, to, step)).collect();
        self.painted = last;
        if last == steps {
            (self.from, self.painted) = (to, 0);
            self.ahead.pop_front();
        }
        for row in self.footprint.sweep(&places) {
            fill_clipped(map, self.layer, row, self.value)?;
        }
        Ok(true)
    }
}

/// Fills the part of a small `area` that is in the map.
pub fn fill_clipped(map: &mut Map, layer: LayerId, area: Area, value: Value) -> Result<(), Error> {
    let area = area.intersection(map.layer(layer).bounds().map_or(Area::ALL_CELLS, Area::from));
    if area.is_empty() {
        return Ok(());
    }
    let rect = CellRect::new(area.x0 as i32, area.y0 as i32, area.width() as u32, area.height() as u32);
    map.layer_mut(layer).fill(rect, value)
}

#[cfg(test)]
mod tests {
    use tilewright::{Cell, LayerKind};

    use super::super::lattice::Lattice;
    use super::super::tests::numbers;
    use super::*;

    fn drag(map: &mut Map, layer: LayerId, diameter: u32, path: &[LatticePoint]) {
        let mut stroke = Stroke::new(layer, 1.into(), Footprint::new(diameter, Lattice::Squares), path[0]);
        path.iter().for_each(|&to| stroke.extend(to));
        while stroke.paint_piece(map).unwrap() {}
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
