//! A map with the layers that games have: ground, stacks, tall tiles, objects and animations.

use std::time::Duration;

use fastrand::Rng;
use tilewright::{
    Cell, CellRect, Color, GridKind, Id, Image, LayerId, LayerKind, Layout, Map, MapPoint, Object,
    StackedTile, Terrain, TerrainOptions, Tile, TilesetOptions, Value,
};

use super::all_flips;

pub const CELLS: CellRect = CellRect::new(-40, -40, 110, 100);
const OBJECTS: u32 = 60;

#[derive(Clone)]
pub struct Town {
    pub map: Map,
    /// Terrain, tiles of a cell's size, tall tiles, objects and more tiles of a cell's size.
    pub layers: [LayerId; 5],
    pub terrains: Vec<Terrain>,
    /// The first is animated, and the second and third are opaque.
    pub small: Vec<Tile>,
    /// The first is animated.
    pub tall: Vec<Tile>,
}

/// Blotches of colour, each with one of `alphas`.
pub fn blotches(rng: &mut Rng, [width, height]: [u32; 2], alphas: &[u8]) -> Image {
    let mut color =
        |_| Color::rgba(rng.u8(60..160), rng.u8(60..160), rng.u8(60..160), alphas[rng.usize(..alphas.len())]);
    let colors: Vec<Color> = (0..width * height).map(&mut color).collect();
    Image::from_fn(width, height, |x, y| colors[(y / 5 * width + x / 5) as usize])
}

impl Town {
    pub fn new(grid: GridKind, seed: u64) -> Self {
        let (mut map, mut rng) = (Map::bounded([16, 16], CELLS).unwrap(), Rng::with_seed(seed));
        map.set_grid(grid).unwrap();
        let frames = [0, 3].map(|index| (index, Duration::from_millis(100)));
        let options = TilesetOptions::default().animation(0, frames);
        let mut tiles = |sizes: &[([u32; 2], &[u8])]| -> Vec<Tile> {
            let images = (0..).zip(sizes.iter().map(|&(size, alphas)| blotches(&mut rng, size, alphas)));
            map.add_collection("tiles", images, &options).unwrap().tiles().map(|(_, tile)| tile).collect()
        };
        let (opaque, holed): (&[u8], &[u8]) = (&[255], &[0, 0, 130, 255]);
        let small = tiles(&[holed, opaque, opaque, holed, holed].map(|alphas| ([16, 16], alphas)));
        let tall = tiles(&[([16, 40], holed), ([37, 21], holed), ([48, 48], opaque), ([16, 40], holed)]);
        let mut terrain = |name: &str| {
            let options = TerrainOptions::default().layout(Layout::Plain);
            map.add_terrain(name, &blotches(&mut rng, [16, 16], opaque), &options).unwrap()
        };
        let terrains = vec![terrain("sand"), terrain("grass")];

        use LayerKind::{Objects, Terrain, Tiles};
        let layers = [Terrain, Tiles, Tiles, Objects, Tiles].map(|kind| map.add_layer("layer", kind));
        map.layer_mut(layers[0]).fill(CELLS, terrains[0]).unwrap();
        let object = |id| Object::new(id, place(&mut rng)).with_tile(tall[1]).with_size([37.0, 21.0]);
        map.layer_mut(layers[3]).set_objects((0..OBJECTS).map(object)).unwrap();
        let mut town = Self { map, layers, terrains, small, tall };
        for _ in 0..1500 {
            let cell = Cell::new(rng.i32(-40..66), rng.i32(-40..56));
            town.edit(&mut rng, cell);
        }
        town
    }

    /// Makes one change of any kind at `cell`, which is at least three cells from the map's far edges, or moves an object.
    pub fn edit(&mut self, rng: &mut Rng, cell: Cell) {
        let Self { map, layers: [ground, details, trees, objects, roofs], terrains, small, tall } = self;
        let mut pick =
            |tiles: &[Tile]| tiles[rng.usize(..tiles.len())].with_flip(all_flips()[rng.usize(..8)]);
        let ([one, other, large], patch) =
            ([pick(small), pick(small), pick(tall)], CellRect::new(cell.x, cell.y, 3, 3));
        match rng.u8(..12) {
            0 => map.layer_mut(*ground).fill(patch, terrains[rng.usize(..2)]),
            1 => map.layer_mut(*ground).set(cell, Value::Empty),
            2 | 3 => map.layer_mut(*details).set(cell, one),
            4 => map.layer_mut(*details).set_stack(cell, &[one, other].map(StackedTile::new)),
            5 | 6 => map.layer_mut(*trees).set(cell, large),
            7 => map.layer_mut(*trees).fill(patch, Value::Empty),
            8 => map.layer_mut(*roofs).fill(patch, small[1]),
            9 => map.layer_mut(*roofs).fill(patch, Value::Empty),
            10 => map
                .layer_mut([*ground, *roofs][rng.usize(..2)])
                .set_cell_tint(cell, Color::rgba(255, 90, 90, 200)),
            _ => {
                let (id, position) = (Id::Number(rng.u32(..OBJECTS)), place(rng));
                map.layer_mut(*objects).update_object(&id, |it| it.with_position(position))
            }
        }
        .unwrap();
    }
}

fn place(rng: &mut Rng) -> MapPoint {
    MapPoint::new(rng.i32(-300..600).into(), rng.i32(-300..600).into())
}
