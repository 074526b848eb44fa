//! The picture of an image layer.

use std::sync::Arc;

use glam::{BVec2, DVec2, UVec2, Vec2, Vec4};

use crate::area::Area;
use crate::art::gallery::{Artwork, Gallery};
use crate::art::picture::check_picture_size;
use crate::art::pose::Pose;
use crate::color::{premultiplied, straight};
use crate::plan::quads::{Laid, Owner};
use crate::{ColorSpace, Error, Image};

/// A smaller image is repeated up to this many pixels at once, so that a screen needs few quads.
const LEAST_REPEATED_SIDE: u32 = 128;
/// Past this many copies in view, the image's mean colour is drawn instead.
const MOST_COPIES: u64 = 1 << 16;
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

pub(crate) struct Backdrop {
    pub image: Image,
    pub options: ImageOptions,
    /// Picture 0 is the image, and 1 its mean colour.
    pub gallery: Arc<Gallery>,
    /// Of picture 0, in map pixels.
    size: DVec2,
}

impl Backdrop {
    pub fn new(image: &Image, options: &ImageOptions) -> Result<Self, Error> {
        check_picture_size(image.size())?;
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
        let copies = UVec2::select(options.repeat.into(), (own + LEAST_REPEATED_SIDE - 1) / own, UVec2::ONE);
        let repeated = match copies {
            UVec2::ONE => image.clone(),
            _ => Image::from_fn(own.x * copies.x, own.y * copies.y, |x, y| image.pixel(x % own.x, y % own.y)),
        };
        let mean = options.repeat.contains(&true).then(|| {
            let color = |x, y| premultiplied(image.pixel(x, y), ColorSpace::Gamma);
            let sum: Vec4 = (0..own.y).map(|y| (0..own.x).map(|x| color(x, y)).sum::<Vec4>()).sum();
            Artwork::new(Image::from_fn(1, 1, |_, _| straight(sum / own.element_product() as f32)))
        });
        Ok(Self {
            image: image.clone(),
            options: options.clone(),
            gallery: Arc::new(Gallery::of_artworks(vec![Some(Artwork::new(repeated)), mean])),
            size: DVec2::from(size) * copies.as_dvec2(),
        })
    }

    /// Adds the copies that show in `pixels`.
    pub fn lay(&self, pixels: Area, out: &mut Vec<Laid>) {
        let (position, repeat) = (DVec2::from(self.options.position), BVec2::from(self.options.repeat));
        let [least, .., most] = pixels.corners().map(|corner| (corner - position) / self.size);
        let wanted = Area::around([
            DVec2::select(repeat, least, DVec2::ZERO),
            DVec2::select(repeat, most, DVec2::ONE),
        ]);
        let copies = wanted.intersection(Area::around([least, most]));
        let mut lay = |copies: Area, picture: u32| {
            let [least, .., most] = copies.corners().map(|corner| corner * self.size + position);
            let pose = Pose { center: Vec2::ZERO, half: ((most - least) / 2.0).as_vec2(), turn: Vec2::X };
            out.push(Laid::new(least.midpoint(most), pose, picture, Owner::Image));
        };
        match copies.count() {
            ..=MOST_COPIES => copies.points().for_each(|(x, y)| lay(Area::new(x, y, 1, 1), 0)),
            _ => lay(copies, 1),
        }
    }
}
