//! Finding objects by their shapes.

use glam::DVec2;
use tilewright_core::barriers::{edges, polygon_contains};
use tilewright_core::{Error, Layer, MapPoint, Object, Shape, raw};

use crate::{Body, checked, point, vector};

/// In their layer's order, the objects whose shapes a body at this position touches, whether they block or not.
///
/// # Errors
/// As [`Colliders::overlaps`](crate::Colliders::overlaps).
pub fn objects_touching(layer: &Layer, body: Body, position: MapPoint) -> Result<Vec<&Object>, Error> {
    let (body, center) = (body.check()?, checked(position)?);
    let mut objects = layer.objects_in([center - body.half, center + body.half].map(point));
    objects.retain(|object| {
        let anchor = vector(object.position()) - (center - raw::layer_shift(layer));
        let corners = Vec::from_iter(raw::local_outline(object).into_iter().map(|corner| anchor + corner));
        let is_open = matches!(object.shape(), Shape::Polyline(_)) && corners.len() > 1;
        edges(&corners).take(corners.len() - usize::from(is_open)).any(|edge| body.touches(edge))
            || (!is_open && polygon_contains(&corners, DVec2::ZERO))
    });
    Ok(objects)
}
