//! The levels of a project, which come and go as the player does.
//!
//! `project` reads them, and `stream` decides which.

mod project;
mod stream;

use bevy::prelude::*;

pub use self::project::TilemapProject;
use self::stream::Progress;
pub(crate) use self::stream::stream;

/// Shows those levels of a project that are near a [`StreamFocus`](crate::StreamFocus), or near any 2D camera if there is
/// none. Each is a child with a [`TilemapLevel`] and a [`Tilemap`](crate::Tilemap), at its place in its world.
///
/// Levels load in the background, one at a time and the nearest first. They keep their edits while they are unloaded and
/// when their files reload, and those can be [saved](crate::SaveEdits). So only one entity at a time should show a project.
///
/// The components that set a map up apply to every level when they are on this entity:
/// [`TilemapRules`](crate::TilemapRules), [`TilemapMaterials`](crate::TilemapMaterials),
/// [`TilemapBarriers`](crate::TilemapBarriers), `TilemapFog`, `TilemapPhysics`, [`TilemapFilter`](crate::TilemapFilter),
/// [`TilemapBackground`](crate::TilemapBackground) and `RenderLayers`.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility, Progress)]
#[component(on_insert = stream::retry)]
pub struct TilemapLevels {
    handle: Handle<TilemapProject>,
    choice: Choice,
    reach: f32,
    depth_step: u32,
    is_loading: bool,
    has_failed: bool,
}

/// Which of a project's levels may show, and under what name.
#[derive(Clone, Debug, Default, PartialEq)]
struct Choice {
    world: Option<String>,
    depth: Option<i32>,
    save_name: Option<String>,
}

impl TilemapLevels {
    /// Shows the project's first world.
    pub fn new(handle: Handle<TilemapProject>) -> Self {
        Self { handle, choice: default(), reach: 256.0, depth_step: 0, is_loading: true, has_failed: false }
    }

    /// Shows the world with exactly this name instead.
    #[must_use]
    pub fn with_world(mut self, name: impl Into<String>) -> Self {
        self.choice.world = Some(name.into());
        self
    }

    /// Shows only the levels of one [storey](tilewright::Level::depth). Otherwise the walls of all storeys block together.
    /// To take the stairs, insert the component again with another depth.
    #[must_use]
    pub fn with_depth(mut self, depth: i32) -> Self {
        self.choice.depth = Some(depth);
        self
    }

    /// Keeps and saves its edits under this name, in place of its asset path. A project that was made in code needs one. For
    /// a file that you have renamed, give the old path.
    #[must_use]
    pub fn with_save_name(mut self, name: impl Into<String>) -> Self {
        self.choice.save_name = Some(name.into());
        self
    }

    /// A level loads within this many map pixels of a focus, or of what it shows if it is a camera: 256 unless set. It
    /// unloads at twice that distance.
    #[must_use]
    pub fn with_reach(self, pixels: f32) -> Self {
        Self { reach: pixels.max(0.0), ..self }
    }

    /// As [`TilemapFile::with_depth_step`](crate::TilemapFile::with_depth_step).
    #[must_use]
    pub fn with_depth_step(self, depth_step: u32) -> Self {
        Self { depth_step, ..self }
    }

    /// The project that it shows.
    pub fn handle(&self) -> &Handle<TilemapProject> {
        &self.handle
    }

    /// Whether the project, or a level that was in reach as this frame began, has yet to load.
    pub fn is_loading(&self) -> bool {
        self.is_loading
    }

    /// Whether the project, or a level in reach, could not be read. The log says why. A level is tried again when it next
    /// comes into reach, and when you insert the component again.
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }
}

/// A level that is loaded, on a child of its [`TilemapLevels`]. Its `Name` is the level's.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub struct TilemapLevel {
    index: usize,
    pub(crate) root: Entity,
}

impl TilemapLevel {
    /// Its index in [`TilemapProject::levels`].
    pub fn index(&self) -> usize {
        self.index
    }
}

/// Gives levels a component of their root, for as long as that has it.
pub(crate) fn inherit<C: Component + Clone>(
    mut commands: Commands,
    levels: Query<(Entity, Ref<TilemapLevel>)>,
    roots: Query<Ref<C>, With<TilemapLevels>>,
    mut removed: RemovedComponents<C>,
) {
    let removed = Vec::from_iter(removed.read());
    for (entity, level) in &levels {
        match roots.get(level.root) {
            Ok(component) if component.is_changed() || level.is_added() => {
                commands.entity(entity).try_insert(C::clone(&component));
            }
            Err(_) if removed.contains(&level.root) => _ = commands.entity(entity).try_remove::<C>(),
            _ => {}
        }
    }
}
