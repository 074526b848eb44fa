//! A cell's whole state in a search, in 32 bits.

use crate::SHIFT;

/// From the top: 28 bits of cost so far, a bit for closed, and the direction of the move that led here.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Node(u32);

const CLOSED: u32 = 8;

impl Node {
    /// Every cost so far is less than this.
    pub const LIMIT: u32 = (1 << 28) - 1;
    pub const UNREACHED: Self = Self(Self::LIMIT << 4);
    /// A blocked cell. No cost is below its own, so it needs no test of its own when neighbours are compared.
    pub const BLOCKED: Self = Self(1);

    #[inline]
    pub fn open(cost: u32, direction: usize) -> Self {
        Self(cost << 4 | direction as u32)
    }

    #[inline]
    pub fn closed(self) -> Self {
        Self(self.0 | CLOSED)
    }

    #[inline]
    pub fn cost(self) -> u32 {
        self.0 >> 4
    }

    #[inline]
    pub fn is_closed(self) -> bool {
        self.0 & CLOSED != 0
    }

    #[inline]
    pub fn direction(self) -> usize {
        self.0 as usize & 7
    }

    /// All that is still needed of a node that is not open.
    #[inline]
    pub fn nibble(self) -> u8 {
        self.0 as u8 & 15
    }

    /// A closed node comes back with a cost of 0, which nothing improves on.
    #[inline]
    pub fn from_nibble(nibble: u8) -> Self {
        if nibble == 0 { Self::UNREACHED } else { Self(nibble.into()) }
    }
}

/// Names a node by the slot of its page and its index there.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeId(u32);

impl NodeId {
    /// The limit on pages. It is half of the slots that an id can name, so that it is enough to check now and then.
    pub const MAX_PAGES: usize = 1 << 19;

    #[inline]
    pub fn new(slot: usize, index: usize) -> Self {
        Self((slot << (2 * SHIFT) | index) as u32)
    }

    #[inline]
    pub fn slot(self) -> usize {
        self.0 as usize >> (2 * SHIFT)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize % crate::CELLS
    }
}
