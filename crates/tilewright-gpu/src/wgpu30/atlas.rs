//! One map's art on the GPU.

use std::sync::{Arc, Weak};
use std::time::Duration;

use glam::UVec2;
use tilewright_core::plan::Bank;
use tilewright_core::{ColorSpace, Error};

use super::pipelines::Pipelines;
use super::texture::{Texture, bind};
use super::wgpu;
use crate::atlas_layout::{AtlasLayout, LONGEST_SIDE};

pub(super) struct Atlas {
    bank: Weak<Bank>,
    pub layout: AtlasLayout,
    pub bind_group: wgpu::BindGroup,
    /// The slot that each animation shows. Cells name the animation, so they never change with time.
    frame_table: Texture,
    frames: Vec<u32>,
}

impl Atlas {
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        pipelines: &Pipelines,
        bank: &Arc<Bank>,
        space: ColorSpace,
    ) -> Result<Self, Error> {
        let layout = AtlasLayout::new(bank.mips().iter().map(|mip| mip.size), bank.slot_count())?;
        let linear_mips = (space == ColorSpace::Linear).then(|| bank.linear_mips());
        let (format, mips) = match &linear_mips {
            Some(mips) => (wgpu::TextureFormat::Rgba8UnormSrgb, &mips[..]),
            None => (wgpu::TextureFormat::Rgba8Unorm, bank.mips()),
        };
        let texture = Texture::new(device, "tilewright atlas", format, layout.layer_size(), layout.layers);
        for layer in 0..layout.layers {
            texture.write(
                queue,
                UVec2::ZERO,
                layer,
                layout.layer_size().x,
                &layout.layer_texels(layer, mips),
            );
        }

        let animations = bank.frames_at(Duration::ZERO).len().max(1) as u32;
        let size = UVec2::new(animations.min(LONGEST_SIDE), animations.div_ceil(LONGEST_SIDE));
        let frame_table = Texture::new(device, "tilewright frames", wgpu::TextureFormat::R32Uint, size, 1);
        let sampler = wgpu::BindingResource::Sampler(&pipelines.bilinear);
        let bind_group =
            bind(device, &pipelines.atlas_layout, [texture.binding(), sampler, frame_table.binding()]);
        Ok(Self { bank: Arc::downgrade(bank), layout, bind_group, frame_table, frames: Vec::new() })
    }

    /// Whether any map still has this art.
    pub fn is_in_use(&self) -> bool {
        self.bank.strong_count() > 0
    }

    /// Writes four bytes to an animation, and only when one has moved on.
    pub fn show_frames(&mut self, queue: &wgpu::Queue, frames: Vec<u32>) {
        if frames != self.frames {
            for (y, row) in (0..).zip(frames.chunks(LONGEST_SIDE as usize)) {
                self.frame_table.write(queue, UVec2::new(0, y), 0, row.len() as u32, row);
            }
            self.frames = frames;
        }
    }
}
