//! What is where: pure functions of a seed and a cell's position.
//!
//! Positions are `i64`, so that cells at the ends of the `i32` range have neighbours too.

mod climate;
mod hamlet;
mod memo;
mod scenery;
mod survey;

pub use self::climate::Geography;
pub use self::survey::Survey;
