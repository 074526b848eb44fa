//! The numbers that stand for values in a file. They name art by id, so they outlast changes to its order.

use std::collections::HashMap;

use tilewright_core::{Flip, LayerKind, Map, Terrain, Tile, Tileset, Value, store};

use super::description::{ByName, Description, Id, cannot_hold, channels, color};
use super::error::{Fault, Result};
use crate::error::excerpt;

const FLIPS: [(Flip, u64); 5] = [
    (Flip::DIAGONAL, 1),
    (Flip::VERTICAL, 2),
    (Flip::HORIZONTAL, 4),
    (Flip::ROTATE_60, 8),
    (Flip::ROTATE_120, 1 << 31),
];
const INDEX_SHIFT: u32 = 4;
const MOST_INDEX: u32 = (1 << 27) - 1;
const TILESET_SHIFT: u32 = 32;

pub(super) fn flip_bits(flip: Flip) -> u64 {
    FLIPS.iter().filter(|&&(one, _)| flip.contains(one)).map(|&(_, bit)| bit).sum()
}

pub(super) fn flip_of(code: u64) -> Flip {
    FLIPS.iter().filter(|&&(_, bit)| code & bit != 0).fold(Flip::NONE, |all, &(flip, _)| all | flip)
}

/// From a map's words to codes. 0 stays 0.
pub(super) struct Encoder<'a> {
    map: &'a Map,
    description: &'a Description,
    terrains: HashMap<Terrain, Id>,
}

impl<'a> Encoder<'a> {
    /// `description` is that of `map`.
    pub fn new(map: &'a Map, description: &'a Description) -> Self {
        let terrains = map.terrains().zip(&description.terrains).map(|((it, _), entry)| (it, entry.id));
        Self { map, description, terrains: terrains.collect() }
    }

    pub fn code(&self, kind: LayerKind, word: u32) -> Result<u64> {
        let code = match store::value_of(kind, word) {
            Value::Empty => Some(0),
            Value::Number(number) => Some(number.into()),
            Value::Terrain(terrain) => self.terrains.get(&terrain).map(|&id| id.into()),
            Value::Color(color) => Some(u32::from_le_bytes(channels(color)).into()),
            Value::Tile(tile) => Some(self.tile(tile)?),
            _ => None,
        };
        code.ok_or_else(|| Fault::invalid(format!("a world file cannot hold a cell of this layer of {kind}")))
    }

    pub fn tile(&self, tile: Tile) -> Result<u64> {
        let (place, index) = store::tile_place(self.map, tile).ok_or_else(|| cannot_hold(tile))?;
        if index > MOST_INDEX {
            return Err(Fault::invalid(format!("a saved tile's index is at most {MOST_INDEX}, not {index}")));
        }
        let id = self.description.tilesets[place].id;
        Ok(u64::from(id) << TILESET_SHIFT | u64::from(index) << INDEX_SHIFT | flip_bits(tile.flip()))
    }
}

/// From codes to the words of a map, whose art is matched by name.
pub(super) struct Decoder {
    tilesets: HashMap<u64, (String, Option<Tileset>)>,
    terrains: HashMap<u64, (String, Option<Terrain>)>,
}

impl Decoder {
    pub fn new(map: &Map, description: &Description) -> Self {
        let mut tilesets = ByName::new(map.tilesets().iter().map(|it| (it.name(), it.clone())));
        let mut terrains = ByName::new(map.terrains().map(|(it, name)| (name, it)));
        Self {
            tilesets: (description.tilesets.iter())
                .map(|entry| (entry.id.into(), (excerpt(&entry.name), tilesets.take(&entry.name))))
                .collect(),
            terrains: (description.terrains.iter())
                .map(|entry| (entry.id.into(), (excerpt(&entry.name), terrains.take(&entry.name))))
                .collect(),
        }
    }

    pub fn word(&self, kind: LayerKind, code: u64) -> Result<u32> {
        let value = match kind {
            _ if code == 0 => Value::Empty,
            LayerKind::Numbers => Value::Number(code.try_into().map_err(|_| unknown())?),
            LayerKind::Terrain => {
                let (name, terrain) = self.terrains.get(&code).ok_or_else(unknown)?;
                terrain.ok_or_else(|| lacking(&format!("terrain \"{name}\"")))?.into()
            }
            LayerKind::Colors => color(u32::try_from(code).map_err(|_| unknown())?.to_le_bytes()).into(),
            LayerKind::Tiles => self.tile(code)?.into(),
            _ => return Err(unknown()),
        };
        Ok(store::word_of(value))
    }

    pub fn tile(&self, code: u64) -> Result<Tile> {
        let (name, tileset) = self.tilesets.get(&(code >> TILESET_SHIFT)).ok_or_else(unknown)?;
        let tileset = tileset.as_ref().ok_or_else(|| lacking(&format!("tileset \"{name}\"")))?;
        let index = code as u32 >> INDEX_SHIFT & MOST_INDEX;
        let missing = || lacking(&format!("the tile at index {index} of tileset \"{name}\""));

        Ok(tileset.tile(index).ok_or_else(missing)?.with_flip(flip_of(code)))
    }
}

/// Saved cells need `what`.
pub(super) fn lacking(what: &str) -> Fault {
    Fault::mismatch(format!("the saved world uses {what}, which the map does not have"))
}

fn unknown() -> Fault {
    Fault::damaged("a cell holds a value that stands for nothing")
}
