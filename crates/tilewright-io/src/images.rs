//! The art that a map names, each file decoded once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader};
use tilewright_core::Image;

use crate::files::{self, File, Stream};
use crate::{LoadError, limits};

/// Enough to convert 16 bits to 8, or to hold the image beside the premultiplied copy with mipmaps that is drawn.
const BYTES_TO_A_PIXEL: u64 = 12;

#[derive(Default)]
pub(crate) struct Images {
    decoded: HashMap<PathBuf, Image>,
    pixels: u64,
}

impl Images {
    pub fn known(&self, path: &Path) -> Option<Image> {
        self.decoded.get(path).cloned()
    }

    pub fn remember(&mut self, path: &Path, image: &Image) {
        self.decoded.insert(path.into(), image.clone());
    }

    pub fn get(&mut self, file: &File) -> Result<Image, LoadError> {
        if let Some(image) = self.known(&file.path) {
            return Ok(image);
        }
        let image = self.decode(file.stream(limits::FILE_BYTES)?, &file.path)?;
        self.remember(&file.path, &image);
        Ok(image)
    }

    /// Decodes `bytes`, which come from the file at `path`.
    pub fn decode(&mut self, mut bytes: impl Stream, path: &Path) -> Result<Image, LoadError> {
        let undecodable = |error: ImageError| {
            LoadError::new(path, format!("the image cannot be decoded: {error}"))
                .hint("art is a PNG, BMP, GIF, JPEG or WebP file")
        };
        // One type of reader, or each would get its own copy of every decoder.
        let reader = ImageReader::new(&mut bytes as &mut dyn Stream).with_guessed_format();
        let reader = reader.map_err(|error| files::unreadable(path, &error))?;
        let decoder = reader.into_decoder().map_err(undecodable)?;
        let (width, height) = decoder.dimensions();
        self.make_room(width, height).map_err(|cause| LoadError::new(path, cause))?;
        let rgba = DynamicImage::from_decoder(decoder).map_err(undecodable)?.into_rgba8();
        Image::from_rgba(width, height, rgba.into_raw()).map_err(|error| LoadError::new(path, error))
    }

    pub fn make_room(&mut self, width: u32, height: u32) -> Result<(), String> {
        let pixels = u64::from(width) * u64::from(height);
        if pixels > limits::IMAGE_PIXELS {
            let most = limits::IMAGE_PIXELS;
            return Err(format!("the image is {width}x{height}, and {most} pixels is the most"));
        }
        self.pixels += pixels;
        if self.pixels > limits::ALL_IMAGE_PIXELS {
            let (all, most) = (self.pixels, limits::ALL_IMAGE_PIXELS);
            return Err(format!("with this one the map's images have {all} pixels, and {most} is the most"));
        }
        if !can_allocate(BYTES_TO_A_PIXEL * pixels) {
            return Err(format!("the image is {width}x{height}, and there is not enough memory for it"));
        }
        Ok(())
    }
}

/// A header of a few bytes can declare a gigabyte, and an allocation that fails would end the process.
fn can_allocate(bytes: u64) -> bool {
    let mut trial = Vec::<u8>::new();
    let reserved = trial.try_reserve_exact(bytes.try_into().unwrap_or(usize::MAX));
    // An allocation that is never used would be optimised away.
    std::hint::black_box(&trial);
    reserved.is_ok()
}
