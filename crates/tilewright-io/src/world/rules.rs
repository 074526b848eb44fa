//! Saving and restoring layers' rules. A derived layer is saved as its rules, and derived again when it loads.

use tilewright_core::store::{self, Binding, RulesRecipe};
use tilewright_core::{Layer, LayerId, Map, Rules};

use super::attachments::Attachments;
use super::codes::lacking;
use super::description::{ByName, Description, LayerEntry, RulesEntry, not_valid};
use super::error::{Fault, Result};
use super::notes::{self, RulesNote};
use super::record::Store;
use crate::error::excerpt;
use crate::words::LAYER_KINDS;

pub(super) fn describe(
    map: &Map,
    layer: &Layer,
    attachments: &mut Attachments,
) -> Result<Option<RulesEntry>> {
    let Some((rules, Binding { source, mask })) = layer.rules().zip(store::rules_binding(layer)) else {
        return Ok(None);
    };
    let recipe = store::rules_recipe(rules);
    let lost =
        || Fault::invalid(format!("the rules of layer \"{}\" use what the map does not have", layer.name()));
    let layer_place = |id: LayerId| map.layers().iter().position(|it| it.id() == id).ok_or_else(lost);
    let tileset = recipe.tileset.as_ref().map(|it| store::tileset_place(map, it).ok_or_else(lost));
    let off = recipe.groups.iter().enumerate().filter(|(_, (_, is_on))| !is_on);
    Ok(Some(RulesEntry {
        on: layer.is_derived(),
        source: layer_place(source)?,
        mask: mask.map(layer_place).transpose()?,
        tileset: tileset.transpose()?,
        seed: recipe.seed,
        groups_off: off.map(|(place, _)| place).collect(),
        note: attachments.note(&RulesNote::of(recipe)?)?,
    }))
}

/// Turns each saved layer's rules on or off as they were, before its cells are loaded.
///
/// Rules are art, so a layer that has some keeps them, and takes only the saved seed and the states of the groups.
pub(super) fn restore(records: &dyn Store, description: &Description, map: &mut Map) -> Result<()> {
    let mut by_name = ByName::new(map.layers().iter().map(|it| ((it.name(), Some(it.kind())), it.id())));
    let layers =
        description.layers.iter().map(|entry| by_name.take((&entry.name, LAYER_KINDS.value(&entry.kind))));
    let layers: Vec<Option<LayerId>> = layers.collect();
    let restorer = Restorer { records, description, layers: &layers };
    let matched = || description.layers.iter().zip(&layers).filter_map(|(entry, id)| Some((entry, (*id)?)));

    for (entry, id) in matched() {
        let own = map.layer(id).rules().cloned().zip(store::rules_binding(map.layer(id)));
        let rules = match (&entry.rules, own) {
            (Some(saved), Some((own, binding))) => Some((restorer.switched(saved, &own)?, binding)),
            (Some(saved), None) => match restorer.saved_rules(saved, map)? {
                None if saved.on => return Err(lacks_inputs(entry)),
                found => found,
            },
            (None, own) => own,
        };
        if let Some((rules, binding)) = rules {
            store::attach_rules(map, id, binding, Ok(rules)).map_err(Fault::mismatch)?;
        }
    }
    let derived = Vec::from_iter(matched().filter(|(entry, _)| entry.is_derived()).map(|(_, id)| id));
    store::run_rules_of(map, |layer| derived.contains(&layer.id())).map_err(Fault::mismatch)
}

fn lacks_inputs(entry: &LayerEntry) -> Fault {
    lacking(&format!("a layer or tileset for the rules of layer \"{}\"", excerpt(&entry.name)))
}

struct Restorer<'a> {
    records: &'a dyn Store,
    description: &'a Description,
    /// The match of each saved layer.
    layers: &'a [Option<LayerId>],
}

impl Restorer<'_> {
    /// Without a tileset.
    fn recipe(&self, saved: &RulesEntry) -> Result<RulesRecipe> {
        let mut recipe = notes::read::<RulesNote>(self.records, saved.note.as_ref())?.recipe()?;
        for &place in &saved.groups_off {
            recipe.groups.get_mut(place).ok_or_else(not_valid)?.1 = false;
        }
        Ok(RulesRecipe { seed: saved.seed, ..recipe })
    }

    fn switched(&self, saved: &RulesEntry, own: &Rules) -> Result<Rules> {
        let mut states = ByName::new(self.recipe(saved)?.groups);
        let mut recipe = RulesRecipe { seed: saved.seed, ..store::rules_recipe(own).clone() };
        for (name, is_on) in &mut recipe.groups {
            *is_on = states.take(name.clone()).unwrap_or(*is_on);
        }
        store::rules_from(recipe).map_err(Fault::mismatch)
    }

    /// Gives nothing if `map` lacks the rules' source or tileset.
    fn saved_rules(&self, saved: &RulesEntry, map: &Map) -> Result<Option<(Rules, Binding)>> {
        let layer = |place: usize| self.layers.get(place).copied().ok_or_else(not_valid);
        let (mut recipe, mask) = (self.recipe(saved)?, saved.mask.map(layer).transpose()?.flatten());
        let Some(source) = layer(saved.source)? else { return Ok(None) };
        if let Some(place) = saved.tileset {
            let mut by_name = ByName::new(map.tilesets().iter().map(|it| (it.name(), it)));
            let matches = Vec::from_iter(self.description.tilesets.iter().map(|it| by_name.take(&it.name)));
            let Some(tileset) = *matches.get(place).ok_or_else(not_valid)? else { return Ok(None) };
            recipe.tileset = Some(tileset.clone());
        }
        match store::rules_from(recipe) {
            Ok(rules) => Ok(Some((rules, Binding { source, mask }))),
            Err(error) if saved.on => Err(Fault::mismatch(error)),
            Err(_) => Ok(None),
        }
    }
}
