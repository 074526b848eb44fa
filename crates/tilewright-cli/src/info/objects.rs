//! What `--objects` adds.

use serde_json::{Value, json};
use tilewright::{Id, MapPoint, Object, Project, Properties, Property};

use crate::shared::scene::Scene;

pub struct ListedObject<'a> {
    level: &'a str,
    layer: &'a str,
    object: &'a Object,
}

/// By level in the order of the file, and then by layer from the bottom. Hidden objects count too.
pub fn list<'a>(scene: &'a Scene, project: &'a Project) -> Vec<ListedObject<'a>> {
    let mut levels: Vec<_> = scene.levels.iter().collect();
    levels.sort_by_key(|level| level.index);
    let mut listed = Vec::new();
    for loaded in levels {
        let level = project.levels()[loaded.index].name();
        for layer in loaded.map.layers() {
            listed.extend(layer.objects().iter().map(|object| ListedObject {
                level,
                layer: layer.name(),
                object,
            }));
        }
    }
    listed
}

impl ListedObject<'_> {
    pub fn as_json(&self) -> Value {
        let Self { level, layer, object } = self;
        json!({
            "level": level,
            "layer": layer,
            "id": id(object.id()),
            "name": object.name(),
            "class": object.class(),
            "x": number(object.position().x),
            "y": number(object.position().y),
            "properties": properties(object.properties()),
        })
    }

    pub fn as_line(&self, names_level: bool) -> String {
        let Self { level, layer, object } = self;
        let level = if names_level { format!("{level} / ") } else { String::new() };
        let MapPoint { x, y } = object.position();
        let labels = [("name", object.name()), ("class", object.class())].into_iter();
        let labels = labels.filter(|(_, text)| !text.is_empty()).map(|(key, text)| format!(", {key} {text}"));
        let values = object.properties().iter().map(|(name, value)| format!(", {name} = {value}"));
        let details: String = labels.chain(values).collect();
        format!("Object    {level}{layer}: {} at {x},{y}{details}", object.id())
    }
}

fn id(id: &Id) -> Value {
    if let Id::Number(number) = *id { number.into() } else { id.to_string().into() }
}

/// A whole number is written without a fraction, as the editors do. One that is not finite becomes `null`.
fn number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e15 { (number as i64).into() } else { number.into() }
}

fn properties(properties: &Properties) -> Value {
    properties.iter().map(|(name, value)| (name, property(value))).collect()
}

fn property(value: &Property) -> Value {
    match value {
        Property::Null => Value::Null,
        Property::Bool(value) => json!(value),
        Property::Int(value) => json!(value),
        Property::Float(value) => number(*value),
        Property::Object(reference) => id(reference.object()),
        Property::Point(cell) => json!({ "x": cell.x, "y": cell.y }),
        Property::Tile { tileset, origin: [x, y], size: [width, height] } => {
            json!({ "tileset": tileset, "x": x, "y": y, "width": width, "height": height })
        }
        Property::List(values) => values.iter().map(property).collect(),
        Property::Class { members, .. } => properties(members),
        _ => value.to_string().into(),
    }
}

#[cfg(test)]
mod tests {
    use tilewright::{Cell, Color, Reference};

    use super::*;

    #[test]
    fn every_kind_of_property_is_a_plain_value() {
        let members = [("depth", Property::List(vec![Property::Float(0.5), Property::Float(f64::NAN)]))];
        for (value, expected) in [
            (Property::Null, json!(null)),
            (Property::Bool(true), json!(true)),
            (Property::Int(i64::MIN), json!(i64::MIN)),
            (Property::Float(3.0), json!(3)),
            (Property::Float(1e300), json!(1e300)),
            (Property::Text("7".into()), json!("7")),
            (Property::File("a/b.wav".into()), json!("a/b.wav")),
            (Property::Color(Color::rgba(1, 2, 3, 4)), json!("#01020304")),
            (Property::Object(Reference::new(7)), json!(7)),
            (Property::Object(Reference::new(Id::Text("a-1".into()))), json!("a-1")),
            (Property::Enum { name: "Item".into(), value: "Bow".into() }, json!("Bow")),
            (Property::Point(Cell::new(2, -3)), json!({"x": 2, "y": -3})),
            (
                Property::Tile { tileset: "t".into(), origin: [1, 2], size: [3, 4] },
                json!({"tileset": "t", "x": 1, "y": 2, "width": 3, "height": 4}),
            ),
            (
                Property::Class { name: "Pit".into(), members: members.into_iter().collect() },
                json!({"depth": [0.5, null]}),
            ),
        ] {
            assert_eq!(property(&value), expected);
        }
    }
}
