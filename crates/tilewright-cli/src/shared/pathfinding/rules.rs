//! From the names that `--blocked` and `--cost` give to rules for a map.

use std::path::Path;

use anyhow::{Context, Result, bail};
use tilewright::path::{BLOCKED, Costs};
use tilewright::{Layer, LayerKind, Map, Metadata, Property, Tile};

use super::args::MovementArgs;
use crate::shared::console::Message;
use crate::shared::names::same_name;

impl MovementArgs {
    /// The rules for each of the levels that were opened from `path`. A name must mean something in one of them.
    pub fn costs(&self, maps: &[&Map], path: &Path) -> Result<Vec<Costs>> {
        let mut all: Vec<Costs> = maps.iter().map(|map| built_in(map)).collect();
        let priced = self.cost.iter().map(|rule| (rule.name.trim(), rule.cost));
        for (name, cost) in priced.chain(self.blocked.iter().map(|name| (name.trim(), Some(BLOCKED)))) {
            let mut is_known = false;
            for (costs, map) in all.iter_mut().zip(maps) {
                let ruled = match cost {
                    Some(cost) => with_cost(costs, map, name, cost),
                    None => with_costs_from(costs, map, name).with_context(|| path.display().to_string())?,
                };
                is_known |= ruled.map(|ruled| *costs = ruled).is_some();
            }
            match (is_known, cost) {
                (true, _) => {}
                (_, Some(_)) => {
                    bail!(Message::new(
                        format!("{}: nothing is named \"{name}\"", path.display()),
                        choices(maps)
                    ))
                }
                (_, None) => bail!(Message::new(
                    format!("{}: no number layer or tile property is named \"{name}\"", path.display()),
                    [format!("hint: give a cost, as in --cost {name}=2")]
                )),
            }
        }
        Ok(all)
    }
}

/// Blocks the terrains that the map's own property lists.
fn built_in(map: &Map) -> Costs {
    let Some(Property::List(names)) = map.metadata().properties().get("blocked_terrains") else {
        return Costs::default();
    };
    let blocked = names.iter().filter_map(|name| map.find_terrain(name.as_str()?));
    blocked.fold(Costs::default(), |costs, terrain| costs.terrain(terrain, BLOCKED))
}

fn layers_of_cells(map: &Map) -> impl Iterator<Item = &Layer> {
    let has_cells =
        |layer: &&Layer| matches!(layer.kind(), LayerKind::Terrain | LayerKind::Tiles | LayerKind::Numbers);
    map.layers().iter().filter(has_cells)
}

fn number_layers<'a>(map: &'a Map, name: &'a str) -> impl Iterator<Item = &'a Layer> {
    map.layers()
        .iter()
        .filter(move |layer| layer.kind() == LayerKind::Numbers && same_name(layer.name(), name))
}

fn described_tiles(map: &Map) -> impl Iterator<Item = (Tile, &Metadata)> {
    let tiles = map.tilesets().iter().flat_map(|tileset| tileset.tiles());
    tiles.filter_map(|(_, tile)| Some((tile, map.tile_metadata(tile)?)))
}

fn property<'a>(metadata: &'a Metadata, name: &str) -> Option<&'a Property> {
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

/// Adds a rule for each of `items`, unless there are none.
fn each<T>(
    costs: &Costs,
    items: impl Iterator<Item = T>,
    rule: impl FnMut(Costs, T) -> Costs,
) -> Option<Costs> {
    let mut items = items.peekable();
    items.peek().is_some().then(|| items.fold(costs.clone(), rule))
}

/// Adds `cost` for the cells that `name` means. The kinds of thing that it can name are tried in a fixed order.
fn with_cost(costs: &Costs, map: &Map, name: &str, cost: u32) -> Option<Costs> {
    let whole_layer = |costs: Costs, layer: &Layer| costs.layer(layer.id(), cost);
    let tiles_that = |suits: &dyn Fn(&Metadata) -> bool| {
        each(costs, described_tiles(map).filter(|(_, it)| suits(it)), |costs, (tile, _)| {
            costs.tile(tile, cost)
        })
    };
    let terrains = map.terrains().filter(|(_, other)| same_name(name, other));
    each(costs, terrains, |costs, (terrain, _)| costs.terrain(terrain, cost))
        // The tiles that LDtk draws for an IntGrid layer share its name, and may lie in its empty cells.
        .or_else(|| each(costs, number_layers(map, name), whole_layer))
        .or_else(|| {
            each(costs, layers_of_cells(map).filter(|layer| same_name(name, layer.name())), whole_layer)
        })
        .or_else(|| tiles_that(&|tile| property(tile, name).is_some_and(is_set)))
        .or_else(|| tiles_that(&|tile| !name.is_empty() && same_name(tile.class(), name)))
        .or_else(|| {
            let (whole, part) = name.rsplit_once(':')?;
            let numbers =
                number_layers(map, whole).filter_map(|layer| Some((layer.id(), number_in(layer, part)?)));
            let tilesets = map.tilesets().iter().filter(|tileset| same_name(whole, tileset.name()));
            let tiles = tilesets.filter_map(|tileset| tileset.tile(part.parse().ok()?));
            each(costs, numbers, |costs, (layer, number)| costs.number(layer, number, cost))
                .or_else(|| each(costs, tiles, |costs, tile| costs.tile(tile, cost)))
                .or_else(|| {
                    tiles_that(&|tile| {
                        property(tile, whole).is_some_and(|it| same_name(&it.to_string(), part))
                    })
                })
        })
        .or_else(|| tiles_that(&|tile| same_name(name, "shapes") && !tile.collision().is_empty()))
        .or_else(|| same_name(name, "empty").then(|| costs.clone().empty(cost)))
        // A property that is false on every tile is still a known name, and adds no rule.
        .or_else(|| {
            described_tiles(map).any(|(_, tile)| property(tile, name).is_some()).then(|| costs.clone())
        })
}

fn with_costs_from(costs: &Costs, map: &Map, name: &str) -> Result<Option<Costs>> {
    if let Some(costs) = each(costs, number_layers(map, name), |costs, layer| costs.cost_layer(layer.id())) {
        return Ok(Some(costs));
    }
    let values = described_tiles(map).filter_map(|(tile, metadata)| Some((tile, property(metadata, name)?)));
    let priced = values.map(|(tile, value)| match value.to_string().trim().parse::<u32>() {
        Ok(cost) => Ok((tile, cost)),
        Err(_) => {
            let source = map.tile_source(tile).map(|(tileset, index)| format!("{}:{index}", tileset.name()));
            let tile = source.unwrap_or_default();
            bail!("tile {tile} has {name} = {value}, but a cost is a whole number from 1 to {}", u32::MAX)
        }
    });
    // As in a number layer, 0 is no rule.
    let rule = |costs: Costs, (tile, cost)| if cost == 0 { costs } else { costs.tile(tile, cost) };
    Ok(each(costs, priced.collect::<Result<Vec<_>>>()?.into_iter(), rule))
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

#[cfg(test)]
mod tests {
    use clap::Parser;
    use tilewright::{CellRect, Image, MapPoint, Object, TilesetOptions};

    use super::*;

    #[derive(Parser)]
    struct Command {
        #[command(flatten)]
        movement: MovementArgs,
    }

    /// The costs of a row of four tiles that have properties, a class and a shape.
    fn row(options: &str) -> Result<Vec<u32>> {
        let with = |values: &[(&str, Property)]| {
            Metadata::default().with_properties(values.iter().cloned().collect())
        };
        let text = |text: &str| Property::Text(text.into());
        let described = [
            with(&[("solid", Property::Bool(true)), ("toll", Property::Int(4)), ("kind", text("lava"))]),
            with(&[("solid", text("false")), ("toll", text("7")), ("secret", Property::Bool(false))]),
            with(&[("toll", Property::Int(0)), ("drag", Property::Float(1.5))]).with_class("Door"),
            with(&[("toll", Property::Float(2.0))]).with_collision(vec![Object::new(1, MapPoint::default())]),
        ];
        let tiles =
            (0..).zip(described).fold(TilesetOptions::default(), |all, (at, it)| all.tile_metadata(at, it));
        let bounds = CellRect::new(0, 0, 4, 1);
        let mut map = Map::bounded([1, 1], bounds)?;
        let set = map.add_tileset("set", &Image::from_rgba(4, 1, vec![255; 16])?, &tiles)?;
        let layer = map.add_layer("floor", LayerKind::Tiles);
        map.layer_mut(layer).write(bounds, &[0, 1, 2, 3].map(|index| set.tile(index)))?;

        let args = Command::parse_from(format!("path {options}").split(' '));
        let ground = args.movement.costs(&[&map], Path::new("m"))?[0].on(&map);
        Ok(bounds.cells().map(|cell| ground.cost(cell)).collect())
    }

    #[test]
    fn tiles_are_named_by_property_value_class_and_shape() {
        for (options, costs) in [
            ("--blocked Solid", [0, 1, 1, 1]),
            ("--blocked secret", [1, 1, 1, 1]),
            ("--blocked door,shapes", [1, 1, 0, 0]),
            ("--cost kind:lava=9 --blocked toll:7", [9, 0, 1, 1]),
            ("--cost toll", [4, 7, 1, 2]),
            ("--blocked solid --cost toll", [0, 7, 1, 2]),
        ] {
            assert_eq!(row(options).unwrap(), costs, "{options}");
        }
        let refusal = |options| format!("{:#}", row(options).unwrap_err());
        assert!(
            refusal("--cost drag").starts_with("m: tile set:2 has drag = 1.5, but a cost is a whole number")
        );
        assert!(
            refusal("--blocked kind:ice").contains("solid, toll, kind, secret, drag\n  tile classes: Door\n")
        );
    }
}
