//! What the host tells the renderer, and what it is told back.

use tilewright_core::ColorSpace;

use super::wgpu::TextureFormat;

/// How a [`Renderer`](super::Renderer) is made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub(super) page_budget: u64,
    pub(super) overview_budget: u64,
    pub(super) upload_budget: u64,
    pub(super) threads: Option<usize>,
    pub(super) wait: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            page_budget: 48 << 20,
            overview_budget: 48 << 20,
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

    /// About the most bytes of pages that one frame sends to the GPU. A coarser picture stands in for the rest
    /// until later frames bring them. The default is 4 MiB.
    #[must_use]
    pub fn upload_budget(mut self, bytes: u64) -> Self {
        self.upload_budget = bytes;
        self
    }

    /// The number of threads that build the overview. With 0, each frame builds a little of it. The default is
    /// one for each spare core, up to 8.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Makes every frame wait for all that it shows, whatever the upload budget, as a screenshot should.
    #[must_use]
    pub fn wait(mut self, wait: bool) -> Self {
        self.wait = wait;
        self
    }
}

/// The attachments of the pass that a [`View`](super::View) is drawn into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub(super) format: TextureFormat,
    pub(super) samples: u32,
    pub(super) depth: Option<TextureFormat>,
    pub(super) color_space: ColorSpace,
}

impl Target {
    /// One colour attachment, with one sample to a pixel and no depth.
    pub fn new(format: TextureFormat) -> Self {
        use TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
        let linear = format.is_srgb() || matches!(format, Rgba16Float | Rgba32Float | Rg11b10Ufloat);
        let color_space = if linear { ColorSpace::Linear } else { ColorSpace::Gamma };
        Self { format, samples: 1, depth: None, color_space }
    }

    /// The samples to a pixel.
    #[must_use]
    pub fn samples(mut self, samples: u32) -> Self {
        self.samples = samples;
        self
    }

    /// The format of the pass's depth or stencil attachment, which is neither tested nor written.
    #[must_use]
    pub fn depth(mut self, format: TextureFormat) -> Self {
        self.depth = Some(format);
        self
    }

    /// The values that the attachment holds. The default is linear for sRGB and float formats, and gamma for
    /// the rest. The hardware blends an sRGB format in linear light, so that cannot be gamma.
    #[must_use]
    pub fn color_space(mut self, color_space: ColorSpace) -> Self {
        self.color_space = color_space;
        self
    }
}

/// The renderer's work since [`begin_frame`](super::Renderer::begin_frame), and what it holds.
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
    /// Bytes of pages, quads and their pictures sent to the GPU.
    pub bytes_uploaded: u64,
    /// Whether a far view lacks land because the map's generator failed for it.
    pub generator_failed: bool,
    /// Whether a layer in view has a [blend mode](tilewright_core::Blend) that must read the picture so far.
    /// [`render`](super::Renderer::render) draws it as normal, and
    /// [`render_to_texture`](super::Renderer::render_to_texture) as it should be.
    pub blend_ignored: bool,
    /// Draw calls in the prepared views.
    pub draw_calls: usize,
    /// Bytes of pages and atlases on the GPU.
    pub gpu_bytes: u64,
}
