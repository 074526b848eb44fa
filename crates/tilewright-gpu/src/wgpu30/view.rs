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
    pub(super) splits: Vec<LayerId>,
    pub(super) draws: Vec<Draw>,
    layers: Option<(wgpu::Buffer, wgpu::BindGroup)>,
    quads: Option<wgpu::Buffer>,
}

/// One draw call: quads of one layer or overview that share their textures.
pub(super) struct Draw {
    layer: LayerId,
    record: usize,
    quads: Range<u32>,
    pipeline: wgpu::RenderPipeline,
    textures: [wgpu::BindGroup; 2],
}

/// What a view is to draw, as it is being prepared.
#[derive(Default)]
pub(super) struct DrawList {
    layers: Vec<LayerRecord>,
    quads: Vec<QuadRecord>,
    pub draws: Vec<Draw>,
}

impl DrawList {
    /// Adds quads that do not overlap, with one draw call for those of each batch. `bind` gives a batch its
    /// pipeline and textures.
    pub fn push<B: Ord + Copy>(
        &mut self,
        layer: LayerId,
        record: LayerRecord,
        mut quads: Vec<(B, QuadRecord)>,
        mut bind: impl FnMut(B) -> (wgpu::RenderPipeline, [wgpu::BindGroup; 2]),
    ) {
        quads.sort_by_key(|&(batch, _)| batch);
        for batch in quads.chunk_by(|a, b| a.0 == b.0) {
            let ((pipeline, textures), first) = (bind(batch[0].0), self.quads.len() as u32);
            self.quads.extend(batch.iter().map(|&(_, quad)| quad));
            self.draws.push(Draw {
                layer,
                record: self.layers.len(),
                quads: first..self.quads.len() as u32,
                pipeline,
                textures,
            });
        }
        self.layers.push(record);
    }
}

impl View {
    pub(super) fn new(target: Target) -> Self {
        Self { target, splits: Vec::new(), draws: Vec::new(), layers: None, quads: None }
    }

    /// Names the layers at which the host starts a range, to draw its own things under them.
    ///
    /// From afar, adjacent layers are drawn as one picture along with the highest of them, which would cover
    /// what the host drew in between. A split keeps them apart, at the cost of one more picture.
    pub fn split_below(&mut self, layers: &[LayerId]) {
        self.splits = layers.to_vec();
    }

    pub(super) fn upload(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        layer_layout: &wgpu::BindGroupLayout,
        DrawList { layers, quads, draws }: DrawList,
    ) {
        self.draws = draws;
        if quads.is_empty() {
            return;
        }
        let (layers, quads): (&[u8], &[u8]) = (bytemuck::cast_slice(&layers), bytemuck::cast_slice(&quads));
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
            pass.set_bind_group(1, &draw.textures[0], &[]);
            pass.set_bind_group(2, &draw.textures[1], &[]);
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
