//! A tile as an image file.

use anyhow::Result;
use clap::ValueEnum;
use image::ExtendedColorType;
use image::codecs::webp::WebPEncoder;
use tilewright::{Color, cpu};

use super::pyramid::SIDE;
use super::sheet::Sheet;
use crate::render::encoder::Encoder;
use crate::render::premultiplied;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Format {
    Png,
    Webp,
}

impl Format {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Webp => "webp",
        }
    }

    pub fn encode(self, mut tile: Sheet) -> Result<Vec<u8>> {
        let has_alpha = !tile.is_opaque();
        if has_alpha {
            cpu::unpremultiply(&mut tile.rgba);
        }
        let (mut file, side) = (Vec::new(), SIDE as u32);
        match self {
            Self::Png => {
                let mut encoder = Encoder::with_alpha(&mut file, [side; 2], has_alpha)?;
                encoder.write(&tile.rgba)?;
                encoder.finish()?;
            }
            Self::Webp => WebPEncoder::new_lossless(&mut file).encode(
                &tile.rgba,
                side,
                side,
                ExtendedColorType::Rgba8,
            )?,
        }
        Ok(file)
    }
}

/// Exactly the pixels that were encoded, if this is a tile.
pub fn decode(file: &[u8]) -> Option<Sheet> {
    let image = image::load_from_memory(file).ok()?.into_rgba8();
    let pixels = image.as_chunks().0.iter().flat_map(|&[r, g, b, a]| premultiplied(Color::rgba(r, g, b, a)));
    (image.dimensions() == (SIDE as u32, SIDE as u32))
        .then(|| Sheet { size: [SIDE; 2], rgba: pixels.collect() })
}
