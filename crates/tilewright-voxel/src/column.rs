//! The quadtree of columns. Each is 32x32 samples of every layer, and has one mesh.
//!
//! Coarse columns have wider blocks, never taller ones. So the sea, a plain and the cut-off lie at the same height
//! at every level, and only slopes differ where two levels meet.

use glam::{DVec2, DVec3};
use tilewright_core::area::Area;

use crate::Camera;

const SIDE_SHIFT: u32 = 5;
/// The samples along a column's side.
pub const SIDE: usize = 1 << SIDE_SHIFT;
const COARSEST: u32 = 4;

/// A square of the map, through all layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Column {
    /// Each sample stands for `1 << level` cells along x and y.
    pub level: u32,
    /// Its x, counted in columns of its level.
    pub x: i64,
    /// Its y, counted in columns of its level.
    pub y: i64,
}

impl Column {
    /// The cells that it covers.
    pub fn area(self) -> Area {
        Area::block(self.x, self.y, SIDE_SHIFT + self.level)
    }

    /// Its cells with one more sample all round, which is all that its mesh depends on.
    pub(crate) fn surroundings(self) -> Area {
        self.area().grown(1 << self.level, 1 << self.level)
    }

    pub(crate) fn moved(self, dx: i64, dy: i64) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }

    /// Those of its quarters that are within the camera's radius.
    pub(crate) fn children(self, camera: &Camera) -> impl Iterator<Item = Self> {
        let quarters = Area::block(self.x, self.y, 1).points().filter(move |_| self.level > 0);
        quarters.map(move |(x, y)| Self { level: self.level - 1, x, y }).filter(|it| it.is_in_reach(camera))
    }

    /// The coarsest columns within the camera's radius.
    pub(crate) fn roots(camera: &Camera) -> impl Iterator<Item = Self> {
        let (eye, radius) = (camera.position().vector().truncate(), f64::from(camera.radius()));
        let near = Area::around([eye - radius, eye + radius]).blocks(SIDE_SHIFT + COARSEST);
        near.points().map(|(x, y)| Self { level: COARSEST, x, y }).filter(|it| it.is_in_reach(camera))
    }

    /// The horizontal vector from the nearest of its points to `eye`.
    pub(crate) fn gap(self, eye: DVec3) -> DVec2 {
        let [least, .., most] = self.area().corners();
        eye.truncate() - eye.truncate().clamp(least, most)
    }

    fn is_in_reach(self, camera: &Camera) -> bool {
        self.gap(camera.position().vector()).length() < f64::from(camera.radius())
    }
}

/// The columns that a camera should have, all round it so that turning waits for nothing. The nearest come first.
pub(crate) fn wanted(camera: &Camera, height: usize, detail: u32) -> Vec<Column> {
    let eye = camera.position().vector();
    let above = eye.z - eye.z.clamp(0.0, height as f64);
    let (mut open, mut leaves): (Vec<Column>, _) = (Column::roots(camera).collect(), Vec::new());
    while let Some(column) = open.pop() {
        let distance = column.gap(eye).extend(above).length();
        if column.level > 0 && distance < f64::from(detail) * f64::from(1 << (column.level - 1)) {
            open.extend(column.children(camera));
        } else {
            leaves.push((distance, column));
        }
    }
    leaves.sort_by(|one, other| one.0.total_cmp(&other.0));
    leaves.into_iter().map(|(_, column)| column).collect()
}
