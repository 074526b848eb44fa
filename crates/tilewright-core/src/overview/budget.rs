//! How much work a job may do.

/// A background job stops after about this many cells, a few milliseconds, so that urgent ones need not wait.
pub(super) const CELLS_PER_JOB: u64 = 1 << 19;

/// Counts work in cells of one plain layer. A step that starts within the budget may end beyond it.
pub(super) struct Budget {
    limit: u64,
    pub spent: u64,
}

impl Budget {
    pub fn new(limit: u64) -> Self {
        Self { limit, spent: 0 }
    }

    pub fn left(&self) -> u64 {
        self.limit.saturating_sub(self.spent)
    }
}
