//! The components of a level, and an entity for each layer whose class has components.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use tilewright::{LayerId, Metadata};

use super::tiles::TileEntities;
use super::{Classes, Instance};
use crate::Tilemap;

/// A layer whose class has [components](crate::RegisterClass), on a child of the map's entity. A layer with no class,
/// as all of LDtk's are, counts as `layer:` and its name.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct TilemapLayer(LayerId);

impl TilemapLayer {
    /// Which layer it is.
    pub fn id(&self) -> LayerId {
        self.0
    }
}

/// The entities of a map's layers and tiles.
#[derive(Component, Default)]
pub(crate) struct ClassEntities {
    /// What the map's own components were filled from.
    level: Option<Metadata>,
    layers: HashMap<LayerId, (Entity, Instance, Vec3)>,
    tiles: TileEntities,
}

impl ClassEntities {
    /// Gives all the entities, and keeps nothing.
    pub fn forget(&mut self) -> Vec<Entity> {
        let Self { layers, tiles, .. } = std::mem::take(self);
        layers.into_values().map(|(entity, ..)| entity).chain(tiles.into_entities()).collect()
    }
}

pub(crate) fn follow_maps(
    mut commands: Commands,
    mut maps: Query<(Entity, &Tilemap, &mut ClassEntities), Changed<Tilemap>>,
    classes: Res<Classes>,
) {
    for (map, tilemap, mut entities) in maps.iter_mut().filter(|_| !classes.0.is_empty()) {
        let level = tilemap.metadata();
        if entities.level.as_ref() != Some(level) {
            entities.level = Some(level.clone());
            let class = if level.class().is_empty() { "Level" } else { level.class() };
            commands.queue(Instance::new(map, "the level".into(), vec![class.into()], level).fill(map));
        }
        let mut earlier = std::mem::take(&mut entities.layers);
        for layer in tilemap.layers() {
            let (name, own) = (layer.name(), layer.metadata().class());
            let class = if own.is_empty() { format!("layer:{name}") } else { own.into() };
            if !classes.has(&class) {
                continue;
            }
            let instance = Instance::new(map, format!("layer {name:?}"), vec![class], layer.metadata());
            let (old, corner) = (earlier.remove(&layer.id()), tilemap.layer_corner(layer));
            let place = (Name::new(name.to_owned()), Transform::from_translation(corner));
            let entity = match &old {
                Some((entity, ..)) => *entity,
                None => commands.spawn((TilemapLayer(layer.id()), Visibility::Inherited, ChildOf(map))).id(),
            };
            if old.is_none_or(|(_, old, from)| old != instance || from != corner)
                && let Ok(mut holder) = commands.get_entity(entity)
            {
                holder.try_insert(place);
                commands.queue(instance.clone().fill(entity));
            }
            entities.layers.insert(layer.id(), (entity, instance, corner));
        }
        despawn(&mut commands, earlier.into_values().map(|(entity, ..)| entity));
        entities.tiles.follow(&mut commands, map, tilemap, &classes);
    }
}

pub(super) fn despawn(commands: &mut Commands, entities: impl Iterator<Item = Entity>) {
    for entity in entities {
        if let Ok(mut entity) = commands.get_entity(entity) {
            entity.try_despawn();
        }
    }
}
