//! A map's tilesets and terrains, and the premultiplied images that are baked from them.
//!
//! Art is baked in two forms, which share [`mips`] and [`animation`]. The [tile atlas](tile_atlas) has every image that
//! fills a cell, for layers that are looked up pixel by pixel. The [image table](image_table) has any image, for quads.
//! Each is a map's own index to texels that are found by their content, and so are held once for all maps.

pub(crate) mod animation;
pub(crate) mod baked_sheet;
pub(crate) mod baked_tile;
mod collision;
mod float_image;
pub(crate) mod image_table;
mod lazy_table;
pub(crate) mod mipped_image;
pub(crate) mod mips;
mod part_shape;
pub(crate) mod playback;
pub(crate) mod pose;
pub(crate) mod random;
mod sheet;
pub(crate) mod terrain;
pub(crate) mod tile_atlas;
pub(crate) mod tileset;
pub(crate) mod tileset_options;
pub(crate) mod wang;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::UVec2;

use self::image_table::ImageTable;
use self::pose::Pose;
use self::terrain::TerrainArt;
use self::tile_atlas::TileAtlasData;
use self::wang::autotiles::Autotiles;
use crate::basics::geometry::Geometry;
use crate::basics::stamp::Stamp;
use crate::model::value::{DIAGONAL, TILE_NUMBER, TURNS};
use crate::{Error, Flip, Tileset};

/// The limit on a map's art: a gibibyte of pixels, before mipmaps.
const MAX_PIXELS: u64 = 1 << 28;
/// The number of tiles has a limit of its own, since tiny tiles cost more than their pixels.
const MAX_TILES: u64 = 1 << 24;
/// Four parts share the 64 bits of a resolved terrain cell.
const MAX_PARTS: u64 = u16::MAX as u64;

/// A map's tilesets and terrains. It is immutable: adding to a map's art replaces it.
pub(crate) struct Art {
    /// An id that no other version of any map's art has.
    pub stamp: Stamp,
    pub geometry: Geometry,
    pub tilesets: Vec<Tileset>,
    pub terrains: Vec<Arc<TerrainArt>>,
    /// In rising order, the end of each range of tile numbers, and the index of the tileset that has it.
    owners: Vec<(u32, usize)>,
    /// Whether every tile is exactly a cell.
    all_fit_cell: bool,
    atlas_data: OnceLock<Arc<TileAtlasData>>,
    image_table: OnceLock<Arc<ImageTable>>,
    autotiles: OnceLock<Autotiles>,
    shape_overhang: OnceLock<Option<f64>>,
}

impl Art {
    pub fn new(geometry: Geometry) -> Self {
        Self::of(geometry, Vec::new(), Vec::new())
    }

    fn of(geometry: Geometry, tilesets: Vec<Tileset>, terrains: Vec<Arc<TerrainArt>>) -> Self {
        let ranges = tilesets.iter().enumerate().flat_map(|(index, tileset)| {
            tileset
                .number_ranges()
                .iter()
                .filter(|range| !range.is_empty())
                .map(move |range| (range.end, index))
        });
        let mut owners: Vec<_> = ranges.collect();
        owners.sort_unstable();
        Self {
            stamp: Stamp::fresh(),
            geometry,
            owners,
            all_fit_cell: tilesets.iter().all(Tileset::fits_cell),
            tilesets,
            terrains,
            atlas_data: OnceLock::new(),
            image_table: OnceLock::new(),
            autotiles: OnceLock::new(),
            shape_overhang: OnceLock::new(),
        }
    }

    #[inline]
    pub fn tile_count(&self) -> u32 {
        self.owners.last().map_or(0, |(end, _)| end - 1)
    }

    /// The numbers for `count` more tiles.
    fn unused_numbers(&self, count: u32) -> Range<u32> {
        self.tile_count() + 1..self.tile_count() + 1 + count
    }

    /// The index of the tileset that has a tile, or the number of tilesets if none does.
    #[inline]
    pub fn tileset_index(&self, number: u32) -> usize {
        let owner = self.owners.get(self.owners.partition_point(|&(end, _)| end <= number));
        owner.map_or(self.tilesets.len(), |&(_, index)| index)
    }

    #[inline]
    pub fn tileset_of(&self, number: u32) -> Option<&Tileset> {
        self.tilesets.get(self.tileset_index(number)).filter(|_| number > 0)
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
    pub fn all_fit_cell(&self, word: u32) -> bool {
        self.all_fit_cell && self.flips_fit_cell(word)
    }

    /// Whether the grid pass can draw a stored tile.
    #[inline]
    pub fn fits_cell(&self, word: u32) -> bool {
        self.flips_fit_cell(word) && self.tileset_of(word & TILE_NUMBER).is_none_or(Tileset::fits_cell)
    }

    #[inline]
    fn flips_fit_cell(&self, word: u32) -> bool {
        word & TURNS == 0 && (word & DIAGONAL == 0 || self.geometry.size.x == self.geometry.size.y)
    }

    /// The images that fill a cell, each baked on first use.
    pub fn atlas_data(&self) -> &Arc<TileAtlasData> {
        self.atlas_data.get_or_init(|| Arc::new(TileAtlasData::new(self)))
    }

    /// Every image by number, each baked on first use.
    pub fn image_table(&self) -> &Arc<ImageTable> {
        self.image_table.get_or_init(|| Arc::new(ImageTable::of_map(self)))
    }

    pub fn autotiles(&self) -> &Autotiles {
        self.autotiles.get_or_init(|| Autotiles::new(self))
    }

    /// The terrains, each with the atlas slot of its first part.
    pub fn slotted_terrains(&self) -> impl Iterator<Item = (u32, &Arc<TerrainArt>)> + Clone {
        self.terrains.iter().scan(1, |next, terrain| {
            Some((std::mem::replace(next, *next + terrain.part_count() as u32), terrain))
        })
    }

    /// The terrain whose part belongs in an atlas slot, and the part's number there.
    fn part(&self, slot: u32) -> (&TerrainArt, u32) {
        let (first, terrain) =
            self.slotted_terrains().take_while(|&(first, _)| first <= slot).last().expect("slot 1 is a part");
        (terrain, slot - first)
    }

    pub fn with_tileset(&self, tileset: Tileset) -> Result<Self, Error> {
        Self::of(self.geometry, [&self.tilesets[..], &[tileset]].concat(), self.terrains.clone())
            .within_limits()
    }

    pub fn with_terrain(&self, terrain: TerrainArt) -> Result<Self, Error> {
        let mut art = self.unbaked();
        art.terrains.push(Arc::new(terrain));
        art.within_limits()
    }

    pub fn with_terrain_replaced(&self, index: usize, terrain: TerrainArt) -> Result<Self, Error> {
        let mut art = self.unbaked();
        art.replace_terrain(index, terrain);
        art.within_limits()
    }

    /// The same art with a later version of one of its tilesets, and the terrains that are cut from that.
    pub fn with_repainted(&self, tileset: Tileset) -> Result<Self, Error> {
        let mut art = self.with_version_of(&tileset);
        for (index, old) in self.terrains.iter().enumerate() {
            if let Some(color) = old.wang.as_ref().filter(|color| color.tileset.is_same(&tileset)) {
                art.replace_terrain(index, color.terrain(&old.name, &old.options, &art)?);
            }
        }
        art.within_limits()
    }

    /// The same art with a version of one of its tilesets that has the same images, so nothing is baked again.
    pub fn with_metadata_of(&self, tileset: Tileset) -> Self {
        let (atlas_data, image_table) = (self.atlas_data.clone(), self.image_table.clone());
        Self { atlas_data, image_table, ..self.with_version_of(&tileset) }
    }

    pub fn with_version_of(&self, tileset: &Tileset) -> Self {
        let tilesets =
            self.tilesets.iter().map(|own| if own.is_same(tileset) { tileset } else { own }.clone());
        Self::of(self.geometry, tilesets.collect(), self.terrains.clone())
    }

    fn replace_terrain(&mut self, index: usize, mut terrain: TerrainArt) {
        // The default priority is the terrain's position in the order added.
        terrain.priority = self.terrains[index].priority;
        self.terrains[index] = Arc::new(terrain);
    }

    /// The same art without what has been baked from it.
    pub fn unbaked(&self) -> Self {
        Self::of(self.geometry, self.tilesets.clone(), self.terrains.clone())
    }

    fn within_limits(self) -> Result<Self, Error> {
        let parts: u64 = self.terrains.iter().map(|terrain| terrain.part_count()).sum();
        if parts > MAX_PARTS {
            return Err(Error::TooLarge(format!(
                "the terrains would need {parts} parts, and {MAX_PARTS} is the most: a sheet needs 15, and a \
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
    if tiles <= MAX_TILES && pixels <= MAX_PIXELS {
        return Ok(());
    }
    Err(Error::TooLarge(format!(
        "the map would have {tiles} tiles with {pixels} pixels, and the most is {MAX_TILES} with {MAX_PIXELS}"
    )))
}
