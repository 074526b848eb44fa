//! The persistent index of a layer's chunks: a hash map of regions, each 8x8 leaves of 8x8 chunks.
//!
//! A change copies only the nodes on its path that a snapshot shares, and stamps them all. Coordinates here
//! count chunks.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::ARC_HEADER_BYTES;
use crate::basics::area::Area;
use crate::basics::stamp::Stamp;

const LEAF_SHIFT: u32 = 3;
const REGION_SHIFT: u32 = 2 * LEAF_SHIFT;
const CHILDREN: usize = 1 << REGION_SHIFT;

/// What a [`Tree`] holds. The default is empty, and only what is empty has [`Stamp::EMPTY`].
pub(crate) trait Stamped: Clone + Default {
    fn stamp(&self) -> Stamp;
}

#[derive(Clone)]
struct Node<T> {
    stamp: Stamp,
    children: [T; CHILDREN],
}

type Leaf<T> = Node<T>;
type Region<T> = Node<Option<Arc<Leaf<T>>>>;
type Regions<T> = FxHashMap<(i64, i64), Arc<Region<T>>>;

impl<T: Default> Default for Node<T> {
    fn default() -> Self {
        Self { stamp: Stamp::EMPTY, children: std::array::from_fn(|_| T::default()) }
    }
}

#[inline]
fn child_index(x: i64, y: i64) -> usize {
    (y as usize & 7) << LEAF_SHIFT | x as usize & 7
}

/// The leaf numbered `x`, `y`.
#[inline]
fn leaf_of<T>(region: Option<&Region<T>>, x: i64, y: i64) -> Option<&Leaf<T>> {
    region?.children[child_index(x, y)].as_deref()
}

#[inline]
fn node_stamp<T>(node: Option<&Node<T>>) -> Stamp {
    node.map_or(Stamp::EMPTY, |node| node.stamp)
}

/// The stamp of the chunk numbered `x`, `y`.
#[inline]
fn chunk_stamp<T: Stamped>(leaf: Option<&Leaf<T>>, x: i64, y: i64) -> Stamp {
    leaf.map_or(Stamp::EMPTY, |leaf| leaf.children[child_index(x, y)].stamp())
}

#[derive(Clone, Default)]
pub(crate) struct Tree<T> {
    /// The stamp of the latest change.
    pub stamp: Stamp,
    regions: Arc<Regions<T>>,
}

impl<T: Stamped> Tree<T> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.stamp == Stamp::EMPTY || self.regions.is_empty()
    }

    #[inline]
    fn region(&self, x: i64, y: i64) -> Option<&Region<T>> {
        self.regions.get(&(x, y)).map(AsRef::as_ref)
    }

    /// The chunk numbered `x`, `y`. An empty one may be `None`.
    #[inline]
    pub fn chunk(&self, x: i64, y: i64) -> Option<&T> {
        let region = self.region(x >> REGION_SHIFT, y >> REGION_SHIFT);
        Some(&leaf_of(region, x >> LEAF_SHIFT, y >> LEAF_SHIFT)?.children[child_index(x, y)])
    }

    #[inline]
    pub fn chunk_stamp(&self, x: i64, y: i64) -> Stamp {
        self.chunk(x, y).map_or(Stamp::EMPTY, T::stamp)
    }

    /// Replaces a chunk. A chunk's stamp must never have stood for other content there.
    pub fn put(&mut self, x: i64, y: i64, chunk: T) {
        if chunk.stamp() != self.chunk_stamp(x, y) {
            self.update(x, y, Stamp::fresh(), |old| *old = chunk);
        }
    }

    /// Changes a chunk, and drops the nodes that this leaves empty.
    pub fn update(&mut self, x: i64, y: i64, stamp: Stamp, change: impl FnOnce(&mut T)) {
        self.stamp = stamp;
        let regions = Arc::make_mut(&mut self.regions);
        let key = (x >> REGION_SHIFT, y >> REGION_SHIFT);
        let region = Arc::make_mut(regions.entry(key).or_default());
        let child = &mut region.children[child_index(x >> LEAF_SHIFT, y >> LEAF_SHIFT)];
        let leaf = Arc::make_mut(child.get_or_insert_default());
        (region.stamp, leaf.stamp) = (stamp, stamp);
        let (chunk, is_empty) = (&mut leaf.children[child_index(x, y)], |it: &T| it.stamp() == Stamp::EMPTY);
        change(chunk);
        if is_empty(chunk) && leaf.children.iter().all(is_empty) {
            *child = None;
            if region.children.iter().all(Option::is_none) {
                regions.remove(&key);
            }
        }
    }

    /// The regions that `area` touches. A vast area visits only those that exist.
    fn regions_in(&self, area: Area) -> Vec<(i64, i64)> {
        let touched = area.blocks(REGION_SHIFT);
        if touched.count() <= self.regions.len() as u64 {
            touched.points().collect()
        } else {
            self.regions.keys().copied().filter(|&(x, y)| touched.contains(x, y)).collect()
        }
    }

    /// A number that changes when a chunk within `area` does, and is 0 if they are all empty. A node that
    /// lies wholly inside stands for its chunks, so the cost follows the area's outline.
    pub fn signature(&self, area: Area) -> u64 {
        let mut sum = 0u64;
        for (x, y) in self.regions_in(area) {
            let (region, block) = (self.region(x, y), Area::block(x, y, REGION_SHIFT));
            if area.covers(block) || region.is_none() {
                sum = sum.wrapping_add(node_stamp(region).at(block.x0, block.y0));
                continue;
            }
            for (x, y) in block.intersection(area).blocks(LEAF_SHIFT).points() {
                let (leaf, block) = (leaf_of(region, x, y), Area::block(x, y, LEAF_SHIFT));
                if area.covers(block) || leaf.is_none() {
                    sum = sum.wrapping_add(node_stamp(leaf).at(block.x0, block.y0));
                    continue;
                }
                for (x, y) in block.intersection(area).points() {
                    sum = sum.wrapping_add(chunk_stamp(leaf, x, y).at(x, y));
                }
            }
        }
        sum
    }

    /// The chunks within `area` that are not empty, in reading order.
    pub fn occupied(&self, area: Area) -> Vec<(i64, i64)> {
        if self.is_empty() { Vec::new() } else { self.differences(&Self::default(), area) }
    }

    /// The chunks within `area` that may differ between two trees, in reading order. Nodes with equal stamps
    /// are skipped, so the cost follows the change and not the area.
    pub fn differences(&self, other: &Self, area: Area) -> Vec<(i64, i64)> {
        let mut found = Vec::new();
        let mut regions = [self.regions_in(area), other.regions_in(area)].concat();
        regions.sort_unstable();
        regions.dedup();
        for (x, y) in regions {
            let (ours, theirs) = (self.region(x, y), other.region(x, y));
            if node_stamp(ours) == node_stamp(theirs) {
                continue;
            }
            for (x, y) in Area::block(x, y, REGION_SHIFT).intersection(area).blocks(LEAF_SHIFT).points() {
                let (ours, theirs) = (leaf_of(ours, x, y), leaf_of(theirs, x, y));
                if node_stamp(ours) != node_stamp(theirs) {
                    let chunks = Area::block(x, y, LEAF_SHIFT).intersection(area).points();
                    found.extend(
                        chunks.filter(|&(x, y)| chunk_stamp(ours, x, y) != chunk_stamp(theirs, x, y)),
                    );
                }
            }
        }
        found.sort_unstable_by_key(|&(x, y)| (y, x));
        found
    }

    /// The heap that the tree holds. `chunk_bytes` gives what one chunk holds on the heap.
    pub fn heap_bytes(&self, chunk_bytes: impl Fn(&T) -> usize) -> usize {
        let leaf_bytes = |leaf: &Arc<Leaf<T>>| {
            ARC_HEADER_BYTES + size_of::<Leaf<T>>() + leaf.children.iter().map(&chunk_bytes).sum::<usize>()
        };
        let region_bytes = |region: &Arc<Region<T>>| {
            let leaves: usize = region.children.iter().flatten().map(leaf_bytes).sum();
            ARC_HEADER_BYTES + size_of::<Region<T>>() + leaves
        };
        // The table keeps an eighth of its buckets free, and a control byte for each.
        let table = self.regions.capacity() * 8 / 7 * (size_of::<((i64, i64), Arc<Region<T>>)>() + 1);
        let regions: usize = self.regions.values().map(region_bytes).sum();
        if regions == 0 { 0 } else { table + regions }
    }
}
