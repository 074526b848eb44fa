//! Writing the records that differ from the last save.

use std::collections::{BTreeMap, HashSet};
use std::num::Wrapping;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use tilewright_core::store::{self, Cells, Plane};
use tilewright_core::{LayerKind, Map};

use super::SaveOptions;
use super::attachments::{Attachments, ImageLinks, ImageNames};
use super::block::BlockWriter;
use super::codes::Encoder;
use super::contents::Contents;
use super::describe::{Describer, check_links};
use super::description::{Description, Id};
use super::error::{Fault, Result};
use super::notes::ProjectNote;
use super::options::Data;
use super::record::{Key, Kind, StoreMut, cells_name};
use super::stacks;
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
    pub links: ImageLinks,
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
    let maps = &Vec::from_iter(maps.iter().map(store::saved_part));
    check_links(maps, options, location)?;
    let mut writer = Writer { store, total: Wrapping(old.total) };
    let mut attachments =
        Attachments::new(&baseline.images, baseline.links.overridden_by(&options.image_links));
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
        Baseline { layers, images: attachments.names, links: attachments.links },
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
            let cells = Cells::saved_of(layer);
            let saved = baseline.layers.get(&entry.id);
            self.cells(&cells_name(level, entry.id), (&cells, saved), layer.kind(), &encoder)?;
            layers.insert(entry.id, cells);
        }
        for (&id, gone) in baseline.layers.iter().filter(|(id, _)| !layers.contains_key(id)) {
            self.cells(
                &cells_name(level, id),
                (&Cells::default(), Some(gone)),
                LayerKind::Numbers,
                &encoder,
            )?;
        }
        Ok(layers)
    }

    /// Writes the blocks of a layer of `kind` that differ from those `saved`.
    fn cells<'a>(
        &mut self,
        name: &'a str,
        (cells, saved): (&Cells, Option<&Cells>),
        kind: LayerKind,
        encoder: &Encoder,
    ) -> Result<()> {
        let none = Cells::default();
        let old = saved.unwrap_or(&none);
        let changed = [
            (Kind::Cells, cells.changed_in(Plane::Values, old)),
            (Kind::Stacks, cells.changed_stacks(old)),
            (Kind::Tints, cells.changed_in(Plane::Tints, old)),
        ];
        let keys = changed
            .into_iter()
            .flat_map(|(kind, all)| all.into_iter().map(move |(x, y)| Key { kind, name, x, y }));
        let changed: Vec<Key> = keys.collect();
        let encode = |writer: &mut BlockWriter, &key: &Key<'a>| {
            let Key { x, y, .. } = key;
            let record = match key.kind {
                Kind::Stacks => stacks::encode(cells.stacks(x, y), encoder),
                Kind::Tints => writer.encode(&cells.block(Plane::Tints, x, y), |word| Ok(word.into())),
                _ => writer.encode(&cells.block(Plane::Values, x, y), |word| encoder.code(kind, word)),
            };
            Ok((key, record?))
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
