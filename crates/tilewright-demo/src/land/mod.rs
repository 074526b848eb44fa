//! What is where: pure functions of a seed and a cell's position.
//!
//! Positions are `i64`, so that cells at the ends of the `i32` range have neighbours too.

mod climate;
mod field;
mod hamlet;
mod memo;
mod routes;
mod scenery;
mod survey;

pub use self::climate::{
    CONTINENT_SCALE, Climate, FEATURES, Feature, Geography, Place, REALM_SCALE, RIVER_SCALE, abroad, watered,
};
pub use self::field::{Field, Octave};
pub use self::hamlet::Plot;
pub use self::routes::{LONGEST_ROUTE, RANGE, Route};
pub use self::scenery::{DENSEST_FOREST, SLOT_DENSITY, large_prop_for, small_prop_for};
pub use self::survey::{Site, Survey, patch_on, river_reach, sea};
