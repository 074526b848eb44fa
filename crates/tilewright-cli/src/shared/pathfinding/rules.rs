//! From the names that `--blocked` and `--cost` give to rules for a map.

use std::path::Path;

use anyhow::{Context, Result, bail};
use tilewright::Map;
use tilewright::path::{BLOCKED, Costs};

use super::args::MovementArgs;
use crate::shared::console::Message;
use crate::shared::selection::{
    Selected, always_blocked, described_tiles, number_layers, property, select, unknown,
};

impl MovementArgs {
    /// The rules for each of the levels that were opened from `path`. A name must mean something in one of them.
    pub fn costs(&self, maps: &[&Map], path: &Path) -> Result<Vec<Costs>> {
        let mut all: Vec<Costs> =
            maps.iter().map(|map| with_cost(Costs::default(), always_blocked(map), BLOCKED)).collect();
        let priced = self.cost.iter().map(|rule| (rule.name.trim(), rule.cost));
        for (name, cost) in priced.chain(self.blocked.iter().map(|name| (name.trim(), Some(BLOCKED)))) {
            let mut is_known = false;
            for (costs, map) in all.iter_mut().zip(maps) {
                let ruled = match cost {
                    Some(cost) => select(map, name).map(|it| with_cost(costs.clone(), it, cost)),
                    None => with_costs_from(costs, map, name).with_context(|| path.display().to_string())?,
                };
                is_known |= ruled.map(|ruled| *costs = ruled).is_some();
            }
            match (is_known, cost) {
                (true, _) => {}
                (_, Some(_)) => bail!(unknown(name, maps, path)),
                (_, None) => bail!(Message::new(
                    format!("{}: no number layer or tile property is named \"{name}\"", path.display()),
                    [format!("hint: give a cost, as in --cost {name}=2")]
                )),
            }
        }
        Ok(all)
    }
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

fn with_cost(costs: Costs, selected: Vec<Selected>, cost: u32) -> Costs {
    selected.into_iter().fold(costs, |costs, it| match it {
        Selected::Terrain(terrain) => costs.terrain(terrain, cost),
        Selected::Layer(layer) => costs.layer(layer, cost),
        Selected::Number(layer, number) => costs.number(layer, number, cost),
        Selected::Tile(tile) | Selected::ShapesOf(tile) => costs.tile(tile, cost),
        Selected::Empty => costs.empty(cost),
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

#[cfg(test)]
mod tests {
    use clap::Parser;
    use tilewright::{CellRect, Image, LayerKind, MapPoint, Metadata, Object, Property, TilesetOptions};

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
