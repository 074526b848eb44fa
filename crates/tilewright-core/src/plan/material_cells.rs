//! What materials are told of each cell: its id, and a number for each of them.
//!
//! From afar a *sample* stands for a square of `1 << shift` cells a side, and is the first of them.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{MaterialSet, SPRITE_SLOT};
use crate::basics::area::Area;
use crate::model::material::id_of_word;
use crate::model::rules::in_steps;
use crate::{Layer, LayerKind};

/// Which of a layer's cells are sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SampleSource {
    /// One depth of the cells that are loaded, from 0 at the bottom.
    Depth(usize),
    /// The top tiles, with what the generator gives where there is one. That is what the overview shows.
    Overview,
}

/// The layers that a set of materials reads.
pub struct CellSamples<'a> {
    set: MaterialSet<'a>,
    source: SampleSource,
    shift: u32,
    ids: Option<&'a Layer>,
    numbers: [Option<&'a Layer>; SPRITE_SLOT + 1],
}

impl<'a> CellSamples<'a> {
    /// The samples for `set`.
    pub fn new(set: MaterialSet<'a>, source: SampleSource, shift: u32) -> Self {
        let reads_ids =
            set.chooses() || set.layer.materials().iter().any(|material| material.program.reads_id);
        let has_ids = matches!(set.layer.kind(), LayerKind::Tiles | LayerKind::Terrain);
        let numbers = set.materials.map(|material| {
            let position = set.map.layer_position(material?.numbers?)?;
            Some(&set.map.layers()[position]).filter(|layer| layer.kind() == LayerKind::Numbers)
        });
        Self { set, source, shift, ids: Some(set.layer).filter(|_| reads_ids && has_ids), numbers }
    }

    /// Whether ids are needed, and whether numbers are.
    pub fn needs(&self) -> [bool; 2] {
        [self.ids.is_some(), self.numbers.iter().any(Option::is_some)]
    }

    /// Whether they come from the generator, which is slow.
    pub fn are_generated(&self) -> bool {
        self.layers().flatten().any(|layer| self.is_generated(layer))
    }

    /// Changes whenever the samples of `area` may.
    pub fn signature(&self, area: Area) -> u64 {
        let cells = area.scaled(self.shift);
        let of = |layer: &Layer| match layer.content.generated.as_ref().filter(|_| self.is_generated(layer)) {
            Some(generated) => (layer.identity, generated.signature(cells)),
            None => (layer.identity, layer.content.planes.signature(cells)),
        };
        self.layers().fold(0, |hash, layer| FxBuildHasher.hash_one((hash, layer.map(of))))
    }

    /// The ids of `area`, in reading order.
    pub fn ids(&self, area: Area) -> Vec<u32> {
        let (layer, mut words) = (self.set.layer, self.words(self.set.layer, area));
        match self.source {
            SampleSource::Depth(0) if self.shift == 0 => {
                layer.content.planes.stacks.overlay_depth(0, area, &mut words)
            }
            SampleSource::Depth(depth) if self.shift == 0 => {
                layer.content.planes.stacks.read_depth(depth, area, &mut words)
            }
            _ => {}
        }
        words.into_iter().map(|word| id_of_word(layer.kind(), word)).collect()
    }

    /// Each material's numbers of `area`, in reading order.
    pub fn numbers(&self, area: Area) -> Vec<[u32; SPRITE_SLOT + 1]> {
        let each = self.numbers.map(|layer| layer.map(|layer| self.words(layer, area)));
        (0..area.count() as usize)
            .map(|at| each.each_ref().map(|it| it.as_ref().map_or(0, |words| words[at])))
            .collect()
    }

    fn layers(&self) -> impl Iterator<Item = Option<&'a Layer>> {
        [self.ids].into_iter().chain(self.numbers)
    }

    fn is_generated(&self, layer: &Layer) -> bool {
        self.source == SampleSource::Overview && layer.content.generated.is_some()
    }

    fn words(&self, layer: &Layer, area: Area) -> Vec<u32> {
        let generated = || {
            let (edits, generation) = (layer.content.generated.as_ref()?, self.set.map.generation.as_ref()?);
            let (index, step) = (generation.layers().position(|id| id == layer.id())?, 1 << self.shift);
            let existing =
                Some(area.intersection(in_steps(layer.cells, step))).filter(|area| !area.is_empty())?;
            // The overview reports a generator that fails.
            let mut cells = generation.run(existing, step).ok()?.swap_remove(index);
            edits.sample(existing, self.shift).overlay(&mut cells);
            Some(cells.words_in(area))
        };
        let stored = || match self.shift {
            0 => layer.content.planes.words.to_words(area),
            shift => layer.content.planes.words.sample(area, shift),
        };
        self.is_generated(layer).then(generated).flatten().unwrap_or_else(stored)
    }
}
