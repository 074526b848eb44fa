//! The settings of a map, a layer or an object, each of which is an edit of its own. So a player who moves a door does
//! not undo the designer's new lock on it.

use rustc_hash::FxHashSet;

use super::TileName;
use super::art_names::Namer;
use crate::{
    Blend, Color, DrawOrder, Error, Group, Id, Image, ImageOptions, Layer, LayerMut, Map, MapPoint, Metadata,
    Object, Properties, Property, Shape, Tile,
};

/// A new value for one setting. A thing that has no such setting ignores it.
#[derive(Clone, PartialEq)]
#[expect(missing_docs, reason = "each is the setting of that name")]
pub enum Setting {
    Id(Option<Id>),
    Name(String),
    Class(String),
    /// `None` removes it.
    Property(String, Option<Property>),
    Collision(Vec<Object>),
    Visible(bool),
    Opacity(f32),

    Background(Color),
    Start(Option<MapPoint>),
    Origin(MapPoint),
    ParallaxOrigin(MapPoint),
    DrawOrder(DrawOrder),
    /// The corners are measured from the origin.
    Clip(Option<[MapPoint; 2]>),

    Tint(Color),
    Offset([f64; 2]),
    Parallax([f64; 2]),
    Blend(Blend),
    YSorted(bool),
    ColumnSorted(bool),
    Smooth(bool),
    Autotiled(bool),
    /// Whether the rules that the layer has in the base are on.
    Derived(bool),
    Groups(Vec<Group>),
    Image(Image, ImageOptions),

    Shape(Shape),
    Position(MapPoint),
    Size([f64; 2]),
    Anchor([f64; 2]),
    Rotation(f64),
    Tile(Option<TileName>),
}

/// Those of the `new` settings that differ from the `old`, which are listed in the same order.
fn changed<const N: usize>([old, new]: [[Setting; N]; 2]) -> Vec<Setting> {
    new.into_iter().zip(old).filter(|(new, old)| new != old).map(|(new, _)| new).collect()
}

fn of_properties(old: &Properties, new: &Properties) -> Vec<Setting> {
    let set = new.iter().filter(|&(name, value)| old.get(name) != Some(value));
    let removed = old.iter().filter(|(name, _)| new.get(name).is_none());
    let all =
        set.map(|(name, value)| (name, Some(value.clone()))).chain(removed.map(|(name, _)| (name, None)));
    all.map(|(name, value)| Setting::Property(name.into(), value)).collect()
}

fn of_metadata(old: &Metadata, new: &Metadata) -> Vec<Setting> {
    if std::ptr::eq(old, new) {
        return Vec::new();
    }
    let all = |it: &Metadata| {
        [
            Setting::Id(it.id().cloned()),
            Setting::Class(it.class().into()),
            Setting::Collision(it.collision().into()),
        ]
    };
    [changed([old, new].map(all)), of_properties(old.properties(), new.properties())].concat()
}

pub(super) fn of_map(old: &Map, new: &Map) -> Vec<Setting> {
    let all = |it: &Map| {
        [
            Setting::Background(it.background()),
            Setting::Start(it.start),
            Setting::Origin(it.origin()),
            Setting::ParallaxOrigin(it.parallax_origin()),
            Setting::DrawOrder(it.draw_order()),
            Setting::Clip(it.clip.map(|corners| corners.map(MapPoint::of))),
        ]
    };
    [changed([old, new].map(all)), of_metadata(old.metadata(), new.metadata())].concat()
}

pub(super) fn of_layer(old: &Layer, new: &Layer) -> Vec<Setting> {
    let all = |it: &Layer| {
        [
            Setting::Name(it.name().into()),
            Setting::Visible(it.visible()),
            Setting::Opacity(it.opacity()),
            Setting::Tint(it.tint()),
            Setting::Offset(it.offset()),
            Setting::Parallax(it.parallax()),
            Setting::Blend(it.blend()),
            Setting::YSorted(it.y_sorted()),
            Setting::ColumnSorted(it.column_sorted()),
            Setting::Smooth(it.smooth()),
            Setting::Autotiled(it.autotiled()),
            Setting::Groups(it.groups().into()),
        ]
    };
    let mut settings = [changed([old, new].map(all)), of_metadata(old.metadata(), new.metadata())].concat();
    if old.rules().is_some() && (old.is_derived() != new.is_derived() || new.rules().is_none()) {
        settings.push(Setting::Derived(new.is_derived()));
    }
    let image = new.image().filter(|&image| Some(image) != old.image());
    settings.extend(image.map(|(image, options)| Setting::Image(image.clone(), options.clone())));
    settings
}

pub(super) fn of_object(old: &Object, new: &Object, namer: &mut Namer) -> Vec<Setting> {
    let all = |it: &Object| {
        [
            Setting::Name(it.name().into()),
            Setting::Class(it.class().into()),
            Setting::Visible(it.visible()),
            Setting::Opacity(it.opacity()),
            Setting::Shape(it.shape().clone()),
            Setting::Position(it.position()),
            Setting::Size(it.size()),
            Setting::Anchor(it.anchor()),
            Setting::Rotation(it.rotation()),
        ]
    };
    let mut settings =
        [changed([old, new].map(all)), of_properties(old.properties(), new.properties())].concat();
    if old.tile() != new.tile() {
        settings.push(Setting::Tile(new.tile().map(|tile| namer.tile(tile))));
    }
    settings
}

fn applied_to_properties(settings: &[Setting], old: &Properties) -> Properties {
    let changes = settings.iter().filter_map(|setting| match setting {
        Setting::Property(name, value) => Some((name.as_str(), value.as_ref())),
        _ => None,
    });
    let removed: FxHashSet<&str> = changes.clone().filter(|it| it.1.is_none()).map(|it| it.0).collect();
    let kept = old.iter().filter(|(name, _)| !removed.contains(name));
    let set = changes.filter_map(|(name, value)| Some((name, value?)));
    kept.chain(set).map(|(name, value)| (name, value.clone())).collect()
}

fn applied_to_metadata(settings: &[Setting], old: &Metadata) -> Metadata {
    let (mut id, mut class, mut collision) = (old.id(), old.class(), old.collision());
    for setting in settings {
        match setting {
            Setting::Id(new) => id = new.as_ref(),
            Setting::Class(new) => class = new,
            Setting::Collision(new) => collision = new,
            _ => {}
        }
    }
    (id.cloned().into_iter().fold(Metadata::default(), Metadata::with_id))
        .with_class(class)
        .with_properties(applied_to_properties(settings, old.properties()))
        .with_collision(collision.iter().cloned())
}

pub(super) fn apply_to_map(settings: &[Setting], map: &mut Map) {
    if !settings.is_empty() {
        map.set_metadata(applied_to_metadata(settings, map.metadata()));
    }
    for setting in settings {
        match *setting {
            Setting::Background(color) => _ = map.set_background(color),
            Setting::Start(start) => map.start = start,
            Setting::Origin(origin) => _ = map.set_origin(origin),
            Setting::ParallaxOrigin(point) => _ = map.set_parallax_origin(point),
            Setting::DrawOrder(order) => _ = map.set_draw_order(order),
            Setting::Clip(corners) => {
                let origin = map.origin();
                map.set_origin(MapPoint::default()).set_clip(corners).set_origin(origin);
            }
            _ => {}
        }
    }
}

/// Gives the reason for each setting that the layer refuses.
pub(super) fn apply_to_layer(settings: &[Setting], layer: &mut LayerMut) -> Vec<Error> {
    if !settings.is_empty() {
        layer.set_metadata(applied_to_metadata(settings, layer.metadata()));
    }
    let mut refusals = Vec::new();
    for setting in settings {
        match *setting {
            Setting::Name(ref name) => _ = layer.set_name(name),
            Setting::Visible(visible) => _ = layer.set_visible(visible),
            Setting::Opacity(opacity) => _ = layer.set_opacity(opacity),
            Setting::Tint(tint) => _ = layer.set_tint(tint),
            Setting::Offset(offset) => _ = layer.set_offset(offset),
            Setting::Parallax(parallax) => _ = layer.set_parallax(parallax),
            Setting::Blend(blend) => _ = layer.set_blend(blend),
            Setting::YSorted(sorted) => _ = layer.set_y_sorted(sorted),
            Setting::ColumnSorted(sorted) => _ = layer.set_column_sorted(sorted),
            Setting::Smooth(smooth) => _ = layer.set_smooth(smooth),
            Setting::Groups(ref groups) => _ = layer.set_groups(groups.iter().cloned()),
            Setting::Autotiled(autotiled) => refusals.extend(layer.set_autotiled(autotiled).err()),
            Setting::Image(ref image, ref options) => refusals.extend(layer.set_image(image, options).err()),
            _ => {}
        }
    }
    refusals
}

/// The object keeps its tile if `find` gives none for the new one.
pub(super) fn applied_to_object(
    settings: &[Setting],
    object: Object,
    mut find: impl FnMut(TileName) -> Option<Tile>,
) -> Object {
    let properties = applied_to_properties(settings, object.properties());
    settings.iter().fold(object.with_properties(properties), |object, setting| match *setting {
        Setting::Name(ref name) => object.with_name(name),
        Setting::Class(ref class) => object.with_class(class),
        Setting::Visible(visible) => object.with_visible(visible),
        Setting::Opacity(opacity) => object.with_opacity(opacity),
        Setting::Shape(ref shape) => object.with_shape(shape.clone()),
        Setting::Position(position) => object.with_position(position),
        Setting::Size(size) => object.with_size(size),
        Setting::Anchor(anchor) => object.with_anchor(anchor),
        Setting::Rotation(radians) => object.with_rotation(radians),
        Setting::Tile(name) => {
            let tile = name.and_then(|name| find(name).or(object.tile()));
            object.with_tile(tile)
        }
        _ => object,
    })
}
