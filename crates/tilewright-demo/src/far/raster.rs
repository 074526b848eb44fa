//! A field's mean over each square of a far view, at a fraction of the cost of its octaves.

use crate::land::{Field, Octave};

/// An octave smaller than this many steps averages out, and would only speckle.
const SMALLEST_SEEN: f32 = 2.8;
/// Octaves of at least these many steps are found only at every 2nd, 4th and 8th square, and interpolated.
const SMALLEST_ON_LATTICE: [f32; 3] = [5.6, 22.0, 90.0];
/// The standard deviation of an octave, and of its change over a square of its own size, to its amplitude.
const DEVIATION: f32 = 0.52;
const SLOPE_DEVIATION: f32 = 0.9;
/// An `ease` from minus this to this has a standard deviation of 1.
const BLUR_TO_DEVIATION: f32 = 2.24;

/// A rectangle of points, `spacing` cells apart.
#[derive(Clone, Copy)]
pub struct Lattice {
    /// Counts points from the origin, so that every rectangle has the same ones.
    pub first: [i64; 2],
    pub size: [usize; 2],
    spacing: f64,
    offset: f64,
}

impl Lattice {
    /// The middles of squares of `step` cells.
    pub fn of_squares(first: [i64; 2], size: [usize; 2], step: u32) -> Self {
        Self { first, size, spacing: step.into(), offset: f64::from(step - 1) / 2.0 }
    }

    /// A point's position in cells.
    #[inline]
    pub fn point(&self, column: usize, row: usize) -> [f64; 2] {
        let along = |first: i64, index: usize| (first + index as i64) as f64 * self.spacing + self.offset;
        [along(self.first[0], column), along(self.first[1], row)]
    }

    /// Every other point, with the border that interpolation needs.
    fn coarser(self) -> Self {
        let first = self.first.map(|first| (first >> 1) - 1);
        Self { first, size: self.size.map(|size| size / 2 + 4), spacing: 2.0 * self.spacing, ..self }
    }

    /// Interpolates `values`, which lie on the [`coarser`](Self::coarser) lattice.
    fn refined(self, values: &[f32]) -> Vec<f32> {
        let [width, height] = self.size;
        let [left, top] = self.first.map(|first| (first & 1) as usize);
        let between = |[a, b, c, d]: [f32; 4]| (9.0 * (b + c) - (a + d)) / 16.0;
        let mut wide = Vec::with_capacity(width * (height / 2 + 4));
        for row in values.chunks(self.coarser().size[0]) {
            wide.extend((left..left + width).map(|at| {
                let near = &row[at / 2..][..4];
                if at % 2 == 0 { near[1] } else { between([near[0], near[1], near[2], near[3]]) }
            }));
        }
        let mut fine = Vec::with_capacity(width * height);
        for at in top..top + height {
            let near: [&[f32]; 4] = std::array::from_fn(|row| &wide[(at / 2 + row) * width..][..width]);
            if at % 2 == 0 {
                fine.extend_from_slice(near[1]);
            } else {
                fine.extend((0..width).map(|x| between([near[0][x], near[1][x], near[2][x], near[3][x]])));
            }
        }
        fine
    }
}

/// One field over the squares of one far view.
pub struct Raster<'a> {
    /// The sum of the larger octaves, in reading order.
    pub rough: Vec<f32>,
    /// The octaves that have to be found square by square, which a caller may be able to spare.
    pub fine: &'a [Octave],
}

impl<'a> Raster<'a> {
    pub fn new(field: &'a Field, squares: Lattice) -> Self {
        let step = squares.spacing as f32;
        let (seen, _) = split(&field.octaves, SMALLEST_SEEN * step);
        let (large, fine) = split(seen, SMALLEST_ON_LATTICE[0] * step);
        Self { rough: interpolated(large, squares, step, 0), fine }
    }

    /// The most that the fine octaves can add.
    #[inline]
    pub fn most_detail(&self) -> f32 {
        self.fine.iter().map(|octave| octave.amplitude).sum()
    }
}

/// How far the cells of a square lie to either side of the raster's value.
pub fn blur(field: &Field, step: u32) -> f32 {
    let deviation = |octave: &Octave| match octave.size / step as f32 {
        ..SMALLEST_SEEN => DEVIATION * octave.amplitude,
        steps => SLOPE_DEVIATION * octave.amplitude / steps,
    };
    BLUR_TO_DEVIATION * field.octaves.iter().map(deviation).map(|it| it * it).sum::<f32>().sqrt()
}

/// Those of at least `size`, and the rest.
fn split(octaves: &[Octave], size: f32) -> (&[Octave], &[Octave]) {
    octaves.split_at(octaves.partition_point(|octave| octave.size >= size))
}

/// The sum of `octaves` on `lattice`, which is `depth` halvings from the squares, by way of coarser ones.
fn interpolated(octaves: &[Octave], lattice: Lattice, step: f32, depth: usize) -> Vec<f32> {
    if octaves.is_empty() {
        return vec![0.0; lattice.size[0] * lattice.size[1]];
    }
    let (larger, own) =
        split(octaves, SMALLEST_ON_LATTICE.get(depth + 1).map_or(f32::MAX, |steps| steps * step));
    let coarser = lattice.coarser();
    let mut values = interpolated(larger, coarser, step, depth + 1);
    for octave in own {
        for (row, values) in values.chunks_mut(coarser.size[0]).enumerate() {
            for (column, value) in values.iter_mut().enumerate() {
                let [x, y] = coarser.point(column, row);
                *value += octave.at(x, y);
            }
        }
    }
    lattice.refined(&values)
}
