//! The overlay of objects.

use tilewright::{Color, Layer, Map, MapPoint, Object, Shape};
use xxhash_rust::xxh3::xxh3_64;

use super::shapes::{Anchor, LABEL_SIZE, Label, Point, Shapes, sides};

const MAX_LABEL_CHARS: usize = 40;
/// How far a label may reach from its object, in screen pixels.
const LABEL_REACH: f64 = (MAX_LABEL_CHARS / 2 + 1) as f64 * LABEL_SIZE as f64;
const HIDDEN_ALPHA: u8 = 115;
const COLORS: [Color; 6] = [
    Color::rgb(112, 224, 255),
    Color::rgb(255, 216, 104),
    Color::rgb(160, 244, 136),
    Color::rgb(255, 152, 200),
    Color::rgb(196, 168, 255),
    Color::rgb(255, 168, 128),
];

/// The object's name, or else its class, which may be empty too.
pub fn object_label(object: &Object) -> &str {
    if object.name().is_empty() { object.class() } else { object.name() }
}

/// Each class keeps one colour.
fn object_color(object: &Object) -> Color {
    let color = COLORS[(xxh3_64(object.class().as_bytes()) % COLORS.len() as u64) as usize];
    if object.visible() { color } else { Color { a: HIDDEN_ALPHA, ..color } }
}

/// The lines of its outline, in its layer's pixels. A point has none.
pub fn object_sides(object: &Object) -> Vec<[MapPoint; 2]> {
    let (corners, is_open) = (object.outline(), matches!(object.shape(), Shape::Polyline(_)));
    let count = corners.len().saturating_sub((is_open || corners.len() == 2).into());
    sides(&corners).take(count).filter(|[from, to]| from != to).collect()
}

impl Shapes {
    /// Adds the objects that are in view, or whose labels may be.
    pub fn add_objects(&mut self, map: &Map, layer: &Layer) {
        let [least, .., most] = self.view.pixels(LABEL_REACH).corners().map(|at| MapPoint::new(at.x, at.y));
        layer.objects_in([least, most]).into_iter().for_each(|object| self.add_object(map, layer, object));
    }

    pub fn add_object(&mut self, map: &Map, layer: &Layer, object: &Object) {
        let (origin, [right, down], color) = (map.origin(), layer.offset(), object_color(object));
        let placed = |at: MapPoint| MapPoint::new(at.x + origin.x + right, at.y + origin.y + down);
        let lines = object_sides(object);
        lines.iter().for_each(|ends| self.add_line(ends.map(placed), color));

        let corners = object.outline();
        let first = corners.first().copied().unwrap_or(object.position());
        let [left, right, top] = corners
            .iter()
            .fold([first.x, first.x, first.y], |[l, r, t], at| [l.min(at.x), r.max(at.x), t.min(at.y)]);
        let at = placed(MapPoint::new(left.midpoint(right), top));
        if !((at.x + at.y).is_finite() && self.view.pixels(LABEL_REACH).contains(at.x as i64, at.y as i64)) {
            return;
        }
        if lines.is_empty() {
            self.points.push(Point { at, color });
        }
        let on_one_line = |char: char| if char.is_control() { ' ' } else { char };
        let text: String = object_label(object).chars().take(MAX_LABEL_CHARS).map(on_one_line).collect();
        if !text.trim().is_empty() {
            self.labels.push(Label { at, text, color, anchor: Anchor::Above });
        }
    }
}
