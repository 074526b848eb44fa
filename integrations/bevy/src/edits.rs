//! Keeping a map's edits while its level is away, when its file reloads, and in a saved game.

use std::path::Path;

use bevy::asset::AssetPath;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use tilewright::world::Edits;
use tilewright::{Difference, Level, Map};

use crate::objects::{self, ObjectEntities};
use crate::tilemap::forget_entities;
use crate::{Tilemap, TilemapLoaded, settings};

/// Saves and loads a game's edits: those to every level of a [`TilemapLevels`](crate::TilemapLevels), loaded or not, and
/// to each [`TilemapFile`](crate::TilemapFile) that [keeps them](crate::TilemapFile::keep_edits).
///
/// Edits are what has changed in a map since the observers of [`TilemapLoaded`] ran. One that a newer map has no place for is
/// logged and dropped. A level is known by its id, or its name if it has none, and by its file's asset path or
/// [save name](crate::TilemapLevels::with_save_name).
pub trait SaveEdits: sealed::Sealed {
    /// Writes them to a file, which a crash leaves old or new, and never half written.
    ///
    /// # Errors
    /// As [`Edits::save`] and [`tilemap_edits`](Self::tilemap_edits).
    fn save_tilemap_edits(&mut self, path: impl AsRef<Path>) -> Result;

    /// Reads such a file, and [sets](Self::set_tilemap_edits) its edits.
    ///
    /// # Errors
    /// As [`Edits::open`]. Nothing has changed then.
    fn load_tilemap_edits(&mut self, path: impl AsRef<Path>) -> Result;

    /// The edits as they are now, to add the game's own data to, or to turn into bytes for a browser's storage.
    ///
    /// # Errors
    /// If the game has given an entity a map with another grid, other bounds or less art than its file's.
    fn tilemap_edits(&mut self) -> Result<Edits>;

    /// Replaces all edits. Each level that shows starts again from its file, with these edits and with new entities for
    /// its objects. `Edits::default()` gives a new game.
    fn set_tilemap_edits(&mut self, edits: Edits);
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for bevy::ecs::world::World {}
}

impl SaveEdits for World {
    fn save_tilemap_edits(&mut self, path: impl AsRef<Path>) -> Result {
        Ok(self.tilemap_edits()?.save(path)?)
    }

    fn load_tilemap_edits(&mut self, path: impl AsRef<Path>) -> Result {
        self.set_tilemap_edits(Edits::open(path)?);
        Ok(())
    }

    fn tilemap_edits(&mut self) -> Result<Edits> {
        objects::write_back_now(self)?;
        let mut edits = self.get_resource_or_init::<KeptEdits>().0.clone();
        for (map, original) in self.query::<(EntityRef, &Original)>().iter(self) {
            if let Some(key) = &original.key
                && let Some(difference) = difference_of(map)
            {
                edits.set_map(key, difference.map_err(|cause| format!("{key}: {cause}"))?);
            }
        }
        Ok(edits)
    }

    fn set_tilemap_edits(&mut self, edits: Edits) {
        self.insert_resource(KeptEdits(edits));
        let mut originals = self.query::<(Entity, &mut Original)>();
        // Without its key, a map does not put its present edits back.
        let kept =
            originals.iter_mut(self).filter_map(|(map, mut it)| Some((map, it.key.take()?, it.file.clone())));
        for (map, key, file) in Vec::from_iter(kept) {
            show(self, map, file, Some(key), Arrival::Fresh);
        }
    }
}

/// The edits of each level when it was last put away, and whatever else the last save held.
#[derive(Resource, Default)]
pub(crate) struct KeptEdits(Edits);

/// What a map was before the game edited it.
#[derive(Component)]
#[component(on_remove = keep_on_removal)]
pub(crate) struct Original {
    /// As its file has it.
    file: Tilemap,
    /// As the game has set it up.
    pub base: Map,
    /// The name under which its edits are kept, if they are.
    key: Option<String>,
}

/// Why an entity gets a map.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Arrival {
    /// It starts again, or shows another level.
    Fresh,
    Reload,
    /// A reload in which only images or materials have changed.
    NewArt,
}

/// What a project's edits are kept under: the name that the game gave, or else its asset path.
pub(crate) fn save_name(given: Option<&str>, path: Option<&AssetPath>) -> String {
    let path = || path.map(|it| it.to_string().replace('\\', "/"));
    given.map(str::to_owned).or_else(path).unwrap_or_else(|| {
        warn_once!(
            "a map with no asset path needs `with_save_name`, or it shares its edits with other such maps"
        );
        String::new()
    })
}

/// The name of a level's edits. Saved games hold it, so it must never change.
pub(crate) fn level_key(file: &str, levels: &[Level], index: usize) -> String {
    if let Some(id) = levels[index].metadata().id() {
        return format!("{file}#{id}");
    }
    let name = levels[index].name();
    match levels[..index].iter().filter(|it| it.name() == name).count() {
        0 => format!("{file}#{name}"),
        namesakes => format!("{file}#{name}#{namesakes}"),
    }
}

/// Gives `entity` its file's map, lets the game set that up, and makes the edits that are kept under `key`.
pub(crate) fn show(world: &mut World, entity: Entity, file: Tilemap, key: Option<String>, arrival: Arrival) {
    let Ok(map) = world.get_entity(entity) else { return };
    // The stand-in for a level that could not be read has no place for its edits, which must stay as they are.
    let key = key.filter(|_| !file.layers().is_empty());
    let carried = match (arrival, &key) {
        (Arrival::NewArt, None) => {
            difference_of(map).and_then(|it| it.inspect_err(|cause| error!("{cause}")).ok())
        }
        _ => None,
    };
    let has_live_objects =
        arrival == Arrival::Reload && key.is_none() && world.contains_resource::<objects::LiveObjects>();
    let earlier = map.get::<Original>().zip(map.get::<Tilemap>()).filter(|_| has_live_objects);
    let earlier = earlier.map(|(original, current)| (Map::clone(&original.file), Map::clone(current)));
    world.entity_mut(entity).remove::<Original>();
    if arrival == Arrival::Fresh {
        forget_entities(world.into(), entity);
        world.flush();
    }
    let Ok(mut map) = world.get_entity_mut(entity) else { return };
    map.insert(file.clone());
    // An observer of the insertion may have despawned it.
    let Some(mut objects) = world.get_mut::<ObjectEntities>(entity) else { return };
    objects.is_of_another_map = false;
    world.trigger(TilemapLoaded { entity });
    world.flush();
    settings::apply_now(world);

    let kept = key.as_ref().and_then(|key| world.get_resource::<KeptEdits>()?.0.map(key).cloned());
    let Some(mut tilemap) = world.get_mut::<Tilemap>(entity) else { return };
    let base = Map::clone(&tilemap);
    if let Some((old_file, old)) = earlier {
        objects::carry_over(&old_file, &old, &mut tilemap);
    }
    for lost in kept.or(carried).iter().flat_map(|difference| difference.apply(&mut tilemap)) {
        warn!("{}: {lost}", key.as_deref().unwrap_or("after a reload"));
    }
    world.entity_mut(entity).insert(Original { file, base, key });
}

fn difference_of(map: EntityRef) -> Option<Result<Difference, tilewright::Error>> {
    let mut edited = Map::clone(map.get::<Tilemap>()?);
    map.get::<ObjectEntities>()?.remove_despawned_from(&mut edited);
    #[cfg(feature = "query")]
    crate::fog::dim(map, &mut edited);
    Some(Difference::between(&map.get::<Original>()?.base, &edited))
}

/// Puts a map's edits away, if they are to be kept.
pub(crate) fn keep(world: &mut DeferredWorld, map: Entity) {
    let Some(key) = world.get_mut::<Original>(map).and_then(|mut it| it.key.take()) else { return };
    match (difference_of(world.entity(map)), world.get_resource_mut::<KeptEdits>()) {
        (Some(Ok(difference)), Some(mut kept)) => _ = kept.0.set_map(&key, difference),
        (Some(Err(cause)), _) => error!("{key}: the latest edits are lost: {cause}"),
        _ => {}
    }
}

fn keep_on_removal(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    keep(&mut world, entity);
}
