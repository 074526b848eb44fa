//! A map's tilesets and terrains, and the premultiplied tiles that are made from them for drawing.

pub(crate) mod animation;
pub(crate) mod bank;
mod canvas;
pub(crate) mod chance;
pub(crate) mod gallery;
mod part_shape;
pub(crate) mod picture;

pub(crate) mod pose;
pub(crate) mod quarters;
mod sheet;
pub(crate) mod terrain;
pub(crate) mod tileset;
pub(crate) mod wang;

use std::sync::{Arc, OnceLock};

use glam::UVec2;

use self::bank::Bank;
use self::gallery::Gallery;
use self::pose::Pose;
use self::terrain::TerrainArt;
use self::wang::autotiles::Autotiles;
use crate::geometry::Geometry;
use crate::value::{DIAGONAL, TILE_NUMBER, TURNS};
use crate::{Error, Flip, Tileset};

/// A gibibyte of pixels, before mipmaps.
const MOST_PIXELS: u64 = 1 << 28;
/// Tiny tiles cost more than their pixels.
const MOST_TILES: u64 = 1 << 24;
/// Four parts share the 64 bits of a resolved terrain cell.
const MOST_PARTS: u64 = u16::MAX as u64;

/// Never changed once made: adding to a map's art replaces it.
pub(crate) struct Art {
    pub geometry: Geometry,
    pub tilesets: Vec<Tileset>,
    pub terrains: Vec<Arc<TerrainArt>>,
    /// Whether every tileset is snug.
    all_snug: bool,
    bank: OnceLock<Arc<Bank>>,
    gallery: OnceLock<Arc<Gallery>>,
    autotiles: OnceLock<Autotiles>,
}

impl Art {
    pub fn new(geometry: Geometry) -> Self {
        let (tilesets, terrains) = Default::default();
        Self {
            geometry,
            tilesets,
            terrains,
            all_snug: true,
            bank: OnceLock::new(),
            gallery: OnceLock::new(),
            autotiles: OnceLock::new(),
        }
    }

    #[inline]
    pub fn tile_count(&self) -> u32 {
        self.tilesets.last().map_or(0, |tileset| tileset.numbers().end - 1)
    }

    /// The place among the tilesets of the one that has a tile.
    #[inline]
    pub fn tileset_place(&self, number: u32) -> usize {
        self.tilesets.partition_point(|tileset| tileset.numbers().end <= number)
    }

    #[inline]
    pub fn tileset_of(&self, number: u32) -> Option<&Tileset> {
        self.tilesets.get(self.tileset_place(number)).filter(|_| number > 0)
    }

    /// How a stored tile lies in a cell of this size.
    #[inline]
    pub fn pose(&self, word: u32, cell_size: UVec2) -> Pose {
        self.tileset_of(word & TILE_NUMBER).map_or(Pose::default(), |tileset| {
            let room = tileset.options().fit_to_cell.then(|| cell_size.as_vec2());
            tileset.pose(word & TILE_NUMBER, Flip::of_word(word), room)
        })
    }

    /// Whether the grid pass can draw any tile that has no flips but those in `word`.
    #[inline]
    pub fn all_are_snug(&self, word: u32) -> bool {
        self.all_snug && self.flips_are_snug(word)
    }

    /// Whether the grid pass can draw a stored tile.
    #[inline]
    pub fn is_snug(&self, word: u32) -> bool {
        self.flips_are_snug(word) && self.tileset_of(word & TILE_NUMBER).is_none_or(Tileset::is_snug)
    }

    #[inline]
    fn flips_are_snug(&self, word: u32) -> bool {
        word & TURNS == 0 && (word & DIAGONAL == 0 || self.geometry.size.x == self.geometry.size.y)
    }

    /// The tiles as the grid pass wants them, made on first use.
    pub fn bank(&self) -> &Arc<Bank> {
        // Not `get_or_init`: building uses the thread pool, whose threads may be the ones waiting here.
        if let Some(bank) = self.bank.get() {
            return bank;
        }
        let bank = Arc::new(Bank::new(self));
        self.bank.get_or_init(|| bank)
    }

    /// The tiles as quads want them.
    pub fn gallery(&self) -> &Arc<Gallery> {
        self.gallery.get_or_init(|| Arc::new(Gallery::of_map(self)))
    }

    pub fn autotiles(&self) -> &Autotiles {
        self.autotiles.get_or_init(|| Autotiles::new(self))
    }

    /// With the slot of each one's first part.
    pub fn slotted_terrains(&self) -> impl Iterator<Item = (u32, &Arc<TerrainArt>)> + Clone {
        self.terrains.iter().scan(1, |next, terrain| {
            Some((std::mem::replace(next, *next + terrain.part_count() as u32), terrain))
        })
    }

    pub fn with_tileset(&self, tileset: Tileset) -> Result<Self, Error> {
        let mut art = self.unbuilt();
        art.all_snug &= tileset.is_snug();
        art.tilesets.push(tileset);
        art.within_limits()
    }

    pub fn with_terrain(&self, terrain: TerrainArt) -> Result<Self, Error> {
        let mut art = self.unbuilt();
        art.terrains.push(Arc::new(terrain));
        art.within_limits()
    }

    /// The same art without what has been made from it.
    pub fn unbuilt(&self) -> Self {
        let (tilesets, terrains) = (self.tilesets.clone(), self.terrains.clone());
        Self { tilesets, terrains, all_snug: self.all_snug, ..Self::new(self.geometry) }
    }

    fn within_limits(self) -> Result<Self, Error> {
        let parts: u64 = self.terrains.iter().map(|terrain| terrain.part_count()).sum();
        if parts > MOST_PARTS {
            return Err(Error::TooLarge(format!(
                "the terrains would need {parts} parts, and {MOST_PARTS} is the most: a sheet needs 15, and a \
                 plain texture 15 for each tile that it spans before it lines up with the grid again. Every \
                 frame and variant needs as many more. A smaller texture whose sides are multiples of the tile, such \
                 as 256x256, needs far fewer"
            )));
        }
        let pixels = parts * u64::from(self.geometry.size.element_product())
            + self.tilesets.iter().map(Tileset::pixel_count).sum::<u64>();
        check_amount(parts + u64::from(self.tile_count()), pixels)?;
        Ok(self)
    }
}

fn check_amount(tiles: u64, pixels: u64) -> Result<(), Error> {
    if tiles <= MOST_TILES && pixels <= MOST_PIXELS {
        return Ok(());
    }
    Err(Error::TooLarge(format!(
        "the map would have {tiles} tiles with {pixels} pixels, and the most is {MOST_TILES} with {MOST_PIXELS}"
    )))
}
