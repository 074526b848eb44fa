//! Tilewright's demo world, whose art and cells are made by code.
//!
//! `land` says which ground and which prop a cell has, `art` paints them, `far` says how they look from a
//! distance, and `generator` joins the three. `creatures` walk about in the result, and `effects` has its materials and its night.

mod art;
#[cfg(feature = "voxel")]
pub mod blocks;
mod creatures;
mod effects;
mod far;
mod generator;
mod ground;
mod land;
mod prop;
mod random;
mod species;

use tilewright::{Cell, Error, GeneratorId, Layer, Map, MapPoint, Metadata, Property};

pub use crate::creatures::Creatures;
pub use crate::effects::{Effects, MOONLIGHT, lantern};
use crate::generator::World;
use crate::ground::Ground;

const GENERATOR: &str = "tilewright-demo";
const SEED: u64 = 1;
/// The start, which has a view of a coast, a river, a hamlet, a forest and a mountain.
const START: Cell = Cell::new(-24432, 22371);
/// The side of a cell in pixels.
const CELL: i32 = 16;

/// The demo world: an endless map with nothing loaded. A [`Streamer`](tilewright::Streamer) brings its land in.
pub fn map() -> Map {
    build().expect("the demo's art and generator fit a new map")
}

fn generator_id() -> GeneratorId {
    GeneratorId::new(GENERATOR, 1, SEED)
}

fn build() -> Result<Map, Error> {
    let mut map = Map::new([CELL as u32; 2])?;
    let world = World::new(&mut map, SEED)?;
    let layers: Vec<_> = map.layers().iter().map(Layer::id).collect();
    map.set_generator(generator_id(), &layers, world)?;
    let water = Ground::ALL.into_iter().filter(|ground| ground.is_water());
    let blocked = Property::List(water.map(|ground| Property::Text(format!("{ground:?}"))).collect());
    map.set_metadata(
        Metadata::default().with_properties([("blocked_terrains", blocked)].into_iter().collect()),
    );
    map.set_background(art::ground_color(Ground::Abyss));
    map.set_start(MapPoint::new((START.x * CELL).into(), (START.y * CELL).into()));
    Ok(map)
}
