//! Colours, and the two spaces in which they are blended.

use std::str::FromStr;

use glam::Vec4;

use crate::Error;

/// An sRGB colour with straight (not premultiplied) alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Opacity: 0 is clear.
    pub a: u8,
}

impl Color {
    /// No colour at all.
    pub const TRANSPARENT: Self = Self::rgba(0, 0, 0, 0);
    /// Opaque white, which as a tint changes nothing.
    pub const WHITE: Self = Self::rgb(255, 255, 255);

    /// An opaque colour.
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self::rgba(r, g, b, 255)
    }

    /// A colour with an opacity.
    pub const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }
}

/// Reads `#RRGGBB` or `#RRGGBBAA`. The `#` may be left out.
impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let digits = text.trim();
        let digits = digits.strip_prefix('#').unwrap_or(digits);
        let number = digits.chars().try_fold(0u32, |sum, digit| Some(sum << 4 | digit.to_digit(16)?));
        match (number.map(u32::to_be_bytes), digits.len()) {
            (Some([_, r, g, b]), 6) => Ok(Self::rgb(r, g, b)),
            (Some([r, g, b, a]), 8) => Ok(Self::rgba(r, g, b, a)),
            _ => Err(Error::Invalid(format!("\"{text}\" is not a colour: write #RRGGBB or #RRGGBBAA"))),
        }
    }
}

/// The values in which colours are blended and averaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColorSpace {
    /// The sRGB values that image files store, as tile editors blend them.
    Gamma,
    /// Linear light.
    Linear,
}

/// `color` in `space`, with its channels multiplied by its alpha.
#[inline]
pub fn premultiplied(color: Color, space: ColorSpace) -> Vec4 {
    let mut rgb = Vec4::new(color.r.into(), color.g.into(), color.b.into(), 255.0) / 255.0;
    if space == ColorSpace::Linear {
        rgb = rgb.truncate().map(linear_from_gamma).extend(1.0);
    }
    rgb * (f32::from(color.a) / 255.0)
}

/// The inverse of [`premultiplied`] in gamma.
pub(crate) fn straight(color: Vec4) -> Color {
    let [r, g, b, a] = texel((color / color.w.max(f32::MIN_POSITIVE)).with_w(color.w), ColorSpace::Gamma);
    Color { r, g, b, a }
}

/// The bytes that a texture holds for a premultiplied colour. Linear light is stored on the sRGB curve,
/// because eight linear bits would band in the dark.
#[inline]
pub fn texel(mut color: Vec4, space: ColorSpace) -> [u8; 4] {
    if space == ColorSpace::Linear {
        color = color.truncate().map(gamma_from_linear).extend(color.w);
    }
    (color * 255.0 + 0.5).to_array().map(|channel| channel as u8)
}

/// The inverse of [`texel`].
#[inline]
pub fn color_of_texel(texel: [u8; 4], space: ColorSpace) -> Vec4 {
    let color = Vec4::from_array(texel.map(f32::from)) / 255.0;
    if space == ColorSpace::Linear { color.truncate().map(linear_from_gamma).extend(color.w) } else { color }
}

fn linear_from_gamma(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

fn gamma_from_linear(value: f32) -> f32 {
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_parse_with_and_without_alpha() {
        assert_eq!("#60a048".parse(), Ok(Color::rgb(0x60, 0xa0, 0x48)));
        assert_eq!(" 60A04880".parse(), Ok(Color::rgba(0x60, 0xa0, 0x48, 0x80)));
        for bad in ["", "#fff", "#+0a048", "green!", "#60a0488", "#ééé"] {
            assert!(bad.parse::<Color>().is_err(), "{bad}");
        }
    }

    #[test]
    fn opaque_colours_survive_both_spaces() {
        for space in [ColorSpace::Gamma, ColorSpace::Linear] {
            for v in 0..=255 {
                assert_eq!(texel(premultiplied(Color::rgb(v, 0, 255), space), space), [v, 0, 255, 255]);
            }
        }
    }
}
