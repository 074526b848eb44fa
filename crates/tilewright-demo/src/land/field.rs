//! Fractal noise whose octaves can be read apart.

use fastnoise_lite::FastNoiseLite;

use crate::random::hash;

/// One scale of a [`Field`].
pub struct Octave {
    noise: FastNoiseLite,
    transposed: bool,
    /// About how many cells across its features are.
    pub size: f32,
    pub amplitude: f32,
}

impl Octave {
    #[inline]
    pub fn at(&self, x: f64, y: f64) -> f32 {
        let (x, y) = if self.transposed { (y, x) } else { (x, y) };
        self.noise.get_noise_2d(x, y) * self.amplitude
    }
}

/// Noise from about -1 to 1.
pub struct Field {
    /// The octaves, the largest first.
    pub octaves: Vec<Octave>,
}

impl Field {
    /// The largest features are about `size` cells across. Each octave halves that and scales by `gain`.
    pub fn new(seed: u64, size: f32, octaves: i32, gain: f32) -> Self {
        let seed = (hash(seed, size as i64, octaves.into()) >> 40) as i32;
        let falling =
            |first: f32| std::iter::successors(Some(first), move |amplitude| Some(amplitude * gain));
        let total: f32 = falling(1.0).take(octaves as usize).sum();
        let octave = |(index, amplitude): (i32, f32)| {
            let size = size / (1 << index) as f32;
            let mut noise = FastNoiseLite::with_seed(seed + index);
            noise.set_frequency(Some(1.0 / size));
            Octave { noise, transposed: false, size, amplitude }
        };
        Self { octaves: (0..octaves).zip(falling(1.0 / total)).map(octave).collect() }
    }

    /// With x and y swapped.
    pub fn transposed(mut self) -> Self {
        self.octaves.iter_mut().for_each(|octave| octave.transposed = true);
        self
    }

    #[inline]
    pub fn at(&self, x: i64, y: i64) -> f32 {
        self.octaves.iter().map(|octave| octave.at(x as f64, y as f64)).sum()
    }
}
