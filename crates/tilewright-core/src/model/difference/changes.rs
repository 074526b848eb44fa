//! What a difference holds, as saving and writing back to an editor's file see it.

use std::ops::Range;
use std::sync::Arc;

use super::{ArtNames, Difference, Setting};
use crate::basics::area::Area;
use crate::model::cells::{CHUNK_CELLS, CHUNK_SHIFT};
use crate::model::store::BLOCK_SHIFT;
use crate::{CellRect, GeneratorId, Id, Layer, LayerKind, Map, MapPoint};

const _: () = assert!(CHUNK_SHIFT == BLOCK_SHIFT, "a run's block is applied as one chunk");

/// The contents of a [`Difference`]. The lists of layers and art are empty unless a layer has changed.
#[derive(Default, PartialEq)]
pub struct Changes {
    /// The edited map's generator.
    pub generator: Option<GeneratorId>,
    /// Where the base's cells lay, if a layer has changed.
    pub footprint: Option<Footprint>,
    /// The map's own settings that have changed.
    pub settings: Vec<Setting>,
    /// The art that cells and objects refer to.
    pub art: ArtNames,
    /// Every layer of the base, since those that did not change tell a renamed layer from a namesake.
    pub base_layers: Vec<LayerName>,
    /// Indices into `base_layers`.
    pub removed_layers: Vec<usize>,
    /// The edited map's layers from bottom to top, changed or not.
    pub layers: Vec<LayerChanges>,
}

/// Where a map's cells lie.
#[derive(Clone, Copy, PartialEq)]
#[expect(missing_docs, reason = "each is the map's own")]
pub struct Footprint {
    pub cell_size: [u32; 2],
    pub origin: MapPoint,
    pub bounds: Option<CellRect>,
}

impl Footprint {
    pub(super) fn of(map: &Map) -> Self {
        Self { cell_size: map.cell_size(), origin: map.origin(), bounds: map.bounds() }
    }

    /// A level that LDtk extends to the left or the top has its cells numbered anew. Nothing tells that from a level that
    /// was moved, and extended on its other side.
    pub(super) fn may_shift_edits(self, newer: Self) -> bool {
        self.cell_size != newer.cell_size || (self.origin != newer.origin && self.bounds != newer.bounds)
    }
}

/// What a layer is matched by.
#[derive(PartialEq)]
#[expect(missing_docs, reason = "each is the layer's own")]
pub struct LayerName {
    pub name: String,
    pub kind: LayerKind,
    pub id: Option<Id>,
}

impl LayerName {
    pub(super) fn of(layer: &Layer) -> Self {
        Self { name: layer.name().into(), kind: layer.kind(), id: layer.metadata().id().cloned() }
    }
}

/// Where a layer of the edited map comes from.
#[derive(PartialEq)]
pub enum LayerSource {
    /// It is the base's layer at this index.
    Base(usize),
    /// It is new. The second field has its cell size and bounds, unless they are the map's.
    Added(LayerName, Option<([u32; 2], CellRect)>),
}

/// How one layer differs from the base's, or from an empty one if it is new.
#[derive(PartialEq)]
pub struct LayerChanges {
    /// Which layer it is.
    pub source: LayerSource,
    /// Whether it has been put directly over the layer before it in the list. A new layer always has.
    pub is_moved: bool,
    /// Its settings that have changed.
    pub settings: Vec<Setting>,
    /// Changed values. In a tile layer each is 0 or a place in [`ArtNames::stacks`] from 1. Any other is a word.
    pub cells: Vec<Run>,
    /// Changed tints, as words.
    pub tints: Vec<Run>,
    /// Changed objects. Those that go on top are in the order in which they do.
    pub objects: Vec<ObjectChange>,
}

impl LayerChanges {
    pub(super) fn unchanged(source: LayerSource, is_moved: bool) -> Self {
        Self {
            source,
            is_moved,
            settings: Vec::new(),
            cells: Vec::new(),
            tints: Vec::new(),
            objects: Vec::new(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.is_moved && !self.has_edits()
    }

    pub(super) fn has_edits(&self) -> bool {
        !(self.settings.is_empty()
            && self.cells.is_empty()
            && self.tints.is_empty()
            && self.objects.is_empty())
    }
}

/// Cells that follow each other in a block's reading order, and were given one value. A list of runs is sorted by block,
/// in reading order, and then by cell.
#[derive(Clone, Copy, PartialEq)]
pub struct Run {
    /// The block's column and row.
    pub block: [i32; 2],
    /// The first cell's index in the block.
    pub start: u16,
    /// The number of cells.
    pub length: u16,
    /// `None` takes an edit out of a generated layer, so that the generator's value shows again.
    pub value: Option<u32>,
}

impl Run {
    pub(super) fn indices(&self) -> Range<usize> {
        self.start.into()..usize::from(self.start) + usize::from(self.length)
    }
}

/// How one object differs from the base's, or from a plain one at 0,0 if it is new.
#[derive(PartialEq)]
pub struct ObjectChange {
    /// Its id.
    pub id: Id,
    /// How many objects with that id come before it in the layer.
    pub nth: usize,
    /// Whether another layer of the base has an object with that id, so that one there is not the same object.
    pub is_id_shared: bool,
    /// What became of it.
    pub action: ObjectAction,
    /// Its settings that have changed.
    pub settings: Vec<Setting>,
}

/// What became of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectAction {
    /// It is new, and goes on top.
    Add,
    /// It keeps its place in the order.
    Change,
    /// It goes on top.
    Raise,
    /// It is gone.
    Remove,
}

impl Changes {
    /// The contents of `difference`.
    pub fn of(difference: &Difference) -> &Self {
        &difference.0
    }

    /// Gives nothing if an index or a value is out of range, or a change does not suit its layer.
    pub fn into_difference(self) -> Option<Difference> {
        let kept = self.layers.iter().filter_map(|layer| match layer.source {
            LayerSource::Base(index) => Some(index),
            LayerSource::Added(..) => None,
        });
        let mut is_used = vec![false; self.base_layers.len()];
        let is_first_use =
            |index| is_used.get_mut(index).is_some_and(|it: &mut bool| !std::mem::replace(it, true));
        let is_valid = kept.chain(self.removed_layers.iter().copied()).all(is_first_use)
            && self.art.is_valid()
            && self.layers.iter().all(|layer| self.is_valid(layer));
        is_valid.then(|| Difference(Arc::new(self)))
    }

    /// A layer's name in the base, or the one that it was added with.
    pub fn name_of<'a>(&'a self, layer: &'a LayerChanges) -> &'a LayerName {
        match &layer.source {
            LayerSource::Base(index) => &self.base_layers[*index],
            LayerSource::Added(name, _) => name,
        }
    }

    fn is_valid(&self, layer: &LayerChanges) -> bool {
        let (kind, any) = (self.name_of(layer).kind, Some(u32::MAX as usize));
        let (most_value, most_tint) = match kind {
            LayerKind::Tiles => (Some(self.art.stacks.len()), any),
            LayerKind::Terrain => (Some(self.art.terrains.len()), any),
            LayerKind::Numbers | LayerKind::Colors => (any, None),
            LayerKind::Objects | LayerKind::Image => (None, None),
        };
        let has_known_tile = |setting: &Setting| match setting {
            Setting::Tile(Some(tile)) => tile.tileset < self.art.tilesets.len(),
            _ => true,
        };
        are_valid(&layer.cells, most_value)
            && are_valid(&layer.tints, most_tint)
            && (kind == LayerKind::Objects || layer.objects.is_empty())
            && layer.objects.iter().flat_map(|object| &object.settings).all(has_known_tile)
    }
}

/// Without a greatest value there must be no runs.
fn are_valid(runs: &[Run], most: Option<usize>) -> bool {
    let blocks = Area::ALL_CELLS.blocks(BLOCK_SHIFT);
    let is_valid = |run: &Run| {
        blocks.contains(run.block[0].into(), run.block[1].into())
            && run.length > 0
            && run.indices().end <= CHUNK_CELLS
            && most.is_some_and(|most| run.value.unwrap_or(0) as usize <= most)
    };
    let place = |run: &Run, index: usize| (run.block[1], run.block[0], index);
    runs.iter().all(is_valid)
        && runs.is_sorted_by(|a, b| place(a, a.indices().end) <= place(b, b.start.into()))
}
