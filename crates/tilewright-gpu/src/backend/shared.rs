//! The tile atlas and the target's description, for a renderer in another crate.

use std::sync::Arc;

use tilewright_core::plan::{Clock, TileAtlasData};
use tilewright_core::{ColorSpace, Error};

use super::pipelines::Pipelines;
pub use super::texture::{Texture, bind};
use super::tile_atlas::{Atlas, Atlases};
use super::validation::check_target;
use super::{Stats, Target, wgpu};
use crate::atlas_layout::AtlasLayout;

/// The WGSL functions that read an image's mipmaps from an atlas.
pub const SAMPLING_WGSL: &str = include_str!("../shaders/sampling.wgsl");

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
    atlases: Atlases,
    atlas_data: Arc<TileAtlasData>,
    space: ColorSpace,
    slots: AtlasLayout,
    bind_group: wgpu::BindGroup,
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
        let (pipelines, mut atlases) = (Pipelines::new(device), Atlases::default());
        let Atlas { layout: slots, bind_group, .. } =
            atlases.load((device, queue), &pipelines, atlas_data, space, &mut Stats::default())?;
        Ok(Self {
            atlases,
            atlas_data: atlas_data.clone(),
            space,
            slots,
            bind_group,
            layout: pipelines.atlas_layout,
        })
    }

    /// What a shader reads it through.
    pub fn bind_group(&self) -> &wgpu::BindGroup {
        &self.bind_group
    }

    /// The width and height of a slot, with its mipmaps, in texels.
    pub fn slot_size(&self) -> [u32; 2] {
        self.slots.slot_size.into()
    }

    /// The columns and rows of slots in an array layer.
    pub fn grid(&self) -> [u32; 2] {
        self.slots.grid.into()
    }

    /// Moves its animations on.
    pub fn animate(&mut self, queue: &wgpu::Queue, clock: &Clock) {
        if let Some(mut atlas) = self.atlases.get(&self.atlas_data, self.space) {
            atlas.show_frames(queue, clock);
        }
    }

    /// Turns the map's number for a tile's slot or animation into the one that a shader must use.
    pub fn translator(&mut self) -> impl Fn(u32) -> u32 {
        let atlas = self.atlases.get(&self.atlas_data, self.space);
        move |number| atlas.as_ref().map_or(0, |atlas| atlas.translate(number))
    }
}
