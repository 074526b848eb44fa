//! Notes: what is too long or too deeply nested for a description, as deflated CBOR.
//!
//! These types are the format. A field may be added with a default, and none may change.

mod data;
mod difference;
mod edits;
mod project;
mod rules;
mod runs;
mod settings;

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tilewright_core::store::{TilesetRecipe, WangRecipe, WangTile};
use tilewright_core::{Cell, FreeTile, Group, Layer, LayerMut, TilesetOptions};

pub(super) use self::data::MetadataNote;
use self::data::ObjectNote;
pub(super) use self::edits::EditsNote;
pub(super) use self::project::ProjectNote;
pub(super) use self::rules::RulesNote;
use super::codes::{Decoder, Encoder, flip_bits, flip_of};
use super::error::{Fault, Result};
use super::record::{Key, Kind, Store};
use crate::limits;
use crate::words::WANG_KINDS;

pub(super) fn encode(note: &impl Serialize) -> Result<Vec<u8>> {
    let mut plain = Vec::new();
    ciborium::into_writer(note, &mut plain).map_err(Fault::invalid)?;
    if plain.len() as u64 > limits::NOTE_BYTES {
        let most = limits::NOTE_BYTES / limits::MIB;
        return Err(Fault::invalid(format!(
            "a layer or tileset has more than {most} MiB of objects and properties"
        )));
    }
    Ok(plain)
}

pub(super) fn deflated(plain: &[u8]) -> Result<Vec<u8>> {
    let mut deflate = DeflateEncoder::new(Vec::new(), Compression::new(2));
    deflate.write_all(plain)?;
    Ok(deflate.finish()?)
}

/// Without a name it gives an empty note.
pub(super) fn read<T: DeserializeOwned + Default>(records: &dyn Store, name: Option<&String>) -> Result<T> {
    let Some(name) = name else { return Ok(T::default()) };
    let key = Key::named(Kind::Note, name);
    decode(key, &records.get(key)?.bytes, limits::NOTE_BYTES)
}

pub(super) fn decode<T: DeserializeOwned>(key: Key, record: &[u8], most_bytes: u64) -> Result<T> {
    let plain = std::io::BufReader::new(DeflateDecoder::new(record).take(most_bytes));
    ciborium::from_reader(plain).map_err(|_| key.damaged("cannot be decoded"))
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LayerNote {
    metadata: MetadataNote,
    groups: Vec<(String, MetadataNote)>,
    objects: Vec<ObjectNote>,
    /// Only in format 1, which has no records of stacks: each one's cell, code, offset and opacity.
    #[serde(default, skip_serializing)]
    free_tiles: Vec<(i32, i32, u64, [f32; 2], f32)>,
}

impl LayerNote {
    pub fn of(layer: &Layer, encoder: &Encoder) -> Result<Self> {
        let group =
            |group: &Group| Ok((group.name().into(), MetadataNote::of(group.metadata(), Some(encoder))?));
        Ok(Self {
            metadata: MetadataNote::of(layer.metadata(), Some(encoder))?,
            groups: layer.groups().iter().map(group).collect::<Result<_>>()?,
            objects: layer
                .objects()
                .iter()
                .map(|it| ObjectNote::of(it, Some(encoder)))
                .collect::<Result<_>>()?,
            free_tiles: Vec::new(),
        })
    }

    /// Whether it holds things that lie on the map.
    pub fn has_contents(&self) -> bool {
        !(self.objects.is_empty() && self.free_tiles.is_empty())
    }

    pub fn restore(self, layer: &mut LayerMut, decoder: &Decoder) -> Result<()> {
        let group =
            |(name, note): (String, MetadataNote)| Ok(Group::new(&name, note.metadata(Some(decoder))?));
        layer.set_metadata(self.metadata.metadata(Some(decoder))?);
        layer.set_groups(self.groups.into_iter().map(group).collect::<Result<Vec<_>>>()?);
        if !(self.objects.is_empty() && layer.objects().is_empty()) {
            let objects = self.objects.into_iter().map(|note| note.object(Some(decoder)));
            layer.set_objects(objects.collect::<Result<Vec<_>>>()?).map_err(Fault::mismatch)?;
        }
        if !self.free_tiles.is_empty() {
            let free = |(x, y, code, offset, opacity)| {
                Ok(FreeTile::new(Cell::new(x, y), decoder.tile(code)?)
                    .with_offset(offset)
                    .with_opacity(opacity))
            };
            let tiles = self.free_tiles.into_iter().map(free).collect::<Result<Vec<_>>>()?;
            layer.set_free_tiles(tiles).map_err(Fault::mismatch)?;
        }
        Ok(())
    }
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TilesetNote {
    metadata: MetadataNote,
    tiles: Vec<(u32, MetadataNote)>,
    wang_sets: Vec<WangNote>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct WangNote {
    name: String,
    kind: String,
    colors: Vec<String>,
    /// Each one's index, flips, colours and weight.
    tiles: Vec<(u32, u64, [u8; 8], f32)>,
}

impl TilesetNote {
    pub fn of(recipe: &TilesetRecipe) -> Result<Self> {
        let wang = |WangRecipe { name, kind, colors, tiles }: &WangRecipe| {
            let tiles = tiles.iter().map(|it| (it.index, flip_bits(it.flip), it.colors, it.weight)).collect();
            Ok(WangNote { name: name.clone(), kind: WANG_KINDS.write(*kind)?, colors: colors.clone(), tiles })
        };
        let tiles = recipe.tile_metadata.iter().map(|(&index, it)| Ok((index, MetadataNote::of(it, None)?)));
        Ok(Self {
            metadata: MetadataNote::of(recipe.metadata, None)?,
            tiles: tiles.collect::<Result<_>>()?,
            wang_sets: recipe.wang_sets.iter().map(wang).collect::<Result<_>>()?,
        })
    }

    pub fn options(self) -> Result<TilesetOptions> {
        let mut options = TilesetOptions::default().metadata(self.metadata.metadata(None)?);
        for (index, note) in self.tiles {
            options = options.tile_metadata(index, note.metadata(None)?);
        }
        for WangNote { name, kind, colors, tiles } in self.wang_sets {
            let tile =
                |(index, flips, colors, weight)| WangTile { index, flip: flip_of(flips), colors, weight };
            let (kind, tiles) = (WANG_KINDS.read(&kind)?, tiles.into_iter().map(tile).collect());
            options = options.wang_set(WangRecipe { name, kind, colors, tiles }.into());
        }
        Ok(options)
    }
}
