//! The tiles that an export uses, each once. Until they are laid out on sheets they go by their index here, from 1.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tilewright_core::plan::LayerPicture;
use tilewright_core::{Color, Flip, LayerKind, Metadata, Property, Tile, Value, raw, store};

use super::Result;
use super::animation::{self, Frame};
use super::tiler::Tiler;
use crate::export::document::Pixels;
use crate::limits;
use crate::tiled::{FLIP_SHIFT, flips_from_lowest_bit};
use crate::world::Fault;

/// The tileset that a tile goes in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Origin {
    Baked,
    /// The one with this index in the source.
    Source(usize),
    Numbers,
}

pub(super) struct UsedTile {
    pub origin: Origin,
    /// Tiles are laid out in the order of this, and then in the order of their first use.
    pub rank: u32,
    pub pixels: Arc<Pixels>,
    /// None if it is still.
    pub frames: Vec<Frame<u32>>,
    pub metadata: Metadata,
}

#[derive(Default)]
pub(super) struct Tiles {
    pub all: Vec<UsedTile>,
    pixel_count: u64,
    /// By image and tint.
    sources: FxHashMap<(u32, Color), u32>,
    /// By label and pixels. The pixels are the user's, so the hash is one that cannot be made to collide.
    stills: std::collections::HashMap<(Value, Arc<Pixels>), u32>,
    animations: FxHashMap<(Value, Vec<Frame<u32>>), u32>,
    pub numbers: FxHashMap<u32, u32>,
}

impl Tiles {
    pub fn add(&mut self, tile: UsedTile) -> Result<u32> {
        self.make_room(tile.pixels.size)?;
        self.all.push(tile);
        Ok(self.all.len() as u32)
    }

    /// Counts an image against the limit.
    pub fn make_room(&mut self, [width, height]: [u32; 2]) -> Result<()> {
        self.pixel_count += u64::from(width) * u64::from(height);
        if self.pixel_count > limits::EXPORTED_PIXELS || self.all.len() == limits::EXPORTED_TILES {
            return Err(Fault::invalid(format!(
                "the map needs more than {} tiles or {} pixels of images, so export a smaller region",
                limits::EXPORTED_TILES,
                limits::EXPORTED_PIXELS
            )));
        }
        Ok(())
    }
}

impl Tiler<'_> {
    /// One of the source's tiles, with Tiled's flips. `image` is the one that `picture` has for it in its cell.
    #[inline]
    pub(super) fn source_tile(
        &mut self,
        picture: &LayerPicture<'_>,
        tile: Tile,
        image: u32,
        tint: Color,
    ) -> Result<u32> {
        let index = match self.tiles.sources.get(&(image, tint)) {
            Some(&index) => index,
            None => self.add_source_tile(picture, tile, image, tint)?,
        };
        Ok(if tile.flip() == Flip::NONE { index } else { index | self.flip_bits(tile.flip()) })
    }

    /// Adds the tiles of its frames too, and of theirs.
    fn add_source_tile(
        &mut self,
        picture: &LayerPicture<'_>,
        tile: Tile,
        image: u32,
        tint: Color,
    ) -> Result<u32> {
        let first = self.add_still_source_tile(tile, image, tint)?;
        let mut waiting = vec![(first, image)];
        while let Some((index, image)) = waiting.pop() {
            let frames = picture.frames(image);
            let frames =
                if frames.is_empty() { Vec::new() } else { animation::in_milliseconds(image, &frames) };
            for (frame, milliseconds) in frames {
                let Value::Tile(tile) = store::value_of(LayerKind::Tiles, frame) else { continue };
                if !self.tiles.sources.contains_key(&(frame, tint)) {
                    waiting.push((self.add_still_source_tile(tile, frame, tint)?, frame));
                }
                self.tiles.all[index as usize - 1]
                    .frames
                    .push((self.tiles.sources[&(frame, tint)], milliseconds));
            }
        }
        Ok(first)
    }

    fn add_still_source_tile(&mut self, tile: Tile, image: u32, tint: Color) -> Result<u32> {
        let map = self.map;
        let place = store::tile_place(map, tile);
        let found = place
            .and_then(|(tileset, index)| Some((tileset, index, map.tilesets()[tileset].tile_image(index)?)));
        let (tileset, rank, pixels) =
            found.ok_or_else(|| Fault::invalid("a tile is not one of the map's"))?;
        if raw::has_own_playback(map, tile) {
            self.warnings.add("the playback of single tiles is left out, so they loop from the start");
        }
        let (pixels, metadata) = (Arc::new(Pixels::from(&pixels).tinted(tint)), self.tile_metadata(tile));
        let index = self.tiles.add(UsedTile {
            origin: Origin::Source(tileset),
            rank,
            pixels,
            frames: Vec::new(),
            metadata,
        })?;
        self.tiles.sources.insert((image, tint), index);
        Ok(index)
    }

    fn tile_metadata(&self, tile: Tile) -> Metadata {
        let metadata = self.map.tile_metadata(tile).cloned().unwrap_or_default();
        // Each phase is a tile of its own now, and must not be shifted again when the export is loaded.
        let kept = metadata.properties().iter().filter(|&(name, _)| name != "random_phase");
        let properties = kept.map(|(name, value)| (name, value.clone())).collect();
        metadata.with_properties(properties)
    }

    fn flip_bits(&mut self, flip: Flip) -> u32 {
        let flips = flips_from_lowest_bit(self.window.grid).into_iter().zip(FLIP_SHIFT..);
        let held = flips.filter(|&(own, _)| own != Flip::NONE && flip.contains(own));
        let (kept, bits) =
            held.fold((Flip::NONE, 0), |(kept, bits), (own, bit)| (kept | own, bits | 1 << bit));
        if kept != flip {
            self.warnings.add(
                "Tiled turns hexagons by sixths and other tiles by quarters, so other turns are left out",
            );
        }
        bits
    }

    /// A tile with at least one frame, and the data of a terrain or tile. It is 0 if it is clear and has no data.
    pub(super) fn baked_tile(&mut self, mut frames: Vec<Frame<Pixels>>, label: Value) -> Result<u32> {
        if frames.len() == 1 {
            let (pixels, _) = frames.remove(0);
            let is_clear = pixels.rgba.iter().skip(3).step_by(4).all(|&alpha| alpha == 0);
            return if is_clear && label == Value::Empty { Ok(0) } else { self.still_tile(pixels, label) };
        }
        let frames =
            frames.into_iter().map(|(pixels, time)| Ok((self.still_tile(pixels, Value::Empty)?, time)));
        let key = (label, frames.collect::<Result<Vec<_>>>()?);
        if let Some(&index) = self.tiles.animations.get(&key) {
            return Ok(index);
        }
        let (pixels, metadata) =
            (self.tiles.all[key.1[0].0 as usize - 1].pixels.clone(), self.label_metadata(label));
        let index = self.tiles.add(UsedTile {
            origin: Origin::Baked,
            rank: rank(label),
            pixels,
            frames: key.1.clone(),
            metadata,
        })?;
        self.tiles.animations.insert(key, index);
        Ok(index)
    }

    fn still_tile(&mut self, pixels: Pixels, label: Value) -> Result<u32> {
        let key = (label, Arc::new(pixels));
        if let Some(&index) = self.tiles.stills.get(&key) {
            return Ok(index);
        }
        let (pixels, metadata) = (key.1.clone(), self.label_metadata(label));
        let index = self.tiles.add(UsedTile {
            origin: Origin::Baked,
            rank: rank(label),
            pixels,
            frames: Vec::new(),
            metadata,
        })?;
        self.tiles.stills.insert(key, index);
        Ok(index)
    }

    fn label_metadata(&mut self, label: Value) -> Metadata {
        match label {
            Value::Terrain(terrain) => {
                let name = self.map.terrains().find(|&(other, _)| other == terrain).map(|(_, name)| name);
                let property = name.map(|name| ("terrain", Property::Text(name.into())));
                Metadata::default().with_properties(property.into_iter().collect())
            }
            Value::Tile(tile) => {
                let metadata = self.tile_metadata(tile);
                if metadata.collision().is_empty()
                    || (tile.flip() == Flip::NONE && raw::fills_cell(self.map, tile))
                {
                    return metadata;
                }
                self.warnings.add("a baked tile has no collision shapes if its top tile is flipped, or is not of the cell's size");
                metadata.with_collision([])
            }
            _ => Metadata::default(),
        }
    }
}

/// Keeps each terrain's tiles together on the sheet.
fn rank(label: Value) -> u32 {
    store::word_of(label).wrapping_sub(1)
}
