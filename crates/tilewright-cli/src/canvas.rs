//! The part of a map that its picture shows.

use tilewright::Map;

/// What is drawn of a map without bounds.
const ENDLESS_CANVAS: [i64; 2] = [1920, 1080];

/// A rectangle of map pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pub x: i64,
    pub y: i64,
    pub width: i64,
    pub height: i64,
}

/// The grid's rectangle, with each side grown by the largest layer offset in that direction.
pub fn of(map: &Map) -> Region {
    let Some(bounds) = map.bounds() else {
        let [width, height] = ENDLESS_CANVAS;
        let start = map.start();
        return Region {
            x: start.x.round() as i64 - width / 2,
            y: start.y.round() as i64 - height / 2,
            width,
            height,
        };
    };
    let span = |axis: usize, first: i32, cells: u32| {
        // The casts saturate, which keeps absurd offsets from overflowing.
        let offsets = map.layers().iter().map(|layer| layer.offset()[axis]);
        let before = i64::from(offsets.clone().fold(0.0, f64::min).floor() as i32);
        let after = i64::from(offsets.fold(0.0, f64::max).ceil() as i32);
        let cell = i64::from(map.cell_size()[axis]);
        (i64::from(first) * cell + before, i64::from(cells) * cell + after - before)
    };
    let (x, width) = span(0, bounds.origin().x, bounds.width());
    let (y, height) = span(1, bounds.origin().y, bounds.height());
    Region { x, y, width, height }
}
