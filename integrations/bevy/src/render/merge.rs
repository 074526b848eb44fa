//! Joining the items of layers between which nothing else sorts, so that the renderer draws them as one picture.

use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::render::render_phase::{DrawFunctionId, SortedRenderPhase};
use tilewright::LayerId;

use super::draw::{Content, Slot};
use super::extract::SceneMap;
use crate::space::box_around;

/// Gives each stretch of layers to the slot of its lowest. `phase` is sorted, and our items have `draw_function`.
pub(super) fn merge_layers(
    slots: &mut [Slot],
    phase: &SortedRenderPhase<Transparent2d>,
    draw_function: DrawFunctionId,
    maps: &EntityHashMap<SceneMap>,
) {
    // The slots that can still take their map's next layer, with what those maps cover of the world.
    let mut open: Vec<(usize, Option<Rect>)> = Vec::new();
    for item in phase.items.values() {
        if item.draw_function != draw_function {
            open.clear();
            continue;
        }
        let index = Slot::index(item);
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
