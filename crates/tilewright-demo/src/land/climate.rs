//! The large shapes of the world: continents, rivers, ranges and forests.

use fastnoise_lite::{FastNoiseLite, FractalType};

use crate::chance::{ease, hash, lerp};

/// The smooth quantities from which a cell's ground and props follow.
#[derive(Clone, Copy, Default)]
pub struct Climate {
    /// Positive on land. Near a coast it is about the distance to it in cells.
    pub inland: f32,
    /// A river runs where this is 0. Near one it is about the distance to it in cells, with a sign.
    pub river: f32,
    /// Height in terraces.
    pub relief: f32,
    /// Forests stand where this is positive.
    pub moisture: f32,
    /// From -1 (conifers) to 1 (palms).
    pub warmth: f32,
}

impl Climate {
    #[inline]
    pub fn toward(self, other: Self, share: f32) -> Self {
        Self {
            inland: lerp(self.inland, other.inland, share),
            river: lerp(self.river, other.river, share),
            relief: lerp(self.relief, other.relief, share),
            moisture: lerp(self.moisture, other.moisture, share),
            warmth: lerp(self.warmth, other.warmth, share),
        }
    }
}

/// Noise from about -1 to 1.
pub struct Field(FastNoiseLite);

impl Field {
    /// The largest features are about `size` cells across. Each octave halves that and scales by `gain`.
    fn new(seed: u64, size: f32, octaves: i32, gain: f32) -> Self {
        let mut noise = FastNoiseLite::with_seed((hash(seed, size as i64, octaves.into()) >> 40) as i32);
        noise.set_frequency(Some(1.0 / size));
        noise.set_fractal_type((octaves > 1).then_some(FractalType::FBm));
        noise.set_fractal_octaves(Some(octaves));
        noise.set_fractal_gain(Some(gain));
        Self(noise)
    }

    #[inline]
    pub fn at(&self, x: i64, y: i64) -> f32 {
        self.0.get_noise_2d(x as f64, y as f64)
    }
}

/// All the noise of one seed.
pub struct Geography {
    pub seed: u64,
    continents: Field,
    rivers: Field,
    meanders: Field,
    ranges: Field,
    peaks: Field,
    forests: Field,
    warmth: Field,
    /// Roughens every outline, cell by cell.
    pub wobble: Field,
    /// Gathers grass, flowers and kinds of tree into patches.
    pub patches: Field,
}

impl Geography {
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            continents: Field::new(seed, 6000.0, 9, 0.57),
            rivers: Field::new(seed, 900.0, 5, 0.5),
            meanders: Field::new(seed, 46.0, 1, 0.0),
            ranges: Field::new(seed, 3800.0, 4, 0.5),
            peaks: Field::new(seed, 140.0, 4, 0.48),
            forests: Field::new(seed, 2400.0, 7, 0.8),
            warmth: Field::new(seed, 3600.0, 2, 0.5),
            wobble: Field::new(seed, 10.0, 1, 0.0),
            patches: Field::new(seed, 17.0, 1, 0.0),
        }
    }

    pub fn climate(&self, x: i64, y: i64) -> Climate {
        let inland = 1100.0 * self.continents.at(x, y);
        // The far sea needs nothing else, and is much of a distant view.
        if inland < -45.0 {
            return Climate { inland, ..Climate::default() };
        }
        let river = 230.0 * self.rivers.at(x, y) + 4.0 * self.meanders.at(x, y);
        let range = ease(0.2, 0.02, self.ranges.at(x, y).abs());
        let peak = self.peaks.at(x, y);
        // Mountains fall away toward water, so that a cliff never stands in it.
        let lowland = ease(3.0, 42.0, inland).min(ease(1.0, 30.0, river.abs()));
        let relief = lowland * lerp(0.1 + 1.8 * peak, 4.8 + 7.0 * peak, range);
        let moisture = self.forests.at(x, y) + 0.1 * self.meanders.at(y, x) - 0.2 * ease(14.0, 0.0, inland);
        Climate { inland, river, relief, moisture, warmth: self.warmth.at(x, y) }
    }
}
