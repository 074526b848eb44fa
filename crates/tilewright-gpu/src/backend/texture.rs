//! Textures that are filled from the CPU and read by the shader.

use glam::UVec2;
use tilewright_core::ColorSpace;

use super::{texture_2d, wgpu};

/// A texture with one level, and its view.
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
        let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: layer };
        let bytes_per_row = Some(width * size_of::<T>() as u32);
        queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() },
            bytemuck::cast_slice(texels),
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None },
            wgpu::Extent3d { width, height: texels.len() as u32 / width, depth_or_array_layers: 1 },
        );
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
