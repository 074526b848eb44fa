//! All that belongs to one graphics context. When that is lost, the page drops this and opens another.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tilewright::wgpu30::{Options, Renderer, Target, View};
use tilewright::{Color, Sprites};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use crate::game::Game;

#[wasm_bindgen]
pub struct Screen {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    view: View,
    lost: Arc<AtomicBool>,
    /// If not, it draws with WebGL2.
    #[wasm_bindgen(readonly)]
    pub webgpu: bool,
}

#[wasm_bindgen]
impl Screen {
    /// Takes WebGPU if it is allowed and the browser has it, and else WebGL2.
    pub async fn open(canvas: HtmlCanvasElement, allow_webgpu: bool) -> Result<Screen, JsError> {
        let mut wanted = wgpu::InstanceDescriptor::new_without_display_handle();
        wanted.backends.set(wgpu::Backends::BROWSER_WEBGPU, allow_webgpu);
        let instance = wgpu::util::new_instance_with_webgpu_detection(wanted).await;
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas)).map_err(no_context)?;
        let wanted = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&wanted).await.map_err(no_context)?;
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let (device, queue) =
            adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }).await?;
        let lost = Arc::new(AtomicBool::new(false));
        let flag = lost.clone();
        device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));
        // The default is to panic, which a context that is lost in mid-frame must not cause.
        device.on_uncaptured_error(Arc::new(crate::log_error::<wgpu::Error>));

        let config = surface.get_default_config(&adapter, 1, 1);
        let mut config = config.ok_or_else(|| JsError::new("the GPU cannot draw to the canvas"))?;
        // Without sRGB, colours blend as they do in a paint program.
        config.format = config.format.remove_srgb_suffix();
        surface.configure(&device, &config);

        let renderer = Renderer::new(&device, Options::default())?;
        let view = renderer.view(Target::new(config.format));
        let webgpu = adapter.get_info().backend == wgpu::Backend::BrowserWebGpu;
        Ok(Self { surface, config, device, queue, renderer, view, lost, webgpu })
    }

    /// Whether WebGPU has taken the device away. WebGL2 tells the canvas instead.
    pub fn lost(&self) -> bool {
        self.lost.load(Ordering::Relaxed)
    }

    /// The most pixels that the canvas may have on a side.
    pub fn longest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Sizes the canvas as the game's camera, draws, and says whether later frames will improve the picture.
    pub fn draw(&mut self, game: &mut Game, milliseconds: f64) -> Result<bool, JsError> {
        use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
        if game.camera.viewport() != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = game.camera.viewport();
            self.surface.configure(&self.device, &self.config);
        }
        let (Success(frame) | Suboptimal(frame)) = self.surface.get_current_texture() else {
            return Ok(true);
        };
        let (time, nobody) = (Duration::from_millis(milliseconds as u64), Sprites::new());
        let sprites = game.creatures.as_mut().map_or(&nobody, |it| it.sprites(&game.camera, time));
        self.renderer.begin_frame(time);
        let Self { device, queue, renderer, view, .. } = self;
        // This costs little once the pipelines are there, and the map may have changed.
        renderer.warm_up(device, view, &game.map, sprites, &game.camera)?;
        renderer.prepare(device, queue, view, &game.map, sprites, &game.camera)?;

        let mut encoder = device.create_command_encoder(&Default::default());
        let load = wgpu::LoadOp::Clear(over_black(game.map.background()));
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &frame.texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, ..Default::default() },
            })],
            ..Default::default()
        });
        renderer.render(view, .., &mut pass);
        drop(pass);
        queue.submit([encoder.finish()]);
        queue.present(frame);
        Ok(renderer.stats().pages_pending > 0)
    }
}

/// wgpu's own message is for programmers, so it goes to the console.
fn no_context(cause: impl std::fmt::Display) -> JsError {
    web_sys::console::warn_1(&cause.to_string().into());
    JsError::new("This page needs WebGL2, which this browser lacks or has turned off.")
}

fn over_black(Color { r, g, b, a }: Color) -> wgpu::Color {
    let [r, g, b] = [r, g, b].map(|channel| f64::from(channel) * f64::from(a) / (255.0 * 255.0));
    wgpu::Color { r, g, b, a: 1.0 }
}
