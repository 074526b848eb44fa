//! Draws the map inside egui's render pass.

use std::time::Duration;

use eframe::egui::{Color32, PaintCallbackInfo, Rect, Ui};
use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait, RenderState};
use tilewright::wgpu30::{Options, Renderer, Stats, Target, View, wgpu};
use tilewright::{Camera, Color, Error, Map, Sprites};

/// What the renderer has done.
#[derive(Default)]
pub struct Work {
    pub adapter: String,
    pub last_frame: Stats,
    pub pages_ever_uploaded: usize,
}

pub struct MapPainter {
    gpu: RenderState,
    work: Work,
}

/// Lives among egui's callback resources, which is all that a callback can borrow from.
struct Drawing {
    renderer: Renderer,
    view: View,
}

impl MapPainter {
    pub fn new(gpu: &RenderState) -> Result<Self, Error> {
        let renderer = Renderer::new(&gpu.device, Options::default())?;
        let view = renderer.view(Target::new(gpu.target_format));
        gpu.renderer.write().callback_resources.insert(Drawing { renderer, view });
        let info = gpu.adapter.get_info();
        let adapter = format!("{:?}, {}", info.backend, info.name);
        Ok(Self { gpu: gpu.clone(), work: Work { adapter, ..Work::default() } })
    }

    pub fn work(&self) -> &Work {
        &self.work
    }

    /// Fills `area`, which must be as many pixels as the camera's viewport.
    ///
    /// The map is prepared here and not in the callback, so that this frame can show its error and its cost.
    pub fn paint(
        &mut self,
        ui: &Ui,
        area: Rect,
        map: &Map,
        camera: &Camera,
        time: Duration,
    ) -> Result<(), Error> {
        let Color { r, g, b, a } = map.background();
        ui.painter().rect_filled(area, 0.0, Color32::from_rgba_unmultiplied(r, g, b, a));
        ui.painter().add(Callback::new_paint_callback(area, DrawMap));

        let mut egui_renderer = self.gpu.renderer.write();
        let Drawing { renderer, view } =
            egui_renderer.callback_resources.get_mut().expect("`new` stored the drawing");
        renderer.begin_frame(time);
        let prepared =
            renderer.prepare(&self.gpu.device, &self.gpu.queue, view, map, &Sprites::new(), camera);
        self.work.last_frame = renderer.stats();
        self.work.pages_ever_uploaded += self.work.last_frame.pages_uploaded;
        prepared
    }
}

struct DrawMap;

impl CallbackTrait for DrawMap {
    fn paint(
        &self,
        _: PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        resources: &CallbackResources,
    ) {
        if let Some(Drawing { renderer, view }) = resources.get() {
            renderer.render(view, .., pass);
        }
    }
}
