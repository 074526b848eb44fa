//! The two levels and their art. A game would draw them in Tiled or LDtk, with the same layers and classes.

use bevy::prelude::*;
use bevy_tilewright::prelude::*;
use bevy_tilewright::tilewright::{Project, TilesetOptions};

/// The numbers of the layer `walls`.
pub const STONE: u32 = 1;
pub const EARTH: u32 = 2;
pub const TRUNK: u32 = 3;

/// `#` is stone, `%` earth and `T` a tree. `H`, `_` and `k`, the key, lie under a roof.
const YARD: &str = "
    ########################
    #............HHHHHHH..##
    #.T..T....T..H_____H..##
    #......T.....H___k_H..##
    #............H_____H..##
    #...T........HH_HHHH..##
    #......................D
    #.......T..........T..##
    #..T........T.........##
    ########################";
const CAVE: &str = "
    ##################
    ####%%%%#........#
    ####%%%%#.####...#
    ####%%%%#.#$.#...#
    ####%%%%#.#..#.G.#
    ####%%%%#.##.#...#
    ..C..%%%.........#
    ###..%%%%#.......#
    ####%%%%%#########
    ##################";

/// The project, and the rules that give its walls their tiles.
pub fn project() -> Result<(Project, Rules)> {
    let (yard, cave) = (level(YARD, 0.0, 0)?, level(CAVE, 24.0 * 16.0, 1)?);
    // A wall shows its face where the cell below is open.
    let rules = [(". / 1 / 0|3", 2), ("1", 3), (". / 2 / 0|3", 4), ("2", 5)];
    let rules = rules.into_iter().map(|(pattern, tile)| Ok(Rule::new(pattern)?.tiles([tile])));
    let rules = Rules::new(&yard.tilesets()[0], rules.collect::<Result<Vec<_>>>()?)?;
    Ok((Project::from_levels([("yard", yard), ("cave", cave)]).ok_or("no levels")?, rules))
}

fn level(plan: &str, left: f64, floor: u32) -> Result<Map> {
    let rows = Vec::from_iter(plan.split_whitespace().map(str::as_bytes));
    let bounds = CellRect::new(0, 0, rows[0].len() as u32, rows.len() as u32);
    let mut map = Map::bounded([16, 16], bounds)?;
    let sheet = MapImage::from_fn(13 * 16, 16, |x, y| pixel(x / 16, x as i32 % 16 - 8, y as i32 - 8));
    let tiles = map.add_tileset("tiles", &sheet, &TilesetOptions::default())?;
    let tree = map.add_tileset("tree", &tree(), &TilesetOptions::default().tile_size([32, 40]))?.tile(0);
    let ground = map.add_layer("ground", LayerKind::Tiles);
    let walls = map.add_layer("walls", LayerKind::Numbers);
    map.add_layer("wall tiles", LayerKind::Tiles);
    let (things, roof) =
        (map.add_layer("things", LayerKind::Objects), map.add_layer("roof", LayerKind::Tiles));
    for (id, cell) in (1..).zip(bounds.cells()) {
        let letter = rows[cell.y as usize][cell.x as usize];
        let thing = Object::new(id, map.cell_center(cell)).with_size([16.0; 2]).with_anchor([0.5; 2]);
        let mut add = |thing| map.layer_mut(things).set_y_sorted(true).add_object(thing);
        match letter {
            b'T' => add(thing.with_tile(tree).with_size([32.0, 40.0]).with_anchor([0.5, 0.8]))?,
            b'k' => add(thing.with_class("key").with_tile(tiles.tile(7)))?,
            b'D' => add(thing.with_class("door").with_tile(tiles.tile(8)))?,
            b'C' => add(thing.with_class("crate").with_tile(tiles.tile(9)))?,
            b'G' => add(thing.with_class("ghost").with_tile(tiles.tile(10)))?,
            b'$' => add(thing.with_class("chest").with_tile(tiles.tile(11)))?,
            _ => {}
        }
        let wall = [(b'#', STONE), (b'H', STONE), (b'%', EARTH), (b'T', TRUNK)]
            .into_iter()
            .find(|it| it.0 == letter);
        map.layer_mut(walls).set(cell, wall.map_or(0, |it| it.1))?;
        map.layer_mut(ground).set(cell, tiles.tile(if b"_k".contains(&letter) { 1 } else { floor }))?;
        map.layer_mut(roof).set(cell, tiles.tile(6).filter(|_| b"H_k".contains(&letter) && cell.y < 5))?;
    }
    map.set_origin(MapPoint::new(left, 0.0));
    Ok(map)
}

/// A pixel of a tile, counted from its middle.
fn pixel(tile: u32, x: i32, y: i32) -> MapColor {
    let grain = (x * 7 + y * 13 + x * y * 5).rem_euclid(11) as u8;
    let is_joint = y % 4 == 0 || (x + y.div_euclid(4) * 4) % 8 == 0;
    let [r, g, b] = match (tile, x.abs().max(y.abs())) {
        (0, _) => [70, 130, 64],
        (1, _) => [120, 100, 84],
        (2, _) if y >= 0 => [if is_joint { 60 } else { 110 }; 3],
        (4, _) if y >= 0 => [84, 52, 32],
        (2 | 3, _) => [150, 150, 160],
        (4 | 5, _) => [150, 100, 52],
        (6, _) => [if is_joint { 120 } else { 180 }, 60, 48],
        (7, _)
            if (3..11).contains(&((x + 4).pow(2) + y * y)) || (y == 0 || x % 3 == 0 && y == 1) && x > 0 =>
        {
            [240, 210, 60]
        }
        (8, _) => [if x % 4 == 0 || (x, y) == (-3, 1) { 60 } else { 130 }, 70, 30],
        (9, side @ ..=7) => [if side > 5 || x.abs() == y.abs() { 130 } else { 190 }, 120, 60],
        (10 | 12, _) if x.abs() == 2 && y == -3 => [20, 20, 40],
        (10, _) if x * x + y.min(0).pow(2) < 36 && y < 6 + x % 2 => [210, 230, 240],
        (11, ..=6) if y > -5 => {
            if y == 0 || x.abs() > 4 {
                [240, 200, 50]
            } else {
                [150, 70, 30]
            }
        }
        (12, _) if x * x + (y + 3).pow(2) < 17 => [240, 200, 160],
        (12, ..=7) if x.abs() < 5 && y > 0 && (x != 0 || y < 5) => [50, 90, 220],
        _ => return MapColor::TRANSPARENT,
    };
    MapColor::rgb(r + grain, g + grain, b + grain)
}

fn tree() -> MapImage {
    MapImage::from_fn(32, 40, |x, y| match (x as i32 - 16, y as i32 - 15) {
        (x, y) if x * x + y * y < 200 + x * y % 5 * 6 => {
            MapColor::rgb(24, (100 - x - y + x * y % 7 * 2) as u8, 48)
        }
        (-3..3, 0..) => MapColor::rgb(90, 60, 36),
        _ => MapColor::TRANSPARENT,
    })
}
