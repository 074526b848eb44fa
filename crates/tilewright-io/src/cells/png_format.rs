//! How a PNG of cells stores its pixels, and the nearest format that holds more.

use std::collections::BTreeSet;

use png::{ColorType, Info};

/// Red, green, blue and alpha. Each runs to 65,535, but for the channels of a number, which are that number.
pub(crate) type Pixel = [u16; 4];

pub(crate) const CLEAR: Pixel = [0; 4];
const OPAQUE: u16 = u16::MAX;

#[derive(Clone, PartialEq)]
pub(super) struct PngFormat {
    pub color_type: ColorType,
    pub bits: u8,
    pub palette: Vec<[u8; 4]>,
    /// The bytes of the one pixel that is clear, in a format without alpha.
    clear: Option<Vec<u8>>,
    /// Whether samples are numbers, which stay as they are at any depth.
    holds_numbers: bool,
}

impl PngFormat {
    pub fn plain(color_type: ColorType, bits: u8, holds_numbers: bool) -> Self {
        Self { color_type, bits, palette: Vec::new(), clear: None, holds_numbers }
    }

    pub fn of(info: &Info<'_>, holds_numbers: bool) -> Self {
        let plain = Self::plain(info.color_type, info.bit_depth as u8, holds_numbers);
        if info.color_type != ColorType::Indexed {
            return Self { clear: info.trns.as_deref().map(Into::into), ..plain };
        }
        let alphas = info.trns.as_deref().unwrap_or_default().iter().chain(std::iter::repeat(&u8::MAX));
        let colors = info.palette.as_deref().unwrap_or_default().as_chunks::<3>().0;
        Self { palette: colors.iter().zip(alphas).map(|(&[r, g, b], &a)| [r, g, b, a]).collect(), ..plain }
    }

    /// With a byte to each sample of fewer bits.
    pub fn pixel_bytes(&self) -> usize {
        self.color_type.samples() << usize::from(self.bits == 16)
    }

    pub fn has_color(&self) -> bool {
        !matches!(self.color_type, ColorType::Grayscale | ColorType::GrayscaleAlpha)
    }

    fn has_alpha(&self) -> bool {
        matches!(self.color_type, ColorType::GrayscaleAlpha | ColorType::Rgba)
    }

    fn greatest_sample(&self) -> u16 {
        if self.color_type == ColorType::Indexed { 255 } else { u16::MAX >> (16 - self.bits) }
    }

    /// What each sample is multiplied by to make a [`Pixel`].
    fn scales(&self) -> [u16; 4] {
        let full = u16::MAX / self.greatest_sample();
        let color = if self.holds_numbers { 1 } else { full };
        [color, color, color, full]
    }

    pub fn decode(&self, bytes: &[u8]) -> Pixel {
        let sample = |at: usize| match self.bits {
            16 => u16::from_be_bytes([bytes[2 * at], bytes[2 * at + 1]]),
            _ => bytes[at].into(),
        };
        let alpha = if self.clear.as_deref() == Some(bytes) { 0 } else { self.greatest_sample() };
        let samples = match self.color_type {
            ColorType::Grayscale => [sample(0), sample(0), sample(0), alpha],
            ColorType::GrayscaleAlpha => [sample(0), sample(0), sample(0), sample(1)],
            ColorType::Rgb => [sample(0), sample(1), sample(2), alpha],
            ColorType::Rgba => [0, 1, 2, 3].map(sample),
            ColorType::Indexed => {
                self.palette.get(usize::from(bytes[0])).map_or(CLEAR, |it| it.map(u16::from))
            }
        };
        let scales = self.scales();
        std::array::from_fn(|at| samples[at] * scales[at])
    }

    /// The samples that give exactly `pixel`, if there are any.
    fn samples(&self, pixel: Pixel) -> Option<[u16; 4]> {
        let scales = self.scales();
        let samples: [u16; 4] = std::array::from_fn(|at| pixel[at] / scales[at]);
        let fits = |at: usize| pixel[at].is_multiple_of(scales[at]) && samples[at] <= self.greatest_sample();
        (0..4).all(fits).then_some(samples)
    }

    /// Adds the bytes of `pixel` to `bytes`, unless this format has none.
    pub fn encode(&self, pixel: Pixel, bytes: &mut Vec<u8>) -> Option<()> {
        let (samples @ [r, g, b, a], start) = (self.samples(pixel)?, bytes.len());
        if self.color_type == ColorType::Indexed {
            let fits = |entry: &[u8; 4]| entry.map(u16::from) == samples || (a, entry[3]) == (0, 0);
            bytes.push(self.palette.iter().take(1 << self.bits).position(fits)? as u8);
            return Some(());
        }
        if let Some(clear) = self.clear.as_ref().filter(|_| a == 0) {
            bytes.extend(clear);
            return Some(());
        }
        if !(self.has_color() || (r, g) == (b, b)) || !(self.has_alpha() || pixel[3] == OPAQUE) {
            return None;
        }
        let stored = if self.has_color() { &samples[..] } else { &samples[2..] };
        for sample in &stored[..self.color_type.samples()] {
            bytes.extend(&sample.to_be_bytes()[usize::from(self.bits < 16)..]);
        }
        (self.clear.as_deref() != Some(&bytes[start..])).then_some(())
    }

    /// This format if it holds `pixels` too, or else one with a longer palette, more bits or more channels.
    pub fn holding(&self, pixels: &BTreeSet<Pixel>) -> Self {
        let lacking: Vec<Pixel> =
            pixels.iter().copied().filter(|&pixel| self.encode(pixel, &mut Vec::new()).is_none()).collect();
        if lacking.is_empty() {
            return self.clone();
        }
        let entries = lacking.iter().map(|&pixel| Some(self.samples(pixel)?.map(|sample| sample as u8)));
        if self.color_type == ColorType::Indexed
            && let Some(entries) = entries.collect::<Option<Vec<_>>>()
            && let palette = [&self.palette[..], &entries].concat()
            && let Some(bits) =
                [1, 2, 4, 8].into_iter().find(|&it| it >= self.bits && palette.len() <= 1 << it)
        {
            return Self { bits, palette, ..self.clone() };
        }
        let color = self.has_color() || lacking.iter().any(|&[r, g, b, _]| (r, g) != (b, b));
        let alpha = self.has_alpha()
            || self.clear.is_some()
            || self.palette.iter().any(|entry| entry[3] != u8::MAX)
            || lacking.iter().any(|pixel| pixel[3] != OPAQUE);
        let is_deep = self.bits == 16 || (self.holds_numbers && lacking.iter().any(|pixel| pixel[0] > 255));
        let color_type = match (color, alpha) {
            (false, false) => ColorType::Grayscale,
            (false, true) => ColorType::GrayscaleAlpha,
            (true, false) => ColorType::Rgb,
            (true, true) => ColorType::Rgba,
        };
        Self::plain(color_type, if is_deep { 16 } else { 8 }, self.holds_numbers)
    }
}
