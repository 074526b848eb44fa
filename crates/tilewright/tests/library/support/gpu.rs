//! A host for the GPU renderer, held to WebGL2's limits. Without an adapter, tests fail.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use tilewright::wgpu30::{Options, Renderer, Target, View, wgpu};
use tilewright::{Camera, Map, Sprites};

use super::Picture;

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Vulkan and GL where Mesa provides both, and elsewhere the system's own.
const APIS: &[(&str, wgpu::Backends)] = if cfg!(target_os = "linux") {
    &[("vulkan", wgpu::Backends::VULKAN), ("gl", wgpu::Backends::GL)]
} else {
    &[("gpu", wgpu::Backends::PRIMARY)]
};

pub struct Gpu {
    pub name: &'static str,
    instance: wgpu::Instance,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub renderer: Renderer,
    pub view: View,
    /// A GL context serves one thread at a time, and wgpu gives up waiting for it after a few seconds.
    _turn: MutexGuard<'static, ()>,
}

impl Gpu {
    /// Each is made when the one before has been dropped.
    pub fn all() -> impl Iterator<Item = Self> {
        static DEVICES: [OnceLock<(wgpu::Instance, wgpu::Device, wgpu::Queue)>; 2] =
            [const { OnceLock::new() }; 2];
        static TURNS: [Mutex<()>; 2] = [const { Mutex::new(()) }; 2];
        APIS.iter().zip(&DEVICES).zip(&TURNS).map(|((&(name, backends), device), turn)| {
            let _turn = turn.lock().unwrap_or_else(PoisonError::into_inner);
            let open = || {
                let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
                    backends,
                    // The shader that validates indirect calls fails on NVIDIA's GL, and takes the device with it.
                    flags: wgpu::InstanceFlags::default() - wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL,
                    ..wgpu::InstanceDescriptor::new_without_display_handle()
                });
                let (device, queue) = new_device(name, &instance);
                (instance, device, queue)
            };
            let (instance, device, queue) = device.get_or_init(open).clone();
            let renderer = Renderer::new(&device, Options::default().wait(true)).unwrap();
            Self { name, view: renderer.view(Target::new(FORMAT)), instance, device, queue, renderer, _turn }
        })
    }

    /// Leaves the device that the tests share for one of its own, with a new renderer and view.
    pub fn take_new_device(&mut self) {
        (self.device, self.queue) = new_device(self.name, &self.instance);
        self.restart(Options::default().wait(true));
    }

    pub fn restart(&mut self, options: Options) {
        self.renderer = Renderer::new(&self.device, options).unwrap();
        self.view = self.renderer.view(Target::new(FORMAT));
    }

    pub fn draw(&mut self, map: &Map, camera: &Camera) -> Picture {
        self.draw_at(map, camera, Duration::ZERO)
    }

    /// Draws until nothing is pending, and gives every frame's picture.
    pub fn settle(&mut self, map: &Map, camera: &Camera) -> Vec<Picture> {
        let mut frames = vec![self.draw(map, camera)];
        while self.renderer.stats().pages_pending > 0 {
            assert!(frames.len() < 20_000, "the view never settles: {:?}", self.renderer.stats());
            frames.push(self.draw(map, camera));
        }
        frames
    }

    pub fn draw_at(&mut self, map: &Map, camera: &Camera, time: Duration) -> Picture {
        self.draw_with(map, &Sprites::new(), camera, time)
    }

    pub fn draw_with(&mut self, map: &Map, sprites: &Sprites, camera: &Camera, time: Duration) -> Picture {
        self.renderer.begin_frame(time);
        self.renderer.prepare(&self.device, &self.queue, &mut self.view, map, sprites, camera).unwrap();
        self.picture(camera, |pass| self.renderer.render(&self.view, .., pass))
    }

    /// What `draw` records into a clear pass of the camera's size.
    pub fn picture(&self, camera: &Camera, draw: impl FnOnce(&mut wgpu::RenderPass)) -> Picture {
        let (texture, mut encoder) = (self.texture(FORMAT, camera.viewport(), 1), self.encoder());
        draw(&mut pass(&mut encoder, &texture));
        self.queue.submit([encoder.finish()]);
        self.read(&texture)
    }

    pub fn prepare(&mut self, target: Target, map: &Map, camera: &Camera) -> View {
        let mut view = self.renderer.view(target);
        self.renderer.prepare(&self.device, &self.queue, &mut view, map, &Sprites::new(), camera).unwrap();
        view
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default())
    }

    pub fn texture(
        &self,
        format: wgpu::TextureFormat,
        [width, height]: [u32; 2],
        samples: u32,
    ) -> wgpu::Texture {
        let copied = if samples == 1 { wgpu::TextureUsages::COPY_SRC } else { wgpu::TextureUsages::empty() };
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | copied,
            view_formats: &[],
        })
    }

    /// The bytes of a texture that has four to a pixel.
    pub fn read(&self, texture: &wgpu::Texture) -> Picture {
        let stride = texture.width().next_multiple_of(64);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(4 * stride * texture.height()),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * stride), ..Default::default() };
        let mut encoder = self.encoder();
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let bytes = buffer.get_mapped_range(..).unwrap();
        let pixels = bytes.as_chunks().0;
        Picture::from_fn(self.name, [texture.width(), texture.height()], |x, y| {
            pixels[(y * stride + x) as usize]
        })
    }
}

/// A pass that first clears `texture`.
pub fn pass<'a>(encoder: &'a mut wgpu::CommandEncoder, texture: &wgpu::Texture) -> wgpu::RenderPass<'a> {
    let view = texture.create_view(&wgpu::TextureViewDescriptor::default());
    let color = wgpu::RenderPassColorAttachment {
        view: &view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(color)],
        ..Default::default()
    })
}

fn new_device(name: &str, instance: &wgpu::Instance) -> (wgpu::Device, wgpu::Queue) {
    let adapter = pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions::default()))
        .unwrap_or_else(|error| {
            panic!("no {name} adapter ({error}); scripts/test.sh installs a software one")
        });
    let required_limits = wgpu::Limits::downlevel_webgl2_defaults();
    pollster::block_on(
        adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }),
    )
    .unwrap()
}
