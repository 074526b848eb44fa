//! Giving one entity the components of its class, and keeping them up to date.

use std::collections::HashSet;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use tilewright::{Metadata, Object, Properties, Property, Reference};

use super::Classes;
use super::assign::{Assigner, field_of, is_marker};
use crate::objects::ObjectEntities;
use crate::{Tilemap, TilemapFile, TilemapObject};

/// The loaders add these themselves, so no field need take them.
const BUILT_IN: [&str; 4] = ["__tags", "__tile", "customData", "enumTags"];

/// An object, tile, layer or level, as far as its components depend on it.
#[derive(Clone, PartialEq)]
pub(crate) struct Instance {
    map: Entity,
    /// What messages call it.
    label: String,
    classes: Vec<String>,
    properties: Properties,
}

/// What an entity's components were last filled from. Only what has changed since is written, so that the game's own
/// changes to other fields stay.
#[derive(Component)]
pub(crate) struct Filled(Instance);

/// The entities that references led to then.
#[derive(Component, Clone, Default, PartialEq)]
pub(crate) struct Targets(HashMap<Reference, Option<Entity>>);

/// The messages logged so far. Every cell of one tile would repeat them.
#[derive(Resource, Default)]
struct Logged(HashSet<String>);

impl Instance {
    pub fn of_object(map: Entity, object: &Object) -> Self {
        let name = if object.name().is_empty() { object.class() } else { object.name() };
        let (label, classes) = (format!("object {} ({name:?})", object.id()), vec![object.class().into()]);
        Self { map, label, classes, properties: object.properties().clone() }
    }

    pub(super) fn new(map: Entity, label: String, classes: Vec<String>, metadata: &Metadata) -> Self {
        Self { map, label, classes, properties: metadata.properties().clone() }
    }

    /// The command that gives `entity` the components, or brings them up to date.
    pub fn fill(self, entity: Entity) -> impl FnOnce(&mut World) + Send {
        move |world| self.fill_now(world, entity)
    }

    fn fill_now(self, world: &mut World, entity: Entity) {
        let (classes, registry) =
            (world.resource::<Classes>().clone(), world.resource::<AppTypeRegistry>().clone());
        let all = self.properties.iter().flat_map(|(_, value)| references(value));
        let targets = Targets(all.map(|it| (it.clone(), self.resolve(world, it))).collect());
        if world.get(entity).is_some_and(|Filled(old)| old.classes != self.classes) {
            remove_components(world, entity);
        }
        let Ok(mut holder) = world.get_entity_mut(entity) else { return };
        let (old, old_targets) = (holder.take::<Filled>(), holder.take::<Targets>().unwrap_or_default());
        let has_changed = |name: &str, value: &Property| {
            old.as_ref().is_none_or(|Filled(old)| old.properties.get(name) != Some(value))
                || references(value).into_iter().any(|it| old_targets.0.get(it) != targets.0.get(it))
        };
        let mut faults = if old.is_none() { self.faults(holder.world(), &classes) } else { Vec::new() };
        for component in classes.components(&self.classes) {
            // One that the game has removed stays so, and an observer of an earlier one may have despawned the entity.
            let Ok(mut holder) = world.get_entity_mut(entity) else { return };
            if old.is_some() && !(component.is_on)(&holder) {
                continue;
            }
            let mut defaults = (component.new)();
            (component.fill)(&mut holder, &mut |component| {
                let names = old.iter().flat_map(|Filled(old)| old.properties.iter()).map(|(name, _)| name);
                for lost in names.filter(|name| self.properties.get(name).is_none()) {
                    reset(component, &mut *defaults, lost);
                }
                let mut assigner =
                    Assigner { registry: &registry.read(), targets: &targets.0, faults: &mut faults };
                for (name, value) in self.properties.iter().filter(|(name, value)| has_changed(name, value)) {
                    if let Some(field) = field_of(component, name) {
                        assigner.assign(field, value, name);
                    }
                }
            });
        }
        self.log(world, faults);
        if let Ok(mut holder) = world.get_entity_mut(entity) {
            holder.insert(Filled(self));
            if !targets.0.is_empty() {
                holder.insert(targets);
            }
        }
    }

    /// The properties that no field takes, and the references that lead nowhere, each with what is wrong.
    fn faults(&self, world: &World, classes: &Classes) -> Vec<(String, String)> {
        let mut components: Vec<_> = classes.components(&self.classes).map(|it| (it.new)()).collect();
        components.retain(|it| !is_marker(&**it));
        let tilemap = world.get::<Tilemap>(self.map);
        let is_dangling = |reference: &&Reference| {
            tilemap
                .is_some_and(|map| is_within(reference, map) && map.find_object(reference.object()).is_none())
        };
        let mut faults = Vec::new();
        for (name, value) in self.properties.iter().filter(|(name, _)| !BUILT_IN.contains(name)) {
            if components.iter_mut().any(|it| field_of(&mut **it, name).is_some()) {
                let dangling = references(value).into_iter().filter(is_dangling);
                faults
                    .extend(dangling.map(|it| (name.into(), format!("there is no object {}", it.object()))));
            } else if !components.is_empty() {
                let types: Vec<_> = components.iter().map(|it| it.reflect_short_type_path()).collect();
                faults.push((name.into(), format!("{} has no such field", types.join(" or "))));
            }
        }
        faults
    }

    fn log(&self, world: &mut World, faults: Vec<(String, String)>) {
        for (field, fault) in faults {
            let path = world.get::<TilemapFile>(self.map).and_then(|file| file.handle().path());
            let file = path.map_or_else(|| format!("the map on entity {}", self.map), ToString::to_string);
            let message = format!("{file}: {}, field {field:?}: {fault}", self.label);
            if world.get_resource_or_init::<Logged>().0.insert(message.clone()) {
                warn!("{message}");
            }
        }
    }

    fn resolve(&self, world: &World, reference: &Reference) -> Option<Entity> {
        let find = |entities: &ObjectEntities| entities.find(reference.object());
        let found = if is_within(reference, world.get(self.map)?) {
            find(world.get(self.map)?)
        } else {
            let mut maps = world.try_query::<(&Tilemap, &ObjectEntities)>()?;
            maps.iter(world).filter(|(map, _)| is_within(reference, map)).find_map(|(_, it)| find(it))
        };
        found.filter(|&entity| world.get::<TilemapObject>(entity).is_some())
    }
}

/// Gives a field its default again. `apply` would leave a list's further items.
fn reset(component: &mut dyn PartialReflect, defaults: &mut dyn PartialReflect, name: &str) -> Option<()> {
    let default = field_of(defaults, name)?.reflect_clone().ok()?;
    field_of(component, name)?.try_as_reflect_mut()?.set(default).ok()
}

fn is_within(reference: &Reference, map: &Tilemap) -> bool {
    reference.level().is_none_or(|level| map.metadata().id() == Some(level))
}

fn references(value: &Property) -> Vec<&Reference> {
    match value {
        Property::Object(reference) => vec![reference],
        Property::List(items) => items.iter().flat_map(references).collect(),
        Property::Class { members, .. } => members.iter().flat_map(|(_, it)| references(it)).collect(),
        _ => Vec::new(),
    }
}

/// Takes away the components that an entity got for its class.
pub(crate) fn remove_components(world: &mut World, entity: Entity) {
    let Some(Filled(old)) = world.get_entity_mut(entity).ok().and_then(|mut it| it.take()) else { return };
    for component in world.resource::<Classes>().clone().components(&old.classes) {
        if let Ok(mut holder) = world.get_entity_mut(entity) {
            (component.remove)(holder.remove::<Targets>());
        }
    }
}

/// Fills references again when the entities that they lead to come or go.
pub(crate) fn follow_references(
    mut commands: Commands,
    holders: Query<(Entity, &Targets)>,
    added: Query<(), Added<TilemapObject>>,
    mut removed: RemovedComponents<TilemapObject>,
) {
    let gone: HashSet<Entity> = removed.read().collect();
    if holders.is_empty() {
        return;
    }
    let has_added = !added.is_empty();
    let may_change = |target: &Option<Entity>| target.map_or(has_added, |it| gone.contains(&it));
    let holders = holders.iter().filter(|_| has_added || !gone.is_empty());
    for (entity, _) in holders.filter(|(_, targets)| targets.0.values().any(may_change)) {
        commands.queue(move |world: &mut World| {
            if let Some(Filled(instance)) = world.get(entity) {
                instance.clone().fill_now(world, entity);
            }
        });
    }
}
