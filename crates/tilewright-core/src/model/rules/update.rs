//! Keeping derived layers up to date.
//!
//! Over generated numbers a derived layer is a generated one too: the generator's chunks come with their tiles, and the
//! tiles near edited numbers are the layer's edits. Streaming and the overview then need to know nothing of rules.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::matching::Input;
use super::placing::Derived;
use super::planes::Window;
use super::{Binding, Program, Rules};
use crate::basics::area::Area;
use crate::basics::stamp::Stamp;
use crate::model::art::Art;
use crate::model::cells::{CHUNK_CELLS, CHUNK_SHIFT, CellPlanes, Chunk, Grid, StackChunk};
use crate::model::stream::Generation;
use crate::{Cell, Error, Layer, LayerId, LayerMut};

/// One call may derive this many chunks: a square of 32,768 cells a side.
pub(super) const MAX_CHUNKS: u64 = 1 << 18;
/// Up to this many cells of a chunk are compared and written one by one, which spares packing it again.
const FEW_CELLS: u64 = 1024;
/// The chunks that are derived at a time, which bounds the memory of those that wait.
const BATCH: usize = 256;

/// A layer's rules.
#[derive(Clone)]
pub(crate) struct Derivation {
    pub binding: Binding,
    /// The rules, or why those of a file cannot be run.
    pub rules: Result<Rules, Arc<str>>,
    /// It is there while the rules are on.
    pub program: Option<Arc<Program>>,
}

impl Derivation {
    pub(super) fn reads(&self, layer: LayerId) -> bool {
        self.binding.source == layer || self.binding.mask == Some(layer)
    }
}

/// All that deriving a layer reads.
#[derive(Clone, Copy)]
pub(super) struct Deriver<'a> {
    pub program: &'a Program,
    pub source: &'a Layer,
    pub mask: Option<&'a Layer>,
    pub art: &'a Art,
    pub generation: Option<&'a Arc<Generation>>,
}

/// The new cells of one chunk.
enum Update {
    Whole(Area, Chunk, StackChunk),
    Part(Derived),
}

impl<'a> Deriver<'a> {
    pub fn new(
        derivation: &'a Derivation,
        layers: impl Iterator<Item = &'a Layer> + Clone,
        art: &'a Art,
        generation: Option<&'a Arc<Generation>>,
    ) -> Option<Self> {
        let find = |id: LayerId| layers.clone().find(|layer| layer.id() == id);
        let (program, Binding { source, mask }) = (derivation.program.as_deref()?, derivation.binding);
        Some(Self { program, source: find(source)?, mask: mask.and_then(find), art, generation })
    }

    pub fn derive(&self, area: Area) -> Derived {
        let window = self.program.window(area);
        // Where the generator fails nothing loads, so the numbers that the layer has will do.
        let generated = self
            .generation
            .and_then(|it| it.unloaded_cells(self.source, window.intersection(self.source.cells)));
        let words = |layer: &Layer| layer.content.planes.words.to_words(window);
        let numbers = generated.map_or_else(|| words(self.source), |cells| cells.words_in(window));
        let mask = self.mask.map(words);
        let input = Input { window: Window::new(window), numbers: &numbers, mask: mask.as_deref(), step: 1 };
        self.program.derive(area, input)
    }

    /// Derives again all of `layer` that depends on the cells of `changed`.
    pub fn update(&self, layer: &mut Layer, changed: impl IntoIterator<Item = Area>) {
        let mut parts = BTreeMap::<_, Area>::new();
        for area in changed.into_iter().map(|area| self.program.affected(area)) {
            for (x, y) in area.blocks(CHUNK_SHIFT).points() {
                let part = parts.entry((y, x)).or_default();
                *part = part.union(Area::block(x, y, CHUNK_SHIFT).intersection(area));
            }
        }
        let (parts, is_generated) = (Vec::from_iter(parts.into_values()), layer.content.generated.is_some());
        let update = |&part: &Area| self.derive_part(part, is_generated);
        for batch in parts.chunks(BATCH) {
            let updates: Vec<_> = match batch.iter().all(|part| part.count() <= FEW_CELLS) {
                true => batch.iter().map(update).collect(),
                false => batch.par_iter().map(update).collect(),
            };
            updates.into_iter().for_each(|update| self.apply(layer, update));
        }
    }

    fn derive_part(&self, part: Area, is_generated: bool) -> Update {
        let block = part.blocks(CHUNK_SHIFT).scaled(CHUNK_SHIFT);
        let is_whole =
            part == block || (part.count() > FEW_CELLS && !is_generated && self.program.cells.covers(block));
        if !is_whole {
            return Update::Part(self.derive(part));
        }
        let (Derived { words, palette, depths, .. }, stamp) = (self.derive(block), Stamp::fresh());
        let pack = |words: &Vec<u32>| Chunk::from_words(&words.as_chunks::<CHUNK_CELLS>().0[0], stamp);
        Update::Whole(
            block,
            pack(&words),
            StackChunk::from_depths(palette, depths.iter().map(pack).collect(), stamp),
        )
    }

    fn apply(&self, layer: &mut Layer, update: Update) {
        let area = match &update {
            Update::Whole(area, _, stacks) => {
                layer.note_stacked(self.art, stacks.palette(), stacks.height());
                *area
            }
            Update::Part(cells) => {
                layer.note_stacked(self.art, &cells.palette, cells.depths.len());
                cells.area
            }
        };
        let content = &mut layer.content;
        if let Some(generated) = &mut content.generated {
            generated.edited.fill(area, 1);
            write(&mut generated.edits, &update);
        }
        write(&mut content.planes, &update);
    }
}

fn write(planes: &mut CellPlanes, update: &Update) {
    match update {
        Update::Whole(block, words, stacks) => {
            let (x, y) = (block.x0 >> CHUNK_SHIFT, block.y0 >> CHUNK_SHIFT);
            planes.words.put_chunk(x, y, words.clone());
            planes.stacks.tree.put(x, y, stacks.clone());
        }
        Update::Part(cells) if cells.area.count() > FEW_CELLS => {
            planes.words.write(cells.area, &cells.words);
            planes.stacks.replace(cells.area, &cells.stacks());
        }
        Update::Part(cells) => {
            let old = planes.words.to_words(cells.area);
            for (at, (x, y)) in cells.area.points().enumerate() {
                if old[at] != cells.words[at] {
                    planes.words.set(x, y, cells.words[at]);
                }
                if !planes.stacks.stack(x, y).eq(cells.stack(at)) {
                    let stack =
                        Vec::from_iter(cells.stack(at).map(|tile| (Cell::new(x as i32, y as i32), tile)));
                    planes.stacks.replace(Area::new(x, y, 1, 1), &stack);
                }
            }
        }
    }
}

impl LayerMut<'_> {
    /// Has `write` change the cells of `area`, and updates the layers whose rules read this one.
    #[inline(never)]
    pub(crate) fn write_and_derive(&mut self, area: Area, write: impl FnOnce(&mut Layer)) {
        let stamps = |layer: &Layer| {
            (layer.content.planes.words.stamp(), layer.content.generated.as_ref().map(|it| it.edited.stamp()))
        };
        // An erasure may be vast, and then only the chunks that it changed count.
        let is_vast = area.count() > FEW_CELLS && self.content.generated.is_none();
        let (before, words) = (stamps(self), is_vast.then(|| self.content.planes.words.clone()));
        write(self.layer);
        if before == stamps(self) {
            return;
        }
        let changed_since = |old: Grid| {
            let chunks = self.content.planes.words.changed_chunks(&old).into_iter();
            chunks.map(|(x, y)| Area::block(x, y, CHUNK_SHIFT).intersection(area)).collect()
        };
        let changed: Vec<Area> = words.map_or_else(|| vec![area], changed_since);
        let (own, [below, above]) = (&*self.layer, &mut self.others);
        let is_reader = |layer: &&mut Layer| {
            layer.is_derived() && layer.content.derivation.as_ref().is_some_and(|it| it.reads(own.id()))
        };
        let (readers, rest): (Vec<_>, Vec<_>) = below.iter_mut().chain(above.iter_mut()).partition(is_reader);
        for layer in readers {
            let (derivation, layers) =
                (layer.content.derivation.clone(), rest.iter().map(|it| &**it).chain([own]));
            let deriver =
                derivation.as_deref().and_then(|it| Deriver::new(it, layers, self.art, self.generation));
            deriver.into_iter().for_each(|deriver| deriver.update(layer, changed.iter().copied()));
        }
    }

    /// Refuses a write to a derived layer, or one that gives rules too much to do.
    #[inline]
    pub(crate) fn check_rules(&self, area: Area, erases: bool) -> Result<(), Error> {
        if self.content.derivation.is_none() && !self.content.is_read_by_rules {
            return Ok(());
        }
        if let Some(source) = self.rules_source().filter(|_| self.is_derived()) {
            let source = self.others.iter().flat_map(|it| it.iter()).find(|layer| layer.id() == source);
            return Err(Error::Invalid(format!(
                "layer \"{}\" is derived by rules: change the numbers of layer \"{}\" instead",
                self.name(),
                source.map_or("", Layer::name)
            )));
        }
        let is_bounded_work = erases && self.content.generated.is_none();
        if self.content.is_read_by_rules && !is_bounded_work && area.blocks(CHUNK_SHIFT).count() > MAX_CHUNKS
        {
            return Err(too_many_cells(self));
        }
        Ok(())
    }
}

pub(super) fn too_many_cells(layer: &Layer) -> Error {
    Error::TooLarge(format!(
        "too many cells of layer \"{}\" need rules run on them: 32768x32768 is the most at a time",
        layer.name()
    ))
}
