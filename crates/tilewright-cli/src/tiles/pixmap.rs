//! Pixels that are cut into tiles, and halved for the level above.

use rayon::prelude::*;

use super::pyramid::TILE_SIZE;

type Pixel = [u8; 4];

const CLEAR: Pixel = [0; 4];

/// Premultiplied RGBA. All that lies past its edges is clear.
#[derive(Clone, Default)]
pub struct Pixmap {
    pub size: [usize; 2],
    pub rgba: Vec<u8>,
}

impl Pixmap {
    pub fn clear(size: [usize; 2]) -> Self {
        Self { size, rgba: vec![0; 4 * size[0] * size[1]] }
    }

    fn rows(&self) -> impl Iterator<Item = &[Pixel]> {
        self.rgba.as_chunks().0.chunks_exact(self.size[0])
    }

    fn rows_mut(&mut self) -> impl Iterator<Item = &mut [Pixel]> {
        self.rgba.as_chunks_mut().0.chunks_exact_mut(self.size[0])
    }

    /// The column and row of each tile that the pixmap overlaps.
    pub fn tile_positions(&self) -> impl Iterator<Item = [usize; 2]> {
        let [columns, rows] = self.size.map(|side| side.div_ceil(TILE_SIZE));
        (0..rows).flat_map(move |y| (0..columns).map(move |x| [x, y]))
    }

    /// The tile at a column and row, unless it is empty.
    pub fn tile(&self, [x, y]: [usize; 2]) -> Option<Self> {
        let columns = x * TILE_SIZE..self.size[0].min((x + 1) * TILE_SIZE);
        let rows = || self.rows().skip(y * TILE_SIZE).take(TILE_SIZE).map(|row| &row[columns.clone()]);
        if rows().all(|row| row.iter().fold(0, |any, pixel| any | pixel[3]) == 0) {
            return None;
        }
        let mut pixels = Vec::with_capacity(TILE_SIZE * TILE_SIZE);
        for row in rows() {
            pixels.extend_from_slice(row);
            pixels.resize(pixels.len() + TILE_SIZE - row.len(), CLEAR);
        }
        pixels.resize(TILE_SIZE * TILE_SIZE, CLEAR);
        Some(Self { size: [TILE_SIZE; 2], rgba: pixels.into_flattened() })
    }

    pub fn is_opaque(&self) -> bool {
        let all =
            self.rgba.as_chunks().0.iter().fold(u32::MAX, |all, &pixel| all & u32::from_le_bytes(pixel));
        all.to_le_bytes()[3] == u8::MAX
    }

    /// Copies in a smaller pixmap, at a column and row of its own size.
    pub fn put(&mut self, [x, y]: [usize; 2], part: &Self) {
        let [width, height] = part.size;
        for (to, from) in self.rows_mut().skip(y * height).zip(part.rows()) {
            to[x * width..][..width].copy_from_slice(from);
        }
    }

    /// Half the size, with each pixel the mean of four.
    pub fn downsampled(&self) -> Self {
        let mut half = Self::clear(self.size.map(|side| side.div_ceil(2)));
        let (width, past_the_edge) = (self.size[0], vec![CLEAR; self.size[0]]);
        let rows = half.rgba.as_chunks_mut().0.par_chunks_mut(half.size[0]);
        rows.zip(self.rgba.as_chunks().0.par_chunks(2 * width)).for_each(|(out, pair)| {
            let (upper, lower) = pair.split_at(width);
            let lower = if lower.is_empty() { &past_the_edge[..] } else { lower };
            let ((upper, upper_rest), (lower, lower_rest)) = (upper.as_chunks::<2>(), lower.as_chunks::<2>());
            for ((out, &[a, b]), &[c, d]) in out.iter_mut().zip(upper).zip(lower) {
                *out = mean([a, b, c, d]);
            }
            if let ([a], [c]) = (upper_rest, lower_rest) {
                out[upper.len()] = mean([*a, CLEAR, *c, CLEAR]);
            }
        });
        half
    }
}

/// Averages two channels at a time, each with a spare byte for its sum.
#[inline]
fn mean(pixels: [Pixel; 4]) -> Pixel {
    const EVEN: u32 = 0x00ff_00ff;
    let [a, b, c, d] = pixels.map(u32::from_le_bytes);
    let lanes = |shift: u32| {
        let of = |pixel: u32| pixel >> shift & EVEN;
        ((of(a) + of(b) + of(c) + of(d) + 0x0002_0002) >> 2 & EVEN) << shift
    };
    (lanes(0) | lanes(8)).to_le_bytes()
}
