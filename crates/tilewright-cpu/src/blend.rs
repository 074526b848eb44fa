//! Blending rows of premultiplied pixels, 16 or 4 at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x64, u16x8, u16x32, u32x4, u32x16};
use glam::Vec4;
use tilewright_core::plan::{blended, texel};
use tilewright_core::{Blend, ColorSpace};

use crate::Pixel;

/// Defines `over` for one width of vector. Red and blue, then green and alpha, are the low bytes of 16-bit
/// lanes, which needs no shuffles.
macro_rules! vector_over {
    ($name:ident, $bytes:ident, $halves:ident, $words:ident) => {
        #[inline(always)]
        fn $name<S: Simd>(simd: S, below: &mut [Pixel], above: &[Pixel]) {
            let above = $bytes::from_slice(simd, above.as_flattened());
            let showing = !above.bitcast::<$words<S>>() >> 24;
            let showing: $halves<S> = (showing | showing << 16).bitcast();
            let under: $halves<S> = $bytes::from_slice(simd, below.as_flattened()).bitcast();
            let (even, odd) = ((under & 0xff) * showing + 128, (under >> 8) * showing + 128);
            let kept = (even + (even >> 8)) >> 8 | (odd + (odd >> 8)) & 0xff00;
            (above + kept.bitcast::<$bytes<S>>()).store_slice(below.as_flattened_mut());
        }
    };
}

vector_over!(over_16, u8x64, u16x32, u32x16);
vector_over!(over_4, u8x16, u16x8, u32x4);

/// `a * b / 255`, rounded.
#[inline(always)]
fn times(a: u8, b: u8) -> u8 {
    let product = u16::from(a) * u16::from(b) + 128;
    ((product + (product >> 8)) >> 8) as u8
}

/// Lays `above` over as many pixels of `below`.
pub fn over(simd: Level, below: &mut [Pixel], above: &[Pixel]) {
    dispatch!(simd, simd => over_with(simd, below, above));
}

/// Combines `above` with as many pixels of `below`.
pub fn composite(simd: Level, blend: Blend, below: &mut [Pixel], above: &[Pixel]) {
    if blend == Blend::Normal {
        return over(simd, below, above);
    }
    let color = |pixel: Pixel| Vec4::from_array(pixel.map(f32::from)) / 255.0;
    dispatch!(simd, _ => for (below, &above) in below.iter_mut().zip(above).filter(|(_, above)| above[3] > 0) {
        *below = texel(blended(blend, color(*below), color(above)), ColorSpace::Gamma);
    });
}

/// As [`over`], for pixels whose colours may exceed their alpha, as those of additive sprites do.
pub fn over_with_glow(below: &mut [Pixel], above: &[Pixel]) {
    for (below, above) in below.iter_mut().zip(above) {
        *below =
            std::array::from_fn(|channel| above[channel].saturating_add(times(below[channel], !above[3])));
    }
}

/// Adds the colours of `above` to as many pixels of `below`, and leaves their alpha.
pub fn add_light(below: &mut [Pixel], above: &[Pixel]) {
    for (below, &[r, g, b, _]) in below.iter_mut().zip(above) {
        *below = std::array::from_fn(|channel| below[channel].saturating_add([r, g, b, 0][channel]));
    }
}

/// The rows of a tile that show, and how far apart they are in the tile and in the picture.
#[derive(Clone, Copy)]
pub struct Rows {
    pub width: usize,
    pub count: usize,
    pub from: usize,
    pub to: usize,
}

impl Rows {
    /// Lays `texels` over `out`, which is a plain copy if they are `opaque`.
    pub fn composite(self, simd: Level, texels: &[Pixel], out: &mut [Pixel], opaque: bool) {
        // With the width a constant, a row is a few vector moves and not a call.
        dispatch!(simd, simd => match self.width {
            8 => Self { width: 8, ..self }.composite_with(simd, texels, out, opaque),
            16 => Self { width: 16, ..self }.composite_with(simd, texels, out, opaque),
            32 => Self { width: 32, ..self }.composite_with(simd, texels, out, opaque),
            _ => self.composite_with(simd, texels, out, opaque),
        });
    }

    #[inline(always)]
    fn composite_with<S: Simd>(self, simd: S, texels: &[Pixel], out: &mut [Pixel], opaque: bool) {
        for row in 0..self.count {
            let (texels, out) =
                (&texels[row * self.from..][..self.width], &mut out[row * self.to..][..self.width]);
            if opaque {
                out.copy_from_slice(texels);
            } else {
                over_with(simd, out, texels);
            }
        }
    }
}

#[inline(always)]
fn over_with<S: Simd>(simd: S, below: &mut [Pixel], above: &[Pixel]) {
    let (wide_below, below) = below[..above.len()].as_chunks_mut::<16>();
    let (wide_above, above) = above.as_chunks::<16>();
    for (below, above) in wide_below.iter_mut().zip(wide_above) {
        over_16(simd, below, above);
    }
    let (narrow_below, below) = below.as_chunks_mut::<4>();
    let (narrow_above, above) = above.as_chunks::<4>();
    for (below, above) in narrow_below.iter_mut().zip(narrow_above) {
        over_4(simd, below, above);
    }
    for (below, above) in below.iter_mut().zip(above) {
        *below = pixel_over(*below, *above);
    }
}

#[inline(always)]
pub fn pixel_over(below: Pixel, above: Pixel) -> Pixel {
    std::array::from_fn(|channel| above[channel].wrapping_add(times(below[channel], !above[3])))
}

/// Multiplies each pixel by a premultiplied tint.
pub fn tint(pixels: &mut [Pixel], tint: Pixel) {
    for pixel in pixels {
        *pixel = std::array::from_fn(|channel| times(pixel[channel], tint[channel]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_width_blends_to_the_nearest_value() {
        // 23 pixels take the wide, the narrow and the single path.
        for (alpha, under) in (0..=255u8).flat_map(|alpha| (0..=255u8).map(move |under| (alpha, under))) {
            let (above, start) = ([alpha / 2, 0, alpha, alpha], [under, under / 3, 255 - under, 255]);
            let mut below = [start; 23];
            over(Level::new(), &mut below, &[above; 23]);
            let exact = |at: usize| f32::from(above[at]) + f32::from(start[at]) * f32::from(!alpha) / 255.0;
            assert_eq!(below, [std::array::from_fn(|at| exact(at).round() as u8); 23]);
        }
    }
}
