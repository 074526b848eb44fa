//! Objects and their shapes.

use tilewright_core::{Properties, Property, Shape};

use super::{Reader, link};
use crate::tiled::markup::{Element, Fault, finite};
use crate::tiled::model::Object;

impl Reader<'_> {
    pub(super) fn objects(&mut self, group: &Element<'_>) -> Result<Vec<Object>, Fault> {
        group.all(&["object"]).map(|object| self.object(object)).collect()
    }

    pub(super) fn object(&mut self, object: &Element<'_>) -> Result<Object, Fault> {
        let size = object.floats(["width", "height"], 0.0)?;
        Ok(Object {
            line: object.line,
            template: link(object, "template"),
            id: object.int("id").unwrap_or(0),
            position: object.floats(["x", "y"], 0.0)?,
            name: object.get("name").map(String::from),
            class: self.class(object),
            size: (size != [0.0; 2]).then_some(size),
            rotation: object.float("rotation")?,
            gid: object.gid().filter(|&gid| gid != 0),
            visible: object.flag("visible"),
            opacity: object.float("opacity")?,
            shape: self.shape(object)?,
            properties: self.properties(object),
        })
    }

    fn shape(&mut self, object: &Element<'_>) -> Result<Option<Shape>, Fault> {
        let Some(shape) = object.all(&["ellipse", "capsule", "point", "polygon", "polyline", "text"]).next()
        else {
            return Ok(None);
        };
        Ok(Some(match &*shape.name {
            "ellipse" => Shape::Ellipse,
            "capsule" => Shape::Capsule,
            "point" => Shape::Point,
            "polygon" => Shape::Polygon(points(shape)?),
            "polyline" => Shape::Polyline(points(shape)?),
            _ => Shape::Text { text: shape.text.to_string(), style: self.text_style(shape) },
        }))
    }

    fn text_style(&mut self, text: &Element<'_>) -> Properties {
        let mut style = vec![
            ("pixelsize", text.int("pixelsize").map(Property::Int)),
            ("color", self.color(text, "color").map(Property::Color)),
        ];
        for name in ["fontfamily", "halign", "valign"] {
            style.push((name, text.get(name).map(|value| Property::Text(value.into()))));
        }
        for name in ["wrap", "bold", "italic", "underline", "strikeout", "kerning"] {
            style.push((name, text.flag(name).map(Property::Bool)));
        }
        style.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    /// Of an object or a tile. Tiled 1.9 alone calls it `class`.
    pub(super) fn class(&mut self, element: &Element<'_>) -> Option<String> {
        let class = element.get("class").or(element.get("type"));
        self.has_classes |= class.is_some();
        class.map(String::from)
    }
}

fn points(shape: &Element<'_>) -> Result<Vec<[f64; 2]>, Fault> {
    let point = |text: &str| text.split_once(',').and_then(|(x, y)| Some([finite(x)?, finite(y)?]));
    let points =
        shape.parsed("points", "pairs such as 3,4", |all| all.split_whitespace().map(point).collect());
    Ok(points?.unwrap_or_default())
}
