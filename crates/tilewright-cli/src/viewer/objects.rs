//! Objects' outlines on the screen: finding the one under the pointer, and highlighting it.

use eframe::egui::{Painter, Pos2, Rect};
use tilewright::{Color, Layer, LayerId, Map, Object, Shape};

use super::overlays::paint::{paint, view};
use super::projection::Projection;
use crate::shared::overlay::{POINT_RADIUS, Shapes, object_sides};

/// How near to a line or a point the pointer must be, in points.
const HIT_RADIUS: f32 = POINT_RADIUS;

pub struct Outline<'a> {
    pub object: &'a Object,
    /// The object's layer, and its index there.
    pub place: (LayerId, usize),
    pub bounds: Rect,
    map: &'a Map,
}

/// The smallest outline under the pointer among the visible layers, so that an object inside another can be reached.
pub fn under<'a>(map: &'a Map, projection: &Projection, pointer: Pos2) -> Option<Outline<'a>> {
    let layers = map.layers().iter().filter(|layer| layer.visible());
    let all = layers
        .flat_map(|layer| (0..layer.objects().len()).map(|at| Outline::new(map, layer, at, projection)));
    let hit = all.filter(|outline| outline.is_hit(projection, pointer));
    hit.reduce(|least, next| if least.bounds.area() < next.bounds.area() { least } else { next })
}

impl<'a> Outline<'a> {
    pub fn new(map: &'a Map, layer: &'a Layer, index: usize, projection: &Projection) -> Self {
        let (object, projection) = (&layer.objects()[index], projection.for_layer(map, layer));
        let corners = Vec::from_iter(object.outline().into_iter().map(|corner| projection.map_to_ui(corner)));
        Self { object, place: (layer.id(), index), bounds: Rect::from_points(&corners), map }
    }

    /// Draws it bold and with its label, in `color` or else in its own.
    pub fn highlight(&self, painter: &Painter, projection: &Projection, color: Option<Color>) {
        let layer = self.map.layer(self.place.0);
        let projection = projection.with_parallax(self.map, layer);
        let mut shapes = Shapes::new(view(&projection));
        shapes.add_object(self.map, layer, self.object);
        let lines = shapes.lines.iter_mut().map(|line| &mut line.color);
        for own in lines.chain(shapes.points.iter_mut().map(|point| &mut point.color)) {
            *own = color.unwrap_or(*own);
        }
        paint(painter, &projection, &shapes, 2.0);
    }

    fn is_hit(&self, projection: &Projection, at: Pos2) -> bool {
        if !(self.bounds.is_finite() && self.bounds.expand(HIT_RADIUS).contains(at)) {
            return false;
        }
        let projection = projection.for_layer(self.map, self.map.layer(self.place.0));
        let lines =
            object_sides(self.object).into_iter().map(|ends| ends.map(|end| projection.map_to_ui(end)));
        let lines = Vec::from_iter(lines);
        let is_near = |&[a, b]: &[Pos2; 2]| {
            let along = ((at - a).dot(b - a) / (b - a).length_sq().max(f32::EPSILON)).clamp(0.0, 1.0);
            a.lerp(b, along).distance(at) <= HIT_RADIUS
        };
        let crosses = |&&[a, b]: &&[Pos2; 2]| {
            (a.y > at.y) != (b.y > at.y) && at.x < a.x + (at.y - a.y) / (b.y - a.y) * (b.x - a.x)
        };
        let is_closed = !matches!(self.object.shape(), Shape::Polyline(_));
        lines.is_empty()
            || lines.iter().any(is_near)
            || (is_closed && lines.iter().filter(crosses).count() % 2 == 1)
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
