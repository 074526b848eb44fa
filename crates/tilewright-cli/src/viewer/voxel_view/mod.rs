//! `view --voxels`: flying over blocks, and digging and building.

mod controls;
mod overlay;

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use eframe::egui::{
    self, Color32, Key, PaintCallbackInfo, PointerButton, Response, Sense, Ui, ViewportCommand,
};
use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait, RenderState};
use tilewright::voxel::wgpu30::Renderer;
use tilewright::voxel::{Hit, Options, Stats};
use tilewright::wgpu30::{Target, wgpu};
use tilewright::{Error, ScreenPoint, StreamEvent, Streamer, Tile, Value};

use super::args::ViewArgs;
use super::theme;
use super::window::{open_window, window_options};
use crate::shared::voxels::{BlockWorld, SAMPLES};

/// The longest wait between frames while tiles are animated.
const TICK: Duration = Duration::from_millis(33);

/// Shows the map's blocks until the window is closed.
pub fn run(args: &ViewArgs) -> Result<()> {
    let world = BlockWorld::open(&args.map, &args.levels, args.load, &args.voxels, [1, 1], |_| Ok(()))?;
    let name = args.map.display().to_string();
    let options =
        eframe::NativeOptions { depth_buffer: 32, multisampling: SAMPLES as u16, ..window_options(&name) };
    let hint = format!("`tilewright render {name} --voxels -o map.png` needs a GPU adapter, but no display");
    open_window(options, &hint, |context| VoxelView::new(context, world))
}

struct VoxelView {
    world: BlockWorld,
    streamer: Streamer,
    gpu: RenderState,
    /// The block that was last dug or picked.
    held: Option<Tile>,
    /// What last went wrong, until it is clicked away.
    notice: Option<String>,
    help_shown: bool,
    opened: Instant,
}

impl VoxelView {
    fn new(context: &eframe::CreationContext, world: BlockWorld) -> Result<Self> {
        theme::install(&context.egui_ctx);
        let gpu = context.wgpu_render_state.clone().context("the window has no wgpu device")?;
        let target = Target::new(gpu.target_format).depth(wgpu::TextureFormat::Depth32Float).samples(SAMPLES);
        // It lives among egui's callback resources, which is all that a callback can borrow from.
        gpu.renderer.write().callback_resources.insert(Renderer::new(
            &gpu.device,
            target,
            Options::default(),
        )?);
        let (streamer, opened) = (Streamer::default(), Instant::now());
        Ok(Self { world, streamer, gpu, held: None, notice: None, help_shown: true, opened })
    }

    fn under_pointer(&self, ui: &Ui, response: &Response) -> Option<Hit> {
        let at = response.interact_pointer_pos().or(response.hover_pos())? * ui.ctx().pixels_per_point();
        let BlockWorld { map, blocks, camera, .. } = &self.world;
        blocks.pick(map, camera, ScreenPoint::new(at.x.into(), at.y.into()), |_| true)
    }

    fn edit(&mut self, response: &Response, hit: Hit) -> Result<(), Error> {
        let map = &mut self.world.map;
        if response.clicked_by(PointerButton::Primary) {
            map.layer_mut(hit.layer).set(hit.cell, Value::Empty)?;
            self.held = Some(hit.tile);
        } else if response.clicked_by(PointerButton::Middle) {
            self.held = Some(hit.tile);
        } else if response.clicked_by(PointerButton::Secondary) {
            let (cell, layer) =
                hit.before.ok_or_else(|| Error::Invalid("the map has no layer there".into()))?;
            map.layer_mut(layer).set(cell, self.held.unwrap_or(hit.tile))?;
        }
        Ok(())
    }

    fn draw(&mut self, ui: &Ui) -> Result<Stats, Error> {
        let BlockWorld { map, blocks, camera, .. } = &mut self.world;
        for event in self.streamer.update(map, &[camera.interest()]) {
            if let StreamEvent::Failed { rect, message, .. } = event {
                self.notice = Some(format!("The generator failed on {rect:?}: {message}"));
            }
        }
        let mut egui_renderer = self.gpu.renderer.write();
        let renderer: &mut Renderer = egui_renderer.callback_resources.get_mut().expect("`new` stored it");
        renderer.prepare(&self.gpu.device, &self.gpu.queue, map, blocks, camera, self.opened.elapsed())?;
        ui.painter().add(Callback::new_paint_callback(ui.max_rect(), DrawBlocks));
        Ok(renderer.stats())
    }
}

impl eframe::App for VoxelView {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let (context, area) = (ui.ctx().clone(), ui.max_rect());
        let size = (area.size() * context.pixels_per_point()).round();
        self.world.camera.set_viewport([size.x, size.y].map(|side| (side as u32).max(1)));
        let response = ui.allocate_rect(area, Sense::CLICK | Sense::DRAG);
        let hit = self.under_pointer(ui, &response);
        if let Some(Err(error)) = hit.map(|hit| self.edit(&response, hit)) {
            self.notice = Some(format!("No block can go there: {error}"));
        }
        let drag = response.drag_delta();
        let is_moving = ui.input(|input| controls::move_camera(&mut self.world, input, drag));
        self.help_shown ^= ui.input(|input| input.key_pressed(Key::H));
        if ui.input(|input| {
            input.key_pressed(Key::Escape) || input.modifiers.command && input.key_pressed(Key::Q)
        }) {
            context.send_viewport_cmd(ViewportCommand::Close);
        }

        let stats = self.draw(ui).unwrap_or_else(|error| {
            self.notice = Some(format!("The map cannot be drawn: {error}"));
            Stats::default()
        });
        if let Some(hit) = self.under_pointer(ui, &response).filter(|_| !response.dragged()) {
            overlay::outline(ui, &self.world, hit);
        }
        if self.help_shown {
            overlay::help(ui, &self.world, stats);
        }
        self.notice.take_if(|notice| theme::banner(&context, area, theme::ERROR, notice));
        if is_moving || stats.meshes_pending > 0 || self.streamer.is_loading() {
            context.request_repaint();
        } else if self.world.map.is_animated() {
            context.request_repaint_after(TICK);
        }
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        let sky = self.world.camera.sky();
        Color32::from_rgb(sky.r, sky.g, sky.b).to_normalized_gamma_f32()
    }
}

struct DrawBlocks;

impl CallbackTrait for DrawBlocks {
    fn paint(
        &self,
        _: PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        resources: &CallbackResources,
    ) {
        if let Some(renderer) = resources.get::<Renderer>() {
            renderer.render(pass);
        }
    }
}
