//! Colours and images.

use std::fmt::Debug;
use std::hash::Hash;
use std::str::FromStr;

use tilewright::{Blend, Color, ColorSpace, Error, Image};

use crate::AutoTraits;

fn color() {
    implements!(Color: Copy + Debug + Default + Eq + Hash + AutoTraits);
    implements!(Color: FromStr<Err = Error>);
    let _ = |r: u8, g: u8, b: u8, a: u8| Color { r, g, b, a };
    let _: Color = Color::TRANSPARENT;
    let _: Color = Color::WHITE;

    const fn rgb(r: u8, g: u8, b: u8) -> Color {
        Color::rgb(r, g, b)
    }
    const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Color {
        Color::rgba(r, g, b, a)
    }
}

fn color_space() {
    implements!(ColorSpace: Copy + Debug + Eq + Hash + AutoTraits);
    let _ = [ColorSpace::Gamma, ColorSpace::Linear];
}

fn blend() {
    implements!(Blend: Copy + Debug + Default + Eq + Hash + AutoTraits);
    let _ = [
        Blend::Normal,
        Blend::Add,
        Blend::Multiply,
        Blend::Screen,
        Blend::Overlay,
        Blend::Darken,
        Blend::Lighten,
        Blend::ColorDodge,
        Blend::ColorBurn,
        Blend::HardLight,
        Blend::SoftLight,
        Blend::Difference,
        Blend::Exclusion,
    ];
}

fn image() {
    implements!(Image: Clone + Debug + Eq + AutoTraits);
    let _: fn(u32, u32, Vec<u8>) -> Result<Image, Error> = Image::from_rgba;
    let _: fn(&Image) -> [u32; 2] = Image::size;
    let _: fn(&Image) -> &[u8] = Image::rgba;
    let _: fn(&Image, [u32; 2], [u32; 2]) -> Result<Image, Error> = Image::part;

    fn from_fn(width: u32, height: u32, pixel: impl FnMut(u32, u32) -> Color) -> Image {
        Image::from_fn(width, height, pixel)
    }
}
