//! Text for the window's title and the panel.

use tilewright::{Flip, Layer, LayerKind, Map, Property, Tile, Value};

use crate::shared::console;

pub fn title(name: &str, unsaved: bool) -> String {
    format!("{}{} - Tilewright", if unsaved { "*" } else { "" }, console::escape(name))
}

pub fn size(map: &Map) -> String {
    let [width, height] = map.cell_size();
    match map.bounds() {
        Some(bounds) => format!("{}×{} cells of {width}×{height} px", bounds.width(), bounds.height()),
        None => format!("Endless, in cells of {width}×{height} px"),
    }
}

/// The first few items, a line for each.
pub fn list(items: &[String]) -> String {
    const LISTED: usize = 6;
    let more = (items.len() > LISTED).then(|| format!("and {} more", items.len() - LISTED));
    let lines = items.iter().take(LISTED).chain(&more).map(|line| format!("• {line}"));
    lines.collect::<Vec<_>>().join("\n")
}

/// The zoom as a ratio of screen pixels to map pixels, such as 4:1 or 1:2.83.
pub fn zoom(zoom: f64) -> String {
    let rounded = |ratio: f64| (ratio * 100.0).round() / 100.0;
    if zoom >= 1.0 { format!("{}:1", rounded(zoom)) } else { format!("1:{}", rounded(zoom.recip())) }
}

/// The layer's name. An LDtk IntGrid's numbers get a suffix, since its tiles have the same name.
pub fn layer(map: &Map, layer: &Layer) -> String {
    let has_twin =
        map.layers().iter().any(|other| other.name() == layer.name() && other.kind() != layer.kind());
    let kind = if has_twin && layer.kind() == LayerKind::Numbers { " (numbers)" } else { "" };
    format!("{}{kind}", layer.name())
}

pub fn value(map: &Map, value: Value) -> String {
    match value {
        Value::Empty => Some("empty".to_owned()),
        Value::NotLoaded => Some("not loaded".to_owned()),
        Value::Number(number) => Some(number.to_string()),
        Value::Terrain(terrain) => {
            map.terrains().find(|&(other, _)| other == terrain).map(|(_, name)| name.to_owned())
        }
        Value::Color(color) if color.a == 0 => Some("empty".to_owned()),
        Value::Color(color) => Some(Property::Color(color).to_string()),
        Value::Tile(held) => tile(map, held),
        _ => None,
    }
    .unwrap_or_else(|| format!("{value:?}"))
}

fn tile(map: &Map, tile: Tile) -> Option<String> {
    let (tileset, index) = map.tile_source(tile)?;
    let flips: String = [(Flip::HORIZONTAL, 'H'), (Flip::VERTICAL, 'V'), (Flip::DIAGONAL, 'D')]
        .into_iter()
        .filter_map(|(flip, letter)| tile.flip().contains(flip).then_some(letter))
        .collect();
    let separator = if flips.is_empty() { "" } else { ", flip " };
    Some(format!("{} #{index}{separator}{flips}", tileset.name()))
}

#[cfg(test)]
mod tests {
    use tilewright::{Image, Layout, TerrainOptions, TilesetOptions};

    use super::*;

    #[test]
    fn cells_are_described_by_name() {
        let mut map = Map::new([2, 2]).unwrap();
        let image = Image::from_rgba(4, 2, vec![255; 32]).unwrap();
        let tile = map.add_tileset("town", &image, &TilesetOptions::default()).unwrap().tile(1).unwrap();
        let sand = map.add_terrain("sand", &image, &TerrainOptions::default().layout(Layout::Plain)).unwrap();
        let held = [tile.into(), tile.with_flip(Flip::ROTATE_90).into(), sand.into(), 7.into(), Value::Empty];
        assert_eq!(held.map(|held| value(&map, held)), ["town #1", "town #1, flip HD", "sand", "7", "empty"]);
    }

    #[test]
    fn the_title_spells_out_control_characters() {
        assert_eq!(title("a\u{1b}]0;b\n.tmx", true), r"*a\u{1b}]0;b\n.tmx - Tilewright");
    }

    #[test]
    fn zoom_reads_as_a_ratio() {
        assert_eq!([1.0, 64.0, 2f64.sqrt(), 0.0625].map(zoom), ["1:1", "64:1", "1.41:1", "1:16"]);
    }
}
