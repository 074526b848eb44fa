//! Between Bevy's world, where y points up, and a map's pixels, where it points down.

use bevy::math::{DAffine2, DMat2, DMat4, DVec2, DVec3};
use bevy::prelude::*;
use tilewright::{Cell, MapPoint};

use crate::Tilemap;

/// Bevy's matrices are `f32`, which makes a zoom of 1 come out as 1.00000004. Pixel art would then be filtered.
const SIGNIFICANT_BITS: i32 = 20;

/// In each of these, `transform` is that of the map's entity.
impl Tilemap {
    /// The map pixel at a point of the world.
    pub fn world_to_map(&self, transform: &GlobalTransform, point: Vec2) -> MapPoint {
        let DVec2 { x, y } = self.world_from_map(transform).inverse().transform_point2(point.as_dvec2());
        MapPoint::new(x, y)
    }

    /// Where a map pixel lies in the world.
    pub fn map_to_world(&self, transform: &GlobalTransform, point: MapPoint) -> Vec2 {
        self.world_from_map(transform).transform_point2(DVec2::new(point.x, point.y)).as_vec2()
    }

    /// The cell at a point of the world, if the map has one there.
    pub fn world_to_cell(&self, transform: &GlobalTransform, point: Vec2) -> Option<Cell> {
        self.cell_at(self.world_to_map(transform, point))
    }

    /// Where the middle of a cell lies in the world.
    pub fn cell_to_world(&self, transform: &GlobalTransform, cell: Cell) -> Vec2 {
        self.map_to_world(transform, self.cell_center(cell))
    }

    /// What a Bevy camera shows of the map, for [picking](tilewright::Map::pick) and for
    /// [layers with parallax](tilewright::Camera::screen_to_cell). There is none until Bevy knows the camera's
    /// size, or if the map has no area in its picture.
    pub fn camera(
        &self,
        transform: &GlobalTransform,
        camera: &Camera,
        camera_transform: &GlobalTransform,
    ) -> Option<tilewright::Camera> {
        let projection =
            ViewProjection::new(camera.clip_from_view(), camera_transform, camera.physical_viewport_size()?);
        projection.camera(self, transform)
    }

    /// A map pixel in the entity's space.
    pub(crate) fn map_to_local(&self, point: MapPoint) -> Vec2 {
        DVec2::new(point.x - self.pivot.x, self.pivot.y - point.y).as_vec2()
    }

    pub(crate) fn world_from_map(&self, transform: &GlobalTransform) -> DAffine2 {
        let affine = transform.affine();
        let [x_axis, y_axis, origin] =
            [affine.x_axis, affine.y_axis, affine.translation].map(|it| it.xy().as_dvec2());
        DAffine2::from_cols(x_axis, -y_axis, origin)
            * DAffine2::from_translation(-DVec2::new(self.pivot.x, self.pivot.y))
    }
}

/// A Bevy camera's projection.
pub(crate) struct ViewProjection {
    clip_from_world: DMat4,
    size: UVec2,
}

impl ViewProjection {
    pub fn new(clip_from_view: Mat4, transform: &GlobalTransform, size: UVec2) -> Self {
        Self { clip_from_world: clip_from_view.as_dmat4() * transform.to_matrix().as_dmat4().inverse(), size }
    }

    /// The depth, from 0 at the far plane to 1 at the near, of a z in the space of `transform`.
    pub fn depth(&self, transform: &GlobalTransform, z: f32) -> f32 {
        self.project(transform, DVec3::Z * f64::from(z)).z as f32
    }

    pub fn camera(&self, tilemap: &Tilemap, transform: &GlobalTransform) -> Option<tilewright::Camera> {
        let from_center =
            |local| self.project(transform, local).xy() * self.size.as_dvec2() * DVec2::new(0.5, -0.5);
        let clip_from_local = self.clip_from_world * transform.to_matrix().as_dmat4();
        let to_pixels = self.size.as_dvec2() * DVec2::new(0.5, -0.5) / clip_from_local.w_axis.w;
        let axes = DMat2::from_cols(
            clip_from_local.x_axis.xy() * to_pixels,
            -clip_from_local.y_axis.xy() * to_pixels,
        );
        let center = DVec2::new(tilemap.pivot.x, tilemap.pivot.y) - axes.inverse() * from_center(DVec3::ZERO);
        let axes = rounded(axes);
        if !(axes.determinant().is_normal() && center.is_finite()) {
            return None;
        }
        let mut camera = tilewright::Camera::new(self.size.into());
        camera.set_center(MapPoint::new(center.x, center.y)).set_axes(axes.x_axis.into(), axes.y_axis.into());
        Some(camera)
    }

    fn project(&self, transform: &GlobalTransform, local: DVec3) -> DVec3 {
        self.clip_from_world.project_point3(transform.to_matrix().as_dmat4().transform_point3(local))
    }
}

/// The box around a rectangle of map pixels, once `convert` has turned it.
pub(crate) fn box_around([least, most]: [MapPoint; 2], convert: impl Fn(MapPoint) -> Vec2) -> Rect {
    let corners = [least, MapPoint::new(least.x, most.y), MapPoint::new(most.x, least.y), most];
    corners.into_iter().map(convert).fold(Rect::EMPTY, |so_far, corner| so_far.union_point(corner))
}

fn rounded(axes: DMat2) -> DMat2 {
    let largest = axes.x_axis.abs().max(axes.y_axis.abs()).max_element();
    let step = (largest.log2().round() - f64::from(SIGNIFICANT_BITS)).exp2();
    DMat2::from_cols_array(&axes.to_cols_array().map(|entry| (entry / step).round() * step))
}
