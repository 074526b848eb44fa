//! The window's state, and the order of a frame's work.

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use eframe::egui::{self, Rect, Ui, ViewportCommand};
use tilewright::Map;

use super::keys::{self, Action};
use super::land::Land;
use super::navigator::{Anchor, Navigator};
use super::painter::MapPainter;
use super::panel::{self, Panel};
use super::pointer::Pointer;
use super::theme;

/// The longest wait between frames while tiles are animated.
const ANIMATION_TICK: Duration = Duration::from_millis(33);

pub struct App {
    map: Map,
    name: String,
    land: Land,
    failure: Option<String>,
    painter: MapPainter,
    navigator: Navigator,
    pointer: Pointer,
    panel_shown: bool,
    opened: Instant,
}

impl App {
    pub fn new(context: &eframe::CreationContext, map: Map, name: &str) -> Result<Self> {
        theme::install(&context.egui_ctx);
        let gpu = context.wgpu_render_state.as_ref().context("the window has no wgpu device")?;
        Ok(Self {
            painter: MapPainter::new(gpu)?,
            navigator: Navigator::new(&map),
            land: Land::default(),
            failure: None,
            pointer: Pointer::default(),
            panel_shown: true,
            opened: Instant::now(),
            name: name.to_owned(),
            map,
        })
    }

    fn perform(&mut self, action: Action, context: &egui::Context) {
        let navigator = &mut self.navigator;
        match action {
            Action::Pan(pixels) => navigator.drag(pixels.map(|along| -along)),
            Action::Zoom(factor) => navigator.zoom_about(navigator.middle(), factor),
            Action::Turn(radians) => navigator.turn(radians),
            Action::ActualSize => navigator.actual_size(),
            Action::Fit => navigator.fit(&self.map),
            Action::GoToStart => navigator.go_to_start(&self.map),
            Action::ToggleFilter => navigator.toggle_filter(),
            Action::TogglePanel => self.panel_shown = !self.panel_shown,
            Action::Quit => context.send_viewport_cmd(ViewportCommand::Close),
        }
    }

    /// Gives the camera the part of the window that the panel leaves, and returns that part.
    fn lay_out(&mut self, ui: &Ui, anchor: Anchor) -> Rect {
        let mut area = ui.max_rect();
        if self.panel_shown {
            area.max.x = (area.max.x - panel::WIDTH).max(area.min.x);
        }
        // Edges are rounded one by one, as egui does for the viewport of a paint callback.
        let pixels = area * ui.ctx().pixels_per_point();
        let size = pixels.max.round() - pixels.min.round();
        self.navigator.resize([size.x, size.y].map(|side| (side as u32).max(1)), anchor, &self.map);
        area
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        let context = ui.ctx().clone();
        let mut area = self.lay_out(ui, Anchor::Middle);
        for action in keys::actions(&context) {
            self.perform(action, &context);
            if action == Action::TogglePanel {
                area = self.lay_out(ui, Anchor::TopLeft);
            }
        }
        let hovered = self.pointer.steer(ui, area, &mut self.navigator);

        let camera = *self.navigator.camera();
        self.failure = self.land.follow(&mut self.map, &camera).or(self.failure.take());
        if let Err(error) = self.painter.paint(ui, area, &self.map, &camera, self.opened.elapsed()) {
            theme::error_banner(&context, area, &format!("The map cannot be drawn: {error}"));
        } else if let Some(failure) = &self.failure {
            theme::error_banner(&context, area, failure);
        }
        if self.land.is_loading() || self.painter.work().last_frame.pages_pending > 0 {
            context.request_repaint();
        }

        if self.panel_shown {
            let panel = Panel {
                name: &self.name,
                map: &mut self.map,
                navigator: &mut self.navigator,
                hovered,
                work: self.painter.work(),
                frame_seconds: frame.info().cpu_usage,
            };
            // The map is already prepared, so a change shows in the next frame.
            if panel.show(ui) {
                context.request_repaint();
            }
        }
        if self.map.is_animated() {
            context.request_repaint_after(ANIMATION_TICK);
        }
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::BACKDROP.to_normalized_gamma_f32()
    }
}
