//! What the night and the wind need to know of each prop.

use tilewright::{Color, MapPoint, Metadata, Object, Property, Shape};

use super::canvas::Canvas;
use crate::prop::Prop;

/// The class, the light and the shadow of a prop with this picture.
pub fn of(prop: Prop, picture: &Canvas) -> Metadata {
    use Prop::*;
    let (width, height) = (f64::from(picture.width), f64::from(picture.height));
    let shape = |[x, y]: [f64; 2], size| Object::new(1, MapPoint::new(x, y)).with_size(size);
    let round = |[across, down]: [f64; 2]| {
        shape([(width - across) / 2.0, height - 3.0 - down], [across, down]).with_shape(Shape::Ellipse)
    };
    let plant = Metadata::default().with_class("plant");
    match prop {
        Oak | Birch | Maple | Cherry | Pine | SnowyPine | Palm => plant.with_collision([round([6.0, 5.0])]),
        Bush | Wheat | Reeds => plant,
        Well => Metadata::default().with_collision([round([12.0, 14.0])]),
        Cottage | Farmhouse => {
            let light = [
                ("light", Property::Color(Color::rgb(255, 176, 72))),
                ("light_radius", Property::Float(width * 0.6 + 26.0)),
                ("light_y", Property::Float(height / 2.0)),
                ("light_softness", Property::Float(0.85)),
            ];
            let walls = shape([5.0, 29.0], [width - 12.0, 15.0]);
            Metadata::default()
                .with_class("house")
                .with_properties(light.into_iter().collect())
                .with_collision([walls])
        }
        _ => Metadata::default(),
    }
}
