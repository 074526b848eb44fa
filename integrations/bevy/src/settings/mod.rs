//! Components that set a map up. They name its layers, so they hold through reloads and for every level of a project.

mod barriers;
mod materials;
mod rules;

use std::hash::BuildHasher;

use bevy::ecs::change_detection::Tick;
use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::ScheduleSystem;
use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;
use tilewright::{LayerId, LayerKind, Map};

pub use self::barriers::TilemapBarriers;
pub use self::materials::TilemapMaterials;
pub use self::rules::TilemapRules;
use crate::edits::Original;
use crate::{Tilemap, TilemapLevel};

pub(crate) trait Setting: Component + Clone {
    /// Whether it changes cells or layers, which must not then count as the player's edits.
    const CHANGES_CONTENT: bool = false;

    /// Gives what could not be done. Applying it twice is the same as once.
    fn apply(&self, tilemap: &mut Tilemap) -> Vec<String>;

    /// Takes it off again, before `next` is applied or because the component has gone.
    fn remove(&self, tilemap: &mut Tilemap, next: Option<&Self>);
}

/// What a map was last given.
#[derive(Component)]
pub(crate) struct Applied<S: Setting> {
    setting: S,
    changed: Tick,
    serial: u64,
    outline: u64,
    /// So that a setting which changes in every frame does not fill the log.
    faults: Vec<String>,
}

pub(crate) fn systems() -> ScheduleConfigs<ScheduleSystem> {
    let others = (follow::<TilemapRules>, follow::<TilemapMaterials>, follow::<TilemapBarriers>).chain();
    #[cfg(feature = "query")]
    let others = (follow::<crate::TilemapFog>, others).chain();
    others
}

/// Sets up the maps that have just arrived.
pub(crate) fn apply_now(world: &mut World) {
    // This fails only from within an observer that these systems have set off, and then they run again in this frame.
    #[cfg(feature = "query")]
    let _ = world.run_system_cached(follow::<crate::TilemapFog>);
    _ = world.run_system_cached(follow::<TilemapRules>);
    _ = world.run_system_cached(follow::<TilemapMaterials>);
    _ = world.run_system_cached(follow::<TilemapBarriers>);
}

/// The entity whose component of some kind counts for a map: the map's own, or else its project's.
pub(crate) fn holder(
    map: Entity,
    level: Option<&TilemapLevel>,
    has: impl Fn(Entity) -> bool,
) -> Option<Entity> {
    [map].into_iter().chain(level.map(|it| it.root)).find(|&entity| has(entity))
}

type MapParts<'a, S> =
    (Entity, &'a mut Tilemap, Option<&'a TilemapLevel>, Option<&'a mut Original>, Option<&'a Applied<S>>);

fn follow<S: Setting>(mut commands: Commands, mut maps: Query<MapParts<S>>, settings: Query<Ref<S>>) {
    for (map, mut tilemap, level, original, applied) in &mut maps {
        let setting = holder(map, level, |it| settings.contains(it)).and_then(|it| settings.get(it).ok());
        let old = applied.filter(|it| it.serial == tilemap.serial);
        let is_current = match (&setting, old) {
            (Some(setting), Some(old)) => {
                old.changed == setting.last_changed()
                    && !(tilemap.is_changed() && old.outline != outline(&tilemap))
            }
            (setting, _) => setting.is_none() && applied.is_none(),
        };
        if is_current {
            continue;
        }
        let replace = |tilemap: &mut Tilemap| {
            old.into_iter().for_each(|old| old.setting.remove(tilemap, setting.as_deref()));
            setting.as_ref().map_or(Vec::new(), |it| it.apply(tilemap))
        };
        let faults = replace(&mut tilemap);
        if let Some(mut original) = original.filter(|_| S::CHANGES_CONTENT) {
            let mut base = Tilemap::new(original.base.clone());
            replace(&mut base);
            original.base = Map::clone(&base);
        }
        for fault in faults.iter().filter(|it| old.is_none_or(|old| !old.faults.contains(it))) {
            warn!("{} on entity {map}: {fault}", ShortName::of::<S>());
        }
        match setting {
            Some(setting) => {
                let (changed, serial, outline) = (setting.last_changed(), tilemap.serial, outline(&tilemap));
                commands.entity(map).try_insert(Applied {
                    setting: S::clone(&setting),
                    changed,
                    serial,
                    outline,
                    faults,
                })
            }
            None => commands.entity(map).try_remove::<Applied<S>>(),
        };
    }
}

/// Changes when a name may have come to mean something else.
fn outline(map: &Map) -> u64 {
    let art = FixedHasher.hash_one((map.tilesets().len(), map.terrains().len()));
    map.layers().iter().fold(art, |hash, layer| FixedHasher.hash_one((hash, layer.id(), layer.name())))
}

/// The first layer of this name that can be drawn, or else the first.
pub(crate) fn layer_named(map: &Map, name: &str) -> Result<LayerId, String> {
    let drawn = map.layers().iter().find(|it| it.name() == name && it.kind() != LayerKind::Numbers);
    drawn.map(|it| it.id()).or(map.find_layer(name)).ok_or_else(|| format!("the map has no layer {name:?}"))
}

/// LDtk gives an IntGrid layer's numbers and its tiles the same name.
pub(crate) fn number_layer_named(map: &Map, name: &str) -> Result<LayerId, String> {
    map.find_layer_of_kind(name, LayerKind::Numbers)
        .ok_or_else(|| format!("the map has no number layer {name:?}"))
}
