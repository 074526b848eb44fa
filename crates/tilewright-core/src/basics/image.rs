//! Art as the user supplies it.

use std::sync::Arc;

use crate::{Color, Error};

/// A picture in sRGB with straight alpha. Clones share their pixels.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    size: [u32; 2],
    rgba: Arc<Vec<u8>>,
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
        Ok(Self { size: [width, height], rgba: Arc::new(rgba) })
    }

    /// Asks `pixel` for the colour at each x and y.
    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> Color) -> Self {
        let points = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let rgba = points.map(|(x, y)| pixel(x, y)).flat_map(|Color { r, g, b, a }| [r, g, b, a]).collect();
        Self { size: [width, height], rgba: Arc::new(rgba) }
    }

    /// The width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The bytes, as [`from_rgba`](Self::from_rgba) takes them.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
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
        let [r, g, b, a] = self.rgba.as_chunks().0[y as usize * self.size[0] as usize + x as usize];
        Color { r, g, b, a }
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}x{})", self.size[0], self.size[1])
    }
}
