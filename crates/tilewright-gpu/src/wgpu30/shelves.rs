//! The textures that hold pages.
//!
//! A shelf is a plain 2D texture of many pages. Shelves are made as they are needed and never resized, so
//! growing copies nothing and disturbs no prepared view.

use glam::UVec2;
use tilewright_core::plan::{PAGE_SIDE, Resolved};

use super::texture::{Texture, bind};
use super::wgpu;

const PAGE_BYTES: u64 = (PAGE_SIDE * PAGE_SIDE * size_of::<Resolved>()) as u64;
const COLUMNS: usize = 8;
const PAGES_TO_A_SHELF: usize = COLUMNS * 16;

pub(super) struct Shelves {
    capacity: usize,
    layout: wgpu::BindGroupLayout,
    shelves: Vec<(Texture, wgpu::BindGroup)>,
}

impl Shelves {
    pub fn new(budget: u64, layout: wgpu::BindGroupLayout) -> Self {
        let pages = (budget / PAGE_BYTES).min(1 << 24) as usize;
        // Only whole rows can be part of a texture.
        let capacity = if pages < COLUMNS { pages } else { pages - pages % COLUMNS };
        Self { capacity, layout, shelves: Vec::new() }
    }

    /// In pages.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn bytes(&self) -> u64 {
        (self.shelves.len() * PAGES_TO_A_SHELF).min(self.capacity) as u64 * PAGE_BYTES
    }

    /// The shelf that has a place, and the place's corner on it.
    pub fn locate(place: usize) -> (usize, UVec2) {
        let (shelf, at) = (place / PAGES_TO_A_SHELF, place % PAGES_TO_A_SHELF);
        (shelf, UVec2::new((at % COLUMNS) as u32, (at / COLUMNS) as u32) * PAGE_SIDE as u32)
    }

    pub fn bind_group(&self, shelf: usize) -> &wgpu::BindGroup {
        &self.shelves[shelf].1
    }

    /// Places are first written in order.
    pub fn write(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, place: usize, tiles: &[Resolved]) {
        let (shelf, corner) = Self::locate(place);
        if shelf == self.shelves.len() {
            let pages = (self.capacity - place).min(PAGES_TO_A_SHELF);
            let size =
                UVec2::new(pages.min(COLUMNS) as u32, pages.div_ceil(COLUMNS) as u32) * PAGE_SIDE as u32;
            let texture = Texture::new(device, "tilewright pages", wgpu::TextureFormat::Rg32Uint, size, 1);
            let bind_group = bind(device, &self.layout, [texture.binding()]);
            self.shelves.push((texture, bind_group));
        }
        self.shelves[shelf].0.write(queue, corner, 0, PAGE_SIDE as u32, tiles);
    }
}
