//! Where a terrain's part hides what lies under it.

use glam::{UVec2, Vec2};

use crate::ColorSpace;
use crate::model::art::Art;

impl Art {
    /// Tells whether the part in an atlas slot, without its shadow, covers a point from 0 to 1 along the grid's axes.
    /// There is no answer for slot 0, nor for art that is not cut out around the corners of `mask`.
    pub fn part_cover(&self, slot: u32, mask: u32) -> Option<impl Fn(Vec2) -> bool + use<>> {
        let (terrain, number) = (slot != 0).then(|| self.part(slot))?;
        let (shape, image) = (terrain.shape, terrain.unshadowed(number, ColorSpace::Gamma));
        let covers = move |within: Vec2| image.at(shape.pixel(within)).w >= 0.5;
        let near_corner = |corner: u32| UVec2::new(corner & 1, corner >> 1).as_vec2() * 0.9 + 0.05;
        (0..4).all(|corner| covers(near_corner(corner)) == (mask >> corner & 1 == 1)).then_some(covers)
    }
}
