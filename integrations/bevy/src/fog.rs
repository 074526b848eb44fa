//! Fog of war.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use tilewright::query::{FieldOfView, Fog, Sight};
use tilewright::{Barriers, Cell, CellRect, Error, LayerId, LayerKind, Map};

use crate::image::to_map_color;
use crate::settings::{Setting, holder};
use crate::{Tilemap, TilemapLevel};

const MAX_RADIUS: u32 = 1024;
const LAYER: &str = "fog";
/// The cells along a side of an endless map's fog.
const ENDLESS_SIDE: u32 = 8192;

/// Hides a map until a [`FogViewer`] has seen it, and dims what is no longer seen. Sight stops at what the
/// [`TilemapBarriers`](crate::TilemapBarriers) call opaque, and crosses from level to level.
///
/// The fog is a colour layer named `fog`, which is added on top unless the map has one. What has been explored is
/// [saved](crate::SaveEdits) with the other edits. To get that back, the component must be there by the time that
/// [`TilemapLoaded`](crate::TilemapLoaded) has been observed.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Survey)]
pub struct TilemapFog {
    unknown: Color,
    remembered: Color,
}

/// Black, and 60% opaque over what has been seen.
impl Default for TilemapFog {
    fn default() -> Self {
        Self::new(Color::BLACK, Color::BLACK.with_alpha(0.6))
    }
}

impl TilemapFog {
    /// Fog of one colour over what has never been seen, and of another over what is no longer. Cells keep the colour that
    /// they were given.
    pub fn new(unknown: Color, remembered: Color) -> Self {
        Self { unknown, remembered }
    }

    fn add_layer(&self, map: &mut Map) -> Result<(), Error> {
        let half = (ENDLESS_SIDE / 2).cast_signed();
        let cells = map.bounds().unwrap_or(CellRect::new(-half, -half, ENDLESS_SIDE, ENDLESS_SIDE));
        let layer = map.add_layer(LAYER, LayerKind::Colors);
        map.layer_mut(layer).set_smooth(true).fill(cells, to_map_color(self.unknown))
    }
}

impl Setting for TilemapFog {
    const CHANGES_CONTENT: bool = true;

    fn apply(&self, tilemap: &mut Tilemap) -> Vec<String> {
        let fault = layer_of(tilemap).is_none().then(|| self.add_layer(tilemap).err()).flatten();
        fault.iter().map(Error::to_string).collect()
    }

    fn remove(&self, tilemap: &mut Tilemap, next: Option<&Self>) {
        _ = layer_of(tilemap).filter(|_| next.is_none()).map(|layer| tilemap.remove_layer(layer));
    }
}

/// Lifts the [fog](TilemapFog) of every map from what this entity sees.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[require(Transform)]
#[non_exhaustive]
pub struct FogViewer {
    /// How many cells far it sees, up to 1,024.
    pub radius: u32,
}

/// Sees 12 cells far.
impl Default for FogViewer {
    fn default() -> Self {
        Self::new(12)
    }
}

impl FogViewer {
    /// Sees this many cells far.
    pub fn new(radius: u32) -> Self {
        Self { radius }
    }
}

/// What the fog on this entity was last worked out from.
#[derive(Component, Default)]
pub(crate) struct Survey {
    sight: Sight,
    /// For maps that have no barriers.
    open: Barriers,
    views: Vec<FieldOfView>,
    /// The serial of each map, and its layer of fog.
    maps: Vec<(u64, Option<LayerId>)>,
}

/// The cells of a map from which the fog is lifted.
#[derive(Component)]
pub(crate) struct Lifted {
    fog: Fog,
    of: (u64, TilemapFog),
}

type MapParts<'a> = (Entity, &'a mut Tilemap, Option<&'a TilemapLevel>, Option<&'a mut Lifted>);

pub(crate) fn lift(
    mut commands: Commands,
    mut fogs: Query<(Entity, &TilemapFog, &mut Survey, &GlobalTransform)>,
    mut maps: Query<MapParts>,
    viewers: Query<(&FogViewer, &GlobalTransform)>,
) {
    let mut groups = EntityHashMap::<Vec<_>>::new();
    for map in &mut maps {
        if let Some(holder) = holder(map.0, map.2, |it| fogs.contains(it)) {
            groups.entry(holder).or_default().push(map);
        }
    }
    for (entity, &setting, survey, transform) in &mut fogs {
        let (Some(mut held), survey) = (groups.remove(&entity), survey.into_inner()) else { continue };
        held.sort_by_key(|(map, _, level, _)| (level.map(TilemapLevel::index), *map));
        let layers = Vec::from_iter(held.iter().map(|it| (it.1.serial, layer_of(&it.1))));
        let is_changed = layers != survey.maps || held.iter().any(|it| it.1.is_changed());
        let levels =
            held.iter().map(|(_, tilemap, ..)| (&***tilemap, tilemap.barriers().unwrap_or(&survey.open)));
        if let Some(Err(fault)) = is_changed.then(|| survey.sight.update(levels)) {
            error_once!("the fog on entity {entity} cannot be lifted: {fault}");
            continue;
        }
        let view = |(viewer, place): (&FogViewer, &GlobalTransform)| {
            let eye =
                survey.sight.grid().cell_at(held[0].1.world_to_map(transform, place.translation().xy()))?;
            survey.sight.field_of_view(eye, viewer.radius.min(MAX_RADIUS)).ok()
        };
        let views = Vec::from_iter(viewers.iter().filter_map(view));
        // Looking is much cheaper than writing the fog.
        if layers == survey.maps && views == survey.views {
            continue;
        }
        (survey.maps, survey.views) = (layers, views);
        let cells = survey.views.iter().flat_map(FieldOfView::cells);
        let centers = Vec::from_iter(cells.map(|&cell| survey.sight.grid().cell_center(cell)));
        for (map, mut tilemap, _, lifted) in held {
            let seen = Vec::from_iter(centers.iter().filter_map(|&center| tilemap.cell_at(center)));
            let of = (tilemap.serial, setting);
            match lifted.filter(|it| it.of.0 == of.0) {
                Some(mut lifted) if lifted.of == of => update(&mut lifted.fog, &mut tilemap, seen),
                old => {
                    old.into_iter().for_each(|mut old| update(&mut old.fog, &mut tilemap, Vec::new()));
                    let mut fog = Fog::new(to_map_color(setting.remembered));
                    update(&mut fog, &mut tilemap, seen);
                    commands.entity(map).try_insert(Lifted { fog, of });
                }
            }
        }
    }
}

/// Dims what is seen now in a copy of the map, so that no cell stays clear in a save.
pub(crate) fn dim(map: EntityRef, copy: &mut Map) {
    let serial = map.get::<Tilemap>().map(|it| it.serial);
    if let Some(lifted) = map.get::<Lifted>().filter(|it| Some(it.of.0) == serial) {
        update(&mut lifted.fog.clone(), copy, Vec::new());
    }
}

fn update(fog: &mut Fog, map: &mut Map, seen: Vec<Cell>) {
    if let Some(Err(fault)) = layer_of(map).map(|layer| fog.update(&mut map.layer_mut(layer), seen)) {
        error_once!("{fault}");
    }
}

fn layer_of(map: &Map) -> Option<LayerId> {
    map.find_layer_of_kind(LAYER, LayerKind::Colors)
}
