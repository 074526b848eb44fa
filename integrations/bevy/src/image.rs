//! From Bevy's images to ours.

use bevy::image::Image;
use tilewright::Error;

/// Copies a Bevy image, to make a tileset, a terrain or a [batched sprite](crate::TilemapSprites) of it.
///
/// # Errors
/// If its pixels are no longer in RAM, or it is compressed or has more than 8 bits to a channel.
pub fn to_tilewright_image(image: &Image) -> Result<tilewright::Image, Error> {
    let copy = image.clone().try_into_dynamic();
    let pixels =
        copy.map_err(|cause| Error::Invalid(format!("the image cannot be read: {cause}")))?.into_rgba8();
    tilewright::Image::from_rgba(pixels.width(), pixels.height(), pixels.into_raw())
}
