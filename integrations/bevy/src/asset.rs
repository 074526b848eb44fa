//! A loaded file, and the entities that show its levels.
//!
//! Levels are not labelled assets: Bevy stops watching a file's images once only labels of it are held.

use std::sync::{Arc, Weak};

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use tilewright::{Level, Map};

use crate::Tilemap;
use crate::edits::{Arrival, level_key, save_name, show};

/// The levels of an LDtk project or a Tiled world, as its files have them. Any other map is one level.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct TilemapAsset {
    pub(crate) levels: Vec<Level>,
    pub(crate) maps: Arc<[Map]>,
    /// A hash of the files that it was read from, without its art.
    pub(crate) documents: Option<u64>,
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
        Self {
            levels: tilewright::Project::from(map.clone()).levels().to_vec(),
            maps: [map].into(),
            documents: None,
        }
    }
}

/// Gives its entity a [`Tilemap`] once the asset has loaded, and a new one each time that it reloads. Observe
/// [`TilemapLoaded`] to set each up. The new one has the edits of the old if only images or materials have changed, or if
/// you [keep them](Self::keep_edits).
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
    keeps_edits: bool,
    save_name: Option<String>,
}

/// Triggered on the entity of a [`TilemapFile`] or a [`TilemapLevel`](crate::TilemapLevel) each time that it gets a
/// [`Tilemap`]: at first, on each reload, and when a saved game is loaded.
///
/// The map is as its file has it. What observers do to it does not count as an edit, so add art and layers here. The edits
/// that were kept are made afterwards, and then its objects get their entities. It does not reach an observer on the
/// [`TilemapLevels`](crate::TilemapLevels), so observe levels with `App::add_observer`.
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
        Self { handle, level: Choice::At(0), depth_step: 0, keeps_edits: false, save_name: None }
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

    /// Keeps the level's edits through every reload, and for when an entity next shows it. They are
    /// [saved](crate::SaveEdits) too. Only one entity at a time should show a level in this way.
    #[must_use]
    pub fn keep_edits(self) -> Self {
        Self { keeps_edits: true, ..self }
    }

    /// As [`TilemapLevels::with_save_name`](crate::TilemapLevels::with_save_name).
    #[must_use]
    pub fn with_save_name(self, name: impl Into<String>) -> Self {
        Self { save_name: Some(name.into()), ..self }
    }

    /// The asset that it shows a level of.
    pub fn handle(&self) -> &Handle<TilemapAsset> {
        &self.handle
    }

    /// The level's map, and the name under which its edits are kept.
    fn tilemap_in(&self, asset: &TilemapAsset) -> Result<(Tilemap, Option<String>), String> {
        let (index, wanted) = match &self.level {
            Choice::At(index) => (Some(*index), format!("at index {index}")),
            Choice::Named(name) => {
                (asset.levels.iter().position(|level| level.name() == name), format!("named \"{name}\""))
            }
        };
        let Some(index) = index.filter(|&index| index < asset.levels.len()) else {
            let file = self.handle.path().map_or("the map".into(), ToString::to_string);
            return Err(format!("{file} has no level {wanted}"));
        };
        let tilemap = Tilemap::of_level(asset.maps[index].clone(), &asset.levels[index], self.depth_step);
        Ok((
            tilemap,
            self.keeps_edits.then(|| {
                level_key(&save_name(self.save_name.as_deref(), self.handle.path()), &asset.levels, index)
            }),
        ))
    }
}

/// What the entity was last given. Bevy's events come a frame after the asset does, and answering them would drop
/// that frame's edits.
#[derive(Component, Default)]
pub(crate) struct Shown {
    level: Option<(AssetId<TilemapAsset>, Choice)>,
    version: Option<Weak<[Map]>>,
    documents: Option<u64>,
}

pub(crate) fn show_loaded(
    mut commands: Commands,
    assets: Res<Assets<TilemapAsset>>,
    mut files: Query<(Entity, &TilemapFile, &mut Shown)>,
) {
    for (entity, file, mut shown) in &mut files {
        let Some(asset) = assets.get(&file.handle) else { continue };
        let version = Arc::downgrade(&asset.maps);
        let is_same_level =
            shown.level.as_ref().is_some_and(|(id, level)| *id == file.handle.id() && *level == file.level);
        if is_same_level && shown.version.as_ref().is_some_and(|old| old.ptr_eq(&version)) {
            continue;
        }
        (shown.level, shown.version) = (Some((file.handle.id(), file.level.clone())), Some(version));
        let arrival = match std::mem::replace(&mut shown.documents, asset.documents) {
            _ if !is_same_level => Arrival::Fresh,
            Some(documents) if asset.documents == Some(documents) => Arrival::NewArt,
            _ => Arrival::Reload,
        };
        match file.tilemap_in(asset) {
            Ok((tilemap, key)) => {
                commands.queue(move |world: &mut World| show(world, entity, tilemap, key, arrival))
            }
            Err(fault) => error!("{fault}"),
        }
    }
}

/// So that the same file, inserted again, gives a fresh map.
fn forget_shown(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut shown) = world.get_mut::<Shown>(entity) {
        *shown = Shown::default();
    }
}
