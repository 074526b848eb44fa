//! The tiles of one sheet or the parts of one terrain, each baked on first use.
//!
//! Baked sheets are found by their content, so all maps with the same art share one, wherever their files lie.

use std::sync::Arc;

use glam::{UVec2, Vec4};

use super::baked_tile::{BakedTile, Coverage};
use super::float_image::FloatImage;
use super::lazy_table::LazyTable;
use super::sheet::{Sheet, SheetKey};
use super::terrain::TerrainArt;
use crate::basics::interner::Interner;
use crate::basics::stamp::Stamp;
use crate::{ColorSpace, Layout};

static OF_TILES: Interner<SheetKey, BakedSheet> = Interner::new();
static OF_TERRAINS: Interner<u128, BakedSheet> = Interner::new();

enum Source {
    /// A sheet, and the coverage of each of its tiles, which needs no baking.
    Tiles(Sheet, Vec<Coverage>),
    Terrain(Arc<TerrainArt>),
}

/// Numbered images that each fill a cell.
pub struct BakedSheet {
    stamp: Stamp,
    source: Source,
    tile_count: u32,
    /// In gamma and in linear light.
    tiles: [LazyTable<Arc<BakedTile>>; 2],
    quarters: [LazyTable<[Vec4; 4]>; 2],
}

impl BakedSheet {
    pub(super) fn of_tiles(sheet: Sheet) -> Arc<Self> {
        OF_TILES.get_or_make(sheet.key(), || {
            let count = sheet.tile_count() as u32;
            let coverages = (0..count).map(|index| sheet.coverage(index)).collect();
            Self::new(Source::Tiles(sheet, coverages), count)
        })
    }

    pub(super) fn of_terrain(terrain: &Arc<TerrainArt>) -> Arc<Self> {
        let make = || Self::new(Source::Terrain(terrain.clone()), terrain.part_count() as u32);
        OF_TERRAINS.get_or_make(terrain.parts_key(), make)
    }

    fn new(source: Source, tile_count: u32) -> Arc<Self> {
        let tiles = std::array::from_fn(|_| LazyTable::new(tile_count));
        let quarters = std::array::from_fn(|_| LazyTable::new(tile_count));
        Arc::new(Self { stamp: Stamp::fresh(), source, tile_count, tiles, quarters })
    }

    /// An id that no other sheet has.
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// The number of its tiles or parts.
    pub fn tile_count(&self) -> u32 {
        self.tile_count
    }

    /// Whether it has a terrain's parts.
    pub fn is_terrain(&self) -> bool {
        matches!(self.source, Source::Terrain(_))
    }

    /// Whether its parts are generated from a texture. Those can be thousands, of which a map shows few.
    pub fn is_generated(&self) -> bool {
        matches!(&self.source, Source::Terrain(terrain) if terrain.options.layout == Layout::Plain)
    }

    /// Whether a tile shows nothing. It is false for every terrain part, since only baking one can tell.
    pub fn is_blank(&self, index: u32) -> bool {
        matches!(&self.source, Source::Tiles(_, coverages) if coverages[index as usize] == Coverage::Clear)
    }

    pub(super) fn coverage(&self, index: u32) -> Coverage {
        match &self.source {
            Source::Tiles(_, coverages) => coverages[index as usize],
            Source::Terrain(_) => self.tile(index, ColorSpace::Gamma).coverage,
        }
    }

    /// One of its tiles, which it then keeps.
    pub(super) fn tile(&self, index: u32, space: ColorSpace) -> &Arc<BakedTile> {
        self.tiles[space_index(space)].get_or_make(index, || self.bake(index, space))
    }

    /// One of its tiles, for a copy on the GPU. It keeps only terrain parts, which junctions need again.
    pub fn tile_to_upload(&self, index: u32, space: ColorSpace) -> Arc<BakedTile> {
        match self.tiles[space_index(space)].get(index) {
            Some(tile) => tile.clone(),
            None if self.is_terrain() => self.tile(index, space).clone(),
            None => self.bake(index, space),
        }
    }

    /// The premultiplied mean colours of a tile's top left, top right, bottom left and bottom right quarters.
    pub(super) fn quarters(&self, index: u32, space: ColorSpace) -> [Vec4; 4] {
        *self.quarters[space_index(space)].get_or_make(index, || {
            let pixels = self.image(index, space).shrunk(UVec2::splat(2)).pixels;
            std::array::from_fn(|at| pixels[at])
        })
    }

    fn bake(&self, index: u32, space: ColorSpace) -> Arc<BakedTile> {
        Arc::new(BakedTile::new(&self.image(index, space), space))
    }

    fn image(&self, index: u32, space: ColorSpace) -> FloatImage {
        match &self.source {
            Source::Tiles(sheet, _) => sheet.tile(index, space),
            Source::Terrain(terrain) => terrain.part(index, space),
        }
    }
}

/// A colour space's index in a pair of tables.
#[inline]
pub(super) fn space_index(space: ColorSpace) -> usize {
    usize::from(space == ColorSpace::Linear)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::{Color, Edge, EdgeStyle, Image, Map, TerrainOptions, TilesetOptions};

    /// Each call makes the pixels anew, as loading a file again does.
    fn image(side: u32, seed: u64) -> Image {
        let mut rng = fastrand::Rng::with_seed(seed);
        Image::from_fn(side, side, |_, _| Color::rgb(rng.u8(..), rng.u8(..), rng.u8(..)))
    }

    fn sheet(map: &Map, nth: usize) -> &Arc<BakedSheet> {
        &map.art.atlas_data().sheets()[nth].1
    }

    #[test]
    fn maps_share_a_sheet_whatever_else_they_have_and_the_last_frees_it() {
        let map_of = |seeds: &[u64]| {
            let mut map = Map::new([8, 8]).unwrap();
            for &seed in seeds {
                map.add_tileset("", &image(32, seed), &TilesetOptions::default()).unwrap();
            }
            map
        };
        let maps = [map_of(&[101, 102]), map_of(&[103, 101])];
        assert!(Arc::ptr_eq(sheet(&maps[0], 0), sheet(&maps[1], 1)));
        assert!(!Arc::ptr_eq(sheet(&maps[0], 1), sheet(&maps[1], 0)));
        assert!(std::ptr::eq(maps[0].art.atlas_data().tile(3), maps[1].art.atlas_data().tile(19)));
        let quad_image = |map: &Map, number| map.art.image_table().image(number, ColorSpace::Gamma).unwrap();
        assert!(Arc::ptr_eq(&quad_image(&maps[0], 3), &quad_image(&maps[1], 19)));

        let (sheet, image) = (Arc::downgrade(sheet(&maps[0], 0)), Arc::downgrade(&quad_image(&maps[0], 3)));
        drop(maps);
        assert_eq!((sheet.strong_count(), image.strong_count()), (0, 0));
    }

    #[test]
    fn terrains_share_their_parts_only_if_those_are_the_same() {
        let plain = || TerrainOptions::default().layout(Layout::Plain);
        let with = |name: &str, seed, options: TerrainOptions| {
            let mut map = Map::new([8, 8]).unwrap();
            map.add_terrain(name, &image(32, seed), &options).unwrap();
            map
        };
        let maps = [
            with("", 104, plain()),
            with("", 105, plain()),
            with("", 104, TerrainOptions::default()),
            with("", 104, plain().shadow([1, 0], 0.5)),
            with("", 104, plain().edge(Edge::default().roundness(0.5))),
            with("", 104, plain().edge(Edge::new(EdgeStyle::Noise))),
            with("", 104, plain().edge(Edge::new(EdgeStyle::Noise).seed(1))),
            with("", 104, plain().full_tile(&image(8, 106))),
            with("", 104, plain().variant(&image(32, 106), 1.0)),
            with("", 104, plain().part_variant(3, &image(8, 106), 1.0)),
            with("", 104, plain().full_tile(&image(8, 106)).animation([(image(32, 104), Duration::ZERO)])),
        ];
        for (index, map) in maps.iter().enumerate() {
            assert!(
                maps[..index].iter().all(|other| !Arc::ptr_eq(sheet(map, 0), sheet(other, 0))),
                "{index}"
            );
        }
        assert!(Arc::ptr_eq(sheet(&maps[0], 0), sheet(&with("renamed", 104, plain().priority(9)), 0)));
    }

    #[test]
    fn only_the_parts_that_show_are_generated() {
        let mut map = Map::new([8, 8]).unwrap();
        let options = TerrainOptions::default().layout(Layout::Plain).edge(Edge::new(EdgeStyle::Noise));
        map.add_terrain("", &image(64, 107), &options).unwrap();
        let (atlas_data, sheet) = (map.art.atlas_data(), sheet(&map, 0));
        let baked = || (0..sheet.tile_count()).filter(|&index| sheet.tiles[0].get(index).is_some()).count();
        assert_eq!((sheet.tile_count(), baked()), (960, 0));
        assert_eq!([1, 15].map(|slot| atlas_data.coverage(slot)), [Coverage::Partial, Coverage::Opaque]);
        atlas_data.tile(15);
        assert_eq!(baked(), 2);
    }
}
