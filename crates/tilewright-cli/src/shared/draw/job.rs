//! What either back end is asked to draw.

use std::time::Duration;

use tilewright::{Camera, Lighting, Map, ScreenPoint, Sprites};

/// What a back end draws: whole rows of one map's picture.
pub struct DrawJob<'a> {
    pub map: &'a Map,
    pub sprites: &'a Sprites,
    pub lighting: Option<&'a Lighting>,
    pub camera: Camera,
    pub time: Duration,
    pub first_row: u32,
    /// Whether to draw over the pixels that are there instead of clearing them.
    pub keep: bool,
}

/// A camera that sees only `size` pixels of the picture, starting at `x`, `y`.
pub fn sub_camera(camera: &Camera, [x, y]: [u32; 2], size: [u32; 2]) -> Camera {
    let corner = camera.screen_to_map(ScreenPoint::new(x.into(), y.into()));
    *camera.clone().set_viewport(size).pin(corner, ScreenPoint::new(0.0, 0.0))
}
