//! Finding the objects that differ between two versions of a layer.

use indexmap::IndexSet;

use super::art_names::Namer;
use super::{ObjectAction, ObjectChange, settings};
use crate::model::objects::ObjectKey;
use crate::{Id, Layer, Map, MapPoint, Object};

/// `base` is a layer of `base_map`, or an empty one.
pub(super) fn take(base_map: &Map, base: &Layer, edited: &Layer, namer: &mut Namer) -> Vec<ObjectChange> {
    let (old, new) = (&base.content.objects, &edited.content.objects);
    let changed_ids: IndexSet<&Id> =
        new.changes_since(old).into_iter().flatten().flatten().map(Object::id).collect();
    // Each object whose id has changed, with its keys in the base and in the edited layer.
    let touched: Vec<(&Id, usize, Option<ObjectKey>, Option<ObjectKey>)> = changed_ids
        .into_iter()
        .flat_map(|id| {
            let (old, new) = (old.keys_of(id), new.keys_of(id));
            (0..old.len().max(new.len()))
                .map(move |nth| (id, nth, old.get(nth).copied(), new.get(nth).copied()))
        })
        .collect();

    // From the first object that is new or out of the base's order, all count as put on top.
    let first_rekeyed = touched.iter().filter(|it| it.2 != it.3).filter_map(|it| it.3).min();
    let mut below = first_rekeyed.and_then(|key| new.key_before(key));
    let on_top: Vec<_> = (first_rekeyed.into_iter().flat_map(|key| new.starting_at(key)))
        .map(|(key, object)| {
            let nth = new.keys_of(object.id()).partition_point(|&other| other < key);
            (object.id(), nth, old.keys_of(object.id()).get(nth).copied(), Some(key))
        })
        .skip_while(|&(_, _, old_key, _)| old_key > std::mem::replace(&mut below, old_key))
        .collect();
    let top = on_top.first().and_then(|it| it.3);

    let is_on_top = |key: Option<ObjectKey>| top.is_some() && key >= top;
    let in_place = touched.into_iter().filter(|it| !is_on_top(it.3));
    let change = |(id, nth, old_key, new_key): (&Id, usize, Option<ObjectKey>, Option<ObjectKey>)| {
        let (before, after) = (old_key.and_then(|key| old.get(key)), new_key.and_then(|key| new.get(key)));
        let action = match (before, after) {
            (_, None) => ObjectAction::Remove,
            (None, _) => ObjectAction::Add,
            _ if is_on_top(new_key) => ObjectAction::Raise,
            _ => ObjectAction::Change,
        };
        let plain = Object::new(0, MapPoint::default());
        let settings =
            after.map_or(Vec::new(), |it| settings::of_object(before.unwrap_or(&plain), it, namer));
        let mut others = base_map.layers().iter().filter(|other| other.identity != base.identity);
        let is_id_shared = others.any(|other| other.object(id).is_some());
        ObjectChange { id: id.clone(), nth, is_id_shared, action, settings }
    };
    let is_edit = |it: &ObjectChange| it.action != ObjectAction::Change || !it.settings.is_empty();
    in_place.chain(on_top).map(change).filter(is_edit).collect()
}
