//! A persistent hierarchical grid of boxes.
//!
//! A box goes into the finest level whose buckets are as large as it is, under its top left corner. So a search looks
//! one bucket further up and left on each level, and one vast box slows no search among small ones.

use std::sync::Arc;

use crate::basics::area::Area;
use crate::basics::stamp::Stamp;
use crate::model::cells::{Stamped, Tree};

/// A bucket of the finest level is `1 << FINEST_SHIFT` pixels a side.
const FINEST_SHIFT: u32 = 8;
const SHIFT_PER_LEVEL: u32 = 3;

#[derive(Clone)]
struct Bucket<T> {
    stamp: Stamp,
    items: Option<Arc<Vec<(u64, Area, T)>>>,
}

impl<T> Default for Bucket<T> {
    fn default() -> Self {
        Self { stamp: Stamp::EMPTY, items: None }
    }
}

impl<T: Clone> Stamped for Bucket<T> {
    fn stamp(&self) -> Stamp {
        self.stamp
    }
}

/// Finds values by their boxes. Each value has a unique key.
#[derive(Clone)]
pub(super) struct SpatialIndex<T> {
    levels: Vec<Tree<Bucket<T>>>,
    /// The stamp of the latest change.
    pub stamp: Stamp,
    /// A box around every box that it has ever had.
    pub extent: Area,
}

impl<T> Default for SpatialIndex<T> {
    fn default() -> Self {
        Self { levels: Vec::new(), stamp: Stamp::EMPTY, extent: Area::default() }
    }
}

fn shift_of(level: usize) -> u32 {
    FINEST_SHIFT + SHIFT_PER_LEVEL * level as u32
}

/// The buckets of a level whose boxes may touch `area`.
fn buckets_near(area: Area, level: usize) -> Area {
    if area.is_empty() { area } else { area.blocks(shift_of(level)).grown(1, 0) }
}

impl<T: Clone> SpatialIndex<T> {
    pub fn is_empty(&self) -> bool {
        self.levels.iter().all(Tree::is_empty)
    }

    pub fn insert(&mut self, key: u64, area: Area, value: T) {
        self.extent = self.extent.union(area);
        self.update(area, |items| items.push((key, area, value)));
    }

    /// Removes a value. `area` must be the one that it was inserted with.
    pub fn remove(&mut self, key: u64, area: Area) {
        self.update(area, |items| items.retain(|item| item.0 != key));
    }

    fn update(&mut self, area: Area, change: impl FnOnce(&mut Vec<(u64, Area, T)>)) {
        let side = (area.x1 - area.x0).max(area.y1 - area.y0).max(1) as u64;
        let level =
            side.next_power_of_two().ilog2().saturating_sub(FINEST_SHIFT).div_ceil(SHIFT_PER_LEVEL) as usize;
        self.levels.resize_with(self.levels.len().max(level + 1), Tree::default);
        self.stamp = Stamp::fresh();
        self.levels[level].update(
            area.x0 >> shift_of(level),
            area.y0 >> shift_of(level),
            self.stamp,
            |bucket| {
                let items = Arc::make_mut(bucket.items.get_or_insert_default());
                change(items);
                bucket.stamp = self.stamp;
                if items.is_empty() {
                    *bucket = Bucket::default();
                }
            },
        );
    }

    /// In no order, the keys and values whose boxes share a pixel with `area`.
    pub fn touching(&self, area: Area) -> impl Iterator<Item = (u64, &T)> {
        let buckets = self.levels.iter().enumerate().flat_map(move |(level, tree)| {
            tree.occupied(buckets_near(area, level))
                .into_iter()
                .filter_map(|(x, y)| tree.chunk(x, y)?.items.as_deref())
        });
        let items = buckets.flatten().filter(move |(_, other, _)| !other.intersection(area).is_empty());
        items.map(|(key, _, value)| (*key, value))
    }

    /// The keys, boxes and values that only one of two indices has. The cost follows the amount of change.
    pub fn differences<'a>(
        &'a self,
        other: &'a Self,
        is_same: impl Fn(&T, &T) -> bool,
    ) -> Vec<&'a (u64, Area, T)> {
        // No box lies further out, since `Area::around` stops at 2^50.
        const EVERYWHERE: Area = Area::new(-1 << 52, -1 << 52, 1 << 53, 1 << 53);
        let (empty, mut found) = (Tree::default(), Vec::new());
        for level in (0..self.levels.len().max(other.levels.len())).filter(|_| self.stamp != other.stamp) {
            let trees = [self, other].map(|index| index.levels.get(level));
            let [ours, theirs] = trees.map(|tree| tree.unwrap_or(&empty));
            for (x, y) in ours.differences(theirs, EVERYWHERE) {
                let items = trees.into_iter().filter_map(|tree| tree?.chunk(x, y)?.items.as_deref());
                let mut items: Vec<_> = items.flatten().collect();
                items.sort_by_key(|item| item.0);
                let versions = items.chunk_by(|a, b| a.0 == b.0);
                found.extend(versions.filter(|it| !matches!(it, [a, b] if is_same(&a.2, &b.2))).flatten());
            }
        }
        found
    }

    /// Changes whenever a box that touches `area` does, and is 0 if there is none near.
    pub fn signature(&self, area: Area) -> u64 {
        let levels =
            self.levels.iter().enumerate().map(|(level, tree)| tree.signature(buckets_near(area, level)));
        levels.fold(0, u64::wrapping_add)
    }
}
