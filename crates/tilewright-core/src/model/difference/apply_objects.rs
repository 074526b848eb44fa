//! Making the changes to objects in a map.

use rustc_hash::FxHashSet;

use super::art_names::FoundArt;
use super::{Changes, ObjectAction, ObjectChange, Unplaced, settings};
use crate::model::objects::ObjectKey;
use crate::{Id, Layer, LayerId, LayerMut, Map, MapPoint, Object};

pub(super) struct ObjectPlacer<'a> {
    changes: &'a Changes,
    /// The map before any change. Objects are looked up here, so that one change cannot mislead the next.
    before: &'a Map,
    art: &'a FoundArt<'a>,
    /// The numbers that the map or the changes use as ids, and the last one that was given out. Made on first use.
    numbers: Option<(FxHashSet<u32>, u32)>,
    /// The map's objects that stand for added ones. An object that was moved between layers is also removed.
    claimed: FxHashSet<(LayerId, ObjectKey)>,
}

impl<'a> ObjectPlacer<'a> {
    pub fn new(changes: &'a Changes, before: &'a Map, art: &'a FoundArt<'a>) -> Self {
        Self { changes, before, art, numbers: None, claimed: FxHashSet::default() }
    }

    /// Makes a change that was made in the layer with this id and this name in the base.
    pub fn apply(
        &mut self,
        change: &ObjectChange,
        (layer, name): (LayerId, &str),
        map: &mut Map,
        unplaced: &mut Vec<Unplaced>,
    ) {
        let (art, found, mut lacking) = (self.art, self.find(change, layer), None);
        let mut changed = |object: Object| {
            let find = |tile| art.tile(tile).inspect_err(|&tileset| lacking = Some(tileset)).ok();
            settings::applied_to_object(&change.settings, object, find)
        };
        let plain = |id: &Id| Object::new(id.clone(), MapPoint::default());
        let mut id = change.id.clone();
        match (change.action, found) {
            (ObjectAction::Remove, None) => {}
            (ObjectAction::Remove, Some((layer, key, _))) if self.claimed.contains(&(layer, key)) => {}
            (ObjectAction::Remove, Some((layer, key, _))) => {
                map.layer_mut(layer).layer.content.objects.remove(key)
            }
            (ObjectAction::Change | ObjectAction::Raise, None) => {
                unplaced.push(Unplaced::Object { layer: name.into(), id: id.clone() });
            }
            (ObjectAction::Change, Some((layer, key, old))) => {
                put(map.layer_mut(layer), Some(key), changed(old.clone()));
            }
            (ObjectAction::Raise, Some((layer, key, old))) => {
                map.layer_mut(layer).layer.content.objects.remove(key);
                put(map.layer_mut(layer), None, changed(old.clone()));
            }
            (ObjectAction::Add, None) => put(map.layer_mut(layer), None, changed(plain(&id))),
            (ObjectAction::Add, Some((its_layer, key, other))) => {
                let added = changed(plain(&id));
                // A text names one thing in a whole project, but an editor counts on from the same number as a game.
                if matches!(id, Id::Text(_)) || added == *other {
                    put(map.layer_mut(its_layer), Some(key), added);
                    self.claimed.insert((its_layer, key));
                } else {
                    id = self.unused_id();
                    put(map.layer_mut(layer), None, changed(plain(&id)));
                    unplaced.push(Unplaced::IdTaken {
                        layer: name.into(),
                        id: change.id.clone(),
                        new_id: id.clone(),
                    });
                }
            }
        }
        unplaced.extend(lacking.map(|art| Unplaced::ObjectTile { layer: name.into(), id, art: art.into() }));
    }

    /// Looks in `layer`, and then in the others, to which the designer may have moved the object.
    fn find(&self, change: &ObjectChange, layer: LayerId) -> Option<(LayerId, ObjectKey, &'a Object)> {
        let within = |layer: &'a Layer| {
            let key = *layer.content.objects.keys_of(&change.id).get(change.nth)?;
            Some((layer.id(), key, layer.content.objects.get(key)?))
        };
        let others = self.before.layers().iter().filter(|other| !change.is_id_shared && other.is_saved());
        self.before.get_layer(layer).into_iter().chain(others).find_map(within)
    }

    fn unused_id(&mut self) -> Id {
        let (used, last) = self.numbers.get_or_insert_with(|| {
            let of_map = self.before.layers().iter().flat_map(Layer::objects).map(Object::id);
            let of_changes = self.changes.layers.iter().flat_map(|layer| &layer.objects).map(|it| &it.id);
            let number = |id: &Id| if let Id::Number(number) = *id { Some(number) } else { None };
            let used: FxHashSet<u32> = of_map.chain(of_changes).filter_map(number).collect();
            let highest = used.iter().copied().max().unwrap_or(0);
            (used, highest)
        });
        while !used.insert(*last) {
            *last = last.wrapping_add(1);
        }
        Id::Number(*last)
    }
}

/// Puts an object in place of the one with `key`, or on top.
fn put(LayerMut { layer, art, .. }: LayerMut, key: Option<ObjectKey>, object: Object) {
    let objects = &mut layer.content.objects;
    let Some(key) = key else { return objects.push(object, art) };
    objects.remove(key);
    objects.insert(key, object, art);
}
