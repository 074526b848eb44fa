//! Quads' records on the GPU: a chain of textures of one size, made as they are needed and never resized.
//!
//! The vertex shader pulls records from a texture, because WebGL2 has no storage buffers. Instancing, with one
//! record to an instance of four vertices, measures slower on Mesa's software Vulkan: that is `pulling_speedup` in
//! the `sprites` benchmark. Pulling also lets a draw call start at any record, which a band of a sorted layer needs
//! and WebGL2 cannot do with instances short of binding the buffer again.

use std::ops::Range;

use glam::UVec2;
use tilewright_core::plan::Quad;

use super::frame::Frame;
use super::texture::{Texture, bind};
use super::wgpu;

const QUADS_TO_A_ROW: usize = 512;
const TEXELS_TO_A_QUAD: usize = 2;
/// Also the most that one draw call can have.
pub(super) const LONGEST_LINK: usize = 128 * QUADS_TO_A_ROW;

pub(super) struct QuadBuffer {
    /// In quads.
    link_length: usize,
    links: Vec<(Texture, wgpu::BindGroup)>,
    /// The first place that has not been written since it was last emptied.
    end: usize,
}

/// Quads in a chain.
#[derive(Clone)]
pub(super) struct Records {
    links: Vec<wgpu::BindGroup>,
    link_length: usize,
    places: Range<usize>,
}

impl QuadBuffer {
    /// With links just long enough for `count` quads, or as long as they can be.
    pub fn new(count: usize) -> Self {
        Self {
            link_length: count.next_power_of_two().clamp(QUADS_TO_A_ROW, LONGEST_LINK),
            links: Vec::new(),
            end: 0,
        }
    }

    /// Whether its links are no shorter than those of a new chain for `count` quads.
    pub fn suits(&self, count: usize) -> bool {
        self.link_length >= count.min(LONGEST_LINK)
    }

    pub fn empty(&mut self) {
        self.end = 0;
    }

    /// Uploads `quads` after those that it has.
    pub fn append(&mut self, frame: &mut Frame, mut quads: &[Quad]) -> Records {
        frame.budget.stats.bytes_uploaded += size_of_val(quads) as u64;
        self.end = self.end.next_multiple_of(QUADS_TO_A_ROW);
        // A list that fits one link is one draw call.
        if quads.len() <= self.link_length && self.end % self.link_length + quads.len() > self.link_length {
            self.end = self.end.next_multiple_of(self.link_length);
        }
        let start = self.end;
        while !quads.is_empty() {
            let (link, place) = (self.end / self.link_length, self.end % self.link_length);
            if link == self.links.len() {
                let size = UVec2::new(
                    (QUADS_TO_A_ROW * TEXELS_TO_A_QUAD) as u32,
                    (self.link_length / QUADS_TO_A_ROW) as u32,
                );
                let texture =
                    Texture::new(frame.device, "tilewright quads", wgpu::TextureFormat::Rgba32Uint, size, 1);
                let bind_group = bind(frame.device, &frame.pipelines.records_layout, [texture.binding()]);
                self.links.push((texture, bind_group));
            }
            // Whole rows, and then what is left.
            let width = quads.len().min(QUADS_TO_A_ROW);
            let (written, rest) = quads.split_at(quads.len().min(self.link_length - place) / width * width);
            let (corner, texels) = (
                UVec2::new(0, (place / QUADS_TO_A_ROW) as u32),
                bytemuck::cast_slice::<_, [u32; 4]>(written),
            );
            self.links[link].0.write(frame.queue, corner, 0, (width * TEXELS_TO_A_QUAD) as u32, texels);
            (quads, self.end) = (rest, self.end + written.len());
        }
        let links = self.links.iter().map(|(_, bind_group)| bind_group.clone()).collect();
        Records { links, link_length: self.link_length, places: start..self.end }
    }
}

impl Records {
    pub fn all(&self) -> Range<usize> {
        0..self.places.len()
    }

    /// The link and the range of indices for each draw call of these quads.
    pub fn calls(&self, quads: Range<usize>) -> impl Iterator<Item = (&wgpu::BindGroup, Range<u32>)> {
        let (start, end, length) =
            (self.places.start + quads.start, self.places.start + quads.end, self.link_length);
        (start / length..end.div_ceil(length)).filter(move |_| start < end).map(move |link| {
            let index =
                |place: usize| 6 * (place.clamp(link * length, (link + 1) * length) - link * length) as u32;
            (&self.links[link], index(start)..index(end))
        })
    }
}

/// Two triangles for each quad of the longest link.
pub(super) fn index_buffer(device: &wgpu::Device, queue: &wgpu::Queue) -> wgpu::Buffer {
    let indices: Vec<u32> =
        (0..LONGEST_LINK as u32).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|at| 4 * quad + at)).collect();
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("tilewright quad indices"),
        size: size_of_val(&indices[..]) as u64,
        usage: wgpu::BufferUsages::INDEX | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    queue.write_buffer(&buffer, 0, bytemuck::cast_slice(&indices));
    buffer
}
