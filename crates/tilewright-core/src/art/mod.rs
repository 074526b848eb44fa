//! A map's tilesets and terrains, and the premultiplied tiles that are made from them for drawing.

pub(crate) mod bank;
mod canvas;
mod plain;
pub(crate) mod quarters;
mod sheet;
pub(crate) mod terrain;
pub(crate) mod tileset;

use std::sync::{Arc, OnceLock};

use glam::UVec2;

use self::bank::Bank;
use self::terrain::TerrainArt;
use crate::{Error, Image, TerrainOptions, Tileset};

/// A gibibyte of pixels, before mipmaps.
const MOST_PIXELS: u64 = 1 << 28;
/// Tiny tiles cost more than their pixels.
const MOST_TILES: u64 = 1 << 24;
/// Four parts share the 64 bits of a resolved terrain cell.
const MOST_PARTS: u64 = u16::MAX as u64;

/// Never changed once made: adding to a map's art replaces it.
pub(crate) struct Art {
    pub cell_size: UVec2,
    pub tilesets: Vec<Tileset>,
    pub terrains: Vec<Arc<TerrainArt>>,
    bank: OnceLock<Arc<Bank>>,
}

impl Art {
    pub fn new(cell_size: UVec2) -> Self {
        Self { cell_size, tilesets: Vec::new(), terrains: Vec::new(), bank: OnceLock::new() }
    }

    #[inline]
    pub fn tile_count(&self) -> u32 {
        self.tilesets.last().map_or(0, Tileset::last_number)
    }

    /// The tiles as renderers want them, made on first use.
    pub fn bank(&self) -> &Arc<Bank> {
        // Not `get_or_init`: building uses the thread pool, whose threads may be the ones waiting here.
        if let Some(bank) = self.bank.get() {
            return bank;
        }
        let bank = Arc::new(Bank::new(self));
        self.bank.get_or_init(|| bank)
    }

    pub fn with_tileset(&self, tileset: Tileset) -> Result<Self, Error> {
        let mut art = self.unbuilt();
        art.tilesets.push(tileset);
        art.within_limits()
    }

    pub fn with_terrain(&self, name: &str, image: &Image, options: &TerrainOptions) -> Result<Self, Error> {
        let mut art = self.unbuilt();
        art.terrains.push(Arc::new(TerrainArt::new(name, image, options, self)?));
        art.within_limits()
    }

    /// The same art without its bank.
    pub fn unbuilt(&self) -> Self {
        Self { tilesets: self.tilesets.clone(), terrains: self.terrains.clone(), ..Self::new(self.cell_size) }
    }

    fn within_limits(self) -> Result<Self, Error> {
        let parts: u64 = self.terrains.iter().map(|terrain| terrain.part_count()).sum();
        if parts > MOST_PARTS {
            return Err(Error::TooLarge(format!(
                "the terrains would need {parts} parts, and {MOST_PARTS} is the most: a sheet needs 15, and a \
                 plain texture 15 for each tile that it spans before it lines up with the grid again"
            )));
        }
        check_tile_count(parts + u64::from(self.tile_count()), self.cell_size)?;
        Ok(self)
    }
}

fn check_tile_count(tiles: u64, size: UVec2) -> Result<(), Error> {
    let most = MOST_TILES.min(MOST_PIXELS / u64::from(size.element_product()));
    if tiles <= most {
        return Ok(());
    }
    let UVec2 { x, y } = size;
    Err(Error::TooLarge(format!(
        "the map would have {tiles} tiles of {x}x{y} pixels, and {most} is the most"
    )))
}
