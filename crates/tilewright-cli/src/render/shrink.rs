//! Averaging a picture down by area as its strips arrive.

use rayon::prelude::*;

/// A rectangle of the source, in pixels, which need not lie on their edges.
#[derive(Clone, Copy)]
pub struct Window {
    pub start: [f64; 2],
    pub size: [f64; 2],
}

/// The source pixels under one output pixel, along one axis.
struct Span {
    first: usize,
    weights: Vec<f32>,
}

pub struct Shrinker {
    source_width: usize,
    columns: Vec<Span>,
    rows: Vec<Span>,
    /// Source rows, already narrowed, that unfinished output rows need.
    held: Vec<Vec<[f32; 4]>>,
    first_held: usize,
    rows_done: usize,
    finished: Vec<u8>,
}

impl Shrinker {
    pub fn new(window: Window, source: [u32; 2], size: [u32; 2]) -> Self {
        let [columns, rows] = [0, 1].map(|axis| {
            let step = window.size[axis] / f64::from(size[axis]);
            let edge = |at: u32| (window.start[axis] + f64::from(at) * step).min(source[axis].into());
            (0..size[axis]).map(|at| span(edge(at), edge(at + 1))).collect()
        });
        let source_width = source[0] as usize;
        Self {
            source_width,
            columns,
            rows,
            held: Vec::new(),
            first_held: 0,
            rows_done: 0,
            finished: Vec::new(),
        }
    }

    /// Takes the next premultiplied rows of the source, and gives the output rows that they complete.
    pub fn push(&mut self, strip: &[u8]) -> &mut Vec<u8> {
        self.held.par_extend(
            strip
                .as_chunks::<4>()
                .0
                .par_chunks(self.source_width)
                .map(|row| self.columns.iter().map(|span| span.mean(|x| row[x].map(f32::from))).collect()),
        );
        let arrived = self.first_held + self.held.len();
        let waiting = &self.rows[self.rows_done..];
        let ready = &waiting[..waiting.partition_point(|span| span.first + span.weights.len() <= arrived)];

        let row_bytes = 4 * self.columns.len();
        self.finished.resize(ready.len() * row_bytes, 0);
        self.finished.par_chunks_mut(row_bytes).zip(ready).for_each(|(out, span)| {
            for (x, out) in out.as_chunks_mut().0.iter_mut().enumerate() {
                *out = span.mean(|y| self.held[y - self.first_held][x]).map(|channel| (channel + 0.5) as u8);
            }
        });

        self.rows_done += ready.len();
        let needed = self.rows.get(self.rows_done).map_or(arrived, |span| span.first.min(arrived));
        self.held.drain(..needed - self.first_held);
        self.first_held = needed;
        &mut self.finished
    }
}

fn span(start: f64, end: f64) -> Span {
    let share = |at: usize| (end.min(at as f64 + 1.0) - start.max(at as f64)) / (end - start);
    let first = start as usize;
    Span { first, weights: (first..end.ceil() as usize).map(|at| share(at) as f32).collect() }
}

impl Span {
    #[inline]
    fn mean(&self, pixel: impl Fn(usize) -> [f32; 4]) -> [f32; 4] {
        self.weights.iter().zip(self.first..).fold([0.0; 4], |sum, (weight, at)| {
            let pixel = pixel(at);
            std::array::from_fn(|channel| sum[channel] + pixel[channel] * weight)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pixels_count_by_area_however_the_rows_arrive() {
        let source: Vec<u8> =
            [0, 90, 180, 0, 90, 180, 60, 150, 240].into_iter().flat_map(|grey| [grey; 4]).collect();
        for rows_at_once in 1..=3 {
            let mut shrinker = Shrinker::new(Window { start: [0.0; 2], size: [3.0; 2] }, [3, 3], [2, 2]);
            let out: Vec<u8> =
                source.chunks(12 * rows_at_once).flat_map(|strip| shrinker.push(strip).clone()).collect();
            assert_eq!(out, [[30; 4], [150; 4], [70; 4], [190; 4]].concat());
        }
    }
}
