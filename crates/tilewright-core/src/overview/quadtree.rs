//! A walk over an area that can stop and go on later.

use crate::basics::area::Area;

/// A square of `1 << shift` points a side, which starts on a multiple of that.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// Its points that the walk covers.
    pub part: Area,
    pub shift: u32,
}

/// The nodes that are still to be visited, depth first.
#[derive(Clone)]
pub(super) struct QuadtreeWalk(Vec<Node>);

impl QuadtreeWalk {
    pub fn new(area: Area) -> Self {
        // The area may lie across the edges of its squares, so it starts as up to four.
        let side = (area.x1 - area.x0).max(area.y1 - area.y0).max(1) as u64;
        let mut walk = Self(Vec::new());
        walk.split(Node { part: area, shift: side.next_power_of_two().ilog2() + 1 });
        walk
    }

    pub fn is_done(&self) -> bool {
        self.0.is_empty()
    }

    pub fn pop(&mut self) -> Option<Node> {
        self.0.pop()
    }

    /// Makes the node's quarters the next to be visited. It must be more than one point.
    pub fn split(&mut self, Node { part, shift }: Node) {
        let (shift, start) = (shift - 1, self.0.len());
        let quarter = |(x, y)| Node { part: Area::block(x, y, shift).intersection(part), shift };
        self.0.extend(part.blocks(shift).points().map(quarter));
        self.0[start..].reverse();
    }
}
