//! Objects' outlines on the screen: drawing them, and finding the one under the pointer.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, vec2};
use tilewright::{Layer, LayerId, Map, Object, Shape};

use super::projection::{Projection, outlined_lines, sides};

/// In points: the size of a point object's mark, and how near to a line the pointer must be.
const HIT_RADIUS: f32 = 5.0;
const MAX_LABEL_CHARS: usize = 40;
const COLORS: [Color32; 6] = [
    Color32::from_rgb(112, 224, 255),
    Color32::from_rgb(255, 216, 104),
    Color32::from_rgb(160, 244, 136),
    Color32::from_rgb(255, 152, 200),
    Color32::from_rgb(196, 168, 255),
    Color32::from_rgb(255, 168, 128),
];

pub struct Outline<'a> {
    pub object: &'a Object,
    /// The object's layer, and its index there.
    pub place: (LayerId, usize),
    pub bounds: Rect,
    corners: Vec<Pos2>,
}

/// The outlines that are in view, of the visible layers from the bottom.
pub fn in_view<'a>(map: &'a Map, projection: &Projection) -> impl Iterator<Item = Outline<'a>> {
    let layers = map.layers().iter().filter(|layer| layer.visible());
    let all = layers.flat_map(move |layer| {
        (0..layer.objects().len()).map(move |at| Outline::new(map, layer, at, projection))
    });
    all.filter(|outline| {
        outline.bounds.is_finite() && outline.bounds.expand(HIT_RADIUS).intersects(projection.area)
    })
}

/// The smallest outline under the pointer, so that an object inside another can be reached.
pub fn under<'a>(map: &'a Map, projection: &Projection, pointer: Pos2) -> Option<Outline<'a>> {
    let hit = in_view(map, projection).filter(|outline| outline.is_hit(pointer));
    hit.reduce(|least, next| if least.bounds.area() < next.bounds.area() { least } else { next })
}

/// The object's name, or else its class, which may be empty too.
pub fn label(object: &Object) -> &str {
    if object.name().is_empty() { object.class() } else { object.name() }
}

impl<'a> Outline<'a> {
    pub fn new(map: &Map, layer: &'a Layer, index: usize, projection: &Projection) -> Self {
        let (object, projection) = (&layer.objects()[index], projection.for_layer(map, layer));
        let corners: Vec<Pos2> =
            object.outline().into_iter().map(|corner| projection.map_to_ui(corner)).collect();
        Self { object, place: (layer.id(), index), bounds: Rect::from_points(&corners), corners }
    }

    /// Each class keeps one colour.
    pub fn color(&self) -> Color32 {
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(self.object.class());
        COLORS[hash as usize % COLORS.len()].gamma_multiply(if self.object.visible() { 1.0 } else { 0.45 })
    }

    pub fn draw(&self, painter: &Painter, stroke: Stroke) {
        match self.corners[..] {
            [first, ..] if self.corners.iter().all(|&corner| corner == first) => {
                let cross =
                    [vec2(HIT_RADIUS, 0.0), vec2(0.0, HIT_RADIUS)].map(|arm| [first - arm, first + arm]);
                outlined_lines(painter, cross.into_iter(), stroke);
            }
            _ => outlined_lines(painter, self.lines(), stroke),
        }
    }

    pub fn draw_label(&self, painter: &Painter, color: Color32) {
        let text: String = label(self.object).chars().take(MAX_LABEL_CHARS).collect();
        if !text.is_empty() {
            let words = painter.layout_no_wrap(text, FontId::proportional(11.0), color);
            let rect = Align2::CENTER_BOTTOM
                .anchor_size(self.bounds.center_top() - vec2(0.0, HIT_RADIUS), words.size());
            painter.rect_filled(rect.expand2(vec2(3.0, 1.0)), 3.0, Color32::from_black_alpha(170));
            painter.galley(rect.min, words, color);
        }
    }

    fn is_open(&self) -> bool {
        matches!(self.object.shape(), Shape::Polyline(_))
    }

    fn lines(&self) -> impl Iterator<Item = [Pos2; 2]> + Clone {
        sides(&self.corners).take(self.corners.len().saturating_sub(self.is_open().into()).max(1))
    }

    fn is_hit(&self, at: Pos2) -> bool {
        let is_near = |[a, b]: [Pos2; 2]| {
            let along = ((at - a).dot(b - a) / (b - a).length_sq().max(f32::EPSILON)).clamp(0.0, 1.0);
            a.lerp(b, along).distance(at) <= HIT_RADIUS
        };
        let crosses = |&[a, b]: &[Pos2; 2]| {
            (a.y > at.y) != (b.y > at.y) && at.x < a.x + (at.y - a.y) / (b.y - a.y) * (b.x - a.x)
        };
        self.lines().any(is_near) || (!self.is_open() && self.lines().filter(crosses).count() % 2 == 1)
    }
}

#[cfg(test)]
mod tests {
    use eframe::egui::{__run_test_ui, pos2};
    use tilewright::{Camera, LayerKind, MapPoint};

    use super::*;

    #[test]
    fn the_smallest_shape_under_the_pointer_is_found_where_its_layer_shows() {
        let mut map = Map::new([16, 16]).unwrap();
        map.set_origin(MapPoint::new(100.0, 0.0));
        let layer = map.add_layer("things", LayerKind::Objects);
        let at = |id: u32, x, y| Object::new(id, MapPoint::new(x, y));
        let objects = vec![
            at(1, 20.0, 20.0).with_shape(Shape::Point),
            at(2, 0.0, 0.0).with_size([80.0, 80.0]).with_shape(Shape::Ellipse),
            at(3, 100.0, 0.0).with_shape(Shape::Polyline(vec![[0.0, 0.0], [80.0, 0.0], [80.0, 80.0]])),
            at(4, 0.0, 0.0).with_shape(Shape::Polygon(Vec::new())),
        ];
        map.layer_mut(layer).set_offset([0.0, 50.0]).set_objects(objects).unwrap();
        __run_test_ui(|ui| {
            let projection = Projection::new(
                ui,
                Rect::from_min_max(Pos2::ZERO, pos2(400.0, 300.0)),
                &Camera::new([400, 300]),
            );
            let found = [(122.0, 72.0), (150.0, 90.0), (102.0, 52.0), (277.0, 90.0), (255.0, 75.0)]
                .map(|(x, y)| under(&map, &projection, pos2(x, y)).map(|outline| outline.place.1));
            assert_eq!(found, [Some(0), Some(1), None, Some(2), None]);
        });
    }
}
