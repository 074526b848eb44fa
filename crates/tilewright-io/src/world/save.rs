//! Writing the records that differ from the last save.

use std::collections::BTreeMap;
use std::num::Wrapping;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use tilewright_core::store::Cells;
use tilewright_core::{Image, Map};

use super::SaveOptions;
use super::block::BlockWriter;
use super::codes::Encoder;
use super::contents::Contents;
use super::database::Database;
use super::describe::{Describer, Embedded};
use super::description::{Description, Id};
use super::error::{Fault, Result};
use super::options::Data;
use super::record::{Key, Kind};
use crate::images::Images;

/// The blocks that are encoded at a time, which bounds a save's memory.
const BATCH: usize = 1024;
/// Setting up a compressor costs about as much as this many blocks.
const BLOCKS_TO_A_TASK: usize = 16;

/// What the file holds, in the form that the map has it, to compare the next snapshot with.
#[derive(Default)]
pub(super) struct Baseline {
    /// A layer that is not here has no records.
    pub layers: BTreeMap<Id, Cells>,
    pub images: Embedded,
}

/// Turns a file with `old` and `baseline` into one with `map`, and gives what it then holds.
pub(super) fn save(
    database: &Database,
    old: &Contents,
    baseline: &Baseline,
    map: &Map,
    options: &SaveOptions,
    location: &Path,
) -> Result<(Contents, Baseline)> {
    let describer = Describer { map, options, location, old: &old.description, known: &baseline.images };
    let (description, images) = describer.describe()?;
    let mut writer = Writer { database, total: Wrapping(old.total) };
    writer.images(&images, &old.description)?;
    let layers = writer.layers(map, &description, baseline)?;
    for (key, entry) in &options.data {
        writer.set(Key::named(Kind::Data, key), entry.as_ref().map(Data::encode).as_deref())?;
    }
    let total = writer.total.0;
    let text = toml::to_string(&description).map_err(Fault::invalid)?;
    let head = [&total.to_le_bytes(), text.as_bytes()].concat();
    database.set(Key::HEAD, Some(&head))?;

    let mut data = old.data.clone();
    for (key, entry) in &options.data {
        match entry {
            Some(entry) => Arc::make_mut(&mut data).insert(key.clone(), entry.area),
            None => Arc::make_mut(&mut data).remove(key),
        };
    }
    let (revision, generator) = (Key::HEAD.checksum(&head), map.generator_id().cloned());
    Ok((Contents { revision, total, description, generator, data }, Baseline { layers, images }))
}

struct Writer<'a> {
    database: &'a Database,
    total: Wrapping<u64>,
}

impl Writer<'_> {
    fn set(&mut self, key: Key, bytes: Option<&[u8]>) -> Result<()> {
        self.total += self.database.set(key, bytes)?;
        Ok(())
    }

    fn images(&mut self, images: &Embedded, old: &Description) -> Result<()> {
        // What is saved must load again.
        let mut room = Images::default();
        for [width, height] in images.values().map(Image::size) {
            room.make_room(width, height).map_err(Fault::invalid)?;
        }
        let stored = old.embedded_images();
        for name in stored.iter().filter(|&&name| !images.contains_key(name)) {
            self.set(Key::named(Kind::Image, name), None)?;
        }
        let new: Vec<_> = images.iter().filter(|(name, _)| !stored.contains(name.as_str())).collect();
        let pngs: Vec<_> = new.into_par_iter().map(|(name, image)| (name, png_of(image))).collect();
        for (name, png) in pngs {
            self.set(Key::named(Kind::Image, name), Some(&png.map_err(Fault::invalid)?))?;
        }
        Ok(())
    }

    fn layers(&mut self, map: &Map, new: &Description, baseline: &Baseline) -> Result<BTreeMap<Id, Cells>> {
        let (encoder, mut layers) = (Encoder::new(map, new), BTreeMap::new());
        for (layer, entry) in map.layers().iter().zip(&new.layers) {
            let cells = Cells::of(layer);
            self.cells(entry.id, &cells, baseline.layers.get(&entry.id), |word| {
                encoder.code(layer.kind(), word)
            })?;
            layers.insert(entry.id, cells);
        }
        for (&id, gone) in baseline.layers.iter().filter(|(id, _)| !layers.contains_key(id)) {
            self.cells(id, &Cells::default(), Some(gone), |_| Ok(0))?;
        }
        Ok(layers)
    }

    fn cells(
        &mut self,
        layer: Id,
        cells: &Cells,
        saved: Option<&Cells>,
        code: impl Fn(u32) -> Result<u64> + Sync,
    ) -> Result<()> {
        let (name, changed) = (layer.to_string(), cells.changed_blocks(saved.unwrap_or(&Cells::default())));
        let encode = |writer: &mut BlockWriter, &(x, y): &(i64, i64)| {
            Ok((Key { kind: Kind::Cells, name: &name, x, y }, writer.encode(&cells.block(x, y), &code)?))
        };
        let mut write = |(key, bytes): (Key, Option<Vec<u8>>)| match (saved, bytes) {
            (None, Some(bytes)) => self.database.insert(key, &bytes).map(|checksum| self.total += checksum),
            (_, bytes) => self.set(key, bytes.as_deref()),
        };
        let mut encoded = Vec::new();
        for batch in changed.chunks(BATCH) {
            // This thread writes one batch while the pool encodes the next.
            let mut next: Result<Vec<_>> = Ok(Vec::new());
            rayon::in_place_scope(|scope| {
                let blocks = batch.par_iter().with_min_len(BLOCKS_TO_A_TASK);
                scope.spawn(|_| next = blocks.map_init(BlockWriter::new, encode).collect());
                encoded.drain(..).try_for_each(&mut write)
            })?;
            encoded = next?;
        }
        encoded.into_iter().try_for_each(write)
    }
}

fn png_of(image: &Image) -> std::result::Result<Vec<u8>, png::EncodingError> {
    let (mut bytes, [width, height]) = (Vec::new(), image.size());
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.rgba())?;
    writer.finish()?;
    Ok(bytes)
}
