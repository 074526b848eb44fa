//! Things that lie anywhere on a layer: Tiled's objects and LDtk's entities.

use glam::{DVec2, Vec2};

use super::Properties;
use crate::model::art::Art;
use crate::model::art::pose::Pose;
use crate::{Id, MapPoint, Tile};

/// The straight pieces in the outline of half a circle.
const HALF_CIRCLE_STEPS: u32 = 16;
/// An object that reaches further than this many pixels from the origin is not drawn.
const FAR: f64 = (1u64 << 42) as f64;

/// The form of an [`Object`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// The object's box.
    #[default]
    Rectangle,
    /// The ellipse that fills the box.
    Ellipse,
    /// The box, with half a circle at each of its shorter ends.
    Capsule,
    /// The object's position alone.
    Point,
    /// A closed line through these points, in pixels from the object's position, before rotation.
    Polygon(Vec<[f64; 2]>),
    /// An open line through these points, in pixels from the object's position, before rotation.
    Polyline(Vec<[f64; 2]>),
    /// Words in the box. They show only if the object also has a tile, which a loader can give it.
    Text {
        /// The words.
        text: String,
        /// The font, colour and alignment, under the editor's own names.
        style: Properties,
    },
}

/// A shape with a position, a class and properties. It is drawn only if it has a [tile](Self::tile).
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    id: Id,
    name: String,
    class: String,
    shape: Shape,
    properties: Properties,
    pub(crate) position: MapPoint,
    pub(crate) size: [f64; 2],
    pub(crate) anchor: [f64; 2],
    pub(crate) rotation: f64,
    pub(crate) tile: Option<Tile>,
    pub(crate) visible: bool,
    pub(crate) opacity: f32,
}

impl Object {
    /// A visible rectangle of no size, with its top left corner at `position`.
    pub fn new(id: impl Into<Id>, position: MapPoint) -> Self {
        Self {
            id: id.into(),
            name: String::new(),
            class: String::new(),
            shape: Shape::default(),
            properties: Properties::default(),
            position,
            size: [0.0; 2],
            anchor: [0.0; 2],
            rotation: 0.0,
            tile: None,
            visible: true,
            opacity: 1.0,
        }
    }

    /// What a [`Reference`](crate::Reference) calls it.
    pub fn id(&self) -> &Id {
        &self.id
    }

    /// Its name, which may be empty or shared.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The kind of thing that it is to the game. It may be empty.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// Its form.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Its properties, which LDtk calls fields.
    pub fn properties(&self) -> &Properties {
        &self.properties
    }

    /// Its position in the layer, about which it rotates. The map's origin and the layer's offset add to it.
    pub fn position(&self) -> MapPoint {
        self.position
    }

    /// The width and height of its box, in map pixels.
    pub fn size(&self) -> [f64; 2] {
        self.size
    }

    /// Where in its box the position lies: 0,0 is the top left corner and 1,1 the bottom right.
    pub fn anchor(&self) -> [f64; 2] {
        self.anchor
    }

    /// In radians, clockwise.
    pub fn rotation(&self) -> f64 {
        self.rotation
    }

    /// The tile that is drawn, stretched over its box.
    pub fn tile(&self) -> Option<Tile> {
        self.tile
    }

    /// Whether it is shown.
    pub fn visible(&self) -> bool {
        self.visible
    }

    /// From 0 (clear) to 1.
    pub fn opacity(&self) -> f32 {
        self.opacity
    }

    /// The corners of its shape in the layer, after rotation. Curves come as short straight pieces.
    pub fn outline(&self) -> Vec<MapPoint> {
        self.local_outline().into_iter().map(|point| MapPoint::of(self.position.vector() + point)).collect()
    }

    /// Its [outline](Self::outline), measured from its position.
    pub(crate) fn local_outline(&self) -> Vec<DVec2> {
        let size = DVec2::from(self.size);
        let (corner, half) = (-DVec2::from(self.anchor) * size, size.abs() / 2.0);
        let middle = corner + size / 2.0;
        let points = match &self.shape {
            Shape::Point => vec![DVec2::ZERO],
            Shape::Polygon(points) | Shape::Polyline(points) => points.iter().map(|&it| it.into()).collect(),
            Shape::Rectangle | Shape::Text { .. } => {
                [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|at| corner + at * size).into()
            }
            Shape::Ellipse => {
                let towards = half_circle(DVec2::X).skip(1).chain(half_circle(DVec2::NEG_X).skip(1));
                towards.map(|towards| middle + towards * half).collect()
            }
            Shape::Capsule => {
                let (radius, along) = (half.min_element(), if half.x > half.y { DVec2::X } else { DVec2::Y });
                let end = |along: DVec2| {
                    half_circle(along).map(move |towards| middle + along * (half - radius) + towards * radius)
                };
                end(along).chain(end(-along)).collect()
            }
        };
        let turn = DVec2::from_angle(self.rotation);
        points.into_iter().map(|point| turn.rotate(point)).collect()
    }

    /// The least and greatest corners of the upright box around its [outline](Self::outline).
    pub(crate) fn bounding_box(&self) -> [DVec2; 2] {
        let mut points = self.outline().into_iter().map(MapPoint::vector);
        let first = points.next().unwrap_or(self.position.vector());
        points.fold([first; 2], |[least, most], at| [least.min(at), most.max(at)])
    }

    /// How its tile lies around its position, if it is drawn.
    pub(crate) fn tile_pose(&self, art: &Art) -> Option<Pose> {
        let (tile, size) = (self.tile.filter(|_| self.visible)?, DVec2::from(self.size).as_vec2());
        let upright = art.tileset_of(tile.number())?.pose(tile.number(), tile.flip(), Some(size));
        let foot = (Vec2::Y - DVec2::from(self.anchor).as_vec2()) * size;
        let turn = DVec2::from_angle(self.rotation).as_vec2();
        let pose =
            Pose { center: turn.rotate(foot + upright.center), turn: turn.rotate(upright.turn), ..upright };
        let farthest = (self.position.vector() + pose.center.as_dvec2()).abs() + pose.reach().as_dvec2();
        (farthest.cmplt(DVec2::splat(FAR)).all() && size.element_product() != 0.0).then_some(pose)
    }

    /// Sets the [name](Self::name).
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the [class](Self::class).
    #[must_use]
    pub fn with_class(self, class: impl Into<String>) -> Self {
        Self { class: class.into(), ..self }
    }

    /// Sets the [shape](Self::shape).
    #[must_use]
    pub fn with_shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    /// Sets the [properties](Self::properties).
    #[must_use]
    pub fn with_properties(self, properties: Properties) -> Self {
        Self { properties, ..self }
    }

    /// Sets the [position](Self::position).
    #[must_use]
    pub fn with_position(self, position: MapPoint) -> Self {
        Self { position, ..self }
    }

    /// Sets the [size](Self::size).
    #[must_use]
    pub fn with_size(self, size: [f64; 2]) -> Self {
        Self { size, ..self }
    }

    /// Sets the [anchor](Self::anchor).
    #[must_use]
    pub fn with_anchor(self, anchor: [f64; 2]) -> Self {
        Self { anchor, ..self }
    }

    /// Sets the [rotation](Self::rotation).
    #[must_use]
    pub fn with_rotation(self, radians: f64) -> Self {
        Self { rotation: radians, ..self }
    }

    /// Sets the [tile](Self::tile).
    #[must_use]
    pub fn with_tile(self, tile: impl Into<Option<Tile>>) -> Self {
        Self { tile: tile.into(), ..self }
    }

    /// Shows or hides it.
    #[must_use]
    pub fn with_visible(self, visible: bool) -> Self {
        Self { visible, ..self }
    }

    /// Sets the [opacity](Self::opacity), which is kept between 0 and 1.
    #[must_use]
    pub fn with_opacity(self, opacity: f32) -> Self {
        Self { opacity: if opacity.is_nan() { 0.0 } else { opacity.clamp(0.0, 1.0) }, ..self }
    }
}

/// Unit vectors, clockwise, over the half circle whose middle is `towards`. Both ends are included.
fn half_circle(towards: DVec2) -> impl Iterator<Item = DVec2> {
    let angle = |step: u32| (f64::from(step) / f64::from(HALF_CIRCLE_STEPS) - 0.5) * std::f64::consts::PI;
    (0..=HALF_CIRCLE_STEPS).map(move |step| DVec2::from_angle(angle(step)).rotate(towards))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rounded_outline(object: &Object) -> Vec<[i64; 2]> {
        object.outline().iter().map(|point| [point.x, point.y].map(|it| it.round() as i64)).collect()
    }

    #[test]
    fn a_box_turns_clockwise_about_its_anchor() {
        let object =
            Object::new(1, MapPoint::new(100.0, 50.0)).with_size([20.0, 10.0]).with_anchor([0.0, 1.0]);
        assert_eq!(rounded_outline(&object), [[100, 40], [120, 40], [120, 50], [100, 50]]);
        let turned = object.with_rotation(std::f64::consts::FRAC_PI_2);
        assert_eq!(rounded_outline(&turned), [[110, 50], [110, 70], [100, 70], [100, 50]]);
    }

    #[test]
    fn curves_touch_their_box() {
        let object = Object::new(1, MapPoint::default()).with_size([400.0, 100.0]);
        let ellipse = rounded_outline(&object.clone().with_shape(Shape::Ellipse));
        assert!([[200, 0], [400, 50], [200, 100], [0, 50]].iter().all(|point| ellipse.contains(point)));
        let capsule = rounded_outline(&object.with_shape(Shape::Capsule));
        assert!(
            [[50, 0], [350, 0], [400, 50], [50, 100], [0, 50]].iter().all(|point| capsule.contains(point))
        );
    }
}
