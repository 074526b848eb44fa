//! The persistent index of a layer's chunks: a hash map of regions, each 8x8 leaves of 8x8 chunks.
//!
//! A change copies only the nodes on its path that a snapshot shares, and stamps them all. Coordinates here
//! count chunks.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::ARC_HEADER_BYTES;
use super::chunk::Chunk;
use crate::area::Area;
use crate::stamp::Stamp;

const LEAF_SHIFT: u32 = 3;
const REGION_SHIFT: u32 = 2 * LEAF_SHIFT;
const CHILDREN: usize = 1 << REGION_SHIFT;

#[derive(Clone)]
struct Node<T> {
    stamp: Stamp,
    children: [T; CHILDREN],
}

type Leaf = Node<Chunk>;
type Region = Node<Option<Arc<Leaf>>>;

static NO_LEAF: Leaf = Node { stamp: Stamp::EMPTY, children: [const { Chunk::EMPTY }; CHILDREN] };
static NO_REGION: Region = Node { stamp: Stamp::EMPTY, children: [const { None }; CHILDREN] };

#[inline]
fn child_index(x: i64, y: i64) -> usize {
    (y as usize & 7) << LEAF_SHIFT | x as usize & 7
}

impl Region {
    /// The leaf numbered `x`, `y`.
    #[inline]
    fn leaf(&self, x: i64, y: i64) -> &Leaf {
        self.children[child_index(x, y)].as_deref().unwrap_or(&NO_LEAF)
    }
}

#[derive(Clone, Default)]
pub(super) struct Tree {
    /// Of the latest change.
    pub stamp: Stamp,
    regions: Arc<FxHashMap<(i64, i64), Arc<Region>>>,
}

impl Tree {
    #[inline]
    fn region(&self, x: i64, y: i64) -> &Region {
        self.regions.get(&(x, y)).map_or(&NO_REGION, |region| region)
    }

    #[inline]
    pub fn chunk(&self, x: i64, y: i64) -> &Chunk {
        let region = self.region(x >> REGION_SHIFT, y >> REGION_SHIFT);
        &region.leaf(x >> LEAF_SHIFT, y >> LEAF_SHIFT).children[child_index(x, y)]
    }

    /// Changes a chunk, and drops the nodes that this leaves empty.
    pub fn update(&mut self, x: i64, y: i64, stamp: Stamp, change: impl FnOnce(&mut Chunk)) {
        self.stamp = stamp;
        let regions = Arc::make_mut(&mut self.regions);
        let key = (x >> REGION_SHIFT, y >> REGION_SHIFT);
        let region = Arc::make_mut(regions.entry(key).or_insert_with(|| Arc::new(NO_REGION.clone())));
        let place = &mut region.children[child_index(x >> LEAF_SHIFT, y >> LEAF_SHIFT)];
        let leaf = Arc::make_mut(place.get_or_insert_with(|| Arc::new(NO_LEAF.clone())));
        (region.stamp, leaf.stamp) = (stamp, stamp);
        let chunk = &mut leaf.children[child_index(x, y)];
        change(chunk);
        if chunk.is_empty() && leaf.children.iter().all(Chunk::is_empty) {
            *place = None;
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
            if area.covers(block) || region.stamp == Stamp::EMPTY {
                sum = sum.wrapping_add(region.stamp.at(block.x0, block.y0));
                continue;
            }
            for (x, y) in block.intersection(area).blocks(LEAF_SHIFT).points() {
                let (leaf, block) = (region.leaf(x, y), Area::block(x, y, LEAF_SHIFT));
                if area.covers(block) || leaf.stamp == Stamp::EMPTY {
                    sum = sum.wrapping_add(leaf.stamp.at(block.x0, block.y0));
                    continue;
                }
                for (x, y) in block.intersection(area).points() {
                    sum = sum.wrapping_add(leaf.children[child_index(x, y)].stamp.at(x, y));
                }
            }
        }
        sum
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
            if ours.stamp == theirs.stamp {
                continue;
            }
            for (x, y) in Area::block(x, y, REGION_SHIFT).intersection(area).blocks(LEAF_SHIFT).points() {
                let (ours, theirs) = (ours.leaf(x, y), theirs.leaf(x, y));
                if ours.stamp != theirs.stamp {
                    found.extend(Area::block(x, y, LEAF_SHIFT).intersection(area).points().filter(
                        |&(x, y)| {
                            ours.children[child_index(x, y)].stamp != theirs.children[child_index(x, y)].stamp
                        },
                    ));
                }
            }
        }
        found.sort_unstable_by_key(|&(x, y)| (y, x));
        found
    }

    pub fn heap_bytes(&self) -> usize {
        let leaf_bytes = |leaf: &Arc<Leaf>| {
            ARC_HEADER_BYTES + size_of::<Leaf>() + leaf.children.iter().map(Chunk::heap_bytes).sum::<usize>()
        };
        let region_bytes = |region: &Arc<Region>| {
            let leaves: usize = region.children.iter().flatten().map(leaf_bytes).sum();
            ARC_HEADER_BYTES + size_of::<Region>() + leaves
        };
        // The table keeps an eighth of its places free, and a control byte for each.
        let table = self.regions.capacity() * 8 / 7 * (size_of::<((i64, i64), Arc<Region>)>() + 1);
        let regions: usize = self.regions.values().map(region_bytes).sum();
        if regions == 0 { 0 } else { table + regions }
    }
}
