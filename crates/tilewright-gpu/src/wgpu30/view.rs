//! One camera's buffers and draw calls.

use std::ops::{Range, RangeBounds};

use tilewright_core::LayerId;

use super::texture::bind;
use super::{Target, wgpu};
use crate::records::{LayerRecord, QuadRecord};

/// What one camera shows, ready to draw. Make one for each camera with [`Renderer::view`](super::Renderer::view),
/// and keep it from frame to frame.
pub struct View {
    pub(super) target: Target,
    pub(super) draws: Vec<Draw>,
    layers: Option<(wgpu::Buffer, wgpu::BindGroup)>,
    quads: Option<wgpu::Buffer>,
}

/// The quads of one layer whose pages are on one shelf.
pub(super) struct Draw {
    pub layer: LayerId,
    pub record: usize,
    pub quads: Range<u32>,
    pub pipeline: wgpu::RenderPipeline,
    pub atlas: wgpu::BindGroup,
    pub shelf: wgpu::BindGroup,
}

impl View {
    pub(super) fn new(target: Target) -> Self {
        Self { target, draws: Vec::new(), layers: None, quads: None }
    }

    pub(super) fn upload(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        layer_layout: &wgpu::BindGroupLayout,
        layers: &[LayerRecord],
        quads: &[QuadRecord],
    ) {
        if quads.is_empty() {
            return;
        }
        let (layers, quads): (&[u8], &[u8]) = (bytemuck::cast_slice(layers), bytemuck::cast_slice(quads));
        self.layers.take_if(|(buffer, _)| buffer.size() < layers.len() as u64);
        let (buffer, _) = self.layers.get_or_insert_with(|| {
            let buffer = buffer_for(device, layers, wgpu::BufferUsages::UNIFORM);
            let size = wgpu::BufferSize::new(size_of::<LayerRecord>() as u64);
            let one_layer =
                wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &buffer, offset: 0, size });
            let bind_group = bind(device, layer_layout, [one_layer]);
            (buffer, bind_group)
        });
        queue.write_buffer(buffer, 0, layers);

        self.quads.take_if(|buffer| buffer.size() < quads.len() as u64);
        let buffer = self.quads.get_or_insert_with(|| buffer_for(device, quads, wgpu::BufferUsages::VERTEX));
        queue.write_buffer(buffer, 0, quads);
    }

    pub(super) fn record(&self, layers: impl RangeBounds<LayerId>, pass: &mut wgpu::RenderPass) {
        let (Some((_, layer_group)), Some(quads)) = (&self.layers, &self.quads) else { return };
        pass.set_vertex_buffer(0, quads.slice(..));
        for draw in self.draws.iter().filter(|draw| layers.contains(&draw.layer)) {
            pass.set_pipeline(&draw.pipeline);
            pass.set_bind_group(0, layer_group, &[(draw.record * size_of::<LayerRecord>()) as u32]);
            pass.set_bind_group(1, &draw.atlas, &[]);
            pass.set_bind_group(2, &draw.shelf, &[]);
            pass.draw(0..4, draw.quads.clone());
        }
    }
}

impl std::fmt::Debug for View {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("View").field("target", &self.target).finish_non_exhaustive()
    }
}

fn buffer_for(device: &wgpu::Device, bytes: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("tilewright view"),
        size: bytes.len().next_power_of_two() as u64,
        usage: usage | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}
