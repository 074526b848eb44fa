//! Tilewright's demo world, whose art and cells are made by code.
//!
//! `land` says which ground and which prop a cell has, `art` paints them, and the [`Generator`] joins the two.

mod art;
mod chance;
mod generator;
mod ground;
mod land;
mod prop;

use rayon::prelude::*;
use tilewright::{Cell, CellRect, Error, Map, MapPoint};

pub use crate::generator::{Generator, Samples};
use crate::ground::Ground;

/// The seed of [`map`].
pub const SEED: u64 = 1;
/// Where [`map`] starts, with a view of a coast, a river, a hamlet, a forest and a mountain.
pub const START: Cell = Cell::new(-24432, 22371);
/// The side of a cell in pixels.
const CELL: i32 = 16;
/// The width and height in cells of what [`map`] fills.
const FILLED: [u32; 2] = [1536, 1024];
/// The rows of one thread's job.
const BAND: u32 = 64;

/// The demo world: a map without bounds, in which 1536x1024 cells around the start are filled.
pub fn map() -> Map {
    build().expect("the demo's art and cells fit a new map")
}

fn build() -> Result<Map, Error> {
    let mut map = Map::new([CELL as u32; 2])?;
    let generator = Generator::new(&mut map, SEED)?;
    map.set_background(art::ground_color(Ground::Abyss));
    map.set_start(MapPoint::new((START.x * CELL).into(), (START.y * CELL).into()));

    let [width, height] = FILLED;
    // Round corners spare the map from packing any of its cells twice.
    let corner = |middle: i32, length: u32| (middle - length as i32 / 2) & -(BAND as i32);
    let band = |index: u32| {
        let origin = Cell::new(corner(START.x, width), corner(START.y, height) + (index * BAND) as i32);
        (CellRect::new(origin.x, origin.y, width, BAND), generator.sample(origin, width, BAND, 1))
    };
    for (rect, samples) in (0..height / BAND).into_par_iter().map(band).collect::<Vec<_>>() {
        generator.write(&mut map, rect, &samples)?;
    }
    Ok(map)
}
