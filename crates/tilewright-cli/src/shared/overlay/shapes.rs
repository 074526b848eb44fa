//! Fills, lines and labels, and the view that they are for.

use tilewright::{Color, MapPoint};

use crate::shared::internals::Area;
use crate::shared::region::Region;

/// The font size of labels, in screen pixels.
pub const LABEL_SIZE: f32 = 11.0;
/// In screen pixels: the arm of a point's cross, and the gap under a label.
pub const POINT_RADIUS: f32 = 5.0;

/// What is seen of a map.
#[derive(Clone, Copy)]
pub struct View {
    pub area: Region,
    /// Screen pixels to a map pixel.
    pub zoom: f64,
    /// Cells that are smaller than this many screen pixels are sampled in squares of this size.
    pub grain: f64,
}

/// A convex polygon, which runs clockwise.
pub struct Fill {
    pub corners: Vec<MapPoint>,
    pub color: Color,
}

/// It is one screen pixel wide, on a dark border.
pub struct Line {
    pub ends: [MapPoint; 2],
    pub color: Color,
}

/// It is drawn as a cross.
pub struct Point {
    pub at: MapPoint,
    pub color: Color,
}

pub struct Label {
    pub at: MapPoint,
    pub text: String,
    pub color: Color,
    pub anchor: Anchor,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    /// Bare text, with its middle on the point.
    Center,
    /// Text on a dark plate, which ends [`POINT_RADIUS`] above the point.
    Above,
}

/// All that shows in a view. The lists are drawn in this order.
pub struct Shapes {
    pub fills: Vec<Fill>,
    pub lines: Vec<Line>,
    pub points: Vec<Point>,
    pub labels: Vec<Label>,
    pub(super) view: View,
}

impl View {
    /// Its area, with a margin in screen pixels.
    pub(super) fn pixels(&self, margin: f64) -> Area {
        let margin = (margin / self.zoom).ceil().min(1e15) as i64;
        Area::from(self.area).grown(margin, margin)
    }

    /// Its area, with room for the width of a line.
    pub fn reach(&self) -> Area {
        self.pixels(3.0)
    }
}

impl Shapes {
    pub fn new(view: View) -> Self {
        Self { fills: Vec::new(), lines: Vec::new(), points: Vec::new(), labels: Vec::new(), view }
    }

    /// Adds the part of a line that is in view, so that a painter never meets a huge coordinate.
    pub(super) fn add_line(&mut self, ends: [MapPoint; 2], color: Color) {
        self.lines.extend(clipped(ends, self.view.reach()).map(|ends| Line { ends, color }));
    }
}

/// Liang and Barsky's line clipping.
fn clipped([from, to]: [MapPoint; 2], area: Area) -> Option<[MapPoint; 2]> {
    let (dx, dy, mut span) = (to.x - from.x, to.y - from.y, [0.0f64, 1.0]);
    for (start, step, edges) in [(from.x, dx, [area.x0, area.x1]), (from.y, dy, [area.y0, area.y1])] {
        // A line along the other axis gets infinite bounds here, of one sign if it lies outside.
        let [one, other] = edges.map(|edge| (edge as f64 - start) / step);
        span = [span[0].max(one.min(other)), span[1].min(one.max(other))];
    }
    let at = |share: f64| MapPoint::new(from.x + share * dx, from.y + share * dy);
    (span[0] <= span[1] && (dx + dy).is_finite()).then(|| span.map(at))
}

/// The sides of a closed shape.
pub(super) fn sides(corners: &[MapPoint]) -> impl Iterator<Item = [MapPoint; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}
