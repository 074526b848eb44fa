//! Changing a map's objects as the game moves, hides and despawns their entities.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use tilewright::{Error, Layer, LayerId, LayerMut, Map, MapPoint, Object};

use super::{Link, LiveObjects, ObjectEntities, TilemapObject};
use crate::Tilemap;

/// Brings the maps up to date with what the game has done to their entities in this frame.
pub(crate) fn write_back_now(world: &mut World) -> Result {
    if world.contains_resource::<LiveObjects>() {
        world.run_system_cached::<(), _, _>(remove_despawned)?;
        world.run_system_cached::<(), _, _>(move_objects)?;
    }
    Ok(())
}

pub(crate) fn remove_despawned(
    mut commands: Commands,
    mut maps: Query<(&mut Tilemap, &mut ObjectEntities)>,
) -> Result {
    for (mut tilemap, mut entities) in maps.iter_mut().filter(|(_, it)| !it.despawned.is_empty()) {
        // Those were objects of the map before, whose ids the new one uses too.
        if entities.is_of_another_map && entities.listed_despawns().next().is_some() {
            for entity in entities.forget() {
                commands.queue(move |world: &mut World| _ = world.try_despawn(entity));
            }
        }
        for (entity, object) in std::mem::take(&mut entities.despawned) {
            let has_namesakes = entities.has_namesakes(&object);
            // An entity that is no longer listed was despawned because its object went.
            if entities.take(object.id(), |_, other| (other == entity).then_some(0)).is_some()
                && let Some(mut layer) = tilemap.get_layer_mut(object.layer)
            {
                let seen = entities.layers.iter_mut().map(|(it, _)| it).find(|it| it.id() == object.layer);
                let seen = seen.filter(|seen| has_namesakes && layer.object_changes_since(seen).is_empty());
                replace(&mut layer, &object, has_namesakes, |_| None)?;
                // If the removal came as news, it would cost a namesake its entity.
                seen.into_iter().for_each(|seen| *seen = Layer::clone(&layer));
            }
        }
    }
    Ok(())
}

type Touched =
    Or<(Changed<Transform>, Changed<GlobalTransform>, Changed<Visibility>, Changed<InheritedVisibility>)>;

pub(crate) fn move_objects(
    mut maps: Query<(&mut Tilemap, &mut ObjectEntities, &GlobalTransform)>,
    mut objects: Query<(Entity, &mut TilemapObject, &mut Link, &Transform, &GlobalTransform), Touched>,
    parents: Query<&ChildOf>,
    visibilities: Query<&Visibility>,
) -> Result {
    // The layers that were written to, and whether the entities had seen all their other changes.
    let mut written = EntityHashMap::<Vec<(LayerId, bool)>>::new();
    for (entity, mut object, mut link, transform, global) in &mut objects {
        let Ok((mut tilemap, entities, map_global)) = maps.get_mut(link.map) else { continue };
        let is_child = parents.get(entity).is_ok_and(|it| it.parent() == link.map);
        let transform = if is_child { *transform } else { global.reparented_to(map_global) };
        let mut family =
            std::iter::once(entity).chain(parents.iter_ancestors(entity).take_while(|&it| it != link.map));
        let visible = !family.any(|it| visibilities.get(it) == Ok(&Visibility::Hidden));
        let pose = |it: &Transform| (it.translation.xy(), it.rotation, it.scale.xy());
        if (pose(&transform), visible) == (pose(&link.transform), object.visible()) || !transform.is_finite()
        {
            continue;
        }
        let Some((seen, corner)) = entities.layers.iter().find(|(it, _)| it.id() == object.layer) else {
            continue;
        };
        let Some(layer) = tilemap.get_layer(object.layer) else { continue };
        let layers = written.entry(link.map).or_default();
        if layers.iter().all(|(it, _)| *it != object.layer) {
            layers.push((object.layer, layer.object_changes_since(seen).is_empty()));
        }
        let posed = |object: Object| link.posed(object, &transform, *corner).with_visible(visible);
        replace(&mut tilemap.layer_mut(object.layer), &object, entities.has_namesakes(&object), |it| {
            Some(posed(it))
        })?;
        object.object = posed(object.object.clone());
        link.transform = transform;
    }
    // This spares the next frame a search of all objects for changes that the entities have already.
    for (map, layers) in written {
        let (tilemap, mut entities, _) = maps.get_mut(map)?;
        for (seen, _) in entities.layers.iter_mut().filter(|(it, _)| layers.contains(&(it.id(), true))) {
            *seen = tilemap.layer(seen.id()).clone();
        }
    }
    Ok(())
}

impl Link {
    /// `object`, with what `transform` has changed. `corner` is its layer's.
    fn posed(&self, mut object: Object, transform: &Transform, corner: Vec3) -> Object {
        if transform.translation.xy() != self.transform.translation.xy() {
            let at = transform.translation.as_dvec3() - corner.as_dvec3();
            object = object.with_position(MapPoint::new(at.x, -at.y));
        }
        if transform.rotation != self.transform.rotation {
            object = object.with_rotation((-transform.right().xy().to_angle()).into());
        }
        if transform.scale.xy() != self.transform.scale.xy() {
            object = object.with_size([0, 1].map(|axis| self.size[axis] * f64::from(transform.scale[axis])));
        }
        object
    }
}

impl ObjectEntities {
    /// Makes the removals that are still due in a copy of the map, for one that will not see another frame.
    pub fn remove_despawned_from(&self, map: &mut Map) {
        for object in self.listed_despawns().filter(|_| !self.is_of_another_map) {
            if let Some(mut layer) = map.get_layer_mut(object.layer) {
                // It cannot fail, as it adds nothing.
                _ = replace(&mut layer, object, self.has_namesakes(object), |_| None);
            }
        }
    }

    fn listed_despawns(&self) -> impl Iterator<Item = &TilemapObject> {
        let is_listed = |(entity, object): &&(Entity, TilemapObject)| {
            self.by_id.get(object.id()).is_some_and(|all| all.iter().any(|it| it.1 == *entity))
        };
        self.despawned.iter().filter(is_listed).map(|(_, object)| object)
    }

    fn has_namesakes(&self, object: &Object) -> bool {
        self.by_id.get(object.id()).is_some_and(|all| all.len() > 1)
    }
}

/// Changes or removes an object, if the layer still has it.
fn replace(
    layer: &mut LayerMut,
    object: &Object,
    has_namesakes: bool,
    change: impl FnOnce(Object) -> Option<Object>,
) -> Result<(), Error> {
    if has_namesakes {
        // An id finds only the first of them.
        let mut all = layer.objects().to_vec();
        let Some(at) = all.iter().position(|it| it == object) else { return Ok(()) };
        all.splice(at..=at, change(object.clone()));
        return layer.set_objects(all);
    }
    match layer.object(object.id()).cloned().map(change) {
        Some(Some(new)) => layer.update_object(object.id(), |_| new),
        Some(None) => layer.remove_object(object.id()).map(drop),
        None => Ok(()),
    }
}
