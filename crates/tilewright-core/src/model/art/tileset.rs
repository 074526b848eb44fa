//! Tilesets and their animations.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use glam::{IVec2, UVec2, Vec2};

use super::animation::Animation;
use super::picture::check_picture_size;
use super::pose::Pose;
use super::sheet::Sheet;
use super::{Art, check_amount};
use crate::{Error, Flip, Image, Metadata, Tile, WangSet};

const FARTHEST_OFFSET: u32 = 16384;

/// How a tileset's tiles are cut and placed, and which of them move.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TilesetOptions {
    pub(crate) margin: u32,
    pub(crate) spacing: u32,
    pub(crate) tile_size: Option<[u32; 2]>,
    pub(crate) offset: [i32; 2],
    pub(crate) fit_to_cell: bool,
    pub(crate) keep_aspect: bool,
    pub(crate) animations: BTreeMap<u32, Vec<(u32, Duration)>>,
    pub(crate) metadata: Metadata,
    pub(crate) tile_metadata: BTreeMap<u32, Metadata>,
    pub(crate) wang_sets: Vec<WangSet>,
}

impl TilesetOptions {
    /// Pixels above and to the left of the first tile.
    #[must_use]
    pub fn margin(mut self, pixels: u32) -> Self {
        self.margin = pixels;
        self
    }

    /// Pixels between tiles.
    #[must_use]
    pub fn spacing(mut self, pixels: u32) -> Self {
        self.spacing = pixels;
        self
    }

    /// The width and height of a tile, by default the cell's. A tile stands on its cell's bottom left corner,
    /// so a larger one reaches up and to the right.
    #[must_use]
    pub fn tile_size(mut self, pixels: [u32; 2]) -> Self {
        self.tile_size = Some(pixels);
        self
    }

    /// Draws every tile this many pixels further right and down.
    #[must_use]
    pub fn offset(mut self, pixels: [i32; 2]) -> Self {
        self.offset = pixels;
        self
    }

    /// Scales every tile, and its offset, to the size of the cell.
    #[must_use]
    pub fn fit_to_cell(mut self, fit: bool) -> Self {
        self.fit_to_cell = fit;
        self
    }

    /// Where a tile is scaled to a cell or an object, keeps its proportions and centres it.
    #[must_use]
    pub fn keep_aspect(mut self, keep: bool) -> Self {
        self.keep_aspect = keep;
        self
    }

    /// The tileset's own id, class and properties.
    #[must_use]
    pub fn metadata(mut self, metadata: Metadata) -> Self {
        self.metadata = metadata;
        self
    }

    /// The class, properties and collision shapes of the tile at `index`.
    #[must_use]
    pub fn tile_metadata(mut self, index: u32, metadata: Metadata) -> Self {
        self.tile_metadata.insert(index, metadata);
        self
    }

    /// Adds a set of tiles that join by colour.
    #[must_use]
    pub fn wang_set(mut self, set: WangSet) -> Self {
        self.wang_sets.push(set);
        self
    }

    /// Draws the tile at `index` as a loop of `frames`: each the index of a tile and how long it shows.
    #[must_use]
    pub fn animation(mut self, index: u32, frames: impl IntoIterator<Item = (u32, Duration)>) -> Self {
        self.animations.insert(index, frames.into_iter().collect());
        self
    }
}

/// An image cut into tiles, or a collection of images, from [`Map::add_tileset`](crate::Map::add_tileset) or
/// [`Map::add_collection`](crate::Map::add_collection). Clones are cheap.
#[derive(Clone, Debug)]
pub struct Tileset(Arc<TilesetArt>);

#[derive(Debug)]
enum Images {
    Sheet(Sheet),
    /// By rising index.
    Collection(Vec<(u32, Image)>),
}

#[derive(Debug)]
struct TilesetArt {
    name: String,
    images: Images,
    options: TilesetOptions,
    /// The number, in the map, of its first tile.
    first_number: u32,
    count: u32,
    pixel_count: u64,
    snug: bool,
}

impl Tileset {
    pub(crate) fn cut(name: &str, image: &Image, options: &TilesetOptions, art: &Art) -> Result<Self, Error> {
        let size = options.tile_size.unwrap_or(art.geometry.size.into());
        check_picture_size(size)?;
        let sheet = Sheet::new(image, size.into(), options.margin, options.spacing)?;
        Self::new(name, Images::Sheet(sheet), options, art)
    }

    pub(crate) fn collect(
        name: &str,
        mut images: Vec<(u32, Image)>,
        options: &TilesetOptions,
        art: &Art,
    ) -> Result<Self, Error> {
        images.sort_by_key(|&(index, _)| index);
        if let Some(pair) = images.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Error::Invalid(format!("two images have the index {}", pair[0].0)));
        }
        images.iter().try_for_each(|(_, image)| check_picture_size(image.size()))?;
        Self::new(name, Images::Collection(images), options, art)
    }

    fn new(name: &str, images: Images, options: &TilesetOptions, art: &Art) -> Result<Self, Error> {
        let sizes: Vec<(UVec2, u64)> = match &images {
            Images::Sheet(sheet) => vec![(sheet.tile_size, sheet.tile_count())],
            Images::Collection(images) => images.iter().map(|(_, image)| (image.size().into(), 1)).collect(),
        };
        let count = sizes.iter().map(|(_, count)| count).sum();
        let pixel_count = sizes.iter().map(|(size, count)| u64::from(size.element_product()) * count).sum();
        check_amount(count, pixel_count)?;
        if options.offset.iter().any(|offset| offset.unsigned_abs() > FARTHEST_OFFSET) {
            return Err(Error::Invalid(format!("a tile's offset is at most {FARTHEST_OFFSET} pixels")));
        }
        let tileset = Self(Arc::new(TilesetArt {
            name: name.into(),
            images,
            options: options.clone(),
            first_number: art.tile_count() + 1,
            count: count as u32,
            pixel_count,
            snug: art.geometry.is_orthogonal()
                && options.offset == [0, 0]
                && sizes.iter().all(|&(size, _)| size == art.geometry.size),
        }));
        for (&index, frames) in &options.animations {
            let mut used = frames.iter().map(|&(frame, _)| frame).chain([index]);
            if let Some(missing) = used.find(|&index| tileset.tile(index).is_none()) {
                return Err(Error::Invalid(format!(
                    "an animation uses the tile at index {missing}, but the tileset has only {count} tiles"
                )));
            }
            if frames.is_empty() {
                return Err(Error::Invalid(format!(
                    "the animation of the tile at index {index} has no frames"
                )));
            }
        }
        options.wang_sets.iter().try_for_each(|set| set.check(&tileset))?;
        Ok(tileset)
    }

    /// The name that it was added with.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its id, class and properties.
    pub fn metadata(&self) -> &Metadata {
        &self.0.options.metadata
    }

    /// The class, properties and collision shapes of the tile at `index`, if it has any.
    pub fn tile_metadata(&self, index: u32) -> Option<&Metadata> {
        self.0.options.tile_metadata.get(&index)
    }

    /// The image that it is cut from, unless it is a collection.
    pub fn image(&self) -> Option<&Image> {
        self.sheet().map(|sheet| &sheet.image)
    }

    /// The number of tiles in a row of the image, unless it is a collection.
    pub fn columns(&self) -> Option<u32> {
        self.sheet().map(|sheet| sheet.grid.x)
    }

    /// The number of tiles.
    #[inline]
    pub fn tile_count(&self) -> u32 {
        self.0.count
    }

    /// The tile at `index`, counted from 0 in reading order, or as a collection was given.
    #[inline]
    pub fn tile(&self, index: u32) -> Option<Tile> {
        let place = match &self.0.images {
            Images::Sheet(_) => Some(index).filter(|&index| index < self.0.count)?,
            Images::Collection(images) => {
                images.binary_search_by_key(&index, |&(index, _)| index).ok()? as u32
            }
        };
        NonZeroU32::new(self.0.first_number + place).map(Tile)
    }

    /// Every tile with its index, in rising order.
    pub fn tiles(&self) -> impl Iterator<Item = (u32, Tile)> {
        self.numbers()
            .filter_map(NonZeroU32::new)
            .map(Tile)
            .filter_map(|tile| Some((self.index_of(tile)?, tile)))
    }

    /// The pixels of the tile at `index`.
    pub fn tile_image(&self, index: u32) -> Option<Image> {
        let (image, corner, size) = self.pixels(self.tile(index)?.number());
        image.part(corner.into(), size.into()).ok()
    }

    fn sheet(&self) -> Option<&Sheet> {
        match &self.0.images {
            Images::Sheet(sheet) => Some(sheet),
            Images::Collection(_) => None,
        }
    }

    /// The options that it was added with.
    pub(crate) fn options(&self) -> &TilesetOptions {
        &self.0.options
    }

    /// Whether every tile is exactly the map's cell, and so has a slot in the bank.
    #[inline]
    pub(crate) fn is_snug(&self) -> bool {
        self.0.snug
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn pixel_count(&self) -> u64 {
        self.0.pixel_count
    }

    /// By the tiles' numbers in the map.
    pub(crate) fn animations(&self) -> impl Iterator<Item = (u32, Animation<u32>)> {
        let number = move |index| self.tile(index).map_or(0, Tile::number);
        self.0.options.animations.iter().map(move |(&index, frames)| {
            (number(index), Animation::new(frames.iter().map(|&(frame, duration)| (number(frame), duration))))
        })
    }

    pub(crate) fn index_of(&self, tile: Tile) -> Option<u32> {
        let place = tile.number().checked_sub(self.0.first_number).filter(|&place| place < self.0.count)?;
        match &self.0.images {
            Images::Sheet(_) => Some(place),
            Images::Collection(images) => Some(images[place as usize].0),
        }
    }

    /// Those of its tiles in the map.
    #[inline]
    pub(crate) fn numbers(&self) -> std::ops::Range<u32> {
        self.0.first_number..self.0.first_number + self.0.count
    }

    /// The image that has one of its tiles, and the tile's corner and size there.
    #[inline]
    pub(crate) fn pixels(&self, number: u32) -> (&Image, UVec2, UVec2) {
        let place = number - self.0.first_number;
        match &self.0.images {
            Images::Sheet(sheet) => (&sheet.image, sheet.corner(place), sheet.tile_size),
            Images::Collection(images) => {
                let (_, image) = &images[place as usize];
                (image, UVec2::ZERO, image.size().into())
            }
        }
    }

    /// The numbers of enough tiles to have each of its sizes.
    pub(crate) fn one_of_each_size(&self) -> impl Iterator<Item = u32> {
        self.numbers().take(if self.sheet().is_some() { 1 } else { usize::MAX })
    }

    /// One of its tiles in a box of size `room`, or of its own, whose bottom left corner is at 0,0.
    #[inline]
    pub(crate) fn pose(&self, number: u32, flip: Flip, room: Option<Vec2>) -> Pose {
        let size = self.pixels(number).2.as_vec2();
        let room = room.unwrap_or(size);
        let scale =
            if self.0.options.keep_aspect { Vec2::splat((room / size).min_element()) } else { room / size };
        let upright = if flip.contains(Flip::DIAGONAL) { Vec2::new(room.y, room.x) } else { room };
        let center = upright * Vec2::new(0.5, -0.5) + IVec2::from(self.0.options.offset).as_vec2() * scale;
        Pose::flipped(center, if self.0.options.keep_aspect { size * scale } else { room }, flip)
    }
}
