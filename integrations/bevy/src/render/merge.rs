//! Joining the items of layers between which nothing else sorts, so that the renderer draws them as one picture.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use tilewright::LayerId;

use super::draw::{Content, Slot};
use super::extract::SceneMap;
use crate::space::box_around;

/// Gives each stretch of layers to the slot of its lowest. `items` has the slot of each item of the sorted phase, or
/// nothing for one that is not ours.
pub(super) fn merge_layers(
    slots: &mut [Slot],
    items: impl Iterator<Item = Option<usize>>,
    maps: &EntityHashMap<SceneMap>,
) {
    // The slots that can still take their map's next layer, with what those maps cover of the world.
    let mut open: Vec<(usize, Option<Rect>)> = Vec::new();
    for item in items {
        let Some(index) = item else {
            open.clear();
            continue;
        };
        let (entity, map) = (slots[index].map, &maps[&slots[index].map]);
        let own = open.iter().position(|&(at, _)| slots[at].map == entity).map(|at| open.swap_remove(at));
        let covered = own.map_or_else(|| covered_by(map), |(_, covered)| covered);
        // The layers of levels that lie side by side take turns in the phase, and their order does not matter.
        open.retain(|(_, other)| {
            other.zip(covered).is_some_and(|(one, other)| one.intersect(other).is_empty())
        });

        let Content::Layers(layer, _) = slots[index].content else { continue };
        let is_in_range = slots[index].is_in_range();
        match own.map(|(at, _)| (at, slots[at].content)) {
            Some((at, Content::Layers(first, last))) if is_in_range && follows(map, last, layer) => {
                (slots[at].content, slots[index].content) = (Content::Layers(first, layer), Content::Nothing);
                open.push((at, covered));
            }
            _ => open.extend(is_in_range.then_some((index, covered))),
        }
    }
}

/// The part of the world outside which a map draws nothing, if that is known.
fn covered_by(map: &SceneMap) -> Option<Rect> {
    let has_sprites = map.tilemap.layers().iter().any(|layer| !map.sprites.layer(layer.id()).is_empty());
    let clip = map.tilemap.clip().filter(|_| !has_sprites)?;
    Some(box_around(clip, |corner| map.tilemap.map_to_world(&map.transform, corner)))
}

/// Whether `layer` is the next that shows after `last`, with no split for an opaque mesh between them.
fn follows(map: &SceneMap, last: LayerId, layer: LayerId) -> bool {
    let after = map.tilemap.layers().iter().skip_while(|it| it.id() != last).skip(1);
    let mut unsplit = after.take_while(|it| !map.splits.contains(&it.id()));
    unsplit.find(|it| map.shows(it)).is_some_and(|it| it.id() == layer)
}

#[cfg(test)]
mod tests {
    use tilewright::{LayerKind, Map, MapPoint};

    use super::*;
    use crate::Tilemap;

    /// What is left to draw when two levels of two layers take turns in the phase. They lie `apart` pixels apart.
    fn items_drawn(apart: f64, is_clipped: bool, has_sprite_between: bool) -> usize {
        let (mut world, mut maps) = (World::new(), EntityHashMap::new());
        let entities = [0.0, apart].map(|x| {
            let mut map = Map::new([8, 8]).unwrap();
            map.set_clip(is_clipped.then_some([MapPoint::new(x, 0.0), MapPoint::new(x + 64.0, 64.0)]));
            (0..2).for_each(|_| _ = map.add_layer("", LayerKind::Tiles));
            let entity = world.spawn_empty().id();
            maps.insert(entity, SceneMap::new(Tilemap::new(map)));
            entity
        });
        let (mut slots, mut items) = (Vec::new(), Vec::new());
        for at in 0..2 {
            for map in entities {
                let layer = maps[&map].tilemap.layers()[at].id();
                items.push(Some(slots.len()));
                slots.push(Slot { map, content: Content::Layers(layer, layer), depth: 0.5 });
            }
            items.extend(has_sprite_between.then_some(None));
        }
        merge_layers(&mut slots, items.into_iter(), &maps);
        slots.iter().filter(|slot| !matches!(slot.content, Content::Nothing)).count()
    }

    #[test]
    fn layers_merge_unless_something_may_lie_between_them() {
        assert_eq!(items_drawn(64.0, true, false), 2);
        assert_eq!(items_drawn(64.0, true, true), 4);
        assert_eq!(items_drawn(60.0, true, false), 4);
        assert_eq!(items_drawn(64.0, false, false), 4);
    }
}
