//! Version numbers that are never given out twice, so that forks of a map never look alike.

use std::sync::atomic::{AtomicU64, Ordering};

/// Names one change. The same stamp in the same place means the same content.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stamp(u64);

impl Stamp {
    /// The stamp of everything that is empty.
    pub const EMPTY: Self = Self(0);

    /// A stamp that nothing in this process has had.
    pub fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
