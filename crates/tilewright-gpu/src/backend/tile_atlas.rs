//! One map's art on the GPU.

use std::sync::{Arc, Weak};
use std::time::Duration;

use glam::UVec2;
use tilewright_core::plan::{AtlasLevel, DisplayTile, TileAtlasData};
use tilewright_core::{ColorSpace, Error};

use super::pipelines::Pipelines;
use super::texture::{Texture, bind, color_format};
use super::wgpu;
use crate::atlas_layout::{AtlasLayout, MAX_SIDE};
use crate::junctions::Junctions;

/// The room for flattened stacks of terrain parts.
const JUNCTION_BYTES: u64 = 12 << 20;
const MAX_JUNCTIONS: u64 = 8192;

pub(super) struct Atlas {
    atlas_data: Weak<TileAtlasData>,
    space: ColorSpace,
    /// The mip levels in linear light, kept for flattening junctions. The atlas data has those in gamma.
    linear_mips: Option<Vec<AtlasLevel>>,
    pub junctions: Junctions,
    texture: Texture,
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
        atlas_data: &Arc<TileAtlasData>,
        space: ColorSpace,
    ) -> Result<Self, Error> {
        let layout_for = |slots| AtlasLayout::new(atlas_data.mips()[0].size, slots);
        let slots = atlas_data.slot_count();
        let slot_bytes = 4 * u64::from(layout_for(slots)?.slot_size.element_product());
        let spare = atlas_data.max_junctions().min(JUNCTION_BYTES / slot_bytes).min(MAX_JUNCTIONS) as u32;
        let layout = layout_for(slots + spare)?;

        let mut linear_mips = (space == ColorSpace::Linear).then(|| atlas_data.linear_mips());
        let mips = linear_mips.as_deref().unwrap_or(atlas_data.mips());
        let texture =
            Texture::new(device, "tilewright atlas", color_format(space), layout.layer_size(), layout.layers);
        let (size, slots_per_layer) = (layout.layer_size(), layout.grid.element_product());
        for layer in 0..slots.div_ceil(slots_per_layer) {
            let mut texels = vec![[0; 4]; size.element_product() as usize];
            for slot in (layer * slots_per_layer..slots).take(slots_per_layer as usize) {
                layout.draw_slot(
                    mips.iter().map(|mip| mip.slot(slot)),
                    layout.locate(slot).1,
                    &mut texels,
                    size.x,
                );
            }
            texture.write(queue, UVec2::ZERO, layer, size.x, &texels);
        }
        linear_mips.take_if(|_| spare == 0);

        let animations = atlas_data.frames_at(Duration::ZERO).len().max(1) as u32;
        let size = UVec2::new(animations.min(MAX_SIDE), animations.div_ceil(MAX_SIDE));
        let frame_table = Texture::new(device, "tilewright frames", wgpu::TextureFormat::R32Uint, size, 1);
        let sampler = wgpu::BindingResource::Sampler(&pipelines.bilinear);
        let bind_group =
            bind(device, &pipelines.atlas_layout, [texture.binding(), sampler, frame_table.binding()]);
        let junctions = Junctions::new(slots..slots + spare);
        Ok(Self {
            atlas_data: Arc::downgrade(atlas_data),
            space,
            linear_mips,
            junctions,
            texture,
            layout,
            bind_group,
            frame_table,
            frames: Vec::new(),
        })
    }

    /// As [`Junctions::flatten`], filling the new slots.
    pub fn flatten(
        &mut self,
        queue: &wgpu::Queue,
        atlas_data: &TileAtlasData,
        tiles: &mut [DisplayTile],
    ) -> bool {
        let (mips, size) = (self.linear_mips.as_deref().unwrap_or(atlas_data.mips()), self.layout.slot_size);
        self.junctions.flatten(tiles, |slot, parts| {
            let mut texels = vec![[0; 4]; size.element_product() as usize];
            self.layout.draw_slot(
                mips.iter().map(|mip| mip.flatten(parts, self.space)),
                UVec2::ZERO,
                &mut texels,
                size.x,
            );
            let (layer, corner) = self.layout.locate(slot);
            self.texture.write(queue, corner, layer, size.x, &texels);
        })
    }

    /// Whether any map still has this art.
    pub fn is_in_use(&self) -> bool {
        self.atlas_data.strong_count() > 0
    }

    /// Uploads the frame table, which is four bytes for each animation, if any has moved on.
    pub fn show_frames(&mut self, queue: &wgpu::Queue, frames: Vec<u32>) {
        if frames != self.frames {
            for (y, row) in (0..).zip(frames.chunks(MAX_SIDE as usize)) {
                self.frame_table.write(queue, UVec2::new(0, y), 0, row.len() as u32, row);
            }
            self.frames = frames;
        }
    }
}
