//! Objects, properties and metadata.

use std::fmt::{Debug, Display};
use std::hash::Hash;

use tilewright::{
    Cell, Color, Group, Id, MapPoint, Metadata, Object, Properties, Property, Reference, Shape, Tile,
};

use crate::AutoTraits;

fn object() {
    implements!(Object: Clone + Debug + PartialEq + AutoTraits);
    let _: fn(&Object) -> &Id = Object::id;
    let _: fn(&Object) -> &str = Object::name;
    let _: fn(&Object) -> &str = Object::class;
    let _: fn(&Object) -> &Shape = Object::shape;
    let _: fn(&Object) -> &Properties = Object::properties;
    let _: fn(&Object) -> MapPoint = Object::position;
    let _: fn(&Object) -> [f64; 2] = Object::size;
    let _: fn(&Object) -> [f64; 2] = Object::anchor;
    let _: fn(&Object) -> f64 = Object::rotation;
    let _: fn(&Object) -> Option<Tile> = Object::tile;
    let _: fn(&Object) -> bool = Object::visible;
    let _: fn(&Object) -> f32 = Object::opacity;
    let _: fn(&Object) -> Vec<MapPoint> = Object::outline;
    let _: fn(Object, Shape) -> Object = Object::with_shape;
    let _: fn(Object, Properties) -> Object = Object::with_properties;
    let _: fn(Object, MapPoint) -> Object = Object::with_position;
    let _: fn(Object, [f64; 2]) -> Object = Object::with_size;
    let _: fn(Object, [f64; 2]) -> Object = Object::with_anchor;
    let _: fn(Object, f64) -> Object = Object::with_rotation;
    let _: fn(Object, bool) -> Object = Object::with_visible;
    let _: fn(Object, f32) -> Object = Object::with_opacity;

    fn new(id: impl Into<Id>, position: MapPoint) -> Object {
        Object::new(id, position)
    }
    fn with_name(it: Object, name: impl Into<String>) -> Object {
        Object::with_name(it, name)
    }
    fn with_class(it: Object, class: impl Into<String>) -> Object {
        Object::with_class(it, class)
    }
    fn with_tile(it: Object, tile: impl Into<Option<Tile>>) -> Object {
        Object::with_tile(it, tile)
    }
}

fn shape() {
    implements!(Shape: Clone + Debug + Default + PartialEq + AutoTraits);
    let _ = [Shape::Rectangle, Shape::Ellipse, Shape::Capsule, Shape::Point];
    let _: fn(Vec<[f64; 2]>) -> Shape = Shape::Polygon;
    let _: fn(Vec<[f64; 2]>) -> Shape = Shape::Polyline;
    let _ = |text: String, style: Properties| Shape::Text { text, style };
}

fn id() {
    implements!(Id: Clone + Debug + Display + Eq + Hash + AutoTraits);
    implements!(Id: for<'a> From<&'a str> + From<u32>);
    let _: fn(u32) -> Id = Id::Number;
    let _: fn(String) -> Id = Id::Text;
}

fn group() {
    implements!(Group: Clone + Debug + PartialEq + AutoTraits);
    let _: fn(&str, Metadata) -> Group = Group::new;
    let _: fn(&Group) -> &str = Group::name;
    let _: fn(&Group) -> &Metadata = Group::metadata;
}

fn metadata() {
    implements!(Metadata: Clone + Debug + Default + PartialEq + AutoTraits);
    let _: fn(&Metadata) -> Option<&Id> = Metadata::id;
    let _: fn(&Metadata) -> &str = Metadata::class;
    let _: fn(&Metadata) -> &Properties = Metadata::properties;
    let _: fn(&mut Metadata) -> &mut Properties = Metadata::properties_mut;
    let _: fn(&Metadata) -> &[Object] = Metadata::collision;
    let _: fn(&Metadata) -> bool = Metadata::is_empty;
    let _: fn(Metadata, Properties) -> Metadata = Metadata::with_properties;

    fn with_id(it: Metadata, id: impl Into<Id>) -> Metadata {
        Metadata::with_id(it, id)
    }
    fn with_class(it: Metadata, class: impl Into<String>) -> Metadata {
        Metadata::with_class(it, class)
    }
    fn with_collision(it: Metadata, shapes: impl IntoIterator<Item = Object>) -> Metadata {
        Metadata::with_collision(it, shapes)
    }
}

fn properties() {
    implements!(Properties: Clone + Debug + Default + PartialEq + AutoTraits);
    let _: for<'a> fn(&'a Properties, &str) -> Option<&'a Property> = Properties::get;
    let _: fn(&Properties) -> usize = Properties::len;
    let _: fn(&Properties) -> bool = Properties::is_empty;

    fn from_iter(all: impl IntoIterator<Item = (impl Into<String>, Property)>) -> Properties {
        Properties::from_iter(all)
    }
    fn insert(it: &mut Properties, name: impl Into<String>, value: Property) -> Option<Property> {
        Properties::insert(it, name, value)
    }
    fn iter(it: &Properties) -> impl ExactSizeIterator<Item = (&str, &Property)> {
        Properties::iter(it)
    }
}

fn property() {
    implements!(Property: Clone + Debug + Default + Display + PartialEq + AutoTraits);
    let _: Property = Property::Null;
    let _: fn(bool) -> Property = Property::Bool;
    let _: fn(i64) -> Property = Property::Int;
    let _: fn(f64) -> Property = Property::Float;
    let _: fn(String) -> Property = Property::Text;
    let _: fn(Color) -> Property = Property::Color;
    let _: fn(String) -> Property = Property::File;
    let _: fn(Reference) -> Property = Property::Object;
    let _ = |name: String, value: String| Property::Enum { name, value };
    let _: fn(Cell) -> Property = Property::Point;
    let _ = |tileset: String, origin: [u32; 2], size: [u32; 2]| Property::Tile { tileset, origin, size };
    let _: fn(Vec<Property>) -> Property = Property::List;
    let _ = |name: String, members: Properties| Property::Class { name, members };
    let _: fn(&Property) -> Option<bool> = Property::as_bool;
    let _: fn(&Property) -> Option<i64> = Property::as_int;
    let _: fn(&Property) -> Option<f64> = Property::as_float;
    let _: fn(&Property) -> Option<&str> = Property::as_str;
}

fn reference() {
    implements!(Reference: Clone + Debug + Eq + Hash + AutoTraits);
    let _: fn(&Reference) -> &Id = Reference::object;
    let _: fn(&Reference) -> Option<&Id> = Reference::level;

    fn new(object: impl Into<Id>) -> Reference {
        Reference::new(object)
    }
    fn with_level(it: Reference, level: impl Into<Id>) -> Reference {
        Reference::with_level(it, level)
    }
}
