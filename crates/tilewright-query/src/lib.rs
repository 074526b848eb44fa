//! Colliders, sweeps and sight. See `docs/collision.md`.
//!
//! `solids` unites the map's barriers into polygons, a `chunk` at a time, and every query on [`Colliders`] reads those.
//! [`Sight`] reads one bit for each cell. Both find what has changed by comparing snapshots, in `levels`.

mod body;
mod chunk;
mod colliders;
mod drawn_edges;
mod fog;
mod levels;
mod platforms;
mod raycast;
mod region;
mod shadowcast;
mod sight;
mod solids;
mod source;
mod sweep;
mod triggers;

use glam::DVec2;
use tilewright_core::barriers::{FAR, is_in_range};
use tilewright_core::{Error, MapPoint};

pub use self::body::Body;
pub use self::chunk::{Chunk, Segment};
pub use self::colliders::Colliders;
pub use self::fog::Fog;
pub use self::raycast::Hit;
pub use self::sight::{FieldOfView, Sight};
pub use self::source::Source;
pub use self::sweep::{Contact, Moved, MovingBox, SweepOptions};
pub use self::triggers::objects_touching;

#[inline]
fn vector(MapPoint { x, y }: MapPoint) -> DVec2 {
    DVec2::new(x, y)
}

#[inline]
fn point(DVec2 { x, y }: DVec2) -> MapPoint {
    MapPoint::new(x, y)
}

#[inline]
fn checked(at: MapPoint) -> Result<DVec2, Error> {
    if is_in_range(vector(at)) {
        return Ok(vector(at));
    }
    Err(Error::OutOfRange(format!("{:e}, {:e} is not within {FAR} pixels of the origin", at.x, at.y)))
}
