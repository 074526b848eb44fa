//! The mean climate of each square of a far view.

use std::cell::OnceCell;

use super::raster::{Lattice, Raster, blur};
use crate::land::{FEATURES, Feature, Geography, Place, abroad};

/// The fields over a rectangle of squares. Each is worked out when it is first read, so open sea costs little.
pub struct Region<'a> {
    geography: &'a Geography,
    pub squares: Lattice,
    rasters: [OnceCell<Raster<'a>>; FEATURES],
    blurs: [f32; FEATURES],
}

impl<'a> Region<'a> {
    pub fn new(geography: &'a Geography, first: [i64; 2], size: [usize; 2], step: u32) -> Self {
        let blurs = geography.fields.each_ref().map(|field| blur(field, step));
        Self {
            geography,
            squares: Lattice::of_squares(first, size, step),
            rasters: Default::default(),
            blurs,
        }
    }

    #[inline]
    pub fn raster(&self, feature: Feature) -> &Raster<'a> {
        self.rasters[feature as usize]
            .get_or_init(|| Raster::new(self.geography.field(feature), self.squares))
    }

    #[inline]
    pub fn square(&self, column: usize, row: usize) -> Square<'_, 'a> {
        let middle = self.squares.point(column, row);
        let abroad = abroad(middle[0] as f32, middle[1] as f32);
        Square { region: self, index: row * self.squares.size[0] + column, middle, abroad, is_rough: false }
    }
}

/// The cells that one sample stands for.
#[derive(Clone, Copy)]
pub struct Square<'r, 'a> {
    region: &'r Region<'a>,
    index: usize,
    middle: [f64; 2],
    abroad: f32,
    is_rough: bool,
}

impl Square<'_, '_> {
    /// Reads without the finest octaves, which is far quicker.
    #[inline]
    pub fn rough(self) -> Self {
        Self { is_rough: true, ..self }
    }
}

impl Place for Square<'_, '_> {
    #[inline]
    fn read(&self, feature: Feature) -> f32 {
        let raster = self.region.raster(feature);
        raster.rough[self.index] + if self.is_rough { 0.0 } else { raster.detail(self.middle) }
    }

    #[inline]
    fn blur(&self, feature: Feature) -> f32 {
        self.region.blurs[feature as usize]
    }

    #[inline]
    fn abroad(&self) -> f32 {
        self.abroad
    }
}
