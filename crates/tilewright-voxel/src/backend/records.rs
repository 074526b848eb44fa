//! What the shader reads: the eye, each draw's run, and each mesh's quads.
//!
//! As in the quad pass, vertices pull their quad from a texture. Each mesh has a texture of its own, so memory
//! cannot fragment, and replacing a mesh disturbs no frame in flight.

use bytemuck::{Pod, Zeroable};
use glam::UVec2;

use super::shared::{Texture, bind};
use super::wgpu;
use crate::mesh::Quad;

/// The most that one draw call has. Their indices fit 16 bits, short of the one that WebGL2 reserves.
pub(super) const QUADS_PER_CALL: u32 = 8192;
/// The most rows of a texture that every GPU supports.
const MAX_ROWS: usize = 2048;
/// Short rows leave little of the last one unused.
const MIN_ROW: usize = 32;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct EyeRecord {
    pub clip_from_offset: [[f32; 4]; 4],
    pub sky: [f32; 4],
    pub fraction: [f32; 4],
    pub dilation_and_radius: [f32; 4],
}

/// The one instance of a draw call.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct RunRecord {
    pub corner: [f32; 3],
    pub sample_width: f32,
    pub first_quad: u32,
    pub row_shift: u32,
}

/// A mesh's quads on the GPU.
pub(super) struct QuadRecords {
    pub bind_group: wgpu::BindGroup,
    pub row_shift: u32,
    pub bytes: u64,
}

impl QuadRecords {
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        layout: &wgpu::BindGroupLayout,
        quads: &[Quad],
    ) -> Self {
        let width = quads.len().div_ceil(MAX_ROWS).next_power_of_two().max(MIN_ROW);
        let size = UVec2::new(width as u32, quads.len().div_ceil(width) as u32);
        let texture = Texture::new(device, "tilewright block quads", wgpu::TextureFormat::Rg32Uint, size, 1);
        let (rows, rest) = quads.split_at(quads.len() / width * width);
        for (top, part) in [(0, rows), (size.y - 1, rest)].into_iter().filter(|(_, part)| !part.is_empty()) {
            texture.write(queue, UVec2::new(0, top), 0, part.len().min(width) as u32, part);
        }
        Self {
            bind_group: bind(device, layout, [texture.binding()]),
            row_shift: width.ilog2(),
            bytes: u64::from(size.element_product()) * size_of::<Quad>() as u64,
        }
    }
}

/// Two triangles for each quad of the longest call.
pub(super) fn indices() -> Vec<u16> {
    (0..QUADS_PER_CALL as u16).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner)).collect()
}
