//! Between Bevy's images and ours.

use std::hash::BuildHasher;

use bevy::asset::RenderAssetUsages;
use bevy::asset::uuid::Uuid;
use bevy::image::ImageSampler;
use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use tilewright::{Error, Flip, Property, Tile};

use crate::Tilemap;

/// The first half of the id of each image made here. The second is the hash of its pixels.
const NAMESPACE: u64 = u64::from_be_bytes(*b"tilewrig");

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

/// Equal pictures share one image, which stays in `images`.
impl Tilemap {
    /// A tile as a Bevy sprite, with its flips. There is none if the tile is not this map's.
    pub fn tile_sprite(&self, tile: Tile, images: &mut Assets<Image>) -> Option<Sprite> {
        let (tileset, index) = self.tile_source(tile)?;
        let image = tileset.tile_image(index)?;
        let image = if tile.flip().contains(Flip::DIAGONAL) { transposed(&image) } else { image };
        let [flip_x, flip_y] = [Flip::HORIZONTAL, Flip::VERTICAL].map(|flip| tile.flip().contains(flip));
        Some(Sprite { flip_x, flip_y, ..sprite(&image, images)? })
    }

    /// A [`Property::Tile`] as a Bevy sprite: an LDtk field, or an entity's `__tile`. Other properties give none.
    pub fn property_sprite(&self, property: &Property, images: &mut Assets<Image>) -> Option<Sprite> {
        let Property::Tile { tileset, origin, size } = property else { return None };
        let sheet = self.tilesets().iter().find(|it| it.name() == tileset)?.image()?;
        sprite(&sheet.part(*origin, *size).ok()?, images)
    }
}

fn sprite(image: &tilewright::Image, images: &mut Assets<Image>) -> Option<Sprite> {
    let [width, height] = image.size();
    let handle = Handle::from(Uuid::from_u64_pair(NAMESPACE, FixedHasher.hash_one((width, image.rgba()))));
    if !images.contains(&handle) {
        let (size, format) =
            (Extent3d { width, height, depth_or_array_layers: 1 }, TextureFormat::Rgba8UnormSrgb);
        let image =
            Image::new(size, TextureDimension::D2, image.rgba().into(), format, RenderAssetUsages::all());
        images.insert(&handle, Image { sampler: ImageSampler::nearest(), ..image }).ok()?;
    }
    Some(Sprite::from_image(handle))
}

fn transposed(image: &tilewright::Image) -> tilewright::Image {
    let ([width, height], pixels) = (image.size(), image.rgba().as_chunks().0);
    tilewright::Image::from_fn(height, width, |x, y| {
        let [r, g, b, a] = pixels[x as usize * width as usize + y as usize];
        tilewright::Color { r, g, b, a }
    })
}

pub(crate) fn to_bevy_color(tilewright::Color { r, g, b, a }: tilewright::Color) -> Color {
    Color::srgba_u8(r, g, b, a)
}

pub(crate) fn to_map_color(color: Color) -> tilewright::Color {
    let [r, g, b, a] = color.to_srgba().to_u8_array();
    tilewright::Color { r, g, b, a }
}
