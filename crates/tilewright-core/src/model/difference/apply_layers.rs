//! Matching the layers of a difference with those of a map, and changing them.

use super::apply_objects::ObjectPlacer;
use super::art_names::FoundArt;
use super::pairing::Pairing;
use super::{Changes, LayerName, LayerSource, Setting, Unplaced, apply_cells, settings};
use crate::model::rules::run_rules_of;
use crate::{Id, Layer, LayerId, Map};

pub(super) fn apply(changes: &Changes, art: &FoundArt, map: &mut Map) -> Vec<Unplaced> {
    let (before, mut unplaced) = (map.clone(), Vec::new());
    let (of_base, of_added) = find_layers(changes, &before);
    let (mut of_added, mut objects) = (of_added.into_iter(), ObjectPlacer::new(changes, &before, art));
    let switched = |on: bool| {
        let edits = changes.layers.iter().filter(move |it| it.settings.contains(&Setting::Derived(on)));
        edits.filter_map(|it| if let LayerSource::Base(index) = it.source { of_base[index] } else { None })
    };
    // First, since the edits to such a layer lie over the cells that it had in the base.
    switched(false).for_each(|id| map.remove_rules(id).expect("the map has the layer"));
    let mut below = None;
    for edits in &changes.layers {
        let LayerName { name, kind, .. } = changes.name_of(edits);
        let found = match edits.source {
            LayerSource::Base(index) => of_base[index].ok_or_else(|| Unplaced::Layer { layer: name.clone() }),
            LayerSource::Added(_, cells) => match (of_added.next().flatten(), cells) {
                (Some(existing), _) => Ok(existing),
                (None, None) => Ok(map.add_layer(name, *kind)),
                (None, Some((size, bounds))) => (map.add_layer_with_cells(name, *kind, size, bounds))
                    .map_err(|error| Unplaced::Refused { layer: name.clone(), error }),
            },
        };
        let id = match found {
            Ok(id) => id,
            Err(loss) => {
                unplaced.extend((!edits.is_empty()).then_some(loss));
                continue;
            }
        };
        if edits.is_moved {
            put_over(map, id, below);
        }
        below = Some(id);

        let mut layer = map.layer_mut(id);
        if !layer.is_saved() {
            unplaced.extend(edits.has_edits().then(|| Unplaced::NotSaved { layer: name.clone() }));
            continue;
        }
        let refusals = settings::apply_to_layer(&edits.settings, &mut layer);
        unplaced.extend(refusals.into_iter().map(|error| Unplaced::Refused { layer: name.clone(), error }));
        unplaced.extend(apply_cells::apply(edits, name, art, &mut layer));
        edits.objects.iter().for_each(|change| objects.apply(change, (id, name), map, &mut unplaced));
    }
    for id in switched(true) {
        let refused = |error| Unplaced::Refused { layer: before.layer(id).name().into(), error };
        // The stored tiles of a layer that the designer has added since do not show the edits to its numbers.
        let is_new_sibling = |layer: &Layer| {
            layer.rules_source() == before.layer(id).rules_source() && !of_base.contains(&Some(layer.id()))
        };
        unplaced
            .extend(run_rules_of(map, |layer| layer.id() == id || is_new_sibling(layer)).err().map(refused));
    }
    for id in changes.removed_layers.iter().filter_map(|&index| of_base[index]) {
        map.remove_layer(id).expect("no layer is paired twice");
    }
    unplaced
}

/// The map's layers that match those of the base, and those that match the added ones. An added layer has a match if
/// the game has made it again, or if the edits have been written to the map's file.
fn find_layers(changes: &Changes, map: &Map) -> (Vec<Option<LayerId>>, Vec<Option<LayerId>>) {
    let (base, layers) = (&changes.base_layers, map.layers());
    let is_named = |name: &LayerName, index: usize| {
        (name.kind, &*name.name) == (layers[index].kind(), layers[index].name())
    };
    let has_same_id = |a: usize, b: usize| {
        base[a].id.is_some()
            && (base[a].kind, base[a].id.as_ref()) == (layers[b].kind(), layers[b].metadata().id())
    };
    let has_same_name = |a: usize, b: usize| is_named(&base[a], b);
    // A number alone is weaker than a name, since the layers of a file without ids are numbered in their order.
    let Pairing { partners: of_base, is_taken } = Pairing::new(base.len(), layers.len())
        .by(|a, b| has_same_id(a, b) && has_same_name(a, b))
        .by(|a, b| has_same_id(a, b) && matches!(base[a].id, Some(Id::Text(_))))
        .by(has_same_name)
        .by(has_same_id);

    let added = changes.layers.iter().filter(|layer| matches!(layer.source, LayerSource::Added(..)));
    let added: Vec<&LayerName> = added.map(|layer| changes.name_of(layer)).collect();
    let of_added = Pairing { partners: vec![None; added.len()], is_taken }.by(|a, b| is_named(added[a], b));
    let ids = |partners: Vec<Option<usize>>| partners.into_iter().map(|it| Some(layers[it?].id())).collect();
    (ids(of_base), ids(of_added.partners))
}

/// Moves a layer to lie directly over `below`, or at the bottom.
fn put_over(map: &mut Map, id: LayerId, below: Option<LayerId>) {
    let mut others = map.layers().iter().filter(|layer| layer.id() != id);
    let position = others.position(|layer| Some(layer.id()) == below).map_or(0, |index| index + 1);
    map.move_layer(id, position).expect("the map has the layer, and that many others");
}
