//! Tilesets, and the numbers that their tiles have in a map.

use std::fmt;
use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2};

use super::animation::Animation;
use super::mipped_image::check_image_size;
use super::pose::Pose;
use super::sheet::Sheet;
use super::tileset_options::TilesetOptions;
use super::{Art, check_amount};
use crate::basics::stamp::Stamp;
use crate::{Error, Flip, Image, Metadata, Property, Tile};

const MAX_OFFSET: u32 = 16384;
/// The property that gives a tile its [sort offset](crate::Map::set_sort_offset).
pub(crate) const SORT_OFFSET: &str = "sort_offset";
/// The property of an animated tile that starts on a frame of its own in each cell.
pub(crate) const RANDOM_PHASE: &str = "random_phase";

/// An image cut into tiles, or a collection of images, from [`Map::add_tileset`](crate::Map::add_tileset) or
/// [`Map::add_collection`](crate::Map::add_collection). Clones are cheap.
#[derive(Clone, Debug)]
pub struct Tileset(Arc<TilesetArt>);

#[derive(Clone, Debug)]
enum Images {
    Sheet(Sheet),
    /// Images with their indices, sorted by index.
    Collection(Vec<(u32, Image)>),
}

#[derive(Clone, Debug)]
struct TilesetArt {
    name: String,
    images: Images,
    options: TilesetOptions,
    /// Identifies the tileset, even after its images are replaced.
    identity: Identity,
    /// Whether its sheet has been replaced, and so is no longer that of a linked file.
    is_repainted: bool,
    /// The numbers of its tiles in the map. A sheet that grows gets one more range, so that no other tile's changes.
    numbers: Vec<Range<u32>>,
    count: u32,
    pixel_count: u64,
    fits_cell: bool,
}

#[derive(Clone, PartialEq)]
struct Identity(Stamp);

/// Leaves out the stamp, so that tilesets with equal content print alike.
impl fmt::Debug for Identity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("..")
    }
}

impl Tileset {
    pub(crate) fn cut(name: &str, image: &Image, options: &TilesetOptions, art: &Art) -> Result<Self, Error> {
        let size = options.tile_size.unwrap_or(art.geometry.size.into());
        check_image_size(size)?;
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
        images.iter().try_for_each(|(_, image)| check_image_size(image.size()))?;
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
        if options.offset.iter().any(|offset| offset.unsigned_abs() > MAX_OFFSET) {
            return Err(Error::Invalid(format!("a tile's offset is at most {MAX_OFFSET} pixels")));
        }
        let tileset = Self(Arc::new(TilesetArt {
            name: name.into(),
            images,
            options: options.clone(),
            identity: Identity(Stamp::fresh()),
            is_repainted: false,
            numbers: vec![art.unused_numbers(count as u32)],
            count: count as u32,
            pixel_count,
            fits_cell: art.geometry.is_orthogonal()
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

    /// A new tileset with the same tiles, to be added to `art`.
    pub(crate) fn copy_for(&self, art: &Art) -> Result<Self, Error> {
        let tile_size = self.sheet().map(|sheet| sheet.tile_size.into());
        Self::new(
            self.name(),
            self.0.images.clone(),
            &TilesetOptions { tile_size, ..self.options().clone() },
            art,
        )
    }

    /// Whether both have one name, and the same image at each index.
    pub(crate) fn is_alike(&self, other: &Self) -> bool {
        let cut = |it: &Self| (it.options().margin, it.options().spacing);
        self.name() == other.name()
            && match (&self.0.images, &other.0.images) {
                (Images::Sheet(a), Images::Sheet(b)) => {
                    (&a.image, a.tile_size, cut(self)) == (&b.image, b.tile_size, cut(other))
                }
                (Images::Collection(a), Images::Collection(b)) => a == b,
                _ => false,
            }
    }

    /// The same tileset, cut from another sheet.
    pub(crate) fn with_sheet(&self, image: &Image, art: &Art) -> Result<Self, Error> {
        let old =
            self.sheet().ok_or_else(|| self.mismatch("it is a collection, so replace one tile's image"))?;
        let sheet = Sheet::new(image, old.tile_size, self.0.options.margin, self.0.options.spacing);
        let sheet = sheet.map_err(|why| self.mismatch(why))?;
        if sheet.grid.x != old.grid.x || sheet.grid.y < old.grid.y {
            let ([columns, rows], UVec2 { x, y }) = (old.grid.to_array(), sheet.grid);
            return Err(self
                .mismatch(format!("it needs {columns} columns and at least {rows} rows, not {x} and {y}")));
        }
        let (count, mut numbers) = (sheet.tile_count(), self.0.numbers.clone());
        let pixel_count = count * u64::from(sheet.tile_size.element_product());
        check_amount(count, pixel_count)?;
        numbers.extend(Some(art.unused_numbers(count as u32 - self.0.count)).filter(|more| !more.is_empty()));
        let (images, count) = (Images::Sheet(sheet), count as u32);
        Ok(Self(Arc::new(TilesetArt {
            images,
            numbers,
            count,
            pixel_count,
            is_repainted: true,
            ..(*self.0).clone()
        })))
    }

    /// The same collection with another image for the tile at `index`, which it has.
    pub(crate) fn with_tile_image(&self, index: u32, image: &Image) -> Result<Self, Error> {
        let mut new = (*self.0).clone();
        let Images::Collection(images) = &mut new.images else {
            return Err(self.mismatch("its tiles are cut from a sheet, so replace that"));
        };
        for (_, old) in images.iter_mut().filter(|(other, _)| *other == index) {
            let ([width, height], [x, y]) = (std::mem::replace(old, image.clone()).size(), image.size());
            if [width, height] != [x, y] {
                return Err(self.mismatch(format!("the tile is {width}x{height} pixels, not {x}x{y}")));
            }
        }
        Ok(Self(Arc::new(new)))
    }

    fn mismatch(&self, why: impl std::fmt::Display) -> Error {
        Error::ImageMismatch(format!("tileset \"{}\" cannot take this image: {why}", self.name()))
    }

    pub(crate) fn with_tile_property(&self, index: u32, name: &str, value: Property) -> Self {
        let mut new = (*self.0).clone();
        let metadata = new.options.tile_metadata.entry(index).or_default();
        metadata.properties_mut().insert(name, value);
        Self(Arc::new(new))
    }

    fn tile_property(&self, number: u32, name: &str) -> Option<&Property> {
        self.tile_metadata(self.index_of(Tile(NonZeroU32::new(number)?))?)?.properties().get(name)
    }

    /// How far below its cell one of its tiles sorts, if it says.
    pub(crate) fn sort_offset(&self, number: u32) -> Option<f64> {
        self.tile_property(number, SORT_OFFSET)?.as_float().filter(|pixels| pixels.is_finite())
    }

    pub(crate) fn has_random_phase(&self, number: u32) -> bool {
        self.tile_property(number, RANDOM_PHASE) == Some(&Property::Bool(true))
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
        let mut ordinal = match &self.0.images {
            Images::Sheet(_) => index,
            Images::Collection(images) => {
                images.binary_search_by_key(&index, |&(index, _)| index).ok()? as u32
            }
        };
        for range in &self.0.numbers {
            match ordinal.checked_sub(range.end - range.start) {
                Some(rest) => ordinal = rest,
                None => return NonZeroU32::new(range.start + ordinal).map(Tile),
            }
        }
        None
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

    /// The sheets that have its tiles, in order. Each image of a collection is one.
    pub(super) fn sheets(&self) -> impl Iterator<Item = Sheet> {
        let images = if let Images::Collection(images) = &self.0.images { &images[..] } else { &[] };
        self.sheet().cloned().into_iter().chain(images.iter().map(|(_, image)| Sheet::whole(image)))
    }

    /// The options that it was added with.
    pub(crate) fn options(&self) -> &TilesetOptions {
        &self.0.options
    }

    /// Whether every tile is exactly the map's cell, and so has a slot in the tile atlas.
    #[inline]
    pub(crate) fn fits_cell(&self) -> bool {
        self.0.fits_cell
    }

    /// Whether both come from one call that added a tileset.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.0.identity == other.0.identity
    }

    pub(crate) fn is_repainted(&self) -> bool {
        self.0.is_repainted
    }

    pub(crate) fn pixel_count(&self) -> u64 {
        self.0.pixel_count
    }

    /// Its animations, by the tiles' numbers in the map.
    pub(crate) fn animations(&self) -> impl Iterator<Item = (u32, Animation<u32>)> {
        let number = move |index| self.tile(index).map_or(0, Tile::number);
        self.0.options.animations.iter().map(move |(&index, frames)| {
            let frames = frames.iter().map(|&(frame, duration)| (number(frame), duration));
            (number(index), Animation::new(frames).of_tile(number(index)))
        })
    }

    pub(crate) fn index_of(&self, tile: Tile) -> Option<u32> {
        let ordinal = self.ordinal_of(tile.number())?;
        match &self.0.images {
            Images::Sheet(_) => Some(ordinal),
            Images::Collection(images) => Some(images[ordinal as usize].0),
        }
    }

    /// How many of its tiles come before the one with this number in the map.
    #[inline]
    pub(super) fn ordinal_of(&self, number: u32) -> Option<u32> {
        let mut before = 0;
        for range in &self.0.numbers {
            if range.contains(&number) {
                return Some(before + number - range.start);
            }
            before += range.end - range.start;
        }
        None
    }

    /// The numbers of its tiles in the map, rising.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = u32> {
        self.0.numbers.iter().cloned().flatten()
    }

    pub(super) fn number_ranges(&self) -> &[Range<u32>] {
        &self.0.numbers
    }

    pub(crate) fn first_number(&self) -> u32 {
        self.0.numbers[0].start
    }

    /// The image that has one of its tiles, and the tile's corner and size there.
    #[inline]
    pub(crate) fn pixels(&self, number: u32) -> (&Image, UVec2, UVec2) {
        let ordinal = self.ordinal_of(number).unwrap_or(0);
        match &self.0.images {
            Images::Sheet(sheet) => (&sheet.image, sheet.corner(ordinal), sheet.tile_size),
            Images::Collection(images) => {
                let (_, image) = &images[ordinal as usize];
                (image, UVec2::ZERO, image.size().into())
            }
        }
    }

    /// The numbers of enough tiles to have each of its sizes.
    pub(crate) fn one_of_each_size(&self) -> impl Iterator<Item = u32> {
        self.numbers().take(if self.sheet().is_some() { 1 } else { usize::MAX })
    }

    /// The pose of one of its tiles in a box of size `room`, or else of the tile's size, whose bottom left corner is at
    /// 0,0.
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
