//! Rectangles of map pixels, such as the part of a map that its picture shows.

use tilewright::MapPoint;

/// The size of the canvas of a map without bounds.
const ENDLESS_CANVAS: [i64; 2] = [1920, 1080];
/// The largest coordinate. It lies past every cell of every map, and `f64` still holds it exactly.
pub const MAX_COORDINATE: i64 = 1 << 44;

/// A rectangle of map pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pub x: i64,
    pub y: i64,
    pub width: i64,
    pub height: i64,
}

fn to_coordinate(pixels: f64) -> i64 {
    (pixels as i64).clamp(-MAX_COORDINATE, MAX_COORDINATE)
}

impl Region {
    /// The whole pixels that a rectangle touches, and at least one.
    pub fn enclosing([min, max]: [MapPoint; 2]) -> Self {
        let (x, y) = (to_coordinate(min.x.floor()), to_coordinate(min.y.floor()));
        Self {
            x,
            y,
            width: (to_coordinate(max.x.ceil()) - x).max(1),
            height: (to_coordinate(max.y.ceil()) - y).max(1),
        }
    }

    /// The canvas of an endless map.
    pub fn endless_canvas(center: MapPoint) -> Self {
        let [width, height] = ENDLESS_CANVAS;
        Self {
            x: to_coordinate(center.x.round()) - width / 2,
            y: to_coordinate(center.y.round()) - height / 2,
            width,
            height,
        }
    }

    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let [right, bottom] = [0, 1].map(|axis| self.edges(axis)[1].max(other.edges(axis)[1]));
        Self { x, y, width: right - x, height: bottom - y }
    }

    pub fn translated(self, [x, y]: [i64; 2]) -> Self {
        Self { x: self.x + x, y: self.y + y, ..self }
    }

    pub fn contains(self, point: MapPoint) -> bool {
        let within = |[start, end]: [i64; 2], at: f64| (start as f64..end as f64).contains(&at);
        within(self.edges(0), point.x) && within(self.edges(1), point.y)
    }

    pub fn center(self) -> MapPoint {
        MapPoint::new(self.x as f64 + self.width as f64 / 2.0, self.y as f64 + self.height as f64 / 2.0)
    }

    /// Where it starts and ends along x (0) or y (1).
    pub fn edges(self, axis: usize) -> [i64; 2] {
        [[self.x, self.x + self.width], [self.y, self.y + self.height]][axis]
    }
}
