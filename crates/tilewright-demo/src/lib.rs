//! Tilewright's demo world, whose art and cells are made by code.

use tilewright::{Color, Map};

/// The demo world.
pub fn map() -> Map {
    let mut map = Map::new([16, 16]).expect("16 pixels is a valid cell size");
    map.set_background(Color::rgb(0x1d, 0x3f, 0x6e));
    map
}
