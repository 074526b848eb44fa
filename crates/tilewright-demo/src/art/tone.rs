//! Amounts of paint, for working out how art looks from afar.

use tilewright::Color;

use super::canvas::Canvas;
use crate::CELL;

/// Premultiplied RGBA, in which an alpha of 1 is enough paint to hide one cell.
#[derive(Clone, Copy, Default)]
pub struct Tone([f32; 4]);

impl Tone {
    pub fn of_color(Color { r, g, b, a }: Color) -> Self {
        Self([r, g, b, u8::MAX].map(|channel| f32::from(channel) / 255.0)).times(f32::from(a) / 255.0)
    }

    pub(super) fn of_canvas(canvas: &Canvas) -> Self {
        let pixels = (0..canvas.height).flat_map(|y| (0..canvas.width).map(move |x| canvas.get(x, y)));
        pixels.map(Self::of_color).sum::<Self>().times(1.0 / (CELL * CELL) as f32)
    }

    pub fn times(self, factor: f32) -> Self {
        Self(self.0.map(|channel| channel * factor))
    }

    pub fn plus(self, other: Self) -> Self {
        Self(std::array::from_fn(|channel| self.0[channel] + other.0[channel]))
    }

    pub fn over(self, below: Self) -> Self {
        self.plus(below.times(1.0 - self.0[3]))
    }

    /// What shows of this much paint in scattered blots, which hide each other the more there are.
    pub fn scattered(self) -> Self {
        let amount = self.0[3];
        self.times(1.0 / (1.0 + 0.4 * amount + 0.3 * amount * amount))
    }

    /// The nearest of few enough colours that each can have a tile. The fainter it is, the less its hue matters.
    pub fn rounded(self) -> Color {
        let round = |value: f32, to: f32| ((255.0 * value / to).round() * to) as u8;
        let [r, g, b, a] = self.0;
        let hue = |channel: f32| {
            round(
                channel / a,
                if a < 0.15 {
                    32.0
                } else if a < 0.4 {
                    16.0
                } else {
                    8.0
                },
            )
        };
        match round(a, 8.0) {
            0 => Color::TRANSPARENT,
            alpha => Color::rgba(hue(r), hue(g), hue(b), alpha),
        }
    }
}

impl std::iter::Sum for Tone {
    fn sum<I: Iterator<Item = Self>>(tones: I) -> Self {
        tones.fold(Self::default(), Self::plus)
    }
}
