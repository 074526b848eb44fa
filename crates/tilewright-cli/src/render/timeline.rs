//! The moments at which a picture's animations change, over one loop of them all.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use anyhow::{Result, ensure};
use tilewright::{LayerKind, Map, Value};

use crate::shared::internals::{self, Area};
use crate::shared::region::Region;
use crate::shared::scene::Scene;

pub const MAX_FRAMES: usize = 1000;
/// The most frames on which the renderers begin a tile with a random phase.
const MAX_PHASES: usize = 32;
/// Browsers play a frame of up to this many milliseconds for 100.
const TOO_BRIEF: u64 = 10;

/// All times are in milliseconds.
pub struct Timeline {
    /// The time that each frame shows, and how long it does. There is at least one.
    pub frames: Vec<(u64, u64)>,
    /// Whether it is only the longest animation's loop, as the loop of all has too many frames.
    pub is_cut_short: bool,
}

impl Timeline {
    /// Of the animations in the visible layers within `region`, from the time `start`.
    pub fn of(scene: &Scene, region: Region, start: u64) -> Result<Self> {
        let animations = scene.maps().flat_map(|map| animations_in(map, region.into()));
        // Tiled stays for good on a frame with no duration, so such an animation has no loop.
        let animations = animations.filter(|durations| !durations.contains(&Duration::MAX));
        let ends = |durations: Vec<Duration>| {
            let ends = durations.into_iter().scan(Duration::ZERO, |end, duration| {
                *end = end.saturating_add(duration);
                Some(u128::from(u64::try_from(end.as_nanos()).unwrap_or(u64::MAX).div_ceil(1_000_000)))
            });
            Vec::from_iter(ends)
        };
        let loops = HashSet::<Vec<u128>>::from_iter(animations.map(ends));
        let loops = Vec::from_iter(loops.into_iter().filter(|ends| ends.len() > 1 && ends.last() > Some(&0)));
        let lengths = || loops.iter().map(|ends| ends[ends.len() - 1]);

        let common = lengths().try_fold(1u128, |all, one| all.checked_mul(one / gcd(all, one)));
        let whole = common.filter(|&it| it <= u64::MAX.into()).and_then(|it| frames(&loops, start, it));
        let is_cut_short = whole.is_none();
        let frames = whole.or_else(|| frames(&loops, start, lengths().max()?));
        ensure!(
            frames.is_some(),
            "a loop of its animations has more than {MAX_FRAMES} frames, which is the most"
        );
        Ok(Self { frames: without_brief(frames.unwrap_or_default()), is_cut_short })
    }
}

/// The frames' durations of each animation that a visible layer shows in `pixels`. A generated layer may show any.
fn animations_in(map: &Map, pixels: Area) -> Vec<Vec<Duration>> {
    let (mut values, mut generated, under) =
        (HashSet::new(), Vec::new(), internals::cells_under(map, pixels));
    for layer in map.layers().iter().filter(|layer| map.is_animated() && layer.visible()) {
        let objects = layer.objects().iter().filter(|object| object.visible());
        values.extend(objects.filter_map(|object| object.tile()).map(Value::Tile));
        generated.extend(internals::is_generated(layer).then_some(layer.kind()));
        if matches!(layer.kind(), LayerKind::Tiles | LayerKind::Terrain) {
            // Terrain is drawn half a cell past its own.
            let cells =
                if layer.cell_size() == map.cell_size() { under.grown(1, 1) } else { Area::ALL_CELLS };
            values.extend(internals::values_in(layer, cells));
        }
    }
    let place =
        |value: &Value| if let Value::Tile(it) = *value { internals::tile_place(map, it) } else { None };
    let tiles = HashSet::<(usize, u32)>::from_iter(values.iter().filter_map(place));
    let (mut all, mut of_terrains) = (Vec::new(), Vec::new());
    for ((terrain, _), recipe) in map.terrains().zip(internals::terrain_recipes(map)) {
        if generated.contains(&LayerKind::Terrain) || values.contains(&Value::Terrain(terrain)) {
            all.push(recipe.frames.iter().map(|&(_, duration)| duration).collect());
            of_terrains.extend(recipe.wang.map(|(tileset, _)| tileset));
        }
    }
    for (tileset, recipe) in internals::tileset_recipes(map).enumerate() {
        let shows_all = generated.contains(&LayerKind::Tiles) || of_terrains.contains(&tileset);
        for (index, frames) in
            recipe.animations.iter().filter(|it| shows_all || tiles.contains(&(tileset, *it.0)))
        {
            // A tile with a random phase begins on other frames too, and so changes at other times.
            let is_random =
                recipe.tile_metadata.get(index).and_then(|it| it.properties().get("random_phase"));
            let phases = if is_random.is_some() { frames.len().min(MAX_PHASES) } else { 1 };
            for phase in 0..phases {
                let from_first = frames.iter().cycle().skip(phase * frames.len() / phases);
                all.push(from_first.take(frames.len()).map(|&(_, duration)| duration).collect());
            }
        }
    }
    all
}

/// The frames of `length` milliseconds, unless they are too many. Each loop is the times at which its frames end.
fn frames(loops: &[Vec<u128>], start: u64, length: u128) -> Option<Vec<(u64, u64)>> {
    let (start, end) = (u128::from(start), u128::from(start) + length);
    let mut changes = BTreeSet::from([start, end]);
    for ends in loops {
        let period = ends[ends.len() - 1];
        let all = (start / period..).flat_map(|round| ends.iter().map(move |end| round * period + end));
        for time in all.skip_while(|&time| time <= start).take_while(|&time| time < end) {
            changes.insert(time);
            if changes.len() > MAX_FRAMES + 1 {
                return None;
            }
        }
    }
    let frame = |(&from, &to): (&u128, &u128)| (u64::try_from(from).unwrap_or(u64::MAX), (to - from) as u64);
    Some(changes.iter().zip(changes.iter().skip(1)).map(frame).collect())
}

/// The same length of time, in which a frame that is too brief gives its time to the next, or the last to the one before.
fn without_brief(frames: Vec<(u64, u64)>) -> Vec<(u64, u64)> {
    let mut merged = Vec::<(u64, u64)>::new();
    for (time, duration) in frames {
        let brief = merged.pop_if(|last| last.1 <= TOO_BRIEF);
        merged.push((time, duration + brief.map_or(0, |it| it.1)));
    }
    if let [.., before, (_, brief @ ..=TOO_BRIEF)] = &mut merged[..] {
        before.1 += *brief;
        merged.pop();
    }
    merged
}

fn gcd(one: u128, other: u128) -> u128 {
    if other == 0 { one } else { gcd(other, one % other) }
}
