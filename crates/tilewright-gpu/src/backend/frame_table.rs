//! The slot that each of a map's animations shows. Pages name the animation, so they never change with time.

use glam::UVec2;

use super::texture::Texture;
use super::wgpu;
use crate::atlas_layout::MAX_SIDE;

pub(super) struct FrameTable {
    pub texture: Texture,
    pub bytes: u64,
    /// What the texture holds. Past the end that is not known.
    rows: Vec<u32>,
}

impl FrameTable {
    pub fn new(device: &wgpu::Device, max_rows: u32) -> Self {
        let size = UVec2::new(max_rows.min(MAX_SIDE), max_rows.div_ceil(MAX_SIDE)).max(UVec2::ONE);
        let texture = Texture::new(device, "tilewright frames", wgpu::TextureFormat::R32Uint, size, 1);
        Self { texture, bytes: 4 * u64::from(size.element_product()), rows: Vec::new() }
    }

    /// Uploads what has changed, and gives the number of bytes.
    pub fn write(&mut self, queue: &wgpu::Queue, rows: Vec<u32>) -> u64 {
        let mut bytes = 0;
        for (y, line) in rows.chunks(MAX_SIDE as usize).enumerate() {
            let old = self.rows.get(y * MAX_SIDE as usize..).unwrap_or_default();
            let mut changed = (0..line.len()).filter(|&x| old.get(x) != Some(&line[x]));
            if let Some(first) = changed.next() {
                let span = &line[first..=changed.next_back().unwrap_or(first)];
                self.texture.write(queue, UVec2::new(first as u32, y as u32), 0, span.len() as u32, span);
                bytes += size_of_val(span) as u64;
            }
        }
        self.rows = rows;
        bytes
    }
}
