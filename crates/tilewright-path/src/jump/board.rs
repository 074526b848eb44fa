//! Which cells are open, as rows and columns of bits, kept from one search to the next.
//!
//! A page owns 62x62 cells and repeats one cell of its neighbours on every side. So a row is one word, and all that
//! decides a jump is in one page. A search checks each page against its ground when it first comes to it.

use rustc_hash::FxHashMap;
use tilewright_core::area::Area;
use tilewright_core::raw::Stamp;
use tilewright_core::topology::SQUARE_STEPS;

use crate::node::{Node, NodeId};
use crate::{BLOCKED, CELLS, Ground, PAGE_STEPS, Point, SIDE, SearchStats, table_bytes, vec_bytes};

/// A page's own rows and columns are 1 to this.
pub const OWNED: usize = SIDE - 2;
/// These limit what is kept between searches: 16 million cells in 4.5 MB, and 4 MB of nodes.
const MAX_PAGES_KEPT: usize = 4096;
const MAX_POOLED: usize = 256;
const UNLINKED: u32 = u32::MAX;

type Nodes = Box<[Node; CELLS]>;

pub struct BitPage {
    /// The rows, and then the columns.
    pub lines: [[u64; SIDE]; 2],
    /// The cell of row 0 and column 0.
    corner: Point,
    /// The slots of the pages beyond its edges.
    links: [u32; 4],
    /// Its nodes, which exist only while a search has reached one of its cells.
    nodes: Option<Nodes>,
    last_search: u64,
    last_ground: Stamp,
    signature: Option<u64>,
    has_unloaded: bool,
}

#[derive(Default)]
pub struct Board {
    pub pages: Vec<BitPage>,
    pub stats: SearchStats,
    slots: FxHashMap<Point, usize>,
    search: u64,
    /// The nodes to clear, which are few beside those of their pages.
    reached: Vec<NodeId>,
    with_nodes: Vec<usize>,
    pool: Vec<Nodes>,
}

impl BitPage {
    #[inline]
    pub fn point(&self, index: usize) -> Point {
        (self.corner.0 + (index % SIDE) as i64, self.corner.1 + (index / SIDE) as i64)
    }

    #[inline]
    pub fn is_open(&self, index: usize) -> bool {
        self.lines[0][index / SIDE % SIDE] >> (index % SIDE) & 1 != 0
    }

    #[inline]
    pub fn node(&self, index: usize) -> Node {
        self.nodes.as_ref().map_or(Node::UNREACHED, |nodes| nodes[index % CELLS])
    }
}

impl Board {
    /// Forgets every node, and returns their pages to the pool.
    pub fn release(&mut self) {
        for node_id in self.reached.drain(..) {
            if let Some(nodes) = &mut self.pages[node_id.slot()].nodes {
                nodes[node_id.index()] = Node::UNREACHED;
            }
        }
        self.reached.shrink_to(MAX_POOLED * CELLS / 4);
        self.pool.extend(self.with_nodes.drain(..).filter_map(|slot| self.pages[slot].nodes.take()));
        self.pool.truncate(MAX_POOLED);
        if self.pages.len() > MAX_PAGES_KEPT {
            (self.pages, self.slots) = Default::default();
        }
    }

    /// Starts a search, which may be on another ground.
    pub fn begin(&mut self) {
        self.search += 1;
        self.stats = SearchStats::default();
    }

    pub fn locate(&mut self, ground: &Ground, (x, y): Point) -> NodeId {
        let side = OWNED as i64;
        let slot = self.slot_at((x - x.rem_euclid(side) - 1, y - y.rem_euclid(side) - 1));
        self.enter(ground, slot);
        NodeId::new(slot, (y.rem_euclid(side) as usize + 1) * SIDE + x.rem_euclid(side) as usize + 1)
    }

    /// The slot of the page beyond an edge.
    #[inline]
    pub fn cross(&mut self, ground: &Ground, slot: usize, edge: usize) -> usize {
        if self.pages[slot].links[edge] == UNLINKED {
            let ((x, y), (dx, dy)) = (self.pages[slot].corner, SQUARE_STEPS[edge]);
            self.pages[slot].links[edge] =
                self.slot_at((x + dx * OWNED as i64, y + dy * OWNED as i64)) as u32;
        }
        let next = self.pages[slot].links[edge] as usize;
        self.enter(ground, next);
        next
    }

    /// The slot of the page that is this many pages away, if there is one.
    pub fn beyond(&self, slot: usize, (dx, dy): Point) -> Option<usize> {
        let (x, y) = self.pages[slot].corner;
        self.slots.get(&(x + dx * OWNED as i64, y + dy * OWNED as i64)).copied()
    }

    #[inline(never)]
    fn slot_at(&mut self, corner: Point) -> usize {
        *self.slots.entry(corner).or_insert_with(|| {
            self.pages.push(BitPage {
                lines: [[0; SIDE]; 2],
                corner,
                links: [UNLINKED; 4],
                nodes: None,
                last_search: 0,
                last_ground: Stamp::EMPTY,
                signature: None,
                has_unloaded: false,
            });
            self.pages.len() - 1
        })
    }

    #[inline]
    fn enter(&mut self, ground: &Ground, slot: usize) {
        if self.pages[slot].last_search != self.search {
            self.refresh(ground, slot);
        }
    }

    #[inline(never)]
    fn refresh(&mut self, ground: &Ground, slot: usize) {
        let page = &mut self.pages[slot];
        if page.last_ground != ground.stamp {
            let area = Area::new(page.corner.0, page.corner.1, SIDE as i64, SIDE as i64);
            let signature = Some(ground.signature(area));
            if page.signature != signature {
                let mut costs = [BLOCKED; CELLS];
                page.has_unloaded = ground.read(area, &mut costs);
                let rows = std::array::from_fn(|y| open_bits(&costs.as_chunks().0[y]));
                (page.lines, page.signature) = ([rows, transposed(rows)], signature);
                self.stats.steps += PAGE_STEPS;
            }
        }
        (page.last_search, page.last_ground) = (self.search, ground.stamp);
        self.stats.met_unloaded |= page.has_unloaded;
    }

    /// Stores `node` if it costs less than the one that is there.
    #[inline(always)]
    pub fn improve(&mut self, node_id: NodeId, node: Node) -> bool {
        let nodes = self.pages[node_id.slot()].nodes.get_or_insert_with(|| {
            self.with_nodes.push(node_id.slot());
            self.pool.pop().unwrap_or_else(unreached_nodes)
        });
        let old = &mut nodes[node_id.index()];
        let improves = node.cost() < old.cost();
        if improves {
            *old = node;
            self.reached.push(node_id);
        }
        improves
    }

    /// Closes a node and gives it, unless it was closed already.
    #[inline]
    pub fn close(&mut self, node_id: NodeId) -> Option<Node> {
        let node = &mut self.pages[node_id.slot()].nodes.as_mut()?[node_id.index()];
        Some(std::mem::replace(node, node.closed())).filter(|old| !old.is_closed())
    }

    pub fn heap_bytes(&self) -> usize {
        let lists = vec_bytes(&self.reached) + vec_bytes(&self.with_nodes) + vec_bytes(&self.pool);
        let nodes = (self.with_nodes.len() + self.pool.len()) * size_of::<[Node; CELLS]>();
        vec_bytes(&self.pages) + table_bytes(&self.slots) + lists + nodes
    }
}

#[cold]
#[inline(never)]
fn unreached_nodes() -> Nodes {
    Box::new([Node::UNREACHED; CELLS])
}

fn open_bits(costs: &[u32; SIDE]) -> u64 {
    // The product gathers the low bits of eight bytes in its top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let open = costs.map(|cost| u8::from(cost != BLOCKED));
    let byte = |at: usize| (u64::from_le_bytes(open.as_chunks().0[at]).wrapping_mul(GATHER) >> 56) as u8;
    u64::from_le_bytes(std::array::from_fn(byte))
}

/// Transposes a bit matrix: swaps the quarters off the diagonal, then those of each quarter, and so on.
fn transposed(mut lines: [u64; SIDE]) -> [u64; SIDE] {
    for half in [32, 16, 8, 4, 2, 1] {
        let low_halves = u64::MAX / ((1 << half) + 1);
        for upper in (0..SIDE).filter(|line| line & half == 0) {
            let differing = (lines[upper] >> half ^ lines[upper + half]) & low_halves;
            lines[upper] ^= differing << half;
            lines[upper + half] ^= differing;
        }
    }
    lines
}
