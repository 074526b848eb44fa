//! Art as the user supplies it.

use std::io::{self, BufRead};
use std::sync::Arc;

use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::interner::Interner;
use super::stamp::Stamp;
use crate::{Color, Error};

/// The pixels of every living image, by its size and their hash.
static PIXELS: Interner<([u32; 2], u128), Pixels> = Interner::new();
/// The same pixels, by their size and the hash of a file that was decoded to them.
static DECODED: Interner<([u32; 2], u128), Pixels> = Interner::new();

/// A picture in sRGB with straight alpha. Clones share their pixels, and so do equal images, however they were made.
#[derive(Clone)]
pub struct Image {
    size: [u32; 2],
    pixels: Arc<Pixels>,
}

struct Pixels {
    stamp: Stamp,
    rgba: Vec<u8>,
}

impl Image {
    /// Takes four bytes to a pixel (red, green, blue, alpha), in reading order.
    ///
    /// # Errors
    /// If the number of bytes does not fit the size.
    pub fn from_rgba(width: u32, height: u32, rgba: Vec<u8>) -> Result<Self, Error> {
        let expected = u128::from(width) * u128::from(height) * 4;
        if rgba.len() as u128 != expected {
            let given = rgba.len();
            return Err(Error::Invalid(format!(
                "a {width}x{height} image has {expected} bytes, not {given}"
            )));
        }
        Ok(Self::shared([width, height], rgba))
    }

    /// Asks `pixel` for the colour at each x and y.
    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> Color) -> Self {
        let points = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let rgba = points.map(|(x, y)| pixel(x, y)).flat_map(|Color { r, g, b, a }| [r, g, b, a]).collect();
        Self::shared([width, height], rgba)
    }

    fn shared(size: [u32; 2], rgba: Vec<u8>) -> Self {
        let own = Arc::new(Pixels { stamp: Stamp::fresh(), rgba });
        let known = PIXELS.get_or_make((size, xxh3_128(&own.rgba)), || own.clone());
        // Two images can be made to have one hash, so the bytes decide.
        Self { size, pixels: if known.stamp != own.stamp && known.rgba == own.rgba { known } else { own } }
    }

    /// An id that only equal images have, and that they keep while any of them lives.
    pub(crate) fn stamp(&self) -> Stamp {
        self.pixels.stamp
    }

    /// The width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The bytes, as [`from_rgba`](Self::from_rgba) takes them.
    pub fn rgba(&self) -> &[u8] {
        &self.pixels.rgba
    }

    /// A copy of the rectangle of this `size` whose top left pixel is `corner`, such as a frame of a sprite sheet.
    ///
    /// # Errors
    /// If the rectangle reaches outside the image.
    pub fn part(&self, corner: [u32; 2], size: [u32; 2]) -> Result<Self, Error> {
        let ([x, y], [width, height]) = (corner, size);
        if (0..2).any(|axis| corner[axis].checked_add(size[axis]).is_none_or(|end| end > self.size[axis])) {
            let [whole_width, whole_height] = self.size;
            return Err(Error::Invalid(format!(
                "{width}x{height} pixels at {x},{y} reach outside a {whole_width}x{whole_height} image"
            )));
        }
        if size == self.size {
            return Ok(self.clone());
        }
        Ok(Self::from_fn(width, height, |right, down| self.pixel(x + right, y + down)))
    }

    #[inline]
    pub(crate) fn pixel(&self, x: u32, y: u32) -> Color {
        let [r, g, b, a] = self.pixels.rgba.as_chunks().0[y as usize * self.size[0] as usize + x as usize];
        Color { r, g, b, a }
    }
}

/// The hash of an image's file. It finds the pixels of a file with the same bytes, so a copy is never decoded beside them.
pub struct EncodedImage(u128);

impl EncodedImage {
    /// Reads `bytes` to their end.
    pub fn hash(mut bytes: impl BufRead) -> io::Result<Self> {
        let mut hasher = Xxh3::new();
        loop {
            let chunk = bytes.fill_buf()?;
            if chunk.is_empty() {
                return Ok(Self(hasher.digest128()));
            }
            hasher.update(chunk);
            let length = chunk.len();
            bytes.consume(length);
        }
    }

    /// The image of this `size` that the same bytes gave before, if it lives, or else the one from `decode`.
    pub fn decode_once<E>(
        self,
        size: [u32; 2],
        decode: impl FnOnce() -> Result<Image, E>,
    ) -> Result<Image, E> {
        if let Some(pixels) = DECODED.get(&(size, self.0)) {
            return Ok(Image { size, pixels });
        }
        decode().inspect(|image| _ = DECODED.get_or_make((image.size, self.0), || image.pixels.clone()))
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.stamp() == other.stamp() || (self.size == other.size && self.rgba() == other.rgba())
    }
}

impl Eq for Image {}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}x{})", self.size[0], self.size[1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_images_share_pixels_and_equal_files_are_decoded_once_while_theirs_live() {
        let mut decodes = 0;
        let mut load = |file: &[u8]| {
            let decode = || {
                decodes += 1;
                Image::from_rgba(1, 1, vec![9, 8, 7, 6])
            };
            EncodedImage::hash(file).unwrap().decode_once([1, 1], decode).unwrap()
        };
        let images = [b"one", b"one", b"two"].map(|file| load(file));
        assert!(images.iter().all(|image| std::ptr::eq(image.rgba(), images[0].rgba())));
        drop(images);
        load(b"one");
        assert_eq!(decodes, 3);
    }
}
