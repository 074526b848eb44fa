//! A small picture to paint on.

use tilewright::{Color, Image};

/// An opaque colour from `0xRRGGBB`.
pub const fn rgb(hex: u32) -> Color {
    veil(hex, 255)
}

/// A colour that lets the ground show through, and so suits any ground.
pub const fn veil(hex: u32, alpha: u8) -> Color {
    Color::rgba((hex >> 16) as u8, (hex >> 8) as u8, hex as u8, alpha)
}

/// Cool rather than black, as the sky lights what the sun does not.
pub const SHADOW: Color = veil(0x14284a, 72);

/// The colour of `ramp`, which runs from dark to bright, for `light` from 0 to 1.
pub fn shade(ramp: &[u32], light: f32) -> Color {
    rgb(ramp[((light * ramp.len() as f32) as usize).min(ramp.len() - 1)])
}

/// How much of the sun, high on the left, falls on a ball at this offset from its middle, in radii.
pub fn sunlight(x: f32, y: f32) -> f32 {
    let z = (1.0 - x * x - y * y).max(0.0).sqrt();
    -0.48 * x - 0.68 * y + 0.55 * z
}

/// Reads outside it are clear, and writes outside it are dropped.
#[derive(Clone, PartialEq, Eq)]
pub struct Canvas {
    pub width: i32,
    pub height: i32,
    pixels: Vec<Color>,
}

impl Canvas {
    pub fn new(width: i32, height: i32) -> Self {
        Self { width, height, pixels: vec![Color::TRANSPARENT; (width * height) as usize] }
    }

    fn index(&self, x: i32, y: i32) -> Option<usize> {
        ((0..self.width).contains(&x) && (0..self.height).contains(&y)).then(|| (y * self.width + x) as usize)
    }

    pub fn get(&self, x: i32, y: i32) -> Color {
        self.index(x, y).map_or(Color::TRANSPARENT, |index| self.pixels[index])
    }

    pub fn set(&mut self, x: i32, y: i32, color: Color) {
        if let Some(index) = self.index(x, y) {
            self.pixels[index] = color;
        }
    }

    /// Sets each pixel for which `brush` has a colour.
    pub fn paint(&mut self, mut brush: impl FnMut(i32, i32) -> Option<Color>) {
        for y in 0..self.height {
            for x in 0..self.width {
                if let Some(color) = brush(x, y) {
                    self.set(x, y, color);
                }
            }
        }
    }

    pub fn rectangle(&mut self, [left, top]: [i32; 2], [width, height]: [i32; 2], color: Color) {
        for y in top..top + height {
            (left..left + width).for_each(|x| self.set(x, y, color));
        }
    }

    /// Fills an ellipse. `brush` gets each pixel's offset from the middle, in radii.
    pub fn ellipse(&mut self, middle: [f32; 2], radii: [f32; 2], mut brush: impl FnMut(f32, f32) -> Color) {
        self.paint(|x, y| {
            let (x, y) = ((x as f32 + 0.5 - middle[0]) / radii[0], (y as f32 + 0.5 - middle[1]) / radii[1]);
            (x * x + y * y <= 1.0).then(|| brush(x, y))
        });
    }

    /// Draws `rows` of text, in which a digit is an index into `colors` and anything else is skipped.
    pub fn stamp(&mut self, [left, top]: [i32; 2], rows: &[&str], colors: &[Color]) {
        for (row, y) in rows.iter().zip(top..) {
            for (mark, x) in row.chars().zip(left..) {
                if let Some(index) = mark.to_digit(10) {
                    self.set(x, y, colors[index as usize]);
                }
            }
        }
    }

    /// Copies the pixels of `other` that are not clear.
    pub fn overlay(&mut self, other: &Self) {
        self.paint(|x, y| Some(other.get(x, y)).filter(|pixel| pixel.a > 0));
    }

    /// Surrounds everything opaque with a line.
    pub fn outline(&mut self, color: Color) {
        let before = self.clone();
        let solid = |x, y| before.get(x, y).a == 255;
        self.paint(|x, y| {
            let touches = solid(x - 1, y) || solid(x + 1, y) || solid(x, y - 1) || solid(x, y + 1);
            (touches && !solid(x, y)).then_some(color)
        });
    }

    pub fn image(&self) -> Image {
        Image::from_fn(self.width as u32, self.height as u32, |x, y| self.get(x as i32, y as i32))
    }
}
