//! Snapshots of the levels that queries run on.

use rustc_hash::FxHashMap;
use tilewright_core::area::Area;
use tilewright_core::barriers::BarrierMap;
use tilewright_core::{Barrier, Barriers, Map};

#[derive(Clone, Default)]
pub(crate) struct Levels(pub Vec<BarrierMap>);

impl Levels {
    pub fn new<'a>(levels: impl IntoIterator<Item = (&'a Map, &'a Barriers)>) -> Self {
        Self(levels.into_iter().map(|(map, barriers)| BarrierMap::new(map, barriers)).collect())
    }

    /// Boxes of map pixels around all that differs, each with its level's index, unless anything may.
    pub fn changes_since(&self, earlier: &Self) -> Option<Vec<(usize, Area)>> {
        let mut changes = (self.0.len() == earlier.0.len()).then(Vec::new)?;
        for (index, (now, then)) in self.0.iter().zip(&earlier.0).enumerate() {
            changes.extend(now.changes_since(then)?.into_iter().map(|area| (index, area)));
        }
        Some(changes)
    }

    /// Whether what lies outside every level has this barrier.
    pub fn is_outside(&self, barrier: Barrier) -> bool {
        self.0.iter().any(|level| level.outside().contains(barrier))
    }
}

/// Removes the entries whose keys lie in `keys`, by whichever of the two is fewer.
pub(crate) fn forget<T>(cache: &mut FxHashMap<(i64, i64), T>, keys: Area) {
    if keys.count() < cache.len() as u64 {
        keys.points().for_each(|key| _ = cache.remove(&key));
    } else {
        cache.retain(|&(x, y), _| !keys.contains(x, y));
    }
}
