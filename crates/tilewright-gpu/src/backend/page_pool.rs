//! The textures that hold pages.
//!
//! Each is a plain 2D texture with a grid of slots, one for each page. Textures are made as they are needed and never
//! resized, so growing copies nothing and disturbs no prepared view.

use glam::UVec2;

use super::texture::{Texture, bind};
use super::wgpu;

/// The most pages along a texture's side.
const MAX_TEXTURE_SIDE: u64 = 8;

pub(super) struct PagePool {
    format: wgpu::TextureFormat,
    page_side: u32,
    /// Columns and rows of pages in a texture.
    grid: UVec2,
    max_textures: usize,
    layout: wgpu::BindGroupLayout,
    sampler: Option<wgpu::Sampler>,
    textures: Vec<(Texture, wgpu::BindGroup)>,
}

impl PagePool {
    /// Each texture is bound by `layout`, followed by the `sampler` if there is one, and else by itself again.
    pub fn new(
        format: wgpu::TextureFormat,
        page_side: usize,
        budget: u64,
        layout: &wgpu::BindGroupLayout,
        sampler: Option<&wgpu::Sampler>,
    ) -> Self {
        let (layout, sampler) = (layout.clone(), sampler.cloned());
        let empty = Self {
            format,
            page_side: page_side as u32,
            grid: UVec2::ONE,
            max_textures: 0,
            layout,
            sampler,
            textures: Vec::new(),
        };
        let pages = (budget / empty.page_bytes()).min(1 << 24);
        // Small budgets get small textures, so that little is lost to rounding.
        let side = (pages / 8).isqrt().clamp(1, MAX_TEXTURE_SIDE);
        Self { grid: UVec2::splat(side as u32), max_textures: (pages / (side * side)) as usize, ..empty }
    }

    pub fn page_bytes(&self) -> u64 {
        u64::from(self.page_side.pow(2) * self.format.block_copy_size(None).unwrap_or(0))
    }

    fn pages_per_texture(&self) -> usize {
        self.grid.element_product() as usize
    }

    /// How many pages it can hold.
    pub fn capacity(&self) -> usize {
        self.max_textures * self.pages_per_texture()
    }

    pub fn bytes(&self) -> u64 {
        (self.textures.len() * self.pages_per_texture()) as u64 * self.page_bytes()
    }

    /// The size of each texture in texels.
    pub fn texture_size(&self) -> UVec2 {
        self.grid * self.page_side
    }

    pub fn texture_of(&self, slot: usize) -> usize {
        slot / self.pages_per_texture()
    }

    /// A slot's top left texel in its texture.
    pub fn corner_of(&self, slot: usize) -> UVec2 {
        let at = (slot % self.pages_per_texture()) as u32;
        UVec2::new(at % self.grid.x, at / self.grid.x) * self.page_side
    }

    pub fn bind_group(&self, index: usize) -> &wgpu::BindGroup {
        &self.textures[index].1
    }

    /// Binds two textures of a pool that has no sampler.
    pub fn bind_pair(&self, device: &wgpu::Device, indices: [usize; 2]) -> wgpu::BindGroup {
        match indices {
            [first, second] if first == second => self.bind_group(first).clone(),
            _ => bind(device, &self.layout, indices.map(|index| self.textures[index].0.binding())),
        }
    }

    /// Uploads a page. Slots must be first written in rising order, since that is when textures are made.
    pub fn write<T: bytemuck::Pod>(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        slot: usize,
        texels: &[T],
    ) {
        let index = self.texture_of(slot);
        if index == self.textures.len() {
            let texture = Texture::new(device, "tilewright pages", self.format, self.texture_size(), 1);
            let second = self.sampler.as_ref().map_or(texture.binding(), wgpu::BindingResource::Sampler);
            let resources = [texture.binding(), second];
            let bind_group = bind(device, &self.layout, resources);
            self.textures.push((texture, bind_group));
        }
        self.textures[index].0.write(queue, self.corner_of(slot), 0, self.page_side, texels);
    }
}
