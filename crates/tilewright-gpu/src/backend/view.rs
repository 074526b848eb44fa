//! One camera's buffers and draw calls.

use std::ops::Range;

use tilewright_core::plan::LayerOrder;
use tilewright_core::{LayerId, Lighting};

use super::compositor::begin_pass;
use super::draws::{Band, Draw, DrawList, FusedDraws, Part, WHOLE};
use super::light_pass::ViewLight;
use super::material_pass::ViewMaterials;
use super::quad_lists::ViewQuads;
use super::run_cache::{RunCache, RunCaches};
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
    /// The draws of each layer on its own.
    draws: Vec<Draw>,
    fused: Vec<FusedDraws>,
    pub(super) order: LayerOrder,
    layers: Option<(wgpu::Buffer, wgpu::BindGroup)>,
    patches: Option<wgpu::Buffer>,
    pub(super) quads: ViewQuads,
    /// The picture of each fused run, as it was last drawn.
    pub(super) caches: RunCaches,
    pub(super) lighting: Option<Lighting>,
    pub(super) light: ViewLight,
    pub(super) materials: ViewMaterials,
}

impl View {
    pub(super) fn new(target: Target) -> Self {
        Self {
            target,
            is_checked: false,
            splits: Vec::new(),
            viewport: [0; 2],
            draws: Vec::new(),
            fused: Vec::new(),
            order: LayerOrder::default(),
            layers: None,
            patches: None,
            quads: ViewQuads::default(),
            caches: RunCaches::default(),
            lighting: None,
            light: ViewLight::default(),
            materials: ViewMaterials::default(),
        }
    }

    /// Names the layers at which the host starts a range, to draw its own things under them. They replace any
    /// named before, from the next `prepare` on.
    ///
    /// Adjacent layers are drawn as one picture. From near, a range that cuts through them makes them be drawn one by
    /// one, which is slower. From afar they are drawn along with the highest, and would cover what the host drew in
    /// between. A split keeps them apart, at the cost of one more picture. A layer with
    /// [sprites](tilewright_core::Sprites) needs none.
    pub fn split_below(&mut self, layers: &[LayerId]) {
        self.splits = layers.to_vec();
    }

    /// Sets what it is lit by, from the next `prepare` on. With `None`, as at first, the art shows as it is.
    pub fn set_lighting(&mut self, lighting: impl Into<Option<Lighting>>) {
        self.lighting = lighting.into();
        if self.lighting.is_none() {
            self.light = ViewLight::default();
        }
    }

    /// What it is lit by, to change.
    pub fn lighting_mut(&mut self) -> Option<&mut Lighting> {
        self.lighting.as_mut()
    }

    /// The least base past `y` among the prepared tiles and sprites of a sorted layer. Things of your own that
    /// lie between the two need no [band](super::Renderer::render_band) drawn between them.
    pub fn next_base(&self, layer: LayerId, y: f64) -> Option<f64> {
        self.draws_of(layer).filter_map(|draw| draw.work.next_base(y)).min_by(f64::total_cmp)
    }

    /// Makes it show nothing.
    pub(super) fn clear(&mut self) {
        (self.draws, self.fused) = Default::default();
    }

    /// The draws for the layers at these positions. A fused run stands for its layers if all of them are wanted.
    pub(super) fn draws_in(&self, positions: Range<usize>) -> impl Iterator<Item = &Draw> {
        let is_wanted = move |layer: &LayerId| positions.contains(&self.order.positions(*layer).start);
        let (mut draws, mut next) = (Vec::new(), 0);
        for run in self.fused.iter().filter(|run| run.layers.iter().all(&is_wanted)) {
            draws.extend(self.draws[next..run.replaced.start].iter().chain(&run.draws));
            next = run.replaced.end;
        }
        draws.into_iter().chain(&self.draws[next..]).filter(move |draw| is_wanted(&draw.layer))
    }

    pub(super) fn all_draws(&self) -> impl Iterator<Item = &Draw> {
        self.draws_in(0..usize::MAX)
    }

    /// The draws of one layer on its own.
    pub(super) fn draws_of(&self, layer: LayerId) -> impl Iterator<Item = &Draw> {
        self.draws.iter().filter(move |draw| draw.layer == layer)
    }

    /// The bytes of its textures and buffers.
    pub(super) fn bytes(&self) -> u64 {
        let buffers =
            self.layers.iter().map(|(buffer, _)| buffer).chain(&self.patches).map(wgpu::Buffer::size);
        buffers.chain(self.caches.values().map(RunCache::bytes)).sum::<u64>()
            + self.quads.bytes()
            + self.light.bytes()
            + self.materials.bytes()
    }

    /// Takes over the draws of `list`, and submits those that fill its fused runs. Gives the bytes that it uploaded.
    pub(super) fn upload(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        layer_layout: &wgpu::BindGroupLayout,
        DrawList { layers, patches, draws, fused, fills }: DrawList,
    ) -> u64 {
        (self.draws, self.fused) = (draws, fused);
        if layers.is_empty() {
            return 0;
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

        if !fills.is_empty() {
            let mut encoder = device.create_command_encoder(&Default::default());
            for fill in &fills {
                self.record(
                    fill.draws.iter(),
                    WHOLE,
                    &mut begin_pass(&mut encoder, &fill.texture, wgpu::LoadOp::Load),
                );
            }
            queue.submit([encoder.finish()]);
        }
        (layers.len() + patches.len()) as u64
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

    pub(super) fn record_parts(
        &self,
        parts: &[Part],
        indices: Option<&wgpu::Buffer>,
        pass: &mut wgpu::RenderPass,
    ) {
        if let Some(layers) = self.bind_patches(pass) {
            parts.iter().for_each(|part| part.record(layers, indices, pass));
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
