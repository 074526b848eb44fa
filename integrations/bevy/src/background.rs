//! A level's background colour.

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;

use crate::Tilemap;
use crate::image::to_bevy_color;
use crate::space::box_around;

/// Shows the [background colour](tilewright::Map::background) of the map on this entity: as a sprite of its size, half
/// a unit of z under its lowest layer. An endless map sets `ClearColor` instead.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TilemapBackground;

/// On the sprite, which is a child of its map.
#[derive(Component)]
pub(crate) struct Backdrop;

type MapComponents<'a> = (Entity, Ref<'a, Tilemap>, Ref<'a, TilemapBackground>, Option<&'a RenderLayers>);

pub(crate) fn follow_maps(
    mut commands: Commands,
    maps: Query<MapComponents>,
    backdrops: Query<(Entity, &ChildOf, &Sprite, &Transform, &RenderLayers), With<Backdrop>>,
) {
    let mut wanted = EntityHashMap::new();
    for (map, tilemap, background, render_layers) in maps.iter().filter(|it| it.1.background().a > 0) {
        let color = to_bevy_color(tilemap.background());
        match tilemap.clip().or(tilemap.extent()) {
            Some(corners) => {
                let rect = box_around(corners, |corner| tilemap.map_to_local(corner));
                let place = rect.center().extend(tilemap.base_z - 0.5);
                wanted.insert(
                    map,
                    (color, Some(rect.size()), place, render_layers.cloned().unwrap_or_default()),
                );
            }
            None if tilemap.is_changed() || background.is_added() => {
                commands.insert_resource(ClearColor(color))
            }
            None => {}
        }
    }
    for (entity, child_of, sprite, transform, render_layers) in &backdrops {
        let shown = (sprite.color, sprite.custom_size, transform.translation, render_layers.clone());
        if wanted.get(&child_of.parent()) == Some(&shown) {
            wanted.remove(&child_of.parent());
        } else {
            commands.entity(entity).try_despawn();
        }
    }
    for (map, (color, custom_size, place, render_layers)) in wanted {
        let sprite = Sprite { color, custom_size, ..default() };
        commands.spawn((Backdrop, sprite, Transform::from_translation(place), render_layers, ChildOf(map)));
    }
}
