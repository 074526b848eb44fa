//! One isometric tile as a seamless texture.

use glam::UVec2;

use crate::model::art::part_shape::PartShape;
use crate::{Color, Image};

/// If `image` is one diamond on a transparent background, a copy with its neighbours drawn into the corners.
///
/// A texture repeats by whole boxes, while every other diamond lies half a box off, over those corners.
pub(super) fn tiled(image: &Image, shape: PartShape) -> Option<Image> {
    let [width, height] = image.size();
    if !shape.diamond || shape.size != UVec2::new(width, height) {
        return None;
    }
    // A diamond that is drawn by hand strays a little past its edges.
    let is_far_out = |&at: &UVec2| (shape.within(at) - 0.5).abs().max_element() > 0.65;
    let mut corners = (0..height).flat_map(|y| (0..width).map(move |x| UVec2::new(x, y))).filter(is_far_out);
    let is_clear = |at: UVec2| image.pixel(at.x, at.y).a == 0;
    (corners.next().is_some_and(is_clear) && corners.all(is_clear)).then(|| {
        Image::from_fn(width, height, |x, y| {
            let (own, other) =
                (image.pixel(x, y), image.pixel((x + width / 2) % width, (y + height / 2) % height));
            Color { a: own.a.saturating_add(other.a), ..if own.a >= other.a { own } else { other } }
        })
    })
}
