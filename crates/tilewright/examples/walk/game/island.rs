//! The map: terrain, flowers, trees that are sorted by y, and fog.

use fastrand::Rng;
use tilewright::{
    Barrier, Barriers, Cell, CellRect, Color, Error, LayerId, LayerKind, Layout, Map, MapPoint, Metadata,
    Object, TerrainOptions, TilesetOptions,
};

use super::art;

const CELL: u32 = 16;
pub const FOG: Color = Color::rgba(14, 18, 36, 245);
const CELLS: CellRect = CellRect::new(-80, -80, 160, 160);

/// What the game needs to know of its map.
pub struct Island {
    pub trees: LayerId,
    pub fog: LayerId,
    pub barriers: Barriers,
}

pub fn build() -> Result<(Map, Island), Error> {
    let (mut map, mut rng) = (Map::bounded([CELL; 2], CELLS)?, Rng::with_seed(1));
    let mut terrain = |name, color, shadow| {
        let options = TerrainOptions::default().layout(Layout::Plain).shadow([0, 1], shadow);
        map.add_terrain(name, &art::ground(&mut rng, color), &options)
    };
    let (sea, shallows) = (terrain("sea", 0x2a6fb0, 0.0)?, terrain("shallows", 0x4aa6cf, 0.0)?);
    let (sand, grass) = (terrain("sand", 0xe6d39a, 0.2)?, terrain("grass", 0x6cae4c, 0.25)?);
    let moss = terrain("moss", 0x549848, 0.08)?;
    let flowers = map.add_tileset("flowers", &art::flowers(&mut rng), &TilesetOptions::default())?;
    // A tile stands on its cell's bottom left corner, so a wide one is moved to put its trunk in the middle.
    let tall = TilesetOptions::default().tile_size(art::TREE).offset([-8, 2]);
    let trunk = Object::new(0, MapPoint::new(12.0, f64::from(art::TREE[1]) - 8.0)).with_size([8.0, 5.0]);
    let (sheet, trunk) = (art::trees(&mut rng), Metadata::default().with_collision([trunk]));
    let tall =
        (0..sheet.size()[0] / art::TREE[0]).fold(tall, |all, index| all.tile_metadata(index, trunk.clone()));
    let oaks = map.add_tileset("oaks", &sheet, &tall)?;

    let ground = map.add_layer("ground", LayerKind::Terrain);
    let details = map.add_layer("flowers", LayerKind::Tiles);
    let trees = map.add_layer("trees", LayerKind::Tiles);
    let fog = map.add_layer("fog", LayerKind::Colors);
    map.layer_mut(trees).set_y_sorted(true);
    map.layer_mut(fog).set_smooth(true).fill(CELLS, FOG)?;
    for cell in CELLS.cells() {
        let (height, wooded) = (height(cell), waves(cell.y + 31, cell.x - 7, 0.7) > 0.0);
        let (terrain, tree_share) = match height {
            ..-0.15 => (sea, 0.0),
            ..0.0 => (shallows, 0.0),
            ..0.13 => (sand, 0.0),
            _ if wooded && height > 0.25 => (moss, 0.2),
            _ => (grass, 0.025),
        };
        map.layer_mut(ground).set(cell, terrain)?;
        // The row on which the walker starts is kept open.
        if rng.f64() < tree_share && cell.y != 0 {
            map.layer_mut(trees).set(cell, oaks.tile(rng.u32(..oaks.tile_count())))?;
        } else if height > 0.2 {
            map.layer_mut(details).set(cell, flowers.tile(rng.u32(..4 * flowers.tile_count())))?;
        }
    }
    map.set_start(map.cell_center(Cell::new(0, 0)));
    let water = Barriers::default().terrain(sea, Barrier::SOLID).terrain(shallows, Barrier::SOLID);
    Ok((map, Island { trees, fog, barriers: water.drawn_edges(true).shapes(|_| Barrier::WALL) }))
}

/// Above 0 on land.
fn height(Cell { x, y }: Cell) -> f64 {
    let pond = 0.085 * (f64::from(x + 6).hypot(f64::from(y - 5) * 1.3) - 3.6);
    pond.min(0.9 - f64::from(x).hypot(y.into()) / 55.0 + 0.18 * waves(x, y, 1.0))
}

/// From -2 to 2, with no plain pattern.
fn waves(x: i32, y: i32, size: f64) -> f64 {
    let (x, y) = (f64::from(x) / size, f64::from(y) / size);
    (x / 7.0 + (y / 5.0).sin()).sin() + (y / 8.0 + (x / 11.0).cos() * 2.0).sin()
}
