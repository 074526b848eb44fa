//! Keeping live objects where the game has put them when their file reloads.

use bevy::platform::collections::HashMap;
use tilewright::{LayerKind, Map, Object};

/// Makes in `reloaded` the moves and removals that turned the objects of `base` into those of `current`. Where the
/// file has changed too, it wins.
pub(crate) fn carry_over(base: &Map, current: &Map, reloaded: &mut Map) {
    let layers = current.layers().iter().filter(|layer| layer.kind() == LayerKind::Objects);
    let now: HashMap<_, _> = layers.flat_map(|layer| layer.objects()).map(|it| (it.id(), it)).collect();
    let mut counts = HashMap::<_, u32>::new();
    let objects = || base.layers().iter().flat_map(|layer| layer.objects());
    objects().for_each(|object| *counts.entry(object.id()).or_default() += 1);
    for old in objects().filter(|old| counts[old.id()] == 1 && now.get(old.id()) != Some(old)) {
        let Some((layer, new)) = reloaded.find_object(old.id()) else { continue };
        let is_unchanged = new == old;
        // Neither can fail: the object is there, and keeps its id and its tile.
        _ = match now.get(old.id()) {
            Some(ours) => reloaded.layer_mut(layer).update_object(old.id(), |new| merged(old, ours, new)),
            None if is_unchanged => reloaded.layer_mut(layer).remove_object(old.id()).map(drop),
            None => Ok(()),
        };
    }
}

fn merged(old: &Object, ours: &Object, new: Object) -> Object {
    fn pick<T: PartialEq>([old, ours, new]: [&Object; 3], field: fn(&Object) -> T) -> T {
        if field(new) == field(old) { field(ours) } else { field(new) }
    }
    let all = [old, ours, &new];
    let (position, rotation) = (pick(all, Object::position), pick(all, Object::rotation));
    let (size, visible) = (pick(all, Object::size), pick(all, Object::visible));
    new.with_position(position).with_rotation(rotation).with_size(size).with_visible(visible)
}
