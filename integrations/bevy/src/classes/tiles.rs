//! An entity for each placed tile whose class has components.

use std::collections::BTreeMap;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use tilewright::{Cell, CellRect, Flip, Layer, LayerId, LayerKind, Map, Property, Tile};

use super::entities::despawn;
use super::{Classes, Instance};
use crate::Tilemap;

/// Past this many in one layer, tiles get no entities.
const MOST_ENTITIES: usize = 1 << 18;
/// Nor do they if more cells than this change at once.
const MOST_CELLS: u64 = 1 << 28;

/// A placed tile whose class has [components](crate::RegisterClass), on a child of the map's entity that lies at the
/// middle of its cell. In LDtk, a tile's enum tags are its classes.
///
/// The entity comes and goes with the tile. To take the tile away, change the cell.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct TilemapTile {
    layer: LayerId,
    cell: Cell,
    tile: Tile,
}

impl TilemapTile {
    /// The layer that holds it.
    pub fn layer(&self) -> LayerId {
        self.layer
    }

    /// Its cell in that layer.
    pub fn cell(&self) -> Cell {
        self.cell
    }

    /// Which tile it is, with its flips.
    pub fn tile(&self) -> Tile {
        self.tile
    }
}

#[derive(Default)]
pub(super) struct TileEntities {
    /// The map as the entities last had it.
    seen: Option<Tilemap>,
    /// The tiles that have components, without flips.
    instances: HashMap<Tile, Instance>,
    layers: HashMap<LayerId, Placed>,
}

/// By row, column, and place among the cell's tiles that have entities.
type Placed = BTreeMap<(i32, i32, usize), (Tile, Entity)>;

impl TileEntities {
    pub fn into_entities(self) -> impl Iterator<Item = Entity> {
        self.layers.into_values().flat_map(entities_of)
    }

    pub fn follow(&mut self, commands: &mut Commands, map: Entity, tilemap: &Tilemap, classes: &Classes) {
        let mut seen = self.seen.replace(tilemap.clone());
        if seen.as_ref().is_none_or(|seen| !std::ptr::eq(seen.tilesets(), tilemap.tilesets())) {
            let instances = instances(map, tilemap, classes);
            seen = seen.filter(|_| instances == self.instances);
            self.instances = instances;
        }
        let mut earlier = std::mem::take(&mut self.layers);
        let layers = tilemap.layers().iter().filter(|it| it.kind() == LayerKind::Tiles);
        for layer in layers.filter(|_| !self.instances.is_empty()) {
            let old = seen.as_ref().and_then(|seen| Some((seen, seen.get_layer(layer.id())?)));
            let old = old.and_then(|(seen, old)| Some((seen, old, earlier.remove(&layer.id())?)));
            let (changes, mut placed) = match old {
                Some((seen, old, placed)) => {
                    let origin = |map, layer| translation(map, layer, Cell::new(1, 1));
                    if origin(seen, old) != origin(tilemap, layer) {
                        move_all(commands, tilemap, layer, &placed);
                    }
                    (layer.changes_since(old), placed)
                }
                None => (filled_parts(layer), Placed::new()),
            };
            let cells: u64 = changes.iter().map(|it| u64::from(it.width()) * u64::from(it.height())).sum();
            let mut spawner =
                Spawner { commands, map, tilemap, layer, placed: &mut placed, instances: &self.instances };
            if cells > MOST_CELLS || changes.into_iter().try_for_each(|rect| spawner.update(rect)).is_none() {
                error_once!(
                    "some tiles of layer {:?} get no entities: the most is {MOST_ENTITIES}, among {MOST_CELLS} cells",
                    layer.name()
                );
            }
            self.layers.insert(layer.id(), placed);
        }
        despawn(commands, earlier.into_values().flat_map(entities_of));
    }
}

struct Spawner<'a, 'w, 's> {
    commands: &'a mut Commands<'w, 's>,
    map: Entity,
    tilemap: &'a Tilemap,
    layer: &'a Layer,
    placed: &'a mut Placed,
    instances: &'a HashMap<Tile, Instance>,
}

impl Spawner<'_, '_, '_> {
    /// Gives nothing if there are too many.
    fn update(&mut self, rect: CellRect) -> Option<()> {
        let (Cell { x: left, y: top }, mut stacks) = (rect.origin(), vec![Vec::new(); rect.width() as usize]);
        let right = left.saturating_add_unsigned(rect.width().saturating_sub(1));
        for y in (top..=i32::MAX).take(rect.height() as usize) {
            self.layer.read_stacks(CellRect::new(left, y, rect.width(), 1), &mut stacks).ok()?;
            let wanted = (left..=right).zip(&stacks).flat_map(|(x, stack)| {
                let tiles = stack.iter().map(|it| it.tile());
                let classed = tiles.filter(|tile| self.instances.contains_key(&tile.with_flip(Flip::NONE)));
                classed.enumerate().map(move |(at, tile)| ((y, x, at), tile))
            });
            let wanted: BTreeMap<_, _> = wanted.collect();
            let row = (y, left, 0)..=(y, right, usize::MAX);
            let gone = self.placed.extract_if(row, |key, (tile, _)| wanted.get(key) != Some(tile));
            despawn(self.commands, gone.map(|(_, (_, entity))| entity));
            for (key, tile) in wanted {
                if !self.placed.contains_key(&key) {
                    (self.placed.len() < MOST_ENTITIES).then_some(())?;
                    let entity = self.spawn(Cell::new(key.1, y), tile);
                    self.placed.insert(key, (tile, entity));
                }
            }
        }
        Some(())
    }

    fn spawn(&mut self, cell: Cell, tile: Tile) -> Entity {
        let transform = Transform::from_translation(translation(self.tilemap, self.layer, cell));
        let component = TilemapTile { layer: self.layer.id(), cell, tile };
        let entity =
            self.commands.spawn((component, transform, Visibility::Inherited, ChildOf(self.map))).id();
        self.commands.queue(self.instances[&tile.with_flip(Flip::NONE)].clone().fill(entity));
        entity
    }
}

fn instances(map: Entity, tilemap: &Map, classes: &Classes) -> HashMap<Tile, Instance> {
    let tiles =
        tilemap.tilesets().iter().flat_map(|set| set.tiles().map(move |(index, tile)| (set, index, tile)));
    let instance = |(set, index, tile): (&tilewright::Tileset, u32, Tile)| {
        let metadata = set.tile_metadata(index)?;
        let tags = match metadata.properties().get("enumTags") {
            Some(Property::List(tags)) => &tags[..],
            _ => &[],
        };
        let names = tags.iter().filter_map(Property::as_str).chain([metadata.class()]);
        let names: Vec<_> = names.filter(|name| classes.has(name)).map(String::from).collect();
        let label = || format!("tile {index} of {:?}", set.name());
        (!names.is_empty()).then(|| (tile, Instance::new(map, label(), names, metadata)))
    };
    tiles.filter_map(instance).collect()
}

/// Rectangles that cover all of a layer's tiles.
fn filled_parts(layer: &Layer) -> Vec<CellRect> {
    let Ok(mut empty) = Map::new([1, 1]) else { return Vec::new() };
    let id = empty.add_layer("", LayerKind::Tiles);
    layer.changes_since(empty.layer(id))
}

fn translation(tilemap: &Tilemap, layer: &Layer, cell: Cell) -> Vec3 {
    tilemap.map_to_local(layer.cell_center(cell)).extend(tilemap.layer_z(layer.id()))
}

fn move_all(commands: &mut Commands, tilemap: &Tilemap, layer: &Layer, placed: &Placed) {
    for (&(y, x, _), &(_, entity)) in placed {
        if let Ok(mut entity) = commands.get_entity(entity) {
            entity.try_insert(Transform::from_translation(translation(tilemap, layer, Cell::new(x, y))));
        }
    }
}

fn entities_of(placed: Placed) -> impl Iterator<Item = Entity> {
    placed.into_values().map(|(_, entity)| entity)
}
