//! What the host tells a renderer of any version, and what it is told back.

/// How a `Renderer` is made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub(crate) page_budget: u64,
    pub(crate) overview_budget: u64,
    cache_budget: Option<u64>,
    pub(crate) upload_budget: u64,
    pub(crate) threads: Option<usize>,
    pub(crate) wait: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            page_budget: 48 << 20,
            overview_budget: 48 << 20,
            cache_budget: None,
            upload_budget: 4 << 20,
            threads: None,
            wait: false,
        }
    }
}

impl Options {
    /// The most GPU memory, in bytes, that holds cells. It is taken as needed. The default is 48 MiB.
    #[must_use]
    pub fn page_budget(mut self, bytes: u64) -> Self {
        self.page_budget = bytes;
        self
    }

    /// The most memory that holds the overview, in RAM and again on the GPU for each colour space in use. A far
    /// view that would need more is drawn coarser. The default is 48 MiB, which is enough for 1920x1080.
    #[must_use]
    pub fn overview_budget(mut self, bytes: u64) -> Self {
        self.overview_budget = bytes;
        self
    }

    /// The most GPU memory in which one frame's views keep neighbouring layers composited. Layers for which there is no
    /// room are drawn one by one. The default is twice the [page budget](Self::page_budget), or none if that is under
    /// 1 MiB.
    #[must_use]
    pub fn cache_budget(mut self, bytes: u64) -> Self {
        self.cache_budget = Some(bytes);
        self
    }

    pub(crate) fn cache_bytes(&self) -> u64 {
        let default = if self.page_budget < 1 << 20 { 0 } else { self.page_budget.saturating_mul(2) };
        self.cache_budget.unwrap_or(default)
    }

    /// About the most bytes of a map that one frame sends to the GPU. A coarser picture stands in for the rest until
    /// later frames bring it. Tall tiles and objects count first, and never wait. Sprites, and the art of a map's first
    /// frame, do not count. The default is 4 MiB.
    #[must_use]
    pub fn upload_budget(mut self, bytes: u64) -> Self {
        self.upload_budget = bytes;
        self
    }

    /// The number of threads that build the overview, up to 256. With 0, each frame builds a little of it. The
    /// default is one for each spare core, up to 8.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads.min(256));
        self
    }

    /// Makes every frame wait for all that it shows, whatever the upload budget, as a screenshot should.
    #[must_use]
    pub fn wait(mut self, wait: bool) -> Self {
        self.wait = wait;
        self
    }
}

/// The renderer's work since `begin_frame`, and what it holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Pages of cells and of the overview that the prepared views draw.
    pub pages_drawn: usize,
    /// Pages sent to the GPU.
    pub pages_uploaded: usize,
    /// Pages in view that later frames will bring or improve. Keep drawing until there are none.
    pub pages_pending: usize,
    /// Pages in view that the [budget](Options::page_budget) has no room for. A coarser picture stands in.
    pub pages_missing: usize,
    /// Pages on the GPU. Equal pages, such as those of open sea, count once.
    pub pages_resident: usize,
    /// Sprites that the prepared views draw.
    pub sprites_drawn: usize,
    /// Bytes of pages, quads, tiles and images sent to the GPU.
    pub bytes_uploaded: u64,
    /// Bytes of everything else sent to the GPU: each draw call's parameters, and the current frames of animations.
    pub parameter_bytes: u64,
    /// Whether a far view has a gap because the map's generator failed there.
    pub generator_failed: bool,
    /// Whether a layer in view has a [blend mode](tilewright_core::Blend) that must read the picture so far.
    /// `render` draws it as normal, and
    /// `render_to_texture` as it should be.
    pub blend_ignored: bool,
    /// Draw calls that the prepared views record into the host's passes, if each is drawn whole.
    pub draw_calls: usize,
    /// Texels of the [cache](Options::cache_budget) that were drawn, because they are new in view or have changed.
    pub texels_redrawn: u64,
    /// Lights that were drawn, because they or their surroundings are new in view or have changed.
    pub lights_drawn: usize,
    /// Pipelines that were compiled. After `warm_up` there should be none.
    pub pipelines_compiled: usize,
    /// Bytes of textures and buffers that the renderer and the prepared views hold.
    pub gpu_bytes: u64,
}
