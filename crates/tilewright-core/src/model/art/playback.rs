//! How the time of a frame becomes the time of an animation.

use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::animation::nanoseconds;
use crate::{Map, Tile};

const MAX_SPEED: f64 = 1e6;

/// How an animation follows the time that the renderer is given. By default it loops from time 0, at its own speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playback {
    /// At this time, in nanoseconds, the animation is `position` nanoseconds in.
    since: u64,
    position: u64,
    speed: f64,
    once: bool,
}

impl Default for Playback {
    fn default() -> Self {
        Self::starting_at(Duration::ZERO)
    }
}

impl Playback {
    /// Shows the first frame until `time`, and plays from then on.
    pub fn starting_at(time: Duration) -> Self {
        Self { since: nanoseconds(time), position: 0, speed: 1.0, once: false }
    }

    /// Stays on the last frame, and does not loop.
    #[must_use]
    pub fn once(self) -> Self {
        Self { once: true, ..self }
    }

    /// Goes on from where it is at `time`, at `speed` times its own. A speed of 0 or less pauses it.
    #[must_use]
    pub fn with_speed(self, speed: f64, time: Duration) -> Self {
        let since = nanoseconds(time).max(self.since);
        let speed = if speed > 0.0 { speed.min(MAX_SPEED) } else { 0.0 };
        Self { since, position: self.position_at(since), speed, ..self }
    }

    #[inline]
    fn position_at(&self, time: u64) -> u64 {
        let elapsed = time.saturating_sub(self.since);
        self.position.saturating_add(if self.speed == 1.0 {
            elapsed
        } else {
            (elapsed as f64 * self.speed) as u64
        })
    }

    /// How far into an animation of `length` it is at `time`, if that begins at `phase`. All are nanoseconds.
    #[inline]
    pub(super) fn elapsed(&self, time: u64, phase: u64, length: u64) -> Option<u64> {
        let position = self.position_at(time).saturating_add(phase);
        if self.once {
            length.checked_sub(1).map(|end| position.min(end))
        } else {
            position.checked_rem(length)
        }
    }
}

/// The playbacks of a map's animations.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Playbacks {
    all: Playback,
    /// By tile number, those that replace it.
    tiles: FxHashMap<u32, Playback>,
}

/// All that decides which frames a map's animations show.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clock {
    time: Duration,
    playbacks: Option<Arc<Playbacks>>,
}

impl Clock {
    /// The clock of `map` when the renderer's time is `time`.
    pub fn of(map: &Map, time: Duration) -> Self {
        Self { time, playbacks: map.playbacks.clone() }
    }

    /// The renderer's time.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// The playback of the tile with this number. 0 stands for terrain.
    pub(super) fn playback(&self, tile: u32) -> Playback {
        self.playbacks.as_ref().map_or_else(Playback::default, |it| *it.tiles.get(&tile).unwrap_or(&it.all))
    }
}

/// Whether `tile` has a playback [of its own](Map::set_tile_playback).
pub fn has_own_playback(map: &Map, tile: Tile) -> bool {
    map.playbacks.as_ref().is_some_and(|it| it.tiles.contains_key(&tile.number()))
}

impl Map {
    /// How its terrains play, and the tiles that have no playback [of their own](Self::set_tile_playback).
    pub fn playback(&self) -> Playback {
        Clock::of(self, Duration::ZERO).playback(0)
    }

    /// Sets the [playback](Self::playback). It is not saved.
    pub fn set_playback(&mut self, playback: Playback) -> &mut Self {
        Arc::make_mut(self.playbacks.get_or_insert_default()).all = playback;
        self
    }

    /// Gives an animated tile its own playback, wherever it shows, or with `None` the map's again. It is not saved.
    pub fn set_tile_playback(&mut self, tile: Tile, playback: impl Into<Option<Playback>>) -> &mut Self {
        let tiles = &mut Arc::make_mut(self.playbacks.get_or_insert_default()).tiles;
        match playback.into() {
            Some(playback) => tiles.insert(tile.number(), playback),
            None => tiles.remove(&tile.number()),
        };
        self
    }
}
