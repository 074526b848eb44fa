//! The cells that a name in `--blocked` or `--cost` means.

use std::path::Path;

use tilewright::{Layer, LayerId, LayerKind, Map, Metadata, Property, Terrain, Tile};

use super::console::Message;
use super::names::same_name;

pub enum Selected {
    Terrain(Terrain),
    Layer(LayerId),
    Number(LayerId, u32),
    Tile(Tile),
    /// A tile that has collision shapes.
    ShapesOf(Tile),
    Empty,
}

/// The kinds of thing that `name` can mean are tried in a fixed order.
pub fn select(map: &Map, name: &str) -> Option<Vec<Selected>> {
    fn any(items: impl IntoIterator<Item = Selected>) -> Option<Vec<Selected>> {
        Some(Vec::from_iter(items)).filter(|items| !items.is_empty())
    }
    let whole_layer = |layer: &Layer| Selected::Layer(layer.id());
    let tiles_that = |suits: &dyn Fn(&Metadata) -> bool| {
        any(described_tiles(map).filter(|(_, it)| suits(it)).map(|(tile, _)| Selected::Tile(tile)))
    };
    any(map.terrains().filter(|(_, other)| same_name(name, other)).map(|(it, _)| Selected::Terrain(it)))
        // The tiles that LDtk draws for an IntGrid layer share its name, and may lie in its empty cells.
        .or_else(|| any(number_layers(map, name).map(whole_layer)))
        .or_else(|| any(layers_of_cells(map).filter(|layer| same_name(name, layer.name())).map(whole_layer)))
        .or_else(|| tiles_that(&|tile| property(tile, name).is_some_and(is_set)))
        .or_else(|| tiles_that(&|tile| !name.is_empty() && same_name(tile.class(), name)))
        .or_else(|| {
            let (whole, part) = name.rsplit_once(':')?;
            let tilesets = map.tilesets().iter().filter(|tileset| same_name(whole, tileset.name()));
            let has_value =
                |tile: &Metadata| property(tile, whole).is_some_and(|it| same_name(&it.to_string(), part));
            any(number_layers(map, whole)
                .filter_map(|it| Some(Selected::Number(it.id(), number_in(it, part)?))))
            .or_else(|| any(tilesets.filter_map(|it| it.tile(part.parse().ok()?)).map(Selected::Tile)))
            .or_else(|| tiles_that(&has_value))
        })
        .or_else(|| {
            let shaped = described_tiles(map)
                .filter(|(_, it)| same_name(name, "shapes") && !it.collision().is_empty());
            any(shaped.map(|(tile, _)| Selected::ShapesOf(tile)))
        })
        .or_else(|| any(same_name(name, "empty").then_some(Selected::Empty)))
        // A property that is false on every tile is still a known name.
        .or_else(|| described_tiles(map).any(|(_, tile)| property(tile, name).is_some()).then(Vec::new))
}

/// The terrains that the map's own property lists.
pub fn always_blocked(map: &Map) -> Vec<Selected> {
    let Some(Property::List(names)) = map.metadata().properties().get("blocked_terrains") else {
        return Vec::new();
    };
    names.iter().filter_map(|name| map.find_terrain(name.as_str()?)).map(Selected::Terrain).collect()
}

/// The error for a name that means nothing in any level of the file at `path`.
pub fn unknown(name: &str, maps: &[&Map], path: &Path) -> Message {
    Message::new(format!("{}: nothing is named \"{name}\"", path.display()), choices(maps))
}

fn layers_of_cells(map: &Map) -> impl Iterator<Item = &Layer> {
    let has_cells =
        |layer: &&Layer| matches!(layer.kind(), LayerKind::Terrain | LayerKind::Tiles | LayerKind::Numbers);
    map.layers().iter().filter(has_cells)
}

pub fn number_layers<'a>(map: &'a Map, name: &'a str) -> impl Iterator<Item = &'a Layer> {
    map.layers()
        .iter()
        .filter(move |layer| layer.kind() == LayerKind::Numbers && same_name(layer.name(), name))
}

pub fn described_tiles(map: &Map) -> impl Iterator<Item = (Tile, &Metadata)> {
    let tiles = map.tilesets().iter().flat_map(|tileset| tileset.tiles());
    tiles.filter_map(|(_, tile)| Some((tile, map.tile_metadata(tile)?)))
}

pub fn property<'a>(metadata: &'a Metadata, name: &str) -> Option<&'a Property> {
    metadata.properties().iter().find(|(other, _)| same_name(name, other)).map(|(_, value)| value)
}

/// Whether a property counts as true. It is compared as text, since old Tiled files store every property so.
fn is_set(value: &Property) -> bool {
    *value != Property::Null && !["", "0", "false"].iter().any(|unset| same_name(&value.to_string(), unset))
}

/// A number of a layer, or the name that LDtk gives one.
fn number_in(layer: &Layer, text: &str) -> Option<u32> {
    text.parse().ok().or_else(|| property(layer.metadata(), text)?.as_int()?.try_into().ok())
}

fn choices(maps: &[&Map]) -> Vec<String> {
    let tiles = || maps.iter().flat_map(|map| described_tiles(map)).map(|(_, tile)| tile);
    let kinds: [(_, Vec<&str>); 5] = [
        ("terrains", maps.iter().flat_map(|map| map.terrains()).map(|(_, name)| name).collect()),
        ("layers", maps.iter().flat_map(|map| layers_of_cells(map)).map(Layer::name).collect()),
        (
            "tile properties",
            tiles().flat_map(|tile| tile.properties().iter()).map(|(name, _)| name).collect(),
        ),
        ("tile classes", tiles().map(Metadata::class).collect()),
        (
            "tilesets, for TILESET:INDEX",
            maps.iter().flat_map(|map| map.tilesets()).map(|it| it.name()).collect(),
        ),
    ];
    let line = |(kind, mut names): (&str, Vec<&str>)| {
        let mut seen = std::collections::HashSet::from([""]);
        names.retain(|name| seen.insert(name));
        (!names.is_empty()).then(|| format!("{kind}: {}", names.join(", ")))
    };
    kinds.into_iter().filter_map(line).collect()
}
