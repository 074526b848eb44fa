//! Finding the layers that were added, removed, moved or changed.

use super::art_names::Namer;
use super::pairing::Pairing;
use super::{Changes, LayerChanges, LayerName, LayerSource, settings, take_cells, take_objects};
use crate::basics::area::Area;
use crate::{CellRect, Layer, Map};

/// The changes to layers alone.
pub(super) fn take(base: &Map, edited: &Map, namer: &mut Namer) -> Changes {
    let (old, new) = (base.layers(), edited.layers());
    let pairing = Pairing::new(new.len(), old.len())
        .by(|a, b| new[a].identity == old[b].identity && can_become(&old[b], &new[a]))
        .by_id_and_name(
            |a, b| {
                let id = new[a].metadata().id();
                id.is_some() && id == old[b].metadata().id() && can_become(&old[b], &new[a])
            },
            |a, b| new[a].name() == old[b].name() && can_become(&old[b], &new[a]),
        );
    let is_in_place = longest_rising(&pairing.partners);

    let mut layers = Vec::new();
    for ((layer, &partner), is_in_place) in new.iter().zip(&pairing.partners).zip(is_in_place) {
        let source = match partner {
            Some(index) => LayerSource::Base(index),
            None if layer.has_saved_cells() => {
                LayerSource::Added(LayerName::of(layer), own_cells(edited, layer))
            }
            None => continue,
        };
        let mut changes = LayerChanges::unchanged(source, !is_in_place);
        // A layer that is not saved is still listed, because others may have been put over it.
        if layer.is_saved() {
            let empty = || {
                Layer::new(layer.id(), layer.name(), layer.kind(), layer.geometry, layer.cells, layer.common)
            };
            let before = partner.map_or_else(empty, |index| old[index].clone());
            changes.settings = settings::of_layer(&before, layer);
            if layer.has_saved_cells() {
                changes.cells = take_cells::values(&before, layer, namer);
            }
            changes.tints = take_cells::tints(&before, layer);
            changes.objects = take_objects::take(base, &before, layer, namer);
        }
        layers.push(changes);
    }

    let is_removed = |&index: &usize| !pairing.is_taken[index] && old[index].is_saved();
    let removed_layers: Vec<usize> = (0..old.len()).filter(is_removed).collect();
    if removed_layers.is_empty() && layers.iter().all(LayerChanges::is_empty) {
        return Changes::default();
    }
    Changes {
        base_layers: old.iter().map(LayerName::of).collect(),
        removed_layers,
        layers,
        ..Changes::default()
    }
}

/// Whether edits can turn one layer into the other. If not, the first counts as removed and the second as added.
fn can_become(old: &Layer, new: &Layer) -> bool {
    let is_generated = |layer: &Layer| layer.content.generated.is_some();
    let was_empty = !is_generated(old) && old.content.planes.signature(Area::ALL_CELLS) == 0;
    (old.kind(), old.cell_size(), old.cells) == (new.kind(), new.cell_size(), new.cells)
        && (old.image().is_none() || new.image().is_some())
        && (is_generated(old) == is_generated(new) || was_empty || !new.has_saved_cells())
}

fn own_cells(map: &Map, layer: &Layer) -> Option<([u32; 2], CellRect)> {
    let differs = (layer.cell_size(), layer.bounds()) != (map.cell_size(), map.bounds());
    layer.bounds().filter(|_| differs).map(|bounds| (layer.cell_size(), bounds))
}

/// Marks a longest increasing subsequence of the positions, so that as few layers as possible count as moved.
fn longest_rising(positions: &[Option<usize>]) -> Vec<bool> {
    // For each length, the index of the lowest position that ends a subsequence of it.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = vec![None; positions.len()];
    for (index, position) in positions.iter().enumerate().filter(|(_, it)| it.is_some()) {
        let length = ends.partition_point(|&end| positions[end] < *position);
        previous[index] = length.checked_sub(1).map(|shorter| ends[shorter]);
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let mut marks = vec![false; positions.len()];
    std::iter::successors(ends.last().copied(), |&index| previous[index])
        .for_each(|index| marks[index] = true);
    marks
}
