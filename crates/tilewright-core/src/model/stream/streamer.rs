//! Decides which chunks a map should have loaded, and loads and unloads them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::generated::Loaded;
use super::queue::ChunkQueue;
use super::{Interest, StreamOptions};
use crate::basics::area::Area;
use crate::model::cells::CHUNK_SHIFT;
use crate::{CellRect, Map};

/// What a [`Streamer`] did to a piece of the world. Pieces never overlap, and unload as they loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StreamEvent {
    /// These cells can now be read.
    Loaded(CellRect),
    /// These cells are gone, but for their edits.
    Unloaded(CellRect),
    /// The generator panicked or gave an error. The piece stays unloaded, and is tried again only after every interest
    /// has left it and one returns.
    #[non_exhaustive]
    Failed {
        /// The cells that it was asked for.
        rect: CellRect,
        /// What went wrong.
        message: String,
    },
}

/// The inputs from which the current requests were made. While they are unchanged, an update decides nothing.
struct CacheKey {
    interests: Vec<Interest>,
    /// Compared by pointer. Holding this reference makes any change to the map's set reallocate it.
    loaded: Loaded,
}

/// Loads the cells of a map's [`Generator`](crate::Generator) where they are wanted, and unloads the rest.
///
/// The map knows what is loaded, so a snapshot or another map can take its place at any time. Maps that are
/// streamed side by side need a streamer each.
pub struct Streamer {
    options: StreamOptions,
    pins: Vec<CellRect>,
    queue: ChunkQueue,
    cache_key: Option<CacheKey>,
}

impl Streamer {
    /// Its threads start when there is first work for them, and end after it is dropped.
    pub fn new(options: StreamOptions) -> Self {
        Self { queue: ChunkQueue::new(options.threads), options, pins: Vec::new(), cache_key: None }
    }

    /// Unloads cells that are far from every interest and pin, requests what they lack, and loads the nearest of what
    /// is ready. Call it every frame: it waits for no thread, and costs little when nothing changes.
    pub fn update(&mut self, map: &mut Map, interests: &[Interest]) -> Vec<StreamEvent> {
        let mut events = self.request_and_unload(map, interests);
        self.apply_results(map, self.options.loads_per_update, &mut events);
        events
    }

    /// As [`update`](Self::update), but returns only when the interests and pins are wholly loaded or have
    /// failed. The calling thread helps to generate them.
    pub fn wait(&mut self, map: &mut Map, interests: &[Interest]) -> Vec<StreamEvent> {
        let mut events = self.request_and_unload(map, interests);
        self.queue.finish();
        self.apply_results(map, usize::MAX, &mut events);
        events
    }

    /// Whether the latest update left wanted cells to load, so that a program which draws only on demand should ask for
    /// another frame.
    pub fn is_loading(&self) -> bool {
        self.queue.outstanding() > 0
    }

    /// Makes `rect` an [interest](Interest::rect) of every update, though the least urgent, until it has been
    /// unpinned as often as pinned.
    pub fn pin(&mut self, rect: CellRect) {
        self.pins.push(rect);
        self.cache_key = None;
    }

    /// Takes back one [`pin`](Self::pin) of exactly this rectangle, and says whether there was one.
    pub fn unpin(&mut self, rect: CellRect) -> bool {
        let Some(index) = self.pins.iter().position(|&pin| pin == rect) else { return false };
        self.pins.swap_remove(index);
        self.cache_key = None;
        true
    }

    /// Requests what is missing and unloads what is far.
    fn request_and_unload(&mut self, map: &mut Map, interests: &[Interest]) -> Vec<StreamEvent> {
        let (Some(generation), Some(loaded)) = (&map.generation, map.loaded()) else {
            self.queue.cancel();
            self.cache_key = None;
            return Vec::new();
        };
        let holds =
            |cache_key: &CacheKey| Arc::ptr_eq(&cache_key.loaded, loaded) && cache_key.interests == interests;
        if self.cache_key.as_ref().is_some_and(holds) {
            return Vec::new();
        }
        let demand = Demand::new(interests, &self.pins, map.area());
        let is_near = |chunk| demand.reaches(chunk, self.options.unload_margin);
        self.queue.set_requests(generation, map.area(), demand.missing(loaded), is_near);

        let mut far: Vec<_> =
            loaded.iter().filter(|&&chunk| !is_near(chunk)).map(|&chunk| (chunk, None)).collect();
        far.sort_unstable_by_key(|&((x, y), _)| (y, x));
        self.cache_key = Some(CacheKey { interests: interests.to_vec(), loaded: loaded.clone() });
        map.load_and_unload(&far);
        far.iter().map(|&(chunk, _)| StreamEvent::Unloaded(cells_of(chunk, map))).collect()
    }

    fn apply_results(&mut self, map: &mut Map, most: usize, events: &mut Vec<StreamEvent>) {
        let mut arrived = Vec::new();
        for (chunk, outcome) in self.queue.take(most) {
            let rect = cells_of(chunk, map);
            match outcome {
                Ok(cells) => {
                    arrived.push((chunk, Some(cells)));
                    events.push(StreamEvent::Loaded(rect));
                }
                Err(message) => events.push(StreamEvent::Failed { rect, message }),
            }
        }
        map.load_and_unload(&arrived);
        // The streamer's own changes do not invalidate its requests.
        if let (Some(cache_key), Some(loaded)) = (&mut self.cache_key, map.loaded()) {
            cache_key.loaded = loaded.clone();
        }
    }
}

impl Default for Streamer {
    fn default() -> Self {
        Self::new(StreamOptions::default())
    }
}

impl std::fmt::Debug for Streamer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Streamer")
            .field("options", &self.options)
            .field("pins", &self.pins)
            .finish_non_exhaustive()
    }
}

fn cells_of((x, y): (i64, i64), map: &Map) -> CellRect {
    CellRect::from_area(Area::block(x, y, CHUNK_SHIFT).intersection(map.area()))
}

/// The chunks that interests and pins want.
struct Demand {
    interests: Vec<Interest>,
    /// Whether only pins want a chunk, and its urgency. The least comes first.
    ranks: FxHashMap<(i64, i64), (bool, [u64; 2])>,
}

impl Demand {
    fn new(interests: &[Interest], pins: &[CellRect], bounds: Area) -> Self {
        let mut demand = Self { interests: Vec::new(), ranks: FxHashMap::default() };
        let pins = pins.iter().map(|&pin| (Interest::rect(pin), true));
        for (interest, is_pin) in interests.iter().map(|&interest| (interest, false)).chain(pins) {
            let Some(interest) = interest.within(bounds) else { continue };
            demand.interests.push(interest);
            for (chunk, urgency) in interest.chunks(bounds) {
                let rank = demand.ranks.entry(chunk).or_insert((is_pin, urgency));
                *rank = (is_pin, urgency).min(*rank);
            }
        }
        demand
    }

    fn reaches(&self, chunk: (i64, i64), margin: u32) -> bool {
        // The lookup spares most chunks a search through many interests.
        self.ranks.contains_key(&chunk)
            || self.interests.iter().any(|interest| interest.reaches(chunk, margin))
    }

    /// The wanted chunks that are not loaded, the most urgent first.
    fn missing(&self, loaded: &Loaded) -> Vec<(i64, i64)> {
        let mut missing: Vec<_> = self.ranks.iter().filter(|(chunk, _)| !loaded.contains(chunk)).collect();
        missing.sort_unstable_by_key(|&(&(x, y), &rank)| (rank, y, x));
        missing.into_iter().map(|(&chunk, _)| chunk).collect()
    }
}
