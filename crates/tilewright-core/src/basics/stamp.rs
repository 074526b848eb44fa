//! Version numbers that are never given out twice, so that forks of a map never look alike.

use std::sync::atomic::{AtomicU64, Ordering};

/// Names one change. The same stamp at the same position means the same content.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stamp(u64);

impl Stamp {
    /// The stamp of everything that is empty.
    pub const EMPTY: Self = Self(0);

    /// Hashes the stamp with a position. Sums of such hashes tell sets of stamps apart, and an empty stamp adds
    /// nothing.
    #[inline]
    pub(crate) fn at(self, x: i64, y: i64) -> u64 {
        if self == Self::EMPTY {
            return 0;
        }
        [x as u64, y as u64, 0].into_iter().fold(self.0, |hash, word| {
            let product = u128::from(hash) * 0x9e37_79b9_7f4a_7c15;
            (product as u64 ^ (product >> 64) as u64).rotate_left(23) ^ word
        })
    }

    /// Names the two contents together. An empty `other` changes nothing.
    #[inline]
    pub(crate) fn and(self, other: Self) -> Self {
        // No counted stamp has the top bit.
        if other == Self::EMPTY { self } else { Self(other.at(self.0 as i64, 0) | 1 << 63) }
    }

    /// A stamp that nothing in this process has had.
    pub fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
