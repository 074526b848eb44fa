//! The tile atlas and the target's description, for a renderer in another crate.

use std::sync::Arc;
use std::time::Duration;

use tilewright_core::plan::TileAtlasData;
use tilewright_core::{ColorSpace, Error};

use super::pipelines::Pipelines;
pub use super::texture::{Texture, bind};
use super::tile_atlas::Atlas;
use super::validation::check_target;
use super::{Target, wgpu};

/// The WGSL functions that read an image's mipmaps from an atlas.
pub const SAMPLING_WGSL: &str = include_str!("../sampling.wgsl");

/// A [`Target`] that has been checked.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the fields are those of `Target`")]
pub struct Attachments {
    pub format: wgpu::TextureFormat,
    pub samples: u32,
    pub depth: Option<wgpu::TextureFormat>,
    pub color_space: ColorSpace,
}

impl Attachments {
    /// Refuses a target that cannot be drawn into.
    pub fn of(device: &wgpu::Device, target: Target) -> Result<Self, Error> {
        check_target(device, target)?;
        let Target { format, samples, depth, color_space, .. } = target;
        Ok(Self { format, samples, depth, color_space })
    }
}

/// One map's art on the GPU.
pub struct TileAtlas {
    atlas: Atlas,
    /// The layout of the [bind group](Self::bind_group): the slots, a bilinear sampler and each animation's slot.
    pub layout: wgpu::BindGroupLayout,
}

impl TileAtlas {
    /// Uploads `atlas_data`, unless it does not fit.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        atlas_data: &Arc<TileAtlasData>,
        space: ColorSpace,
    ) -> Result<Self, Error> {
        let pipelines = Pipelines::new(device);
        Ok(Self {
            atlas: Atlas::new(device, queue, &pipelines, atlas_data, space)?,
            layout: pipelines.atlas_layout,
        })
    }

    /// What a shader reads it through.
    pub fn bind_group(&self) -> &wgpu::BindGroup {
        &self.atlas.bind_group
    }

    /// The width and height of a slot, with its mipmaps, in texels.
    pub fn slot_size(&self) -> [u32; 2] {
        self.atlas.layout.slot_size.into()
    }

    /// The columns and rows of slots in an array layer.
    pub fn grid(&self) -> [u32; 2] {
        self.atlas.layout.grid.into()
    }

    /// Moves the animations of `atlas_data`, which it was made from, to `time`.
    pub fn animate(&mut self, queue: &wgpu::Queue, atlas_data: &TileAtlasData, time: Duration) {
        self.atlas.show_frames(queue, atlas_data.frames_at(time));
    }
}
