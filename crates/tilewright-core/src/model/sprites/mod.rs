//! Sprites: their images, and a list of them for each layer.

mod list;
mod sprite;

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use glam::{UVec2, Vec2};
use rustc_hash::FxHashMap;
use slab::Slab;

use self::list::List;
pub use self::sprite::Sprite;
use crate::model::art::animation::Animation;
use crate::model::art::image_table::{ImageTable, SourceImage};
use crate::model::art::mipped_image::check_image_size;
use crate::{Error, Image, LayerId, Map, Material, Playback, Tile};

/// An image or animation in a [`Sprites`], and in its clones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpriteImage {
    index: u32,
    /// A generation number, which tells it from earlier images at this index and from those of another `Sprites`.
    serial: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    /// Its number in the image table.
    pub image: u32,
    pub size: Vec2,
}

#[derive(Clone)]
pub(crate) struct Entry {
    serial: u32,
    pub first: Frame,
    pub animation: Option<Arc<(Animation<Frame>, Playback)>>,
}

#[derive(Clone, Default)]
pub(crate) struct Images {
    entries: Slab<Entry>,
    sources: Slab<Arc<SourceImage>>,
    image_table: OnceLock<Arc<ImageTable>>,
    /// The greatest width and height that any image has had.
    largest: UVec2,
}

/// Things that move freely over a map: their images, and the sprites that go with each layer.
///
/// A layer's sprites are drawn over it in the order given, or if it is [sorted](crate::Layer::y_sorted), by y
/// among its tiles. They scroll and hide with their layer, and take nothing else from it. For sprites under the
/// lowest layer, or sorted only among themselves, add an empty layer.
///
/// Keep the lists from frame to frame, or [clear](Self::clear) and fill them again: it costs the same.
#[derive(Clone, Default)]
pub struct Sprites {
    pub(crate) images: Arc<Images>,
    /// A list stays when it is emptied, so that far views do not regroup the layers as sprites come and go.
    lists: Vec<Option<List>>,
    pub(crate) materials: FxHashMap<LayerId, Material>,
}

impl Sprites {
    /// No images and no sprites.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an image for sprites to show. [`Image::part`] cuts one from a sheet.
    ///
    /// # Errors
    /// If a side is not from 1 to 16,384 pixels.
    pub fn add_image(&mut self, image: &Image) -> Result<SpriteImage, Error> {
        self.add_animation([(image.clone(), Duration::ZERO)])
    }

    /// Adds a loop of frames: each an image and how long it shows.
    ///
    /// # Errors
    /// As [`add_image`](Self::add_image), and if there is no frame.
    pub fn add_animation(
        &mut self,
        frames: impl IntoIterator<Item = (Image, Duration)>,
    ) -> Result<SpriteImage, Error> {
        static NEXT_SERIAL: AtomicU32 = AtomicU32::new(0);
        let frames: Vec<_> = frames.into_iter().collect();
        if frames.is_empty() {
            return Err(Error::Invalid("an animation needs at least one frame".into()));
        }
        frames.iter().try_for_each(|(image, _)| check_image_size(image.size()))?;
        let images = self.images_mut();
        images.largest = frames.iter().map(|(image, _)| image.size().into()).fold(images.largest, UVec2::max);
        let animation = Animation::new(frames).map(|image| Frame {
            size: UVec2::from(image.size()).as_vec2(),
            image: images.sources.insert(SourceImage::new(image)) as u32,
        });
        let serial = NEXT_SERIAL.fetch_add(1, Ordering::Relaxed);
        let first = *animation.first();
        let animation = Some(animation).filter(|animation| animation.frames().len() > 1);
        let animation = animation.map(|animation| Arc::new((animation, Playback::default())));
        let index = images.entries.insert(Entry { serial, first, animation }) as u32;
        Ok(SpriteImage { index, serial })
    }

    /// Adds one of a map's tiles, with its animation and without its flips.
    ///
    /// # Errors
    /// If the map has no such tile.
    pub fn add_tile(&mut self, map: &Map, tile: Tile) -> Result<SpriteImage, Error> {
        let (tileset, index) =
            map.tile_source(tile).ok_or(Error::Invalid("the tile is of another map".into()))?;
        let still = vec![(index, Duration::ZERO)];
        let frames = tileset.options().animations.get(&index).unwrap_or(&still);
        self.add_animation(
            frames.iter().filter_map(|&(frame, duration)| Some((tileset.tile_image(frame)?, duration))),
        )
    }

    /// Sets how an animation plays. Its times count from each sprite's own [start](Sprite::with_started).
    pub fn set_playback(&mut self, image: SpriteImage, playback: Playback) {
        if self.images.entry(image).is_some()
            && let Some(animation) =
                &mut Arc::make_mut(&mut self.images).entries[image.index as usize].animation
        {
            Arc::make_mut(animation).1 = playback;
        }
    }

    /// The material of the sprites that go with a layer.
    pub fn material(&self, id: LayerId) -> Option<&Material> {
        self.materials.get(&id)
    }

    /// Sets a layer's sprites' [material](Self::material), or with `None` takes it away.
    pub fn set_material(&mut self, id: LayerId, material: impl Into<Option<Material>>) {
        match material.into() {
            Some(material) => self.materials.insert(id, material),
            None => self.materials.remove(&id),
        };
    }

    /// Frees an image, if it is still there. Sprites that show it are no longer drawn.
    pub fn remove_image(&mut self, image: SpriteImage) {
        if self.images.entry(image).is_none() {
            return;
        }
        let images = self.images_mut();
        let Entry { first, animation, .. } = images.entries.remove(image.index as usize);
        for frame in [&first].into_iter().chain(animation.iter().flat_map(|it| it.0.frames().skip(1))) {
            images.sources.remove(frame.image as usize);
        }
    }

    /// The sprites that go with a layer.
    pub fn layer(&self, id: LayerId) -> &[Sprite] {
        self.list(id).unwrap_or_default()
    }

    /// The sprites that go with a layer, to change.
    pub fn layer_mut(&mut self, id: LayerId) -> &mut Vec<Sprite> {
        if self.lists.len() <= id.0 {
            self.lists.resize(id.0 + 1, None);
        }
        self.lists[id.0].get_or_insert_default().sprites_mut()
    }

    /// Removes every sprite, and keeps the images.
    pub fn clear(&mut self) {
        self.lists.iter_mut().flatten().for_each(List::clear);
    }

    /// Lets clones share the lists as they are now, so that one can go to a render thread with no copy. A list is
    /// copied only if it is changed while a clone still has it, and never if it is [cleared](Self::clear) first.
    pub fn share(&mut self) {
        self.lists.iter_mut().flatten().for_each(List::share);
    }

    /// A layer's sprites, if it has ever been given a list.
    pub(crate) fn list(&self, id: LayerId) -> Option<&[Sprite]> {
        self.lists.get(id.0)?.as_ref().map(List::sprites)
    }

    fn images_mut(&mut self) -> &mut Images {
        let images = Arc::make_mut(&mut self.images);
        images.image_table = OnceLock::new();
        images
    }
}

impl Images {
    #[inline]
    pub fn entry(&self, image: SpriteImage) -> Option<&Entry> {
        self.entries.get(image.index as usize).filter(|entry| entry.serial == image.serial)
    }

    pub fn largest(&self) -> UVec2 {
        self.largest
    }

    pub fn image_table(&self) -> &Arc<ImageTable> {
        self.image_table.get_or_init(|| {
            let count = self.sources.iter().next_back().map_or(0, |(last, _)| last + 1);
            Arc::new(ImageTable::of_images(
                (0..count).map(|number| self.sources.get(number).cloned()).collect(),
            ))
        })
    }
}

impl std::fmt::Debug for Sprites {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sprites")
            .field("images", &self.images.entries.len())
            .field("sprites", &self.lists.iter().flatten().map(|list| list.sprites().len()).sum::<usize>())
            .finish()
    }
}
