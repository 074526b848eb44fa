//! What the host tells the renderer, and what it is told back.

use tilewright_core::workers::spare_threads;

/// How a renderer of blocks is made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub(crate) detail: u32,
    pub(crate) upload_budget: u64,
    pub(crate) threads: usize,
    pub(crate) wait: bool,
    pub(crate) cull: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { detail: 160, upload_budget: 1 << 20, threads: spare_threads(), wait: false, cull: true }
    }
}

impl Options {
    /// Every block within this distance is drawn. Past it, and again at each doubling of it, blocks are drawn
    /// twice as wide. At least 16, and 160 by default.
    #[must_use]
    pub fn detail(mut self, blocks: u32) -> Self {
        self.detail = blocks.max(16);
        self
    }

    /// About the most bytes of new meshes that one frame sends to the GPU. The default is 1 MiB.
    #[must_use]
    pub fn upload_budget(mut self, bytes: u64) -> Self {
        self.upload_budget = bytes;
        self
    }

    /// The number of threads that make meshes, up to 256. With 0, each frame makes a few. The default is one for
    /// each spare core, up to 8.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads.min(256);
        self
    }

    /// Makes every frame wait for all its meshes, whatever the upload budget, as a screenshot should.
    #[must_use]
    pub fn wait(mut self, wait: bool) -> Self {
        self.wait = wait;
        self
    }
}

/// Draws what the camera cannot see too, so that a test can show that it makes no difference.
pub fn without_culling(options: Options) -> Options {
    Options { cull: false, ..options }
}

/// The work of the latest frame, and what the renderer holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Meshes that later frames will bring or renew. Keep drawing until there are none.
    pub meshes_pending: usize,
    /// Meshes that were new in this frame.
    pub meshes_built: usize,
    /// The bytes of their quads.
    pub bytes_uploaded: u64,
    /// Quads that are left after culling.
    pub quads_drawn: usize,
    /// The draw calls for them.
    pub draw_calls: usize,
    /// Quads on the GPU.
    pub quads_resident: usize,
    /// The bytes of the textures that hold them.
    pub mesh_bytes: u64,
}
