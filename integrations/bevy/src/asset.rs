//! A loaded file, and the entities that show its levels.
//!
//! Levels are not labelled assets: Bevy stops watching a file's images once only labels of it are held.

use std::sync::{Arc, Weak};

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use tilewright::{Level, Map};

use crate::Tilemap;
use crate::objects::{LiveObjects, ObjectEntities, carry_over};
use crate::tilemap::forget_entities;

/// The levels of an LDtk project or a Tiled world, as its files have them. Any other map is one level.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct TilemapAsset {
    pub(crate) levels: Vec<Level>,
    pub(crate) maps: Arc<[Map]>,
}

impl TilemapAsset {
    /// In the order of the file. There is at least one.
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// The map of the level at this index. An entity's edits do not reach it.
    pub fn map(&self, level: usize) -> Option<&Map> {
        self.maps.get(level)
    }
}

/// One level, with no name.
impl From<Map> for TilemapAsset {
    fn from(map: Map) -> Self {
        Self { levels: tilewright::Project::from(map.clone()).levels().to_vec(), maps: [map].into() }
    }
}

/// Gives its entity a [`Tilemap`] once the asset has loaded, and a new one, without the edits, each time that it
/// reloads. Observe [`TilemapLoaded`] to set each up.
///
/// Insert it again, with the same level or another, to start afresh: unlike a reload, that also replaces every
/// [object](crate::TilemapObject).
///
/// Each level has its place in its world, so entities with one transform and no `Anchor` show levels side by side.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[require(Transform, Visibility, Shown)]
#[component(on_insert = forget_shown)]
pub struct TilemapFile {
    handle: Handle<TilemapAsset>,
    level: Choice,
    depth_step: u32,
}

/// Triggered on the entity of a [`TilemapFile`] each time that it gets a [`Tilemap`]: at first, and on each reload.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TilemapLoaded {
    /// The map's entity.
    pub entity: Entity,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Choice {
    At(usize),
    Named(String),
}

impl TilemapFile {
    /// Shows the asset's first level.
    pub fn new(handle: Handle<TilemapAsset>) -> Self {
        Self { handle, level: Choice::At(0), depth_step: 0 }
    }

    /// Shows the first level with exactly this name instead.
    #[must_use]
    pub fn with_level(self, name: impl Into<String>) -> Self {
        Self { level: Choice::Named(name.into()), ..self }
    }

    /// Shows the level at this index in [`TilemapAsset::levels`] instead.
    #[must_use]
    pub fn with_level_index(self, index: usize) -> Self {
        Self { level: Choice::At(index), ..self }
    }

    /// Raises the level by this much z for each step of its [depth](Level::depth), so that upper storeys cover lower
    /// ones. Give more than a level has layers. By default depth is ignored.
    #[must_use]
    pub fn with_depth_step(self, depth_step: u32) -> Self {
        Self { depth_step, ..self }
    }

    /// The asset that it shows a level of.
    pub fn handle(&self) -> &Handle<TilemapAsset> {
        &self.handle
    }

    fn tilemap_in(&self, asset: &TilemapAsset) -> Result<Tilemap, String> {
        let (index, wanted) = match &self.level {
            Choice::At(index) => (Some(*index), format!("at index {index}")),
            Choice::Named(name) => {
                (asset.levels.iter().position(|level| level.name() == name), format!("named \"{name}\""))
            }
        };
        let Some((level, map)) = index.and_then(|index| asset.levels.get(index).zip(asset.map(index))) else {
            let file = self.handle.path().map_or("the map".into(), ToString::to_string);
            return Err(format!("{file} has no level {wanted}"));
        };
        let mut tilemap = Tilemap::new(map.clone());
        tilemap.base_z = level.depth() as f32 * self.depth_step as f32;
        Ok(tilemap)
    }
}

/// What the entity was last given. Bevy's events come a frame after the asset does, and answering them would drop
/// that frame's edits.
#[derive(Component, Default)]
pub(crate) struct Shown {
    level: Option<(AssetId<TilemapAsset>, Choice)>,
    version: Option<Weak<[Map]>>,
    /// The level as its file had it, if objects are live.
    base: Option<Map>,
}

pub(crate) fn show_loaded(
    mut commands: Commands,
    assets: Res<Assets<TilemapAsset>>,
    live: Option<Res<LiveObjects>>,
    mut files: Query<(Entity, &TilemapFile, &mut Shown, Option<&Tilemap>)>,
) {
    for (entity, file, mut shown, current) in &mut files {
        let Some(asset) = assets.get(&file.handle) else { continue };
        let version = Arc::downgrade(&asset.maps);
        let is_same_level =
            shown.level.as_ref().is_some_and(|(id, level)| *id == file.handle.id() && *level == file.level);
        if is_same_level && shown.version.as_ref().is_some_and(|old| old.ptr_eq(&version)) {
            continue;
        }
        (shown.level, shown.version) = (Some((file.handle.id(), file.level.clone())), Some(version));
        let mut tilemap = match file.tilemap_in(asset) {
            Ok(tilemap) => tilemap,
            Err(fault) => {
                error!("{fault}");
                continue;
            }
        };
        let base = std::mem::replace(&mut shown.base, live.is_some().then(|| Map::clone(&tilemap)));
        if !is_same_level {
            commands.queue(move |world: &mut World| forget_entities(world.into(), entity));
        } else if let Some((base, current)) = base.zip(current) {
            carry_over(&base, current, &mut tilemap);
        }
        commands.entity(entity).try_insert(tilemap).queue_silenced(|mut map: EntityWorldMut| {
            map.get_mut::<ObjectEntities>().into_iter().for_each(|mut it| it.is_of_another_map = false);
        });
        commands.trigger(TilemapLoaded { entity });
    }
}

/// So that the same file, inserted again, gives a fresh map.
fn forget_shown(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut shown) = world.get_mut::<Shown>(entity) {
        *shown = Shown::default();
    }
}
