//! A tile as an image file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;
use image::ExtendedColorType;
use image::codecs::webp::WebPEncoder;
use tilewright::{Color, cpu};

use super::pixmap::Pixmap;
use super::pyramid::TILE_SIZE;
use crate::shared::draw::premultiplied;
use crate::shared::png_encoder::Encoder;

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

    pub fn encode(self, mut tile: Pixmap) -> Result<Vec<u8>> {
        let has_alpha = !tile.is_opaque();
        if has_alpha {
            cpu::unpremultiply(&mut tile.rgba);
        }
        let (mut file, side) = (Vec::new(), TILE_SIZE as u32);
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

/// Whether the file is empty, or starts as a PNG or WebP and ends too soon, as after a power cut or a broken copy.
pub fn is_truncated(path: &Path) -> io::Result<bool> {
    let (mut file, mut start, mut end) = (File::open(path)?, Vec::new(), [0; 8]);
    (&file).take(8).read_to_end(&mut start)?;
    Ok(match start[..] {
        [0x89, b'P', b'N', b'G', _, _, _, _] => {
            file.seek(SeekFrom::End(-8))?;
            file.read_exact(&mut end)?;
            !end.starts_with(b"IEND")
        }
        [b'R', b'I', b'F', b'F', a, b, c, d] => {
            file.metadata()?.len() < 8 + u64::from(u32::from_le_bytes([a, b, c, d]))
        }
        _ => start.len() < 8,
    })
}

/// Exactly the pixels that were encoded, if this is a tile.
pub fn decode(file: &[u8]) -> Option<Pixmap> {
    let image = image::load_from_memory(file).ok()?.into_rgba8();
    let pixels = image.as_chunks().0.iter().flat_map(|&[r, g, b, a]| premultiplied(Color::rgba(r, g, b, a)));
    (image.dimensions() == (TILE_SIZE as u32, TILE_SIZE as u32))
        .then(|| Pixmap { size: [TILE_SIZE; 2], rgba: pixels.collect() })
}
