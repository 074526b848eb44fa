//! Spawning, changing and despawning entities as a map's objects change.

use bevy::ecs::query::QueryData;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use tilewright::{Id, Layer, LayerId, LayerKind, Object};

use super::{Link, LiveObjects, ObjectEntities, TilemapObject};
use crate::Tilemap;
use crate::classes::{Classes, Instance};

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct ObjectEntity {
    object: &'static mut TilemapObject,
    transform: &'static mut Transform,
    visibility: Option<&'static mut Visibility>,
    name: Option<&'static mut Name>,
    link: Option<&'static mut Link>,
    parent: Option<&'static ChildOf>,
}

/// An object that is new, or not as it was.
struct Arrival<'a> {
    object: &'a Object,
    layer: LayerId,
    corner: Vec3,
}

/// An object that is gone, or no longer as it was.
struct Departure<'a> {
    object: &'a Object,
    layer: LayerId,
    entity: Entity,
}

pub(crate) fn follow_maps(
    mut commands: Commands,
    mut maps: Query<(Entity, &Tilemap, &mut ObjectEntities), Changed<Tilemap>>,
    mut objects: Query<ObjectEntity>,
    (classes, live): (Res<Classes>, Option<Res<LiveObjects>>),
) {
    for (map, tilemap, mut entities) in &mut maps {
        let layers = tilemap.layers().iter().filter(|layer| layer.kind() == LayerKind::Objects);
        let layers: Vec<_> = layers.map(|layer| (layer.clone(), tilemap.layer_corner(layer))).collect();
        let earlier = std::mem::replace(&mut entities.layers, layers.clone());
        entities.is_of_another_map = false;
        shift(map, &entities, &earlier, &mut objects);
        let (gone, arrivals) = changes(&earlier, &layers);

        let mut departures = HashMap::<&Id, Vec<Departure>>::new();
        for (layer, object) in gone {
            let rank = |other, entity| {
                (other == layer)
                    .then(|| objects.get(entity).map_or(1, |it| 2 * u8::from(it.object.object != *object)))
            };
            if let Some(entity) = entities.take(object.id(), rank) {
                departures.entry(object.id()).or_default().push(Departure { object, layer, entity });
            }
        }
        let mut claim = |id: &Id, fits: &dyn Fn(&Departure) -> bool| {
            let namesakes = departures.get_mut(id)?;
            Some(namesakes.swap_remove(namesakes.iter().position(fits)?).entity)
        };
        let is_same = |new: &Arrival, old: &Departure| old.layer == new.layer && old.object == new.object;
        let mut kept: Vec<_> =
            arrivals.iter().map(|new| claim(new.object.id(), &|old| is_same(new, old))).collect();
        let mut to_fill = Vec::new();
        for (new, kept) in arrivals.iter().zip(&mut kept).filter(|(_, kept)| kept.is_none() && live.is_some())
        {
            // An object of another class is another thing, with other components.
            let fits =
                |old: &Departure| old.object.class() == new.object.class() && objects.contains(old.entity);
            *kept = claim(new.object.id(), &fits);
            if let Some((entity, parts)) = kept.and_then(|it| Some((it, objects.get_mut(it).ok()?))) {
                to_fill
                    .extend((parts.object.properties() != new.object.properties()).then_some((entity, new)));
                update(parts, new);
            }
        }
        // First, so that the game's observers never see both versions of an object.
        for departure in departures.into_values().flatten() {
            if let Ok(mut entity) = commands.get_entity(departure.entity) {
                entity.try_despawn();
            }
        }
        for (new, kept) in arrivals.iter().zip(kept) {
            let entity = kept.unwrap_or_else(|| spawn(&mut commands, map, new, live.is_some()));
            entities.insert(new.layer, new.object.id(), entity);
            to_fill.extend(kept.is_none().then_some((entity, new)));
        }
        // Last, so that the entities that references name are there.
        for (entity, new) in to_fill.into_iter().filter(|(_, new)| classes.has(new.object.class())) {
            commands.queue(Instance::of_object(map, new.object).fill(entity));
        }
    }
}

/// The objects of `earlier` that `layers` lack, and the reverse. One that has only changed its place in the order may
/// be in both.
fn changes<'a>(
    earlier: &'a [(Layer, Vec3)],
    layers: &'a [(Layer, Vec3)],
) -> (Vec<(LayerId, &'a Object)>, Vec<Arrival<'a>>) {
    let (mut gone, mut arrivals) = (Vec::new(), Vec::new());
    for (layer, corner) in layers {
        let arrival = |object| Arrival { object, layer: layer.id(), corner: *corner };
        match earlier.iter().find(|(old, _)| old.id() == layer.id()) {
            Some((old, _)) => {
                for [old, new] in layer.object_changes_since(old) {
                    gone.extend(old.map(|old| (layer.id(), old)));
                    arrivals.extend(new.map(arrival));
                }
            }
            None => arrivals.extend(layer.objects().iter().map(arrival)),
        }
    }
    for (old, _) in earlier.iter().filter(|(old, _)| layers.iter().all(|(layer, _)| layer.id() != old.id())) {
        gone.extend(old.objects().iter().map(|object| (old.id(), object)));
    }
    (gone, arrivals)
}

/// Moves the children of `map` along with their layers.
fn shift(
    map: Entity,
    entities: &ObjectEntities,
    earlier: &[(Layer, Vec3)],
    objects: &mut Query<ObjectEntity>,
) {
    for (layer, corner) in &entities.layers {
        let moved = earlier.iter().find(|(old, from)| old.id() == layer.id() && from != corner);
        let Some(step) = moved.map(|(_, from)| corner - from) else { continue };
        for &(_, entity) in entities.by_id.values().flatten().filter(|(other, _)| *other == layer.id()) {
            let Ok(mut parts) = objects.get_mut(entity) else { continue };
            if parts.parent.is_some_and(|it| it.parent() == map) {
                parts.transform.translation += step;
            }
            if let Some(link) = &mut parts.link {
                link.transform.translation += step;
            }
        }
    }
}

fn spawn(commands: &mut Commands, map: Entity, new: &Arrival, is_live: bool) -> Entity {
    let (object, transform) = (new.object, transform_of(new));
    let component = TilemapObject { object: object.clone(), layer: new.layer };
    let bundle = (name_of(object), transform, visibility_of(object), component, ChildOf(map));
    match is_live {
        true => commands.spawn((bundle, Link { map, transform, size: object.size() })).id(),
        false => commands.spawn(bundle).id(),
    }
}

/// Changes only what the map did, so that the game can change the rest through the entity in the same frame.
fn update(mut parts: ObjectEntityItem, new: &Arrival) {
    let component = TilemapObject { object: new.object.clone(), layer: new.layer };
    let (old, wanted) = (std::mem::replace(&mut *parts.object, component), transform_of(new));
    if let Some(visibility) = parts.visibility.as_mut().filter(|_| old.visible() != new.object.visible()) {
        **visibility = visibility_of(new.object);
    }
    if let Some(name) = parts.name.as_mut().filter(|_| old.name() != new.object.name()) {
        **name = name_of(new.object);
    }
    let Some(link) = &mut parts.link else { return };
    if old.size() != new.object.size() {
        let scale = link.transform.scale.xy().to_array().map(f64::from);
        link.size =
            [0, 1].map(|axis| new.object.size()[axis] / if scale[axis] == 0.0 { 1.0 } else { scale[axis] });
    }
    let follow = |transform: &mut Transform| {
        if old.layer != new.layer {
            transform.translation = wanted.translation;
        } else if old.position() != new.object.position() {
            transform.translation = wanted.translation.with_z(transform.translation.z);
        }
        if old.rotation() != new.object.rotation() {
            transform.rotation = wanted.rotation;
        }
    };
    follow(&mut link.transform);
    if parts.parent.is_some_and(|it| it.parent() == link.map) {
        follow(&mut parts.transform);
    }
}

fn name_of(object: &Object) -> Name {
    Name::new(if object.name().is_empty() { object.class() } else { object.name() }.to_owned())
}

fn transform_of(Arrival { object, corner, .. }: &Arrival) -> Transform {
    Transform::from_translation(
        corner + Vec3::new(object.position().x as f32, -object.position().y as f32, 0.0),
    )
    .with_rotation(Quat::from_rotation_z(-object.rotation() as f32))
}

fn visibility_of(object: &Object) -> Visibility {
    if object.visible() { Visibility::Inherited } else { Visibility::Hidden }
}
