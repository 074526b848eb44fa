//! The level and its art. A game would draw it in Tiled, with the same classes and collision shapes.

use bevy::prelude::*;
use bevy_tilewright::prelude::*;
use bevy_tilewright::tilewright::{Metadata, Shape, TilesetOptions};

const PLAN: &str = r"
    #..............................................................#
    #..............................................................#
    #........................o.....................................#
    #.......................===....................................#
    #..............................................................#
    #.........o.............===..........BBB.................F.....#
    #......./###\.................................o......./######..#
    #.P..../#####\......................................./#######..#
    ############################################...#################
    ############################################...#################";
/// In the order of the sheet. Soil is ground that lies under more.
const TILES: &[u8] = br"#/\=B";
const SOIL: u32 = 8;

pub fn map() -> Result<Map> {
    let rows = Vec::from_iter(PLAN.split_whitespace().map(str::as_bytes));
    let bounds = CellRect::new(0, 0, rows[0].len() as u32, rows.len() as u32);
    let mut map = Map::bounded([16, 16], bounds)?;
    let class = |class| Metadata::default().with_class(class);
    let slope = |top| {
        let triangle = Shape::Polygon(vec![[0.0, 16.0], [top, 0.0], [16.0, 16.0]]);
        class("ground").with_collision([Object::new(1, MapPoint::default()).with_shape(triangle)])
    };
    let described = [
        (0, class("ground")),
        (1, slope(16.0)),
        (2, slope(0.0)),
        (3, class("plank")),
        (4, class("brick")),
        (SOIL, class("ground")),
    ];
    let options =
        described.into_iter().fold(TilesetOptions::default(), |all, (tile, it)| all.tile_metadata(tile, it));
    let sheet = MapImage::from_fn(9 * 16, 16, |x, y| pixel(x / 16, x as i32 % 16, y as i32));
    let tiles = map.add_tileset("tiles", &sheet, &options)?;
    let (ground, things) =
        (map.add_layer("ground", LayerKind::Tiles), map.add_layer("things", LayerKind::Objects));
    for (id, cell) in (1..).zip(bounds.cells()) {
        let [letter, above] = [cell.y, (cell.y - 1).max(0)].map(|y| rows[y as usize][cell.x as usize]);
        let tile = TILES.iter().position(|&it| it == letter).map(|it| it as u32);
        let is_soil = letter == b'#' && TILES[..3].contains(&above);
        map.layer_mut(ground).set(cell, tile.and_then(|it| tiles.tile(if is_soil { SOIL } else { it })))?;
        let kinds = [(b'P', "player", 5), (b'o', "coin", 6), (b'F', "flag", 7)];
        if let Some((_, class, tile)) = kinds.into_iter().find(|it| it.0 == letter) {
            let thing = Object::new(id, map.cell_center(cell)).with_size([16.0; 2]).with_anchor([0.5; 2]);
            map.layer_mut(things).add_object(thing.with_class(class).with_tile(tiles.tile(tile)))?;
        }
    }
    Ok(map)
}

fn pixel(tile: u32, x: i32, y: i32) -> MapColor {
    let grain = (x * 7 + y * 13 + x * y * 5).rem_euclid(11) as u8;
    let (depth, off_middle) =
        ([y, x + y - 15, y - x].get(tile as usize).copied(), (x - 8).pow(2) + (y - 8).pow(2));
    let [r, g, b] = match (tile, depth) {
        (_, Some(0..4)) => [84, 170, 70],
        (_, Some(4..)) | (SOIL, _) => [128, 88, 56],
        (3, _) if y < 4 => [200, 150, 80],
        (4, _) => [if y % 8 == 0 || (x + y / 8 * 4) % 8 == 0 { 110 } else { 200 }, 80, 60],
        (5, _) if y == 5 && (x == 8 || x == 11) => [20, 20, 40],
        (5, _) if (x - 8).pow(2) + (y - y.clamp(6, 10)).pow(2) < 32 => [235, 90, 70],
        (6, _) if off_middle < 22 => [240, if off_middle < 9 { 230 } else { 190 }, 50],
        (7, _) if x == 3 || x > 3 && (y - 4).abs() * 3 < 16 - x => [240, 240, 240],
        _ => return MapColor::TRANSPARENT,
    };
    MapColor::rgb(r + grain, g + grain, b + grain)
}
