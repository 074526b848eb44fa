//! Textures that are filled from the CPU and read by the shader.

use std::ops::Range;

use glam::UVec2;
use tilewright_core::ColorSpace;

use super::{texture_2d, wgpu};

/// A texture with one level, and its view.
#[derive(Clone)]
pub struct Texture {
    texture: wgpu::Texture,
    view: wgpu::TextureView,
}

impl Texture {
    /// More than one layer makes an array.
    pub fn new(
        device: &wgpu::Device,
        label: &str,
        format: wgpu::TextureFormat,
        size: UVec2,
        layers: u32,
    ) -> Self {
        let size = wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: layers };
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let texture = texture_2d(device, label, size, format, usage, 1);
        Self { view: texture.create_view(&wgpu::TextureViewDescriptor::default()), texture }
    }

    /// Writes rows of `width` texels.
    pub fn write<T: bytemuck::Pod>(
        &self,
        queue: &wgpu::Queue,
        corner: UVec2,
        layer: u32,
        width: u32,
        texels: &[T],
    ) {
        let size = [width, texels.len() as u32 / width];
        self.write_bytes(queue, [corner.x, corner.y, layer], size, bytemuck::cast_slice(texels));
    }

    /// Writes a range of `items`, which fill the texture in reading order, each with a whole number of texels.
    pub(super) fn write_range<T: bytemuck::Pod>(
        &self,
        queue: &wgpu::Queue,
        items: &[T],
        mut range: Range<usize>,
    ) {
        let texel_bytes = self.texture.format().block_copy_size(None).unwrap_or(1) as usize;
        let (per_item, width) = (size_of::<T>() / texel_bytes, self.texture.width() as usize);
        while !range.is_empty() {
            // A part of a row, whole rows, and another part are a write each.
            let (x, y, left) =
                (range.start * per_item % width, range.start * per_item / width, range.len() * per_item);
            let [columns, rows] =
                if x == 0 && left >= width { [width, left / width] } else { [left.min(width - x), 1] };
            let written = &items[range.start..][..columns * rows / per_item];
            self.write_bytes(
                queue,
                [x, y, 0].map(|at| at as u32),
                [columns as u32, rows as u32],
                bytemuck::cast_slice(written),
            );
            range.start += written.len();
        }
    }

    fn write_bytes(&self, queue: &wgpu::Queue, [x, y, z]: [u32; 3], [width, height]: [u32; 2], bytes: &[u8]) {
        let bytes_per_row = Some(bytes.len() as u32 / height);
        queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z }, ..self.texture.as_image_copy() },
            bytes,
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> u64 {
        self.texture.format().theoretical_memory_footprint(self.texture.size())
    }

    /// The whole of it, for a bind group.
    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(&self.view)
    }
}

/// The format of premultiplied colours in `space`.
pub(super) fn color_format(space: ColorSpace) -> wgpu::TextureFormat {
    if space == ColorSpace::Linear {
        wgpu::TextureFormat::Rgba8UnormSrgb
    } else {
        wgpu::TextureFormat::Rgba8Unorm
    }
}

/// Binds `resources` at 0, 1 and so on.
pub fn bind<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("tilewright"),
        layout,
        entries: &entries,
    })
}
