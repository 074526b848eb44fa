//! A map's tilesets and terrains.

use std::num::NonZeroU16;
use std::sync::Arc;

use super::art::terrain::TerrainArt;
use super::art::tileset::{RANDOM_PHASE, SORT_OFFSET};
use super::stacked_tile::MAX_OFFSET;
use crate::{Error, Image, Map, Property, Terrain, TerrainOptions, Tile, Tileset, TilesetOptions, WangColor};

impl Map {
    /// Cuts `image` into tiles, which any tile layer can then use.
    ///
    /// # Errors
    /// If no whole tile fits, an animation is not valid, or the map's art would pass 268 million pixels.
    pub fn add_tileset(
        &mut self,
        name: &str,
        image: &Image,
        options: &TilesetOptions,
    ) -> Result<Tileset, Error> {
        self.push_tileset(Tileset::cut(name, image, options, &self.art)?)
    }

    /// Adds a tileset in which each tile is an image of its own size. Indices may have gaps.
    ///
    /// # Errors
    /// As [`add_tileset`](Self::add_tileset), and if two images have one index or a side of one is not from 1 to
    /// 16,384 pixels.
    pub fn add_collection(
        &mut self,
        name: &str,
        images: impl IntoIterator<Item = (u32, Image)>,
        options: &TilesetOptions,
    ) -> Result<Tileset, Error> {
        self.push_tileset(Tileset::collect(name, images.into_iter().collect(), options, &self.art)?)
    }

    /// The map's own version of a tileset of any map. It is added if the map has none.
    pub(crate) fn adopt_tileset(&mut self, tileset: &Tileset) -> Result<Tileset, Error> {
        let own = self
            .tilesets()
            .iter()
            .find(|own| own.is_same(tileset) && own.tile_count() >= tileset.tile_count());
        match own.or_else(|| self.tilesets().iter().find(|own| own.is_alike(tileset))) {
            Some(own) => Ok(own.clone()),
            None => self.push_tileset(tileset.copy_for(&self.art)?),
        }
    }

    fn push_tileset(&mut self, tileset: Tileset) -> Result<Tileset, Error> {
        self.art = Arc::new(self.art.with_tileset(tileset.clone())?);
        Ok(tileset)
    }

    /// The tilesets in the order added.
    pub fn tilesets(&self) -> &[Tileset] {
        &self.art.tilesets
    }

    /// Whether any of its tiles, terrains or materials is animated, so that a still view needs drawing again as time
    /// passes.
    pub fn is_animated(&self) -> bool {
        let mut materials = self.layers.iter().flat_map(|layer| layer.materials());
        self.has_animated_art() || materials.any(|material| material.program.reads_time)
    }

    pub(crate) fn has_animated_art(&self) -> bool {
        self.tilesets().iter().any(|tileset| !tileset.options().animations.is_empty())
            || self.art.terrains.iter().any(|terrain| terrain.animations().next().is_some())
    }

    /// The tileset that `tile` comes from, and its index there.
    pub fn tile_source(&self, tile: Tile) -> Option<(&Tileset, u32)> {
        let tileset = self.art.tileset_of(tile.number())?;
        Some((tileset, tileset.index_of(tile)?))
    }

    /// Adds a terrain, which any terrain layer can then use.
    ///
    /// # Errors
    /// If the name is taken, the grid is neither orthogonal nor isometric, a side of the cell is odd, `image` does
    /// not fit the layout, or the map's terrains would need more than 65,535 parts. A sheet needs 15, and a
    /// `plain` texture 15 for each tile that it spans, and as many again for each frame and variant.
    pub fn add_terrain(
        &mut self,
        name: &str,
        image: &Image,
        options: &TerrainOptions,
    ) -> Result<Terrain, Error> {
        self.push_terrain(TerrainArt::new(name, image, options, &self.art)?)
    }

    /// Adds a colour of a corner Wang set as a terrain. Where it meets the set's other colours, or no colour, the
    /// set's own tiles are drawn. Where the set has none, it is a [plain](crate::Layout::Plain) terrain of its
    /// fullest tile, so the layout in `options` is not used.
    ///
    /// # Errors
    /// As [`add_terrain`](Self::add_terrain), and if the colour is of another map, of another kind of set, or on no
    /// tile.
    pub fn add_wang_terrain(
        &mut self,
        name: &str,
        color: &WangColor,
        options: &TerrainOptions,
    ) -> Result<Terrain, Error> {
        self.push_terrain(color.terrain(name, options, &self.art)?)
    }

    fn push_terrain(&mut self, art: TerrainArt) -> Result<Terrain, Error> {
        if self.find_terrain(&art.name).is_some() {
            return Err(Error::Invalid(format!("there is already a terrain named \"{}\"", art.name)));
        }
        let terrain = Terrain(NonZeroU16::MIN.saturating_add(self.art.terrains.len() as u16));
        self.art = Arc::new(self.art.with_terrain(art)?);
        Ok(terrain)
    }

    /// The terrains and their names, in the order added.
    pub fn terrains(&self) -> impl ExactSizeIterator<Item = (Terrain, &str)> {
        let id = |index: usize| Terrain(NonZeroU16::MIN.saturating_add(index as u16));
        self.art.terrains.iter().enumerate().map(move |(index, terrain)| (id(index), terrain.name.as_str()))
    }

    /// The terrain with exactly this name.
    pub fn find_terrain(&self, name: &str) -> Option<Terrain> {
        self.terrains().find(|&(_, other)| other == name).map(|(terrain, _)| terrain)
    }

    /// Gives a tileset another sheet, and gives the tileset as it then is. Every cell and every [`Tile`] keeps its
    /// meaning, and terrains from its Wang sets follow. The sheet may have more rows, which become new tiles.
    ///
    /// # Errors
    /// [`Error::ForeignArt`], [`Error::TooLarge`], and [`Error::ImageMismatch`] if it is a collection, or the image has
    /// fewer rows or another number of columns.
    pub fn replace_tileset_image(&mut self, tileset: &Tileset, image: &Image) -> Result<Tileset, Error> {
        let own = self.tilesets().iter().find(|own| own.is_same(tileset));
        let own = own.ok_or_else(|| foreign("tileset"))?.with_sheet(image, &self.art)?;
        self.art = Arc::new(self.art.with_repainted(own.clone())?);
        Ok(own)
    }

    /// Gives one tile of a [collection](Self::add_collection) another image of the same size.
    ///
    /// # Errors
    /// [`Error::ForeignArt`], and [`Error::ImageMismatch`] if the tile is cut from a sheet or the sizes differ.
    pub fn replace_tile_image(&mut self, tile: Tile, image: &Image) -> Result<(), Error> {
        let (tileset, index) = self.tile_source(tile).ok_or_else(|| foreign("tile"))?;
        self.art = Arc::new(self.art.with_repainted(tileset.with_tile_image(index, image)?)?);
        Ok(())
    }

    /// Gives a terrain another image, and keeps its cells and its options, frames and variants among them.
    ///
    /// # Errors
    /// [`Error::ForeignArt`], [`Error::TooLarge`], and [`Error::ImageMismatch`] if the image does not suit the options,
    /// or the terrain comes from a Wang set.
    pub fn replace_terrain_image(&mut self, terrain: Terrain, image: &Image) -> Result<(), Error> {
        let index = usize::from(terrain.0.get()) - 1;
        let old = self.art.terrains.get(index).ok_or_else(|| foreign("terrain"))?;
        let mismatch = |why: &dyn std::fmt::Display| {
            Error::ImageMismatch(format!("terrain \"{}\" cannot take this image: {why}", old.name))
        };
        if old.wang.is_some() {
            return Err(mismatch(&"it comes from a Wang set, so replace its tileset's image"));
        }
        let mut new =
            TerrainArt::new(&old.name, image, &old.options, &self.art).map_err(|why| mismatch(&why))?;
        new.is_repainted = true;
        self.art = Arc::new(self.art.with_terrain_replaced(index, new)?);
        Ok(())
    }

    /// In [sorted](crate::Layer::y_sorted) tile layers, sorts `tile` by a point this many pixels below the bottom of
    /// its cell, so that a crown goes with its trunk. It sets the tile's property `sort_offset`, as an editor can.
    ///
    /// # Errors
    /// [`Error::ForeignArt`], and [`Error::OutOfRange`] past a million pixels either way.
    pub fn set_sort_offset(&mut self, tile: Tile, pixels: f64) -> Result<(), Error> {
        let (tileset, index) = self.tile_source(tile).ok_or_else(|| foreign("tile"))?;
        if pixels.is_nan() || pixels.abs() > MAX_OFFSET.into() {
            return Err(Error::OutOfRange(format!(
                "a sort offset is at most {MAX_OFFSET} pixels, not {pixels}"
            )));
        }
        let tileset = tileset.with_tile_property(index, SORT_OFFSET, Property::Float(pixels));
        self.art = Arc::new(self.art.with_metadata_of(tileset));
        Ok(())
    }

    /// Starts an animated tile on a frame of its own in each cell, so that a field of them does not move in step. It
    /// sets the tile's property `random_phase`, as an editor can.
    ///
    /// # Errors
    /// [`Error::ForeignArt`].
    pub fn set_random_phase(&mut self, tile: Tile, random: bool) -> Result<(), Error> {
        let (tileset, index) = self.tile_source(tile).ok_or_else(|| foreign("tile"))?;
        let tileset = tileset.with_tile_property(index, RANDOM_PHASE, Property::Bool(random));
        self.art = Arc::new(self.art.with_version_of(&tileset));
        Ok(())
    }
}

fn foreign(what: &str) -> Error {
    Error::ForeignArt(format!("the {what} is of another map"))
}
