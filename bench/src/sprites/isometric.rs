//! A large isometric map with tall tiles.

use anyhow::Result;
use fastrand::Rng;
use tilewright::{CellRect, Color, GridKind, Image, LayerKind, Map, TilesetOptions};

const CELLS: CellRect = CellRect::new(0, 0, 2048, 2048);
const CELL: [u32; 2] = [64, 32];
const TREE: [u32; 2] = [64, 96];
const KINDS: u32 = 8;

/// A diamond in every cell, and a tree on a sorted layer in one cell of eight.
pub fn map() -> Result<Map> {
    let (mut map, mut rng) = (Map::bounded(CELL, CELLS)?, Rng::with_seed(2));
    map.set_grid(GridKind::Isometric)?;
    for (name, [width, height], rarity) in [("ground", CELL, 1), ("trees", TREE, 8)] {
        let sheet = Image::from_fn(KINDS * width, height, |x, y| {
            let out = (2 * (x % width) + 1).abs_diff(width) * height + (2 * y + 1).abs_diff(height) * width;
            let color = Color::rgb((x / width * 20) as u8, rng.u8(100..160), (height / 2) as u8);
            if out <= width * height { color } else { Color::TRANSPARENT }
        });
        let set = map.add_tileset(name, &sheet, &TilesetOptions::default().tile_size([width, height]))?;
        let tiles: Vec<_> = CELLS.cells().map(|_| set.tile(rng.u32(..KINDS * rarity))).collect();
        let layer = map.add_layer(name, LayerKind::Tiles);
        map.layer_mut(layer).set_y_sorted(rarity > 1).write(CELLS, &tiles)?;
    }
    Ok(map)
}
