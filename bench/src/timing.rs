//! Medians of interleaved runs, so that a busy moment falls on every contender alike.

use std::time::Instant;

/// The milliseconds that `work` takes.
pub fn time(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1000.0
}

/// The value that this share of `samples` lies below.
pub fn quantile(samples: &mut [f64], share: f64) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[((samples.len() - 1) as f64 * share).round() as usize]
}

/// Runs each contender in turn, twice to warm up and then `rounds` times, and gives the median of the
/// milliseconds that each reports.
pub fn medians<const N: usize>(rounds: usize, mut contenders: [&mut dyn FnMut() -> f64; N]) -> [f64; N] {
    let rounds: Vec<[f64; N]> = (0..rounds + 2).map(|_| contenders.each_mut().map(|run| run())).collect();
    std::array::from_fn(|at| {
        quantile(&mut rounds[2..].iter().map(|round| round[at]).collect::<Vec<_>>(), 0.5)
    })
}

/// A figure that is one time over another.
pub fn ratio((over, over_ms): (&str, f64), (under, under_ms): (&str, f64)) -> (f64, String) {
    (over_ms / under_ms, format!("{over} {over_ms:.3} ms, {under} {under_ms:.3} ms"))
}
