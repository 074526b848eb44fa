//! Averaging a picture down by area as its strips arrive.

use std::ops::Range;

use rayon::prelude::*;

/// The part of the source to downsample along one axis, in source pixels.
#[derive(Clone)]
pub struct SourceWindow {
    /// What the output shows.
    pub shown: Range<f64>,
    /// Where the map is. A source pixel that its edge cuts has all of its colour on the inner side.
    pub content: Range<f64>,
}

/// The source pixels under one output pixel, along one axis.
struct Span {
    first: usize,
    weights: Vec<f32>,
}

pub struct Downsampler {
    source_width: usize,
    columns: Vec<Span>,
    rows: Vec<Span>,
    /// Source rows, already downsampled horizontally, that unfinished output rows need.
    pending_rows: Vec<Vec<[f32; 4]>>,
    first_pending: usize,
    rows_done: usize,
    finished: Vec<u8>,
}

impl Downsampler {
    pub fn new(windows: &[SourceWindow; 2], source: [u32; 2], size: [u32; 2]) -> Self {
        let [columns, rows] = [0, 1].map(|axis| {
            let SourceWindow { shown, content } = &windows[axis];
            let step = (shown.end - shown.start) / f64::from(size[axis]);
            let edge = |at: u32| (shown.start + f64::from(at) * step).clamp(0.0, source[axis].into());
            (0..size[axis]).map(|at| span(edge(at)..edge(at + 1), content)).collect()
        });
        let source_width = source[0] as usize;
        Self {
            source_width,
            columns,
            rows,
            pending_rows: Vec::new(),
            first_pending: 0,
            rows_done: 0,
            finished: Vec::new(),
        }
    }

    /// Takes the next premultiplied rows of the source, and gives the output rows that they complete.
    pub fn push(&mut self, strip: &[u8]) -> &mut Vec<u8> {
        self.pending_rows.par_extend(
            strip
                .as_chunks::<4>()
                .0
                .par_chunks(self.source_width)
                .map(|row| self.columns.iter().map(|span| span.mean(|x| row[x].map(f32::from))).collect()),
        );
        let arrived = self.first_pending + self.pending_rows.len();
        let waiting = &self.rows[self.rows_done..];
        let ready = &waiting[..waiting.partition_point(|span| span.first + span.weights.len() <= arrived)];

        let row_bytes = 4 * self.columns.len();
        self.finished.resize(ready.len() * row_bytes, 0);
        self.finished.par_chunks_mut(row_bytes).zip(ready).for_each(|(out, span)| {
            for (x, out) in out.as_chunks_mut().0.iter_mut().enumerate() {
                *out = span
                    .mean(|y| self.pending_rows[y - self.first_pending][x])
                    .map(|channel| (channel + 0.5) as u8);
            }
        });

        self.rows_done += ready.len();
        let needed = self.rows.get(self.rows_done).map_or(arrived, |span| span.first.min(arrived));
        self.pending_rows.drain(..needed - self.first_pending);
        self.first_pending = needed;
        &mut self.finished
    }
}

fn span(Range { start, end }: Range<f64>, content: &Range<f64>) -> Span {
    let weight = |at: usize| {
        let (least, most) = (content.start.max(at as f64), content.end.min(at as f64 + 1.0));
        let overlap = end.min(most) - start.max(least);
        if overlap > 0.0 { (overlap / (most - least) / (end - start)) as f32 } else { 0.0 }
    };
    Span { first: start as usize, weights: (start as usize..end.ceil() as usize).map(weight).collect() }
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
            let mut downsampler = Downsampler::new(
                &[(); 2].map(|()| SourceWindow { shown: 0.0..3.0, content: 0.0..3.0 }),
                [3, 3],
                [2, 2],
            );
            let out: Vec<u8> =
                source.chunks(12 * rows_at_once).flat_map(|strip| downsampler.push(strip).clone()).collect();
            assert_eq!(out, [[30; 4], [150; 4], [70; 4], [190; 4]].concat());
        }
    }
}
