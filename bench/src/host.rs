//! A game's side of the renderer: a device, a 1920x1080 target, and timed frames.

use std::time::Duration;

use anyhow::{Result, ensure};
use cpu_time::ThreadTime;
use tilewright::wgpu30::{Options, Renderer, Target, View, wgpu};
use tilewright::{Camera, Map, Sprites};

use crate::timing::time;

pub const SCREEN: [u32; 2] = [1920, 1080];
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub struct Host {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub target: wgpu::TextureView,
}

impl Host {
    /// `WGPU_BACKEND` chooses among the adapters.
    pub fn new() -> Result<Self> {
        let mut setup = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        // The shader that validates indirect calls fails on NVIDIA's GL, and takes the device with it.
        setup.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        let instance = wgpu::Instance::new(setup);
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let adapter = pollster::block_on(
            instance.request_adapter(&wgpu::RequestAdapterOptions { power_preference, ..Default::default() }),
        )?;
        let info = adapter.get_info();
        eprintln!("Adapter: {}, {}, {}", info.name, info.backend, info.driver_info);
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor::default()))?;
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let target =
            device.create_texture(&descriptor(FORMAT, SCREEN, 1, usage)).create_view(&Default::default());
        Ok(Self { device, queue, target })
    }

    /// Clears the target and submits what `draw` records.
    fn submit(&self, draw: impl FnOnce(&mut wgpu::RenderPass)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let color = wgpu::RenderPassColorAttachment {
            view: &self.target,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            ..Default::default()
        }));
        self.queue.submit([encoder.finish()]);
    }

    pub fn wait(&self) {
        self.device.poll(wgpu::PollType::wait_indefinitely()).expect("the device works");
    }

    /// Records `draw`, submits it and waits for the GPU. `prepared` is the milliseconds that went before.
    pub fn frame(&self, prepared: f64, draw: impl FnOnce(&mut wgpu::RenderPass)) -> FrameTime {
        let mut submitting = Duration::ZERO;
        let whole = time(|| {
            // A software driver's threads start shading during the submission and may take this thread's core. The
            // thread's own clock leaves that out.
            let start = ThreadTime::now();
            self.submit(draw);
            submitting = start.elapsed();
            self.wait();
        });
        FrameTime { cpu: prepared + submitting.as_secs_f64() * 1000.0, whole: prepared + whole }
    }

    /// The bytes of the last frame.
    pub fn picture(&self) -> Result<Vec<u8>> {
        let [width, height] = SCREEN;
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let size = u64::from(4 * width * height);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
        let (texture, mut encoder) =
            (self.target.texture(), self.device.create_command_encoder(&Default::default()));
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.wait();
        Ok(buffer.get_mapped_range(..)?.to_vec())
    }

    /// Fails unless two ways of drawing give the same picture, within rounding.
    pub fn check_alike(
        &self,
        ours: &mut dyn FnMut() -> f64,
        baseline: &mut dyn FnMut() -> f64,
    ) -> Result<()> {
        ours();
        let picture = self.picture()?;
        baseline();
        let wrong = picture.iter().zip(self.picture()?).filter(|(a, b)| a.abs_diff(*b) > 3).count();
        ensure!(wrong == 0, "the baseline draws another picture: {wrong} bytes differ");
        Ok(())
    }
}

pub fn descriptor(
    format: wgpu::TextureFormat,
    [width, height]: [u32; 2],
    mip_level_count: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    let dimension = wgpu::TextureDimension::D2;
    wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count,
        sample_count: 1,
        dimension,
        format,
        usage,
        view_formats: &[],
    }
}

/// In milliseconds.
pub struct FrameTime {
    /// Preparing, recording and submitting.
    pub cpu: f64,
    /// With the wait for the GPU.
    pub whole: f64,
}

/// Tilewright with its default options.
pub struct Ours<'a> {
    host: &'a Host,
    pub renderer: Renderer,
    pub view: View,
    pub sprites: Sprites,
    pub time: Duration,
    /// The width and height of what is shaded.
    pub scissor: [u32; 2],
}

impl<'a> Ours<'a> {
    pub fn new(host: &'a Host) -> Self {
        let renderer =
            Renderer::new(&host.device, Options::default()).expect("the device has the default limits");
        Self {
            host,
            view: renderer.view(Target::new(FORMAT)),
            renderer,
            sprites: Sprites::new(),
            time: Duration::ZERO,
            scissor: SCREEN,
        }
    }

    pub fn warm_up(&mut self, map: &Map, camera: &Camera) -> Result<()> {
        Ok(self.renderer.warm_up(&self.host.device, &self.view, map, &self.sprites, camera)?)
    }

    /// Draws until the picture is final.
    pub fn settle(&mut self, map: &Map, camera: &Camera) {
        self.frame(map, camera);
        while self.renderer.stats().pages_pending > 0 {
            self.frame(map, camera);
        }
    }

    pub fn frame(&mut self, map: &Map, camera: &Camera) -> FrameTime {
        let Host { device, queue, .. } = self.host;
        let prepare = time(|| {
            self.renderer.begin_frame(self.time);
            self.renderer
                .prepare(device, queue, &mut self.view, map, &self.sprites, camera)
                .expect("the camera is valid");
        });
        self.host.frame(prepare, |pass| {
            pass.set_scissor_rect(0, 0, self.scissor[0], self.scissor[1]);
            self.renderer.render(&self.view, .., pass);
        })
    }
}
