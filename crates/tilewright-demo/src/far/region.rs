//! The mean noise of each square of a far view.

use std::cell::OnceCell;

use super::raster::{Lattice, Raster, blur};
use crate::land::{FEATURES, Feature, Geography, NoiseSource, abroad};

/// Squares are worked on this many at a time, in short loops that the compiler turns into SIMD.
pub const LANES: usize = 16;
pub type Lanes<T> = [T; LANES];

/// The fields over a rectangle of squares. Each is worked out when it is first read, so open sea costs little.
pub struct Region<'a> {
    geography: &'a Geography,
    squares: Lattice,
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

    fn raster(&self, feature: Feature) -> &Raster<'a> {
        self.rasters[feature as usize].get_or_init(|| {
            let mut raster = Raster::new(self.geography.field(feature), self.squares);
            raster.rough.extend([0.0; LANES]);
            raster
        })
    }

    /// All its squares in reading order, and some more to fill the last batch.
    pub fn batches(&self) -> impl Iterator<Item = Batch<'_, 'a>> {
        let [width, height] = self.squares.size;
        let (mut column, mut row) = (0, 0);
        (0..width * height).step_by(LANES).map(move |first| {
            let middles: Lanes<_> = std::array::from_fn(|_| {
                let middle = self.squares.point(column, row);
                (column, row) = if column + 1 < width { (column + 1, row) } else { (0, row + 1) };
                middle
            });
            let abroad = lanes(|lane| abroad(middles[lane][0] as f32, middles[lane][1] as f32));
            Batch { region: self, first, middles, abroad, readings: [[0.0; LANES]; FEATURES] }
        })
    }
}

#[inline(always)]
pub fn lanes<T: Copy + Default>(value_of: impl Fn(usize) -> T) -> Lanes<T> {
    let mut values = [T::default(); LANES];
    for (lane, value) in values.iter_mut().enumerate() {
        *value = value_of(lane);
    }
    values
}

/// Some squares of a region. A feature reads 0 until it is loaded.
pub struct Batch<'r, 'a> {
    region: &'r Region<'a>,
    first: usize,
    middles: Lanes<[f64; 2]>,
    abroad: Lanes<f32>,
    readings: [Lanes<f32>; FEATURES],
}

impl Batch<'_, '_> {
    /// Reads a feature without its finest octaves, which is quick, and gives the most that those can add.
    #[inline]
    pub fn load_roughly(&mut self, feature: Feature) -> f32 {
        let raster = self.region.raster(feature);
        self.readings[feature as usize].copy_from_slice(&raster.rough[self.first..][..LANES]);
        raster.most_detail()
    }

    /// Adds the finest octaves where they are `needed`.
    #[inline]
    pub fn refine(&mut self, feature: Feature, needed: Lanes<bool>) {
        for octave in self.region.raster(feature).fine {
            for lane in (0..LANES).filter(|&lane| needed[lane]) {
                let [x, y] = self.middles[lane];
                self.readings[feature as usize][lane] += octave.at(x, y);
            }
        }
    }

    /// Reads features in full where they are `needed`. Elsewhere the readings are not to be used.
    #[inline]
    pub fn load(&mut self, features: &[Feature], needed: Lanes<bool>) {
        if needed.contains(&true) {
            for &feature in features {
                self.load_roughly(feature);
                self.refine(feature, needed);
            }
        }
    }

    #[inline(always)]
    pub fn each<T: Copy + Default>(&self, value_of: impl Fn(Square, usize) -> T) -> Lanes<T> {
        let (readings, blurs) = (&self.readings, &self.region.blurs);
        lanes(|lane| value_of(Square { readings, blurs, abroad: self.abroad[lane], lane }, lane))
    }
}

/// The cells that one sample stands for.
#[derive(Clone, Copy)]
pub struct Square<'b> {
    readings: &'b [Lanes<f32>; FEATURES],
    blurs: &'b [f32; FEATURES],
    abroad: f32,
    lane: usize,
}

impl NoiseSource for Square<'_> {
    #[inline(always)]
    fn read(&self, feature: Feature) -> f32 {
        self.readings[feature as usize][self.lane]
    }

    #[inline(always)]
    fn blur(&self, feature: Feature) -> f32 {
        self.blurs[feature as usize]
    }

    #[inline(always)]
    fn abroad(&self) -> f32 {
        self.abroad
    }
}
