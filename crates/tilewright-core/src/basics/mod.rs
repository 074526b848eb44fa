//! Coordinates, colours, images, grid geometry, errors and threads.

pub mod area;
pub mod axes;
pub mod blend;
pub mod color;
pub mod coordinates;
pub mod error;
pub mod geometry;
pub mod ids;
pub mod image;
pub mod interner;
pub mod stamp;
pub mod workers;
