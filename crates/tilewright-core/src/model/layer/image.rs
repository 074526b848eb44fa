//! The image of an image layer.

use std::sync::Arc;

use glam::{DVec2, UVec2, Vec4};

use crate::basics::color::{premultiplied, straight};
use crate::model::art::image_table::{ImageTable, SourceImage};
use crate::model::art::mipped_image::check_image_size;
use crate::{ColorSpace, Error, Image};

/// A smaller image is repeated up to this many pixels at once, so that a screen needs few quads.
const MIN_REPEATED_SIDE: u32 = 128;
/// In map pixels, the least and most that an image may be scaled to.
const SIDES: std::ops::RangeInclusive<f64> = 1e-3..=1e9;
const FARTHEST: f64 = 1e12;

/// How an image layer's image is placed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ImageOptions {
    pub(crate) position: [f64; 2],
    pub(crate) size: Option<[f64; 2]>,
    pub(crate) repeat: [bool; 2],
}

impl ImageOptions {
    /// Where its top left corner lies. The map's origin and the layer's offset add to it.
    #[must_use]
    pub fn position(mut self, position: [f64; 2]) -> Self {
        self.position = position;
        self
    }

    /// Stretches it to this many map pixels.
    #[must_use]
    pub fn size(mut self, size: [f64; 2]) -> Self {
        self.size = Some(size);
        self
    }

    /// Whether it repeats without end along x, and along y.
    #[must_use]
    pub fn repeat(mut self, repeat: [bool; 2]) -> Self {
        self.repeat = repeat;
        self
    }
}

pub(crate) struct LayerImage {
    pub image: Image,
    pub options: ImageOptions,
    /// Number 0 is the image, and 1 its mean colour.
    pub image_table: Arc<ImageTable>,
    /// The size of image 0 in map pixels.
    pub size: DVec2,
}

impl LayerImage {
    pub fn new(image: &Image, options: &ImageOptions) -> Result<Self, Error> {
        check_image_size(image.size())?;
        let own = UVec2::from(image.size());
        let size = options.size.unwrap_or(own.as_dvec2().into());
        if !(size.iter().all(|side| SIDES.contains(side))
            && options.position.iter().all(|at| at.abs() < FARTHEST))
        {
            return Err(Error::Invalid(format!(
                "an image cannot be {size:?} pixels at {:?}",
                options.position
            )));
        }
        let copies = UVec2::select(options.repeat.into(), (own + MIN_REPEATED_SIDE - 1) / own, UVec2::ONE);
        let repeated = match copies {
            UVec2::ONE => image.clone(),
            _ => Image::from_fn(own.x * copies.x, own.y * copies.y, |x, y| image.pixel(x % own.x, y % own.y)),
        };
        let mean = options.repeat.contains(&true).then(|| {
            let color = |x, y| premultiplied(image.pixel(x, y), ColorSpace::Gamma);
            let sum: Vec4 = (0..own.y).map(|y| (0..own.x).map(|x| color(x, y)).sum::<Vec4>()).sum();
            SourceImage::new(Image::from_fn(1, 1, |_, _| straight(sum / own.element_product() as f32)))
        });
        Ok(Self {
            image: image.clone(),
            options: options.clone(),
            image_table: Arc::new(ImageTable::of_images(vec![Some(SourceImage::new(repeated)), mean])),
            size: DVec2::from(size) * copies.as_dvec2(),
        })
    }
}
