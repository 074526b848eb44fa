//! The chunks of a map's colliders, made when they are first needed and dropped when the map changes under them.

use std::sync::Arc;

use glam::{DVec2, I64Vec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use tilewright_core::area::Area;
use tilewright_core::{Barriers, Error, Map, MapPoint};

use crate::checked;
use crate::chunk::{Chunk, Shapes, cut_to, placed};
use crate::drawn_edges::JunctionShapes;
use crate::levels::{Levels, forget};
use crate::region::{Frame, MAX_SIDE};
use crate::solids::Solids;

const CHUNK_CELLS: i64 = 32;
/// The most chunks that one call may ask for: those of 8192x8192 cells.
const MAX_CHUNKS: u64 = 1 << 16;
/// The most chunks that are kept for queries alone.
const MAX_SPARE_CHUNKS: usize = 1 << 14;
/// Fewer chunks than this are not worth waking other threads for.
const FEW_CHUNKS: usize = 8;

/// The solid parts of a map or of neighbouring levels, as outlines for a physics engine and for queries without one.
///
/// It works on a snapshot, so call [`update`](Self::update) after edits, or in every frame. That costs only what has
/// changed. Queries take `&mut self` because they make the chunks that they need. A clone shares those made so far.
#[derive(Clone)]
pub struct Colliders {
    pub(crate) levels: Levels,
    /// One for each level.
    junctions: Vec<JunctionShapes>,
    /// A chunk's size in pixels.
    pub(crate) size: I64Vec2,
    chunks: FxHashMap<(i64, i64), Arc<Shapes>>,
    /// The chunks in the areas of the last call of `changed_chunks`, as the game has them.
    given: FxHashMap<(i64, i64), Chunk>,
}

/// Of no levels, so that nothing is solid.
impl Default for Colliders {
    fn default() -> Self {
        let (levels, junctions, chunks, given) = Default::default();
        Self { levels, junctions, size: I64Vec2::splat(16 * CHUNK_CELLS), chunks, given }
    }
}

impl Colliders {
    /// Takes a snapshot of these levels, each under its own rules and at its [origin](Map::origin).
    pub fn update<'a>(&mut self, levels: impl IntoIterator<Item = (&'a Map, &'a Barriers)>) {
        let earlier = std::mem::replace(&mut self.levels, Levels::new(levels));
        if let Some(changes) = self.levels.changes_since(&earlier) {
            for (_, pixels) in changes {
                let keys = self.keys_under(pixels.grown(1, 1));
                forget(&mut self.chunks, keys);
            }
            return;
        }
        self.chunks.clear();
        self.junctions = self.levels.0.iter().map(|_| JunctionShapes::default()).collect();
        if let Some(first) = self.levels.0.first() {
            self.size = I64Vec2::from(first.map().cell_size().map(i64::from)) * CHUNK_CELLS;
        }
    }

    /// The chunks under these areas that differ from what the last call left you with. Each replaces the one with its
    /// [id](Chunk::id). One that the areas have left comes [empty](Chunk::is_empty). An area is two opposite corners.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] for a corner that is not finite, and [`Error::TooLarge`] past 65,536 chunks.
    pub fn changed_chunks(&mut self, areas: &[[MapPoint; 2]]) -> Result<Vec<Chunk>, Error> {
        let areas = areas.iter().map(|&corners| Ok(self.keys_under(pixels_between(corners)?)));
        let areas = Area::disjoint(&areas.collect::<Result<Vec<_>, Error>>()?);
        check_count(areas.iter().map(|keys| keys.count()).fold(0, u64::saturating_add))?;
        let keys = || areas.iter().flat_map(|keys| keys.points());
        let missing = Vec::from_iter(keys().filter(|key| !self.chunks.contains_key(key)));
        let made = Vec::from_par_iter(
            missing.into_par_iter().with_min_len(FEW_CHUNKS).map(|key| (key, self.make(key))),
        );
        self.chunks.extend(made);

        let left = self.given.extract_if(|&(x, y), _| !areas.iter().any(|keys| keys.contains(x, y)));
        let left = left.filter(|(_, chunk)| !chunk.is_empty());
        let mut changed = Vec::from_iter(left.map(|(_, chunk)| Chunk { shapes: Arc::default(), ..chunk }));
        for key in keys() {
            let (shapes, corner) = (&self.chunks[&key], self.corner(key));
            if self.given.get(&key).is_some_and(|old| Arc::ptr_eq(&old.shapes, shapes)) {
                continue;
            }
            let chunk = Chunk { key, corner, shapes: shapes.clone() };
            if self.given.insert(key, chunk.clone()).map_or(!chunk.is_empty(), |old| old != chunk) {
                changed.push(chunk);
            }
        }
        self.trim();
        Ok(changed)
    }

    /// Closed rings around all that is solid between two opposite corners, in one piece and not by chunk. They are
    /// like a [chunk's](Chunk::outlines), and are worked out on each call.
    ///
    /// # Errors
    /// As [`changed_chunks`](Self::changed_chunks), and past 2,097,152 pixels on a side.
    pub fn outlines(&self, area: [MapPoint; 2]) -> Result<Vec<Vec<MapPoint>>, Error> {
        let pixels = pixels_between(area)?;
        check_count(self.keys_under(pixels).count())?;
        if (pixels.x1 - pixels.x0).max(pixels.y1 - pixels.y0) > MAX_SIDE {
            return Err(Error::TooLarge(format!("outlines in one piece reach at most {MAX_SIDE} pixels")));
        }
        let frame = Frame::new(pixels);
        let rings = cut_to(frame, &Solids::new(&self.levels, &self.junctions, frame).walls);
        Ok(rings.into_iter().map(|ring| placed(frame.corner, ring)).collect())
    }

    /// Whether a point is in something solid.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] if it is not finite.
    pub fn contains(&mut self, point: MapPoint) -> Result<bool, Error> {
        Ok(self.is_solid(checked(point)?))
    }

    pub(crate) fn is_solid(&mut self, point: DVec2) -> bool {
        let key = self.key_at(point);
        let local = point - self.corner(key);
        self.shapes(key).contains(local)
    }

    #[inline]
    pub(crate) fn key_at(&self, point: DVec2) -> (i64, i64) {
        point.floor().as_i64vec2().div_euclid(self.size).into()
    }

    pub(crate) fn keys_under(&self, pixels: Area) -> Area {
        let [first, .., last] = pixels.corner_points().map(|at| I64Vec2::from(at).div_euclid(self.size));
        if pixels.is_empty() {
            Area::default()
        } else {
            Area { x0: first.x, y0: first.y, x1: last.x + 1, y1: last.y + 1 }
        }
    }

    #[inline]
    pub(crate) fn corner(&self, key: (i64, i64)) -> DVec2 {
        (I64Vec2::from(key) * self.size).as_dvec2()
    }

    #[inline]
    pub(crate) fn shapes(&mut self, key: (i64, i64)) -> &Shapes {
        if !self.chunks.contains_key(&key) {
            self.trim();
            self.chunks.insert(key, self.make(key));
        }
        &self.chunks[&key]
    }

    #[inline(never)]
    fn make(&self, (x, y): (i64, i64)) -> Arc<Shapes> {
        let frame = Frame::new(Area::new(x * self.size.x, y * self.size.y, self.size.x, self.size.y));
        Arc::new(Shapes::new(&Solids::new(&self.levels, &self.junctions, frame), frame))
    }

    fn trim(&mut self) {
        if self.chunks.len() > self.given.len() + MAX_SPARE_CHUNKS {
            self.chunks.retain(|key, _| self.given.contains_key(key));
        }
    }
}

fn pixels_between([one, other]: [MapPoint; 2]) -> Result<Area, Error> {
    Ok(Area::around([checked(one)?, checked(other)?]))
}

fn check_count(chunks: u64) -> Result<(), Error> {
    if chunks <= MAX_CHUNKS {
        return Ok(());
    }
    Err(Error::TooLarge("the area is too large for colliders: that of 8192x8192 cells is the most".into()))
}

impl std::fmt::Debug for Colliders {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Colliders").field("levels", &self.levels.0.len()).finish_non_exhaustive()
    }
}
