//! Loading the levels that are in reach, and unloading those that are not.

use std::sync::Weak;

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::math::DVec2;
use bevy::prelude::*;
use bevy::tasks::Task;
use bevy::tasks::futures::check_ready;
use bevy::window::RequestRedraw;
use tilewright::{Level, Map, MapPoint};

use super::project::{Listing, LoadedLevel};
use super::{Choice, TilemapLevel, TilemapLevels, TilemapProject};
use crate::edits::{Arrival, level_key, save_name, show};
use crate::{StreamFocus, Tilemap};

/// However short the reach, a level stays for this many pixels more, so that it does not flicker at the limit.
const LEAST_SLACK: f64 = 32.0;

/// How far a project's levels have come.
#[derive(Component, Default)]
pub(crate) struct Progress {
    /// The version of the project, and the choice of its levels, that `slots` are for.
    listed: Option<(Weak<Listing>, Choice)>,
    slots: Vec<Slot>,
    /// The slot that is being loaded.
    task: Option<(usize, Task<LoadedLevel>)>,
}

struct Slot {
    index: usize,
    key: String,
    bounds: Option<[MapPoint; 2]>,
    /// A Tiled world need not record its maps' sizes, and then each is loaded once to find out.
    is_measured: bool,
    entity: Option<Entity>,
    /// Whether its entity shows this version of the project.
    is_current: bool,
    has_failed: bool,
}

type Focus<'a> = (&'a GlobalTransform, Option<&'a Camera>, Has<StreamFocus>);
type MayFocus = Or<(With<StreamFocus>, With<Camera2d>)>;

pub(crate) fn stream(
    mut commands: Commands,
    mut roots: Query<(Entity, &mut TilemapLevels, &mut Progress, &GlobalTransform)>,
    (focuses, shown): (Query<Focus, MayFocus>, Query<(), With<TilemapLevel>>),
    (projects, server): (Res<Assets<TilemapProject>>, Res<AssetServer>),
    mut redraws: Option<ResMut<Messages<RequestRedraw>>>,
) {
    let has_focus = focuses.iter().any(|(.., is_marked)| is_marked);
    for (root, mut levels, mut progress, transform) in &mut roots {
        let is_broken = server.load_state(&levels.handle).is_failed();
        let is_loading = match projects.get(&levels.handle) {
            Some(project) => {
                progress.list(&mut commands, project, &levels);
                progress.slots.iter_mut().for_each(|slot| _ = slot.entity.take_if(|it| !shown.contains(*it)));
                let focuses = focuses.iter().filter(|&(.., is_marked)| is_marked == has_focus);
                let areas =
                    Vec::from_iter(focuses.map(|(place, camera, _)| area_of(place, camera, transform)));
                progress.advance(&mut commands, project, (root, &levels, transform), &areas)
            }
            None => !is_broken,
        };
        levels.reborrow().map_unchanged(|it| &mut it.is_loading).set_if_neq(is_loading);
        let has_failed = is_broken || progress.slots.iter().any(|it| it.has_failed);
        levels.reborrow().map_unchanged(|it| &mut it.has_failed).set_if_neq(has_failed);
        if let Some(redraws) = redraws.as_mut().filter(|_| is_loading) {
            redraws.write(RequestRedraw);
        }
    }
}

pub(super) fn retry(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut progress) = world.get_mut::<Progress>(entity) {
        progress.slots.iter_mut().for_each(|slot| slot.has_failed = false);
    }
}

impl Progress {
    /// Lists the levels anew if the project has changed. Those that are still there keep their entities.
    fn list(&mut self, commands: &mut Commands, project: &TilemapProject, levels: &TilemapLevels) {
        let version = project.version();
        if self.listed.as_ref().is_some_and(|(old, choice)| old.ptr_eq(&version) && *choice == levels.choice)
        {
            return;
        }
        let (path, wanted) = (levels.handle.path(), levels.choice.world.as_deref());
        let name = save_name(levels.choice.save_name.as_deref(), path);
        let world = project.0.worlds.iter().find(|it| wanted.is_none_or(|name| it.name() == name));
        if let Some(name) = wanted.filter(|_| world.is_none()) {
            error!("{} has no world named {name:?}", path.map_or("the project".into(), ToString::to_string));
        }
        let mut earlier = std::mem::take(&mut self.slots);
        earlier.retain(|slot| slot.entity.is_some());
        let slot = |index: usize| {
            let (key, bounds) = (level_key(&name, project.levels(), index), project.levels()[index].bounds());
            let entity = earlier.iter_mut().find(|old| old.key == key).and_then(|old| old.entity.take());
            let is_measured = bounds.is_none_or(|[least, most]| least != most);
            Slot { index, key, bounds, is_measured, entity, is_current: false, has_failed: false }
        };
        let is_chosen =
            |&index: &usize| levels.choice.depth.is_none_or(|it| it == project.levels()[index].depth());
        let slots = world.iter().flat_map(|it| it.levels()).filter(is_chosen).map(slot).collect();
        *self = Self { listed: Some((version, levels.choice.clone())), slots, task: None };
        earlier.iter_mut().for_each(|slot| slot.unload(commands));
    }

    /// Gives whether any level is still to come.
    fn advance(
        &mut self,
        commands: &mut Commands,
        project: &TilemapProject,
        root: (Entity, &TilemapLevels, &GlobalTransform),
        areas: &[[DVec2; 2]],
    ) -> bool {
        let reach = f64::from(root.1.reach);
        let limit = reach + reach.max(LEAST_SLACK);
        if let Some((at, loaded)) = self.task.as_mut().and_then(|(at, task)| Some((*at, check_ready(task)?)))
        {
            let slot = &mut self.slots[at];
            self.task = None;
            match loaded {
                Ok((map, level)) => {
                    (slot.bounds, slot.is_measured) = (level.bounds(), true);
                    if slot.distance(areas) <= limit {
                        slot.show(commands, map, &level, root);
                    }
                }
                Err(fault) => {
                    error!("{fault}");
                    (slot.has_failed, slot.is_measured) = (true, true);
                }
            }
        }
        let mut nearest = None;
        for (at, slot) in self.slots.iter_mut().enumerate() {
            let distance = slot.distance(areas);
            if distance > limit && slot.is_measured {
                slot.has_failed = false;
                slot.unload(commands);
            }
            let is_wanted = if slot.entity.is_some() { !slot.is_current } else { distance <= reach };
            if (is_wanted || !slot.is_measured)
                && !slot.has_failed
                && nearest.is_none_or(|(least, _)| distance < least)
            {
                nearest = Some((distance, at));
            }
        }
        if let Some((_, at)) = nearest.filter(|_| self.task.is_none()) {
            self.task = Some((at, project.start_loading(self.slots[at].index)));
        }
        nearest.is_some()
    }
}

impl Slot {
    fn distance(&self, areas: &[[DVec2; 2]]) -> f64 {
        let Some([least, most]) = self.bounds.map(|it| it.map(|at| DVec2::new(at.x, at.y))) else {
            return 0.0;
        };
        let gaps = areas.iter().map(|area| (least - area[1]).max(area[0] - most).max_element().max(0.0));
        gaps.fold(f64::INFINITY, f64::min)
    }

    fn show(
        &mut self,
        commands: &mut Commands,
        map: Map,
        level: &Level,
        (root, levels, &transform): (Entity, &TilemapLevels, &GlobalTransform),
    ) {
        let arrival = if self.entity.is_some() { Arrival::Reload } else { Arrival::Fresh };
        // With its transform in the world, so that conversions are right in its first frame.
        let entity = self
            .entity
            .unwrap_or_else(|| commands.spawn((Transform::IDENTITY, transform, ChildOf(root))).id());
        (self.entity, self.is_current) = (Some(entity), true);
        commands
            .entity(entity)
            .try_insert((TilemapLevel { index: self.index, root }, Name::new(level.name().to_owned())));
        let (tilemap, key) = (Tilemap::of_level(map, level, levels.depth_step), self.key.clone());
        commands.queue(move |world: &mut World| show(world, entity, tilemap, Some(key), arrival));
    }

    fn unload(&mut self, commands: &mut Commands) {
        if let Some(entity) = self.entity.take() {
            commands.queue(move |world: &mut World| _ = world.try_despawn(entity));
        }
    }
}

/// The box of map pixels that a focus stands on or shows.
fn area_of(place: &GlobalTransform, camera: Option<&Camera>, root: &GlobalTransform) -> [DVec2; 2] {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::X + Vec3::Y].map(|it| 2.0 * it - 1.0);
    let camera = camera.filter(|it| it.is_active && it.physical_viewport_size().is_some());
    let seen =
        camera.iter().flat_map(|it| corners.map(|at| it.ndc_to_world(place, at.with_z(0.5)))).flatten();
    let local_from_world = root.affine().inverse();
    let points =
        seen.chain([place.translation()]).map(|at| local_from_world.transform_point3(at).xy().as_dvec2());
    let points = points.filter(|at| at.is_finite()).map(|at| at.with_y(-at.y));
    points.fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[least, most], at| [least.min(at), most.max(at)])
}
