//! One camera's buffers and draw calls.

use tilewright_core::LayerId;
use tilewright_core::plan::LayerOrder;

use super::draws::{Band, Draw, DrawList, Part};
use super::quad_pass::ViewQuads;
use super::texture::bind;
use super::{Target, wgpu};
use crate::records::LayerRecord;

/// What one camera shows, ready to draw. Make one for each camera with [`Renderer::view`](super::Renderer::view),
/// and keep it from frame to frame.
pub struct View {
    pub(super) target: Target,
    /// Whether the device has been found to support the target.
    pub(super) is_checked: bool,
    pub(super) splits: Vec<LayerId>,
    pub(super) viewport: [u32; 2],
    pub(super) draws: Vec<Draw>,
    pub(super) order: LayerOrder,
    layers: Option<(wgpu::Buffer, wgpu::BindGroup)>,
    patches: Option<wgpu::Buffer>,
    pub(super) quads: ViewQuads,
}

impl View {
    pub(super) fn new(target: Target) -> Self {
        Self {
            target,
            is_checked: false,
            splits: Vec::new(),
            viewport: [0; 2],
            draws: Vec::new(),
            order: LayerOrder::default(),
            layers: None,
            patches: None,
            quads: ViewQuads::new(),
        }
    }

    /// Names the layers at which the host starts a range, to draw its own things under them. They replace any
    /// named before, from the next `prepare` on.
    ///
    /// From afar, adjacent layers are drawn as one picture along with the highest of them, which would cover
    /// what the host drew in between. A split keeps them apart, at the cost of one more picture. A layer with
    /// [sprites](tilewright_core::Sprites) needs none.
    pub fn split_below(&mut self, layers: &[LayerId]) {
        self.splits = layers.to_vec();
    }

    /// The least base past `y` among the prepared tiles and sprites of a sorted layer. Things of your own that
    /// lie between the two need no [band](super::Renderer::render_band) drawn between them.
    pub fn next_base(&self, layer: LayerId, y: f64) -> Option<f64> {
        let draws = self.draws.iter().filter(|draw| draw.layer == layer);
        draws.filter_map(|draw| draw.work.next_base(y)).min_by(f64::total_cmp)
    }

    pub(super) fn upload(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        layer_layout: &wgpu::BindGroupLayout,
        DrawList { layers, patches, draws }: DrawList,
    ) {
        self.draws = draws;
        if self.draws.is_empty() {
            return;
        }
        let (layers, patches): (&[u8], &[u8]) =
            (bytemuck::cast_slice(&layers), bytemuck::cast_slice(&patches));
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

        self.patches.take_if(|buffer| buffer.size() < patches.len() as u64);
        let buffer =
            self.patches.get_or_insert_with(|| buffer_for(device, patches, wgpu::BufferUsages::VERTEX));
        if !patches.is_empty() {
            queue.write_buffer(buffer, 0, patches);
        }
    }

    pub(super) fn record<'a>(
        &self,
        draws: impl Iterator<Item = &'a Draw>,
        band: Band,
        pass: &mut wgpu::RenderPass,
    ) {
        if let Some(layers) = self.bind_patches(pass) {
            draws.for_each(|draw| draw.work.record(band, layers, pass));
        }
    }

    pub(super) fn record_parts(&self, parts: &[Part], pass: &mut wgpu::RenderPass) {
        if let Some(layers) = self.bind_patches(pass) {
            parts.iter().for_each(|part| part.record(layers, pass));
        }
    }

    /// Gives the bind group of the layers' records, unless nothing has been prepared yet.
    fn bind_patches(&self, pass: &mut wgpu::RenderPass) -> Option<&wgpu::BindGroup> {
        pass.set_vertex_buffer(0, self.patches.as_ref()?.slice(..));
        self.layers.as_ref().map(|(_, group)| group)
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
        size: bytes.len().max(256).next_power_of_two() as u64,
        usage: usage | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}
