//! The window, the device and the pass, which all belong to the game.

use std::sync::Arc;

use tilewright::wgpu30::{Options, Renderer, Target, View, wgpu};
use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use crate::Result;
use crate::game::Game;

pub struct Screen {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    view: View,
}

impl Screen {
    pub fn open(event_loop: &ActiveEventLoop) -> Result<Self> {
        let attributes =
            Window::default_attributes().with_title("Walk").with_inner_size(LogicalSize::new(1280, 720));
        let window = Arc::new(event_loop.create_window(attributes)?);
        let display = Box::new(event_loop.owned_display_handle());
        let mut setup = wgpu::InstanceDescriptor::new_with_display_handle_from_env(display);
        // The shader that validates indirect calls fails on NVIDIA's GL, and takes the device with it.
        setup.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        let instance = wgpu::Instance::new(setup);
        let surface = instance.create_surface(window.clone())?;
        let wanted = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&wanted))?;
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let (device, queue) = pollster::block_on(
            adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }),
        )?;

        let mut config =
            surface.get_default_config(&adapter, 1, 1).ok_or("the GPU cannot draw to the window")?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        // Without sRGB, colours blend as they do in a paint program.
        let formats = surface.get_capabilities(&adapter).formats;
        config.format = Some(config.format.remove_srgb_suffix())
            .filter(|it| formats.contains(it))
            .unwrap_or(config.format);
        surface.configure(&device, &config);

        let renderer = Renderer::new(&device, Options::default())?;
        let view = renderer.view(Target::new(config.format));
        window.request_redraw();
        Ok(Self { window, surface, config, device, queue, renderer, view })
    }

    pub fn draw(&mut self, game: &mut Game) -> Result<()> {
        self.window.request_redraw();
        let Some(frame) = self.next_frame()? else { return Ok(()) };
        game.camera.set_viewport([frame.texture.width(), frame.texture.height()]);

        self.renderer.begin_frame(game.time);
        self.renderer.prepare(
            &self.device,
            &self.queue,
            &mut self.view,
            &game.map,
            &game.sprites,
            &game.camera,
        )?;

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &frame.texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), ..Default::default() },
            })],
            ..Default::default()
        });
        self.renderer.render(&self.view, .., &mut pass);
        drop(pass);
        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);
        Ok(())
    }

    /// Gives nothing while the window cannot be drawn to.
    fn next_frame(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        use wgpu::CurrentSurfaceTexture::{
            Lost, Occluded, Outdated, Suboptimal, Success, Timeout, Validation,
        };
        let size = self.window.inner_size();
        let size = (size.width.max(1), size.height.max(1));
        if size != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size;
            self.surface.configure(&self.device, &self.config);
        }
        match self.surface.get_current_texture() {
            Success(frame) | Suboptimal(frame) => return Ok(Some(frame)),
            Outdated => self.surface.configure(&self.device, &self.config),
            Timeout | Occluded => {}
            Lost | Validation => return Err("the window's surface was lost".into()),
        }
        Ok(None)
    }
}
