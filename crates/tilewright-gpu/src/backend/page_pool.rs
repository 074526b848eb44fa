//! The textures that hold pages.
//!
//! A shelf is a plain 2D texture of many pages. PagePool are made as they are needed and never resized, so
//! growing copies nothing and disturbs no prepared view.

use glam::UVec2;

use super::texture::{Texture, bind};
use super::wgpu;

/// In pages along a side.
const LARGEST_SHELF: u64 = 8;

pub(super) struct PagePool {
    format: wgpu::TextureFormat,
    page_side: u32,
    /// Columns and rows of pages on a shelf.
    grid: UVec2,
    most_shelves: usize,
    layout: wgpu::BindGroupLayout,
    sampler: Option<wgpu::Sampler>,
    shelves: Vec<(Texture, wgpu::BindGroup)>,
}

impl PagePool {
    /// Each shelf is bound by `layout`, followed by the `sampler` if there is one, and else by itself again.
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
            most_shelves: 0,
            layout,
            sampler,
            shelves: Vec::new(),
        };
        let pages = (budget / empty.page_bytes()).min(1 << 24);
        // Small budgets get small shelves, so that little is lost to rounding.
        let side = (pages / 8).isqrt().clamp(1, LARGEST_SHELF);
        Self { grid: UVec2::splat(side as u32), most_shelves: (pages / (side * side)) as usize, ..empty }
    }

    pub fn page_bytes(&self) -> u64 {
        u64::from(self.page_side.pow(2) * self.format.block_copy_size(None).unwrap_or(0))
    }

    fn pages_to_a_shelf(&self) -> usize {
        self.grid.element_product() as usize
    }

    /// In pages.
    pub fn capacity(&self) -> usize {
        self.most_shelves * self.pages_to_a_shelf()
    }

    pub fn bytes(&self) -> u64 {
        (self.shelves.len() * self.pages_to_a_shelf()) as u64 * self.page_bytes()
    }

    /// In texels.
    pub fn shelf_size(&self) -> UVec2 {
        self.grid * self.page_side
    }

    pub fn shelf_of(&self, place: usize) -> usize {
        place / self.pages_to_a_shelf()
    }

    /// Where a place lies on its shelf.
    pub fn corner_of(&self, place: usize) -> UVec2 {
        let at = (place % self.pages_to_a_shelf()) as u32;
        UVec2::new(at % self.grid.x, at / self.grid.x) * self.page_side
    }

    pub fn bind_group(&self, shelf: usize) -> &wgpu::BindGroup {
        &self.shelves[shelf].1
    }

    /// Binds two shelves of a pool that has no sampler.
    pub fn bind_pair(&self, device: &wgpu::Device, shelves: [usize; 2]) -> wgpu::BindGroup {
        match shelves {
            [first, second] if first == second => self.bind_group(first).clone(),
            _ => bind(device, &self.layout, shelves.map(|shelf| self.shelves[shelf].0.binding())),
        }
    }

    /// Places are first written in order.
    pub fn write<T: bytemuck::Pod>(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        place: usize,
        texels: &[T],
    ) {
        let shelf = self.shelf_of(place);
        if shelf == self.shelves.len() {
            let texture = Texture::new(device, "tilewright pages", self.format, self.shelf_size(), 1);
            let second = self.sampler.as_ref().map_or(texture.binding(), wgpu::BindingResource::Sampler);
            let resources = [texture.binding(), second];
            let bind_group = bind(device, &self.layout, resources);
            self.shelves.push((texture, bind_group));
        }
        self.shelves[shelf].0.write(queue, self.corner_of(place), 0, self.page_side, texels);
    }
}
