//! What is where: pure functions of a seed and a cell's position.
//!
//! Positions are `i64`, so that cells at the ends of the `i32` range have neighbours too.

mod cache;
mod climate;
mod field;
mod hamlet;
mod routes;
mod sampler;
mod scenery;

pub use self::climate::{
    CONTINENT_SCALE, Climate, FEATURES, Feature, Geography, NoiseSource, REALM_SCALE, RIVER_SCALE, abroad,
    watered,
};
pub use self::field::{Field, Octave};
pub use self::hamlet::Plot;
pub use self::routes::{MAX_ROUTE, RANGE, Route};
pub use self::sampler::{Sampler, Site, patch_on, river_reach, sea};
pub use self::scenery::{DENSEST_FOREST, SLOT_DENSITY, large_prop_for, small_prop_for};
