//! The renderer: one camera's meshes, and the draw calls for them.

use std::time::Duration;

use tilewright_core::plan::Clock;
use tilewright_core::plan::premultiplied;
use tilewright_core::raw::atlas_data;
use tilewright_core::{Error, Map};

use super::art::{Art, LABEL, Layouts};
use super::records::{EyeRecord, QUADS_PER_CALL, QuadRecords, RunRecord, indices};
use super::shared::{Attachments, bind};
use super::wgpu::util::{BufferInitDescriptor, DeviceExt};
use super::{Target, wgpu};
use crate::draws::{self, Draw};
use crate::mesh::Quad;
use crate::meshes::Meshes;
use crate::stack::Stack;
use crate::{Blocks, Camera, Opacity, Options, Stats, column};

struct Call {
    opacity: Opacity,
    records: wgpu::BindGroup,
    quads: u32,
}

/// Draws blocks into a host's render pass. Its meshes suit one camera, so make a renderer for each.
///
/// In each frame, [`prepare`](Self::prepare) once, [`render`](Self::render), and submit.
pub struct Renderer {
    options: Options,
    target: Attachments,
    layouts: Layouts,
    art: Option<Art>,
    meshes: Meshes<QuadRecords>,
    eye: (wgpu::Buffer, wgpu::BindGroup),
    indices: wgpu::Buffer,
    /// An instance for each call.
    runs: wgpu::Buffer,
    calls: Vec<Call>,
    stats: Stats,
}

impl Renderer {
    /// A renderer for passes like `target`, whose depth it tests and writes.
    ///
    /// # Errors
    /// If the target is not valid or has no depth.
    pub fn new(device: &wgpu::Device, target: Target, options: Options) -> Result<Self, Error> {
        let target = Attachments::of(device, target)?;
        if !target.depth.is_some_and(|format| format.has_depth_aspect()) {
            return Err(Error::Invalid("blocks need a target with a depth attachment".into()));
        }
        let layouts = Layouts::new(device);
        let eye = buffer(device, size_of::<EyeRecord>(), wgpu::BufferUsages::UNIFORM);
        let eye_group = bind(device, &layouts.eye, [eye.as_entire_binding()]);
        let indices = device.create_buffer_init(&BufferInitDescriptor {
            label: LABEL,
            contents: bytemuck::cast_slice(&indices()),
            usage: wgpu::BufferUsages::INDEX,
        });
        Ok(Self {
            options: options.clone(),
            target,
            layouts,
            art: None,
            meshes: Meshes::new(options),
            eye: (eye, eye_group),
            indices,
            runs: buffer(device, size_of::<RunRecord>(), wgpu::BufferUsages::VERTEX),
            calls: Vec::new(),
            stats: Stats::default(),
        })
    }

    /// Brings the meshes up to date with what `map` has loaded, and works out `camera`'s picture of it, with
    /// animations at `time`. It waits for no thread unless it was [told to](Options::wait).
    ///
    /// # Errors
    /// If the camera is not valid, or the map's art does not fit the GPU. Nothing is then drawn.
    ///
    /// # Panics
    /// If `map` lacks one of the layers of `blocks`.
    pub fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        map: &Map,
        blocks: &Blocks,
        camera: &Camera,
        time: Duration,
    ) -> Result<(), Error> {
        self.calls.clear();
        self.stats = Stats::default();
        camera.check()?;
        let atlas_data = atlas_data(map);
        let art = match self.art.take().filter(|art| art.stamp == atlas_data.stamp()) {
            Some(art) => art,
            None => {
                // Quads name slots of the old atlas.
                self.meshes = Meshes::new(self.options.clone());
                Art::new(device, queue, &self.layouts, self.target, atlas_data)?
            }
        };
        let atlas = &mut self.art.insert(art).atlas;
        atlas.animate(queue, &Clock::of(map, time));
        let (translate, layout) = (atlas.translator(), &self.layouts.quads);

        let height = blocks.layers().len();
        let wanted = column::wanted(camera, height, self.options.detail);
        let stack = Stack::new(map, blocks, camera.height_shown(height));
        let upload = move |quads: &[Quad]| {
            let quads: Vec<_> = quads.iter().map(|quad| quad.with_slot(translate(quad.slot()))).collect();
            QuadRecords::new(device, queue, layout, &quads)
        };
        self.stats = self.meshes.update(stack, &wanted, upload);
        let shown = self.meshes.show(camera, &wanted).into_iter();
        let shown = shown.map(|column| (column, &self.meshes.resident[&column].contents));
        let draws = draws::list(camera, shown, self.options.cull);
        self.list_calls(device, queue, camera, draws);

        let record = EyeRecord {
            clip_from_offset: camera.clip_from_offset(),
            sky: premultiplied(camera.sky(), self.target.color_space).into(),
            fraction: camera.position().vector().fract_gl().as_vec3().extend(0.0).into(),
            dilation_and_radius: [draws::dilation(camera) as f32, camera.radius() as f32, 0.0, 0.0],
        };
        queue.write_buffer(&self.eye.0, 0, bytemuck::bytes_of(&record));
        Ok(())
    }

    fn list_calls(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, camera: &Camera, draws: Vec<Draw>) {
        let (eye_block, mut runs) = (camera.position().vector().floor(), Vec::new());
        for Draw { column, opacity, quads } in draws {
            let Some(records) = &self.meshes.resident[&column].records else { continue };
            let corner = (column.area().corners()[0].extend(0.0) - eye_block).as_vec3().into();
            let sample_width = (1 << column.level) as f32;
            for first_quad in quads.clone().step_by(QUADS_PER_CALL as usize) {
                runs.push(RunRecord { corner, sample_width, first_quad, row_shift: records.row_shift });
                let quads = QUADS_PER_CALL.min(quads.end - first_quad);
                self.calls.push(Call { opacity, records: records.bind_group.clone(), quads });
            }
        }
        let bytes: &[u8] = bytemuck::cast_slice(&runs);
        if self.runs.size() < bytes.len() as u64 {
            self.runs = buffer(device, bytes.len().next_power_of_two(), wgpu::BufferUsages::VERTEX);
        }
        if !bytes.is_empty() {
            queue.write_buffer(&self.runs, 0, bytes);
        }
    }

    /// Draws what was prepared over the pass's viewport, which should be the size of the camera's. Clear the colour
    /// to the camera's [sky](Camera::sky) and the depth to 1, and draw solid things of your own first.
    ///
    /// It replaces the pass's pipeline, its index buffer, its first vertex buffer and its first three bind groups.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        let Some(art) = &self.art else { return };
        pass.set_bind_group(0, &self.eye.1, &[]);
        pass.set_bind_group(1, art.atlas.bind_group(), &[]);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.set_vertex_buffer(0, self.runs.slice(..));
        // wgpu itself skips a pipeline or a bind group that is set already.
        for (call, run) in self.calls.iter().zip(0..) {
            pass.set_pipeline(&art.pipelines[call.opacity as usize]);
            pass.set_bind_group(2, &call.records, &[]);
            pass.draw_indexed(0..6 * call.quads, 0, run..run + 1);
        }
    }

    /// What the latest frame cost.
    pub fn stats(&self) -> Stats {
        let meshes = self.meshes.resident.values();
        Stats {
            quads_drawn: self.calls.iter().map(|call| call.quads as usize).sum(),
            draw_calls: self.calls.len(),
            quads_resident: meshes.clone().map(|mesh| mesh.contents.quad_count()).sum(),
            mesh_bytes: meshes.flat_map(|mesh| &mesh.records).map(|records| records.bytes).sum(),
            ..self.stats
        }
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer").field("stats", &self.stats()).finish_non_exhaustive()
    }
}

fn buffer(device: &wgpu::Device, bytes: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: LABEL,
        size: bytes as u64,
        usage: usage | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}
