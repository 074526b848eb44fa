//! A loaded file, and the entities that show its levels.
//!
//! Levels are not labelled assets: Bevy stops watching a file's images once only labels of it are held.

use std::sync::{Arc, Weak};

use bevy::prelude::*;
use tilewright::{Level, Map};

use crate::Tilemap;
use crate::objects::Spawned;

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
/// reloads. Observe `On<Insert, Tilemap>` to set each up.
///
/// Insert it again, with the same level or another, to start afresh: unlike a reload, that also replaces every
/// [object](crate::TilemapObject).
///
/// Each level has its place in its world, so entities with one transform and no `Anchor` show levels side by side.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[require(Transform, Visibility, Shown)]
pub struct TilemapFile {
    handle: Handle<TilemapAsset>,
    level: Choice,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Choice {
    At(usize),
    Named(String),
}

impl TilemapFile {
    /// Shows the asset's first level.
    pub fn new(handle: Handle<TilemapAsset>) -> Self {
        Self { handle, level: Choice::At(0) }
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
        let Some(map) = index.and_then(|index| asset.map(index)) else {
            let file = self.handle.path().map_or("the map".into(), ToString::to_string);
            return Err(format!("{file} has no level {wanted}"));
        };
        Ok(Tilemap::new(map.clone()))
    }
}

/// What the entity was last given. Bevy's events come a frame after the asset does, and answering them would drop
/// that frame's edits.
#[derive(Component, Default)]
pub(crate) struct Shown {
    level: Option<(AssetId<TilemapAsset>, Choice)>,
    version: Option<Weak<[Map]>>,
}

pub(crate) fn show_loaded(
    mut commands: Commands,
    assets: Res<Assets<TilemapAsset>>,
    mut files: Query<(Entity, &TilemapFile, &mut Shown, Option<&mut Spawned>)>,
) {
    for (entity, file, mut shown, spawned) in &mut files {
        let Some(asset) = assets.get(&file.handle) else { continue };
        let version = Arc::downgrade(&asset.maps);
        let is_same_level =
            shown.level.as_ref().is_some_and(|(id, level)| *id == file.handle.id() && *level == file.level);
        if is_same_level && shown.version.as_ref().is_some_and(|old| old.ptr_eq(&version)) {
            continue;
        }
        *shown = Shown { level: Some((file.handle.id(), file.level.clone())), version: Some(version) };
        match file.tilemap_in(asset) {
            Ok(tilemap) => {
                if let Some(mut spawned) = spawned.filter(|_| !is_same_level) {
                    spawned.despawn(&mut commands);
                }
                commands.entity(entity).try_insert(tilemap);
            }
            Err(fault) => error!("{fault}"),
        }
    }
}

/// So that the same file, inserted again, gives a fresh map.
pub(crate) fn forget_shown(insertion: On<Insert, TilemapFile>, mut files: Query<&mut Shown>) {
    if let Ok(mut shown) = files.get_mut(insertion.entity) {
        *shown = Shown::default();
    }
}
