//! Fractal noise, as a sum of ever finer grids of normal deviates, each interpolated bicubically.

use std::f32::consts::TAU;

use fastrand::Rng;

const FINEST_PERIOD: usize = 4;
/// An octave's amplitude over that of the one before.
const GAIN: f32 = 0.62;

/// Values in reading order with a standard deviation of 1. The largest features are `period` cells across.
pub fn fractal(rng: &mut Rng, size: [u32; 2], mut period: usize) -> Vec<f32> {
    let [width, height] = size.map(|side| side as usize);
    let (mut values, mut amplitude) = (vec![0.0; width * height], 1.0);
    while period >= FINEST_PERIOD {
        add_octave(rng, &mut values, width, period, amplitude);
        (period, amplitude) = (period / 2, amplitude * GAIN);
    }
    let mean = |power| values.iter().map(|&it| f64::from(it).powi(power)).sum::<f64>() / values.len() as f64;
    let deviation = (mean(2) - mean(1).powi(2)).sqrt() as f32;
    values.iter_mut().for_each(|value| *value /= deviation);
    values
}

fn add_octave(rng: &mut Rng, values: &mut [f32], width: usize, period: usize, amplitude: f32) {
    let weights: Vec<_> = (0..period).map(|at| catmull_rom((at as f32 + 0.5) / period as f32)).collect();
    // One row of the grid, interpolated along x.
    let mut next_row = || -> Vec<f32> {
        let nodes: Vec<f32> = (0..width.div_ceil(period) + 3).map(|_| amplitude * normal(rng)).collect();
        let spans = nodes.array_windows().flat_map(|&nodes| weights.iter().map(move |&it| dot(it, nodes)));
        spans.take(width).collect()
    };
    let mut rows: [_; 4] = std::array::from_fn(|_| next_row());
    for band in values.chunks_mut(width * period) {
        let [a, b, c, d] = &rows;
        for (line, &weights) in band.chunks_mut(width).zip(&weights) {
            for (x, value) in line.iter_mut().enumerate() {
                *value += dot(weights, [a[x], b[x], c[x], d[x]]);
            }
        }
        rows.rotate_left(1);
        rows[3] = next_row();
    }
}

/// The weights of four nodes, at `t` of the way from the second to the third.
fn catmull_rom(t: f32) -> [f32; 4] {
    let s = 1.0 - t;
    [-0.5 * t * s * s, 1.0 + t * t * (1.5 * t - 2.5), 1.0 + s * s * (1.5 * s - 2.5), -0.5 * s * t * t]
}

fn dot(a: [f32; 4], b: [f32; 4]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
}

/// By the Box-Muller transform.
fn normal(rng: &mut Rng) -> f32 {
    (-2.0 * (1.0 - rng.f32()).ln()).sqrt() * (TAU * rng.f32()).cos()
}
