//! What the host tells the renderer, and what it is told back.

use tilewright_core::ColorSpace;

use super::wgpu::TextureFormat;

/// How a [`Renderer`](super::Renderer) is made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub(super) page_budget: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { page_budget: 64 << 20 }
    }
}

impl Options {
    /// The most GPU memory, in bytes, that holds cells. It is taken as needed. The default is 64 MiB.
    #[must_use]
    pub fn page_budget(mut self, bytes: u64) -> Self {
        self.page_budget = bytes;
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
    /// Pages of cells that the prepared views draw.
    pub pages_drawn: usize,
    /// Pages sent to the GPU.
    pub pages_uploaded: usize,
    /// Pages in view that the [budget](Options::page_budget) had no room for. They are not drawn.
    pub pages_missing: usize,
    /// Pages on the GPU.
    pub pages_resident: usize,
    /// Draw calls in the prepared views.
    pub draw_calls: usize,
    /// Bytes of pages and tile atlases on the GPU.
    pub gpu_bytes: u64,
}
