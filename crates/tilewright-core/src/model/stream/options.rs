//! How a streamer spends time and memory.

use crate::basics::workers::spare_threads;

/// The settings of a [`Streamer`](crate::Streamer).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StreamOptions {
    pub(super) threads: usize,
    pub(super) loads_per_update: usize,
    pub(super) unload_margin: u32,
}

impl Default for StreamOptions {
    fn default() -> Self {
        Self { threads: spare_threads(), loads_per_update: 16, unload_margin: 128 }
    }
}

impl StreamOptions {
    /// How many threads run the generator, up to 256. With 0 it runs in slices inside
    /// [`update`](crate::Streamer::update). The default is all cores but one, from 1 to 8, and 0 in a browser.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads.min(256);
        self
    }

    /// How many pieces of the world one update loads, and without threads also generates. A piece is a few thousand
    /// cells. At least 1, and 16 by default.
    #[must_use]
    pub fn loads_per_update(mut self, pieces: usize) -> Self {
        self.loads_per_update = pieces.max(1);
        self
    }

    /// How many cells past the edge of every interest a piece must be before it unloads. The default is 128.
    #[must_use]
    pub fn unload_margin(mut self, cells: u32) -> Self {
        self.unload_margin = cells;
        self
    }
}
