//! What a view is drawn into.

use tilewright_core::ColorSpace;

use super::wgpu::{CompareFunction, TextureFormat};

/// The attachments of the pass that a [`View`](super::View) is drawn into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub(super) format: TextureFormat,
    pub(super) samples: u32,
    pub(super) depth: Option<TextureFormat>,
    pub(super) depth_test: CompareFunction,
    pub(super) color_space: ColorSpace,
}

impl Target {
    /// One colour attachment, with one sample to a pixel and no depth.
    pub fn new(format: TextureFormat) -> Self {
        use TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
        let linear = is_srgb(format) || matches!(format, Rgba16Float | Rgba32Float | Rg11b10Ufloat);
        let color_space = if linear { ColorSpace::Linear } else { ColorSpace::Gamma };
        Self { format, samples: 1, depth: None, depth_test: CompareFunction::Always, color_space }
    }

    /// The samples to a pixel.
    #[must_use]
    pub fn samples(mut self, samples: u32) -> Self {
        self.samples = samples;
        self
    }

    /// The format of the pass's depth or stencil attachment, which a 2D view never writes.
    #[must_use]
    pub fn depth(mut self, format: TextureFormat) -> Self {
        self.depth = Some(format);
        self
    }

    /// Hides a 2D view's pixels where this test fails. By default none do. They lie at the `min_depth` of the
    /// pass's viewport, so set that to place a range of layers.
    #[must_use]
    pub fn depth_test(mut self, test: CompareFunction) -> Self {
        self.depth_test = test;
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

/// wgpu's own test has another name in each version.
pub(super) fn is_srgb(format: TextureFormat) -> bool {
    format.remove_srgb_suffix() != format
}
