//! Writing the records that differ from the last save.

use std::collections::{BTreeMap, HashSet};
use std::num::Wrapping;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use tilewright_core::Map;
use tilewright_core::store::Cells;

use super::SaveOptions;
use super::attachments::{Attachments, ImageNames};
use super::block::BlockWriter;
use super::codes::Encoder;
use super::contents::Contents;
use super::describe::{Describer, check_links};
use super::description::{Description, Id};
use super::error::{Fault, Result};
use super::notes::ProjectNote;
use super::options::Data;
use super::record::{Key, Kind, StoreMut, cells_name};
use crate::Project;

/// The blocks that are encoded at a time, which bounds a save's memory.
const BATCH: usize = 1024;
/// Setting up a compressor costs about as much as this many blocks.
const BLOCKS_TO_A_TASK: usize = 16;

/// What the file holds of its first level, in the form that the map has it, to compare the next snapshot with.
#[derive(Default)]
pub(super) struct Baseline {
    /// A layer that is not here has no records.
    pub layers: BTreeMap<Id, Cells>,
    pub images: ImageNames,
}

/// What to save.
pub(super) struct Subject<'a> {
    /// The first level, and for a new file any others.
    pub maps: &'a [Map],
    pub project: Option<&'a Project>,
    pub options: &'a SaveOptions,
}

/// Turns a file with `old` and `baseline` into one with the subject, and gives what it then holds.
pub(super) fn save(
    store: &mut dyn StoreMut,
    old: &Contents,
    baseline: &Baseline,
    Subject { maps, project, options }: Subject,
    location: &Path,
) -> Result<(Contents, Baseline)> {
    check_links(maps, options, location)?;
    let mut writer = Writer { store, total: Wrapping(old.total) };
    let mut attachments = Attachments::new(&baseline.images);
    let mut description =
        Describer { map: &maps[0], options, old: &old.description, attachments: &mut attachments }
            .describe()?;
    let layers = writer.layers(0, &maps[0], &description, baseline)?;
    for (level, map) in maps.iter().enumerate().skip(1) {
        let later = Describer { map, options, old: &Description::default(), attachments: &mut attachments }
            .describe()?;
        writer.layers(level, map, &later, &Baseline::default())?;
        let text = toml::to_string(&later).map_err(Fault::invalid)?;
        writer.set(Key::named(Kind::Level, &level.to_string()), Some(text.as_bytes()))?;
    }
    if let Some(project) = project {
        description.project = attachments.note(&ProjectNote::of(project, maps)?)?;
    }
    writer.attachments(&attachments, &description, old)?;
    for (key, entry) in &options.data {
        writer.set(Key::named(Kind::Data, key), entry.as_ref().map(Data::encode).as_deref())?;
    }

    let total = writer.total.0;
    let text = toml::to_string(&description).map_err(Fault::invalid)?;
    let head = [&total.to_le_bytes(), text.as_bytes()].concat();
    writer.store.set(Key::HEAD, Some(&head))?;

    let mut data = old.data.clone();
    for (key, entry) in &options.data {
        match entry {
            Some(entry) => Arc::make_mut(&mut data).insert(key.clone(), entry.area),
            None => Arc::make_mut(&mut data).remove(key),
        };
    }
    let (revision, generator) = (Key::HEAD.checksum(&head), maps[0].generator_id().cloned());
    Ok((
        Contents { revision, total, description, generator, data },
        Baseline { layers, images: attachments.names },
    ))
}

struct Writer<'a> {
    store: &'a mut dyn StoreMut,
    total: Wrapping<u64>,
}

impl Writer<'_> {
    fn set(&mut self, key: Key, bytes: Option<&[u8]>) -> Result<()> {
        self.total += self.store.set(key, bytes)?;
        Ok(())
    }

    fn attachments(&mut self, all: &Attachments, new: &Description, old: &Contents) -> Result<()> {
        let (stored, wanted) = (old.description.attachments(), new.attachments());
        if !stored.is_subset(&wanted) {
            let later = old.later_levels(&*self.store)?;
            let shared: HashSet<_> = later.iter().flat_map(Description::attachments).collect();
            for &(kind, name) in stored.difference(&wanted).filter(|&it| !shared.contains(it)) {
                self.set(Key::named(kind, name), None)?;
            }
        }
        let records = all.records(|kind, name| stored.contains(&(kind, name)))?;
        records.into_iter().try_for_each(|(kind, name, bytes)| self.set(Key::named(kind, name), Some(&bytes)))
    }

    fn layers(
        &mut self,
        level: usize,
        map: &Map,
        new: &Description,
        baseline: &Baseline,
    ) -> Result<BTreeMap<Id, Cells>> {
        let (encoder, mut layers) = (Encoder::new(map, new), BTreeMap::new());
        for (layer, entry) in map.layers().iter().zip(&new.layers) {
            let cells = Cells::of(layer);
            self.cells(&cells_name(level, entry.id), &cells, baseline.layers.get(&entry.id), |word| {
                encoder.code(layer.kind(), word)
            })?;
            layers.insert(entry.id, cells);
        }
        for (&id, gone) in baseline.layers.iter().filter(|(id, _)| !layers.contains_key(id)) {
            self.cells(&cells_name(level, id), &Cells::default(), Some(gone), |_| Ok(0))?;
        }
        Ok(layers)
    }

    fn cells(
        &mut self,
        name: &str,
        cells: &Cells,
        saved: Option<&Cells>,
        code: impl Fn(u32) -> Result<u64> + Sync,
    ) -> Result<()> {
        let changed = cells.changed_blocks(saved.unwrap_or(&Cells::default()));
        let encode = |writer: &mut BlockWriter, &(x, y): &(i64, i64)| {
            Ok((Key { kind: Kind::Cells, name, x, y }, writer.encode(&cells.block(x, y), &code)?))
        };
        let mut write = |(key, bytes): (Key, Option<Vec<u8>>)| match (saved, bytes) {
            (None, Some(bytes)) => self.store.insert(key, &bytes).map(|checksum| self.total += checksum),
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
