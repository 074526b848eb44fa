//! Finding the block under a point of the screen.

use glam::{DVec3, I64Vec3};
use tilewright_core::{Cell, LayerId, Map, ScreenPoint, Tile, Value};

use crate::{Blocks, Camera};

/// The block that a ray met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// Its cell.
    pub cell: Cell,
    /// Its layer.
    pub layer: LayerId,
    /// The tile in that cell.
    pub tile: Tile,
    /// The cell and layer against the face that was met, where a new block would go, unless that is outside the stack.
    pub before: Option<(Cell, LayerId)>,
}

impl Blocks {
    /// The nearest block at a point of `camera`'s picture whose tile `stops` the ray, within the radius and under
    /// the cut-off. Blocks count as whole cubes, but not the one that the eye is in.
    ///
    /// # Panics
    /// If `map` lacks one of the layers.
    pub fn pick(
        &self,
        map: &Map,
        camera: &Camera,
        at: ScreenPoint,
        mut stops: impl FnMut(Tile) -> bool,
    ) -> Option<Hit> {
        let (eye, ray) = (camera.position().vector(), camera.ray(at));
        if camera.check().is_err() || !ray.is_finite() {
            return None;
        }
        let height = camera.height_shown(self.layers().len()) as i64;
        // The walk starts a block short of the stack, however far above or below it the eye is.
        let gap = eye.z.clamp(-1.0, height as f64 + 1.0) - eye.z;
        let skipped = if gap == 0.0 { 0.0 } else { gap / ray.z };
        let reach = f64::from(camera.radius()) / ray.truncate().length() - skipped;
        if !skipped.is_finite() || skipped < 0.0 || reach < 0.0 {
            return None;
        }
        let start = eye + ray * skipped;
        let (mut block, step) = (start.floor().as_i64vec3(), ray.signum().as_i64vec3());
        let stride = ray.abs().recip();
        let to_wall =
            DVec3::select(ray.cmpgt(DVec3::ZERO), start.floor() + 1.0 - start, start - start.floor());
        let mut crossings = DVec3::select(ray.cmpeq(DVec3::ZERO), DVec3::INFINITY, to_wall * stride);
        while crossings.min_element() <= reach && (-2..=height + 1).contains(&block.z) {
            let (axis, before) = (crossings.min_position(), block);
            block[axis] += step[axis];
            crossings[axis] += stride[axis];
            if let Some((cell, layer)) = self.cell_and_layer(block).filter(|_| block.z < height)
                && map.layer(layer).visible()
                && let Value::Tile(tile) = map.layer(layer).get(cell)
                && stops(tile)
            {
                return Some(Hit { cell, layer, tile, before: self.cell_and_layer(before) });
            }
        }
        None
    }

    fn cell_and_layer(&self, block: I64Vec3) -> Option<(Cell, LayerId)> {
        let cell = Cell::new(block.x.try_into().ok()?, block.y.try_into().ok()?);
        Some((cell, *self.layers().get(usize::try_from(block.z).ok()?)?))
    }
}
