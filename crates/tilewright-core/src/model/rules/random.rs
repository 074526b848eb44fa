//! Random numbers and noise that are LDtk's to the bit, wherever LDtk has cells.
//!
//! The constants are those of `randSeedCoords` in deepnightLibs' `M.hx` and of `Perlin.hx` in Heaps.

use super::gradients::GRADIENTS;
use super::recipe::Noise;
use crate::basics::area::Area;

/// LDtk's noise repeats after this many lattice points.
const PERIOD: i64 = 50;

/// A number below `count` for a cell.
#[inline]
pub fn roll(seed: i32, x: i64, y: i64, count: u32) -> u32 {
    let sum = seed
        .wrapping_add((x as i32).wrapping_mul(374_761_393))
        .wrapping_add((y as i32).wrapping_mul(668_265_263));
    // LDtk runs as JavaScript, which rounds this product to a double before it takes the low 32 bits.
    let mixed = (f64::from(sum ^ (sum >> 13)) * 1_274_126_177.0) as i64 as i32;
    (mixed ^ (mixed >> 16)) as u32 % count
}

/// Where a column or a row lies between two lattice lines of one octave.
#[derive(Clone, Copy)]
struct Between {
    distances: [f64; 2],
    hashes: [u32; 2],
    weight: f64,
}

impl Between {
    /// LDtk truncates, which would tear the noise at negative coordinates. It has none, so this rounds down.
    fn new(at: f64, prime: u32, salt: u32) -> Self {
        let truncated = at as i64;
        let before = truncated - i64::from((truncated as f64) > at);
        let lines = [before, before + 1];
        let distances = lines.map(|line| at - line as f64);
        let (t, squared) = (distances[0], distances[0] * distances[0]);
        Self {
            distances,
            hashes: lines.map(|line| (line.rem_euclid(PERIOD) as u32 * prime).wrapping_add(salt)),
            weight: squared * t * (6.0 * squared - 15.0 * t + 10.0),
        }
    }
}

/// Noise over an area, with all that depends on only a column or a row worked out once.
pub struct NoiseField {
    area: Area,
    octaves: usize,
    /// The octaves of each column, and those of each row.
    axes: [Vec<Between>; 2],
}

impl NoiseField {
    /// `area` counts in steps of `step` cells.
    pub fn new(Noise { scale, octaves, seed }: Noise, layer_seed: i32, area: Area, step: u32) -> Self {
        let axis = |lines: std::ops::Range<i64>, prime: u32, seed_factor: u32| {
            let mut all = Vec::with_capacity((lines.end - lines.start).max(0) as usize * octaves as usize);
            for line in lines {
                let at = (line * i64::from(step)) as f64 * scale;
                all.extend((0..octaves).map(|octave| {
                    let seed = (seed.wrapping_add(layer_seed) as u32).wrapping_add(octave);
                    Between::new(at * f64::from(1 << octave), prime, seed.wrapping_mul(seed_factor))
                }));
            }
            all
        };
        let axes = [axis(area.x0..area.x1, 1619, 1013), axis(area.y0..area.y1, 31337, 0)];
        Self { area, octaves: octaves as usize, axes }
    }

    /// The cell must lie in its area.
    #[inline]
    pub fn is_negative(&self, x: i64, y: i64) -> bool {
        let octaves =
            |axis: usize, line: i64| &self.axes[axis][line as usize * self.octaves..][..self.octaves];
        let (mut sum, mut amplitude) = (0.0, 1.0);
        for (column, row) in octaves(0, x - self.area.x0).iter().zip(octaves(1, y - self.area.y0)) {
            let corner = |across: usize, down: usize| {
                let hash = column.hashes[across].wrapping_add(row.hashes[down]);
                let [dx, dy] = GRADIENTS[usize::from((hash ^ (hash >> 8)) as u8)];
                dx * column.distances[across] + dy * row.distances[down]
            };
            let mix = |from: f64, to: f64, weight: f64| from + weight * (to - from);
            let along = |down: usize| mix(corner(0, down), corner(1, down), column.weight);
            sum += mix(along(0), along(1), row.weight) * amplitude;
            amplitude *= 0.5;
        }
        sum < 0.0
    }
}
