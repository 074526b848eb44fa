//! The cells that a round brush covers as it is dragged.

use std::collections::VecDeque;
use std::ops::Range;

use tilewright::{CellRect, Error, LayerId, Map, Value};
use tilewright_core::area::Area;

/// A line is painted this many cells at a time, so that a frame can stop in between.
const PIECE: i64 = 64;

/// Where a nib is: the top left cell of the square around it. It may lie outside the map.
pub type Place = [i64; 2];

/// A disc of cells.
pub struct Nib {
    /// The columns that each row covers.
    rows: Vec<Range<i64>>,
}

impl Nib {
    pub fn new(diameter: u32) -> Self {
        let radius = f64::from(diameter) / 2.0;
        let row = |y: u32| {
            // A little less than the radius, so that a small disc is not a square.
            let half = ((radius - 0.1).powi(2) - (f64::from(y) + 0.5 - radius).powi(2)).sqrt();
            let inset = (radius - half - 0.5).ceil() as i64;
            inset..i64::from(diameter) - inset
        };
        Self { rows: (0..diameter).map(row).collect() }
    }

    /// The place that centres it on `point`, which is in cells.
    pub fn place(&self, point: [f64; 2]) -> Place {
        const PAST_EVERY_CELL: f64 = (1u64 << 32) as f64;
        let radius = self.rows.len() as f64 / 2.0;
        point.map(|along| (along - radius + 0.5).floor().clamp(-PAST_EVERY_CELL, PAST_EVERY_CELL) as i64)
    }

    /// The corners of its edge, clockwise.
    pub fn outline(&self, [x, y]: Place) -> Vec<[i64; 2]> {
        let rows = || self.rows.iter().enumerate().map(|(row, span)| (y + row as i64, span));
        let right = rows().flat_map(|(y, span)| [[x + span.end, y], [x + span.end, y + 1]]);
        let left = rows().rev().flat_map(|(y, span)| [[x + span.start, y + 1], [x + span.start, y]]);
        let mut corners: Vec<_> = right.chain(left).collect();
        corners.dedup();
        corners
    }

    /// The rows that it covers at any of `places`, which are neighbours along a line.
    fn sweep(&self, places: &[Place]) -> Vec<Area> {
        let top = places.iter().map(|&[_, y]| y).min().unwrap_or(0);
        let mut swept: Vec<Option<Area>> = vec![None; places.len() + self.rows.len()];
        for &[x, y] in places {
            for (span, y) in self.rows.iter().zip(y..) {
                let row = Area { x0: x + span.start, y0: y, x1: x + span.end, y1: y + 1 };
                let so_far = &mut swept[(y - top) as usize];
                *so_far = Some(so_far.map_or(row, |so_far| so_far.union(row)));
            }
        }
        swept.into_iter().flatten().collect()
    }
}

/// One drag of the brush: straight lines between the places where the pointer was seen.
pub struct Stroke {
    layer: LayerId,
    value: Value,
    nib: Nib,
    /// Where the line that is being painted starts.
    from: Place,
    /// The steps of that line that are painted.
    painted: i64,
    ahead: VecDeque<Place>,
}

impl Stroke {
    pub fn new(layer: LayerId, value: Value, nib: Nib, at: Place) -> Self {
        Self { layer, value, nib, from: at, painted: 0, ahead: [at].into() }
    }

    pub fn layer(&self) -> LayerId {
        self.layer
    }

    pub fn extend(&mut self, to: Place) {
        if to != *self.ahead.back().unwrap_or(&self.from) {
            self.ahead.push_back(to);
        }
    }

    /// Paints the next piece, and tells whether there was one.
    pub fn paint_piece(&mut self, map: &mut Map) -> Result<bool, Error> {
        let Some(&to) = self.ahead.front() else { return Ok(false) };
        let from = self.from;
        let steps = (to[0] - from[0]).abs().max((to[1] - from[1]).abs());
        let last = steps.min(self.painted + PIECE);
        let place = |step: i64| {
            let share = step as f64 / steps.max(1) as f64;
            [0, 1].map(|axis| from[axis] + ((to[axis] - from[axis]) as f64 * share).round() as i64)
        };
        let places: Vec<_> = (self.painted..=last).map(place).collect();
        self.painted = last;
        if last == steps {
            (self.from, self.painted) = (to, 0);
            self.ahead.pop_front();
        }
        for row in self.nib.sweep(&places) {
            fill_clipped(map, self.layer, row, self.value)?;
        }
        Ok(true)
    }
}

/// Fills the part of a small `area` that is in the map.
pub fn fill_clipped(map: &mut Map, layer: LayerId, area: Area, value: Value) -> Result<(), Error> {
    let area = area.intersection(map.bounds().map_or(Area::ALL_CELLS, Area::from));
    if area.is_empty() {
        return Ok(());
    }
    let rect = CellRect::new(area.x0 as i32, area.y0 as i32, area.width() as u32, area.height() as u32);
    map.layer_mut(layer).fill(rect, value)
}

#[cfg(test)]
mod tests {
    use tilewright::{Cell, LayerKind};

    use super::super::tests::numbers;
    use super::*;

    fn drag(map: &mut Map, layer: LayerId, diameter: u32, path: &[Place]) {
        let mut stroke = Stroke::new(layer, 1.into(), Nib::new(diameter), path[0]);
        path.iter().for_each(|&to| stroke.extend(to));
        while stroke.paint_piece(map).unwrap() {}
    }

    fn painted(diameter: u32, path: &[Place]) -> Vec<Cell> {
        let (mut map, layer) = numbers();
        drag(&mut map, layer, diameter, path);
        map.bounds().unwrap().cells().filter(|&cell| map.layer(layer).get(cell) == 1.into()).collect()
    }

    #[test]
    fn nibs_are_discs_centred_on_the_pointer() {
        assert_eq!([1, 2, 3, 4, 5].map(|diameter| painted(diameter, &[[0, 0]]).len()), [1, 4, 5, 12, 21]);
        assert!((1..=128).all(|diameter| Nib::new(diameter).rows.iter().all(|row| !row.is_empty())));
        let places = [1, 2, 3].map(|diameter| Nib::new(diameter).place([0.9, -0.9]));
        assert_eq!(places, [[0, -1], [0, -2], [-1, -2]]);
        assert_eq!(Nib::new(1).outline([3, 4]), [[4, 4], [4, 5], [3, 5], [3, 4]]);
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
