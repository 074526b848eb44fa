//! Quads' records on the GPU: a list of *segments*, which are textures of one size, made as they are needed and never
//! resized.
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

const QUADS_PER_ROW: usize = 512;
const TEXELS_PER_QUAD: usize = 2;
/// The most quads in a segment, and so in one draw call.
pub(super) const MAX_SEGMENT_LENGTH: usize = 128 * QUADS_PER_ROW;

pub(super) struct QuadBuffer {
    /// How many quads each segment holds.
    segment_length: usize,
    segments: Vec<(Texture, wgpu::BindGroup)>,
    /// The offset at which the next quads will be written.
    end: usize,
}

/// A range of the quads in a [`QuadBuffer`].
#[derive(Clone)]
pub(super) struct Records {
    segments: Vec<wgpu::BindGroup>,
    segment_length: usize,
    range: Range<usize>,
}

impl QuadBuffer {
    /// A buffer with segments just long enough for `count` quads, or as long as they can be.
    pub fn new(count: usize) -> Self {
        Self {
            segment_length: count.next_power_of_two().clamp(QUADS_PER_ROW, MAX_SEGMENT_LENGTH),
            segments: Vec::new(),
            end: 0,
        }
    }

    /// Whether its segments are no shorter than those of a new buffer for `count` quads.
    pub fn fits(&self, count: usize) -> bool {
        self.segment_length >= count.min(MAX_SEGMENT_LENGTH)
    }

    pub fn clear(&mut self) {
        self.end = 0;
    }

    /// Uploads `quads` after those that it has.
    pub fn append(&mut self, frame: &mut Frame, mut quads: &[Quad]) -> Records {
        frame.budget.stats.bytes_uploaded += size_of_val(quads) as u64;
        self.end = self.end.next_multiple_of(QUADS_PER_ROW);
        // A list that fits one segment is one draw call.
        if quads.len() <= self.segment_length
            && self.end % self.segment_length + quads.len() > self.segment_length
        {
            self.end = self.end.next_multiple_of(self.segment_length);
        }
        let start = self.end;
        while !quads.is_empty() {
            let (segment, offset) = (self.end / self.segment_length, self.end % self.segment_length);
            if segment == self.segments.len() {
                let size = UVec2::new(
                    (QUADS_PER_ROW * TEXELS_PER_QUAD) as u32,
                    (self.segment_length / QUADS_PER_ROW) as u32,
                );
                let texture =
                    Texture::new(frame.device, "tilewright quads", wgpu::TextureFormat::Rgba32Uint, size, 1);
                let bind_group = bind(frame.device, &frame.pipelines.records_layout, [texture.binding()]);
                self.segments.push((texture, bind_group));
            }
            // Whole rows are written first, and then the partial one.
            let width = quads.len().min(QUADS_PER_ROW);
            let (written, rest) =
                quads.split_at(quads.len().min(self.segment_length - offset) / width * width);
            let (corner, texels) = (
                UVec2::new(0, (offset / QUADS_PER_ROW) as u32),
                bytemuck::cast_slice::<_, [u32; 4]>(written),
            );
            self.segments[segment].0.write(frame.queue, corner, 0, (width * TEXELS_PER_QUAD) as u32, texels);
            (quads, self.end) = (rest, self.end + written.len());
        }
        let segments = self.segments.iter().map(|(_, bind_group)| bind_group.clone()).collect();
        Records { segments, segment_length: self.segment_length, range: start..self.end }
    }
}

impl Records {
    pub fn all(&self) -> Range<usize> {
        0..self.range.len()
    }

    /// The segment and the range of indices for each draw call of these quads.
    pub fn calls(&self, quads: Range<usize>) -> impl Iterator<Item = (&wgpu::BindGroup, Range<u32>)> {
        let (start, end, length) =
            (self.range.start + quads.start, self.range.start + quads.end, self.segment_length);
        (start / length..end.div_ceil(length)).filter(move |_| start < end).map(move |segment| {
            let index = |offset: usize| {
                6 * (offset.clamp(segment * length, (segment + 1) * length) - segment * length) as u32
            };
            (&self.segments[segment], index(start)..index(end))
        })
    }
}

/// Two triangles for each quad of the longest segment.
pub(super) fn index_buffer(device: &wgpu::Device, queue: &wgpu::Queue) -> wgpu::Buffer {
    let indices: Vec<u32> =
        (0..MAX_SEGMENT_LENGTH as u32).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|at| 4 * quad + at)).collect();
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("tilewright quad indices"),
        size: size_of_val(&indices[..]) as u64,
        usage: wgpu::BufferUsages::INDEX | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    queue.write_buffer(&buffer, 0, bytemuck::cast_slice(&indices));
    buffer
}
