//! Finding by name the same layer, tile or terrain in another level, or in a map that has been reloaded.

use tilewright::{Layer, LayerId, Map, Tileset, Value, WangColor};

/// The layer of `to` that matches `id` in `from`. Layers that share a name and kind are paired in order.
pub fn layer(from: &Map, to: &Map, id: LayerId) -> Option<LayerId> {
    let wanted = from.get_layer(id)?;
    let is_alike = |layer: &&Layer| layer.name() == wanted.name() && layer.kind() == wanted.kind();
    let place = from.layers().iter().filter(is_alike).position(|layer| layer.id() == id)?;
    to.layers().iter().filter(is_alike).nth(place).map(Layer::id)
}

pub fn value(from: &Map, to: &Map, value: Value) -> Option<Value> {
    match value {
        Value::Tile(tile) => {
            let (tileset, index) = from.tile_source(tile)?;
            let same = to.tilesets().iter().find(|other| other.name() == tileset.name())?;
            Some(same.tile(index)?.with_flip(tile.flip()).into())
        }
        Value::Terrain(terrain) => {
            let (_, name) = from.terrains().find(|&(other, _)| other == terrain)?;
            to.find_terrain(name).map(Value::from)
        }
        _ => Some(value),
    }
}

pub fn wang_color(from: &Map, to: &Map, color: &WangColor) -> Option<WangColor> {
    let own = from.tilesets().iter().find(|tileset| tileset.wang_colors().any(|other| other == *color))?;
    let mut colors = to.tilesets().iter().filter(|it| it.name() == own.name()).flat_map(Tileset::wang_colors);
    colors.find(|other| (other.wang_set_name(), other.name()) == (color.wang_set_name(), color.name()))
}

#[cfg(test)]
mod tests {
    use tilewright::{Flip, Image, LayerKind, TilesetOptions};

    use super::*;

    fn map_of(names: &[&str]) -> Map {
        let (mut map, image) = (Map::new([1, 1]).unwrap(), Image::from_rgba(2, 1, vec![255; 8]).unwrap());
        for name in names {
            map.add_tileset(name, &image, &TilesetOptions::default()).unwrap();
            map.add_layer(name, LayerKind::Tiles);
        }
        map
    }

    #[test]
    fn things_are_found_by_name_wherever_they_have_moved() {
        let (from, to) = (map_of(&["a", "b", "b"]), map_of(&["b", "c", "d", "b"]));
        let found: Vec<_> = from.layers().iter().map(|it| layer(&from, &to, it.id())).collect();
        assert_eq!(found, [None, Some(to.layers()[0].id()), Some(to.layers()[3].id())]);
        let tile =
            |map: &Map, set: usize| map.tilesets()[set].tile(1).unwrap().with_flip(Flip::VERTICAL).into();
        assert_eq!([0, 1].map(|set| value(&from, &to, tile(&from, set))), [None, Some(tile(&to, 0))]);
    }
}
