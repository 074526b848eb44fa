//! Drawing strips on a GPU, a piece at a time, and reading them back.

use anyhow::{Result, ensure};

use tilewright::wgpu30::{Options, Renderer, Target, View, wgpu};

use super::job::{DrawJob, sub_camera};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// The largest piece. Its rows are a multiple of the 256 bytes that copies need.
const PIECE: [u32; 2] = [2048, 512];
/// The renderer's page budget, allocated on demand. Many layers seen from afar need more than a game would.
const PAGE_BYTES: u64 = 1 << 30;
const PIECE_ROW_BYTES: usize = 4 * PIECE[0] as usize;

pub struct GpuRenderer {
    hardware: bool,
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    view: View,
    texture: wgpu::Texture,
    readback: wgpu::Buffer,
}

/// The shader that validates indirect calls fails on NVIDIA's GL, and takes the device with it. Nothing here makes one.
pub const UNWANTED_FLAGS: wgpu::InstanceFlags = wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL;

/// A device of the fastest adapter, with no window and with WebGL2's limits except on texture size.
pub fn open_device() -> Result<(wgpu::Device, wgpu::Queue)> {
    let mut setup = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    setup.flags.remove(UNWANTED_FLAGS);
    let instance = wgpu::Instance::new(setup);
    let power_preference = wgpu::PowerPreference::HighPerformance;
    let wanted = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    let adapter = pollster::block_on(instance.request_adapter(&wanted))?;
    let required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
    Ok(pollster::block_on(
        adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }),
    )?)
}

impl GpuRenderer {
    pub fn new() -> Result<Self> {
        let (device, queue) = open_device()?;
        let renderer = Renderer::new(&device, Options::default().wait(true).page_budget(PAGE_BYTES))?;
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("piece"),
            size: extent(PIECE),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT
                | wgpu::TextureUsages::COPY_SRC
                | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        let readback = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("readback"),
            size: PIECE_ROW_BYTES as u64 * u64::from(PIECE[1]),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let hardware = device.adapter_info().device_type != wgpu::DeviceType::Cpu;
        Ok(Self {
            hardware,
            view: renderer.view(Target::new(FORMAT)),
            device,
            queue,
            renderer,
            texture,
            readback,
        })
    }

    pub fn is_hardware(&self) -> bool {
        self.hardware
    }

    pub(super) fn draw(&mut self, job: &DrawJob, strip: &mut [u8]) -> Result<()> {
        self.view.set_lighting(job.lighting.cloned());
        let width = job.camera.viewport()[0];
        let row_bytes = 4 * width as usize;
        let tops = (job.first_row..).step_by(PIECE[1] as usize);
        for (rows, y) in strip.chunks_mut(row_bytes * PIECE[1] as usize).zip(tops) {
            for x in (0..width).step_by(PIECE[0] as usize) {
                let size = [PIECE[0].min(width - x), (rows.len() / row_bytes) as u32];
                if job.keep {
                    let layout = wgpu::TexelCopyBufferLayout {
                        offset: 4 * u64::from(x),
                        bytes_per_row: Some(row_bytes as u32),
                        rows_per_image: None,
                    };
                    self.queue.write_texture(self.texture.as_image_copy(), rows, layout, extent(size));
                }
                self.draw_piece(job, [x, y], size)?;
                let piece = self.readback.get_mapped_range(..)?;
                let length = 4 * size[0] as usize;
                for (row, drawn) in rows.chunks_mut(row_bytes).zip(piece.chunks(PIECE_ROW_BYTES)) {
                    row[4 * x as usize..][..length].copy_from_slice(&drawn[..length]);
                }
                drop(piece);
                self.readback.unmap();
            }
        }
        Ok(())
    }

    /// Leaves the piece in the readback buffer, mapped.
    fn draw_piece(&mut self, job: &DrawJob, corner: [u32; 2], size: [u32; 2]) -> Result<()> {
        let camera = sub_camera(&job.camera, corner, size);
        self.renderer.begin_frame(job.time);
        self.renderer.prepare(&self.device, &self.queue, &mut self.view, job.map, job.sprites, &camera)?;
        ensure!(
            self.renderer.stats().pages_missing == 0,
            "the map has too many layers for the GPU: use --backend cpu"
        );

        let mut encoder = self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        // An empty pass, for its load operation.
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.texture.create_view(&wgpu::TextureViewDescriptor::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: if job.keep { wgpu::LoadOp::Load } else { wgpu::LoadOp::default() },
                    ..Default::default()
                },
            })],
            ..Default::default()
        });
        self.renderer.render_to_texture(&self.device, &mut encoder, &self.view, &self.texture)?;
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(PIECE_ROW_BYTES as u32), ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &self.readback, layout };
        encoder.copy_texture_to_buffer(self.texture.as_image_copy(), destination, extent(size));
        self.queue.submit([encoder.finish()]);
        // If mapping fails, so does reading the buffer.
        self.readback.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }
}

fn extent([width, height]: [u32; 2]) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}
