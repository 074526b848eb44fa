//! The window's state, and the order of a frame's work.

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use eframe::egui::{self, FocusDirection, Popup, Rect, Ui, ViewportCommand};
use tilewright::world::WorldFile;
use tilewright::{Map, ScreenPoint};

use super::edit::Document;
use super::edit::brush::{Brush, Tool};
use super::keys::{self, Action, HeldKeys};
use super::land::Land;
use super::navigator::{Anchor, Navigator};
use super::painter::MapPainter;
use super::panel::{self, Panel};
use super::pictures::Pictures;
use super::pointer::{Pointer, Surface};
use super::route::Route;
use super::save::Saver;
use super::{readout, theme};

/// The longest wait between frames while tiles are animated or a save is under way.
const TICK: Duration = Duration::from_millis(33);

pub struct App {
    document: Document,
    saver: Saver,
    land: Land,
    painter: MapPainter,
    navigator: Navigator,
    pointer: Pointer,
    held_keys: HeldKeys,
    brush: Brush,
    route: Route,
    pictures: Pictures,
    /// What last went wrong, until it is clicked away.
    notice: Option<String>,
    title: String,
    panel_shown: bool,
    /// Whether a field or a menu had the keyboard when the last frame ended. By now egui has acted on `Esc`.
    keyboard_taken: bool,
    opened: Instant,
}

impl App {
    pub fn new(
        context: &eframe::CreationContext,
        map: Map,
        file: Option<WorldFile>,
        name: &str,
        route: Route,
    ) -> Result<Self> {
        theme::install(&context.egui_ctx);
        let gpu = context.wgpu_render_state.as_ref().context("the window has no wgpu device")?;
        Ok(Self {
            saver: Saver::new(name, file),
            land: Land::default(),
            painter: MapPainter::new(gpu)?,
            navigator: Navigator::new(&map),
            pointer: Pointer::default(),
            held_keys: HeldKeys::default(),
            brush: Brush::new(&map),
            route,
            pictures: Pictures::default(),
            notice: None,
            title: readout::title(name, false),
            panel_shown: true,
            keyboard_taken: false,
            opened: Instant::now(),
            document: Document::new(map),
        })
    }

    fn perform(&mut self, action: Action, ui: &Ui) {
        let Self { navigator, document, brush, .. } = self;
        // The stroke would otherwise run on to wherever the camera jumps.
        if !matches!(action, Action::Pan(_)) {
            self.pointer.lift_brush(document);
        }
        match action {
            Action::Pan(pixels) => navigator.drag(pixels.map(|along| -along)),
            Action::Zoom(factor) => navigator.zoom_about(navigator.middle(), factor),
            Action::Turn(radians) => navigator.turn(radians),
            Action::ActualSize => navigator.actual_size(),
            Action::Fit => navigator.fit(&document.map),
            Action::GoToStart => navigator.go_to_start(&document.map),
            Action::ToggleFilter => navigator.toggle_filter(),
            Action::TogglePanel => {
                self.panel_shown = !self.panel_shown;
                self.lay_out(ui, Anchor::TopLeft);
            }
            Action::Use(tool) => brush.tool = tool,
            Action::NextLayer => brush.next_layer(&document.map),
            Action::GrowBrush => brush.grow(),
            Action::ShrinkBrush => brush.shrink(),
            Action::Reorient(change) => brush.reorient(change),
            Action::Undo => document.undo(),
            Action::Redo => document.redo(),
            Action::File(request) => self.saver.request(request, document),
            Action::Escape if brush.tool != Tool::Pan => brush.tool = Tool::Pan,
            Action::Escape if self.route.is_shown() => self.route.clear(),
            Action::Escape | Action::Quit => ui.ctx().send_viewport_cmd(ViewportCommand::Close),
        }
    }

    /// The part of the window that the panel leaves.
    fn area(&self, ui: &Ui) -> Rect {
        let mut area = ui.max_rect();
        if self.panel_shown {
            area.max.x = (area.max.x - panel::WIDTH).max(area.min.x);
        }
        area
    }

    fn lay_out(&mut self, ui: &Ui, anchor: Anchor) {
        // Edges are rounded one by one, as egui does for the viewport of a paint callback.
        let pixels = self.area(ui) * ui.ctx().pixels_per_point();
        let size = pixels.max.round() - pixels.min.round();
        self.navigator.resize([size.x, size.y].map(|side| (side as u32).max(1)), anchor, &self.document.map);
    }

    fn with_pointer<T>(&mut self, ui: &Ui, work: impl FnOnce(&mut Pointer, &mut Surface) -> T) -> T {
        let area = self.area(ui);
        let Self { pointer, navigator, document, brush, route, .. } = self;
        work(pointer, &mut Surface { ui, area, navigator, document, brush, route })
    }

    /// Keys and the pointer take turns as they came, so that an undo follows the stroke before it.
    fn take_input(&mut self, ui: &Ui) -> Option<ScreenPoint> {
        // egui would otherwise walk the panel's widgets with Tab and the arrows.
        ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
        for event in ui.input(|input| input.events.clone()) {
            match keys::action(&event) {
                Some(action) if self.keyboard_taken && !action.interrupts_typing() => {}
                Some(action) => self.perform(action, ui),
                None => self.with_pointer(ui, |pointer, surface| pointer.handle(&event, surface)),
            }
            if self.saver.is_asking() {
                ui.ctx().request_repaint();
                return None;
            }
        }
        if let Some(pan) = ui.input(|input| self.held_keys.pan(input)).filter(|_| !self.keyboard_taken) {
            self.perform(pan, ui);
            // A held key sends too few events to move smoothly by.
            ui.ctx().request_repaint();
        }
        self.with_pointer(ui, |pointer, surface| pointer.finish(surface))
    }

    /// Brings the map up to date and draws it. Tells whether a later frame will show more.
    fn draw_map(&mut self, ui: &Ui) -> bool {
        let (area, camera) = (self.area(ui), *self.navigator.camera());
        let painting = self.document.paint();
        let refusal = self.document.take_refusal().map(|error| format!("The stroke was stopped: {error}"));
        let failure = self.land.follow(&mut self.document.map, &camera, self.route.interest());
        let searching = self.route.advance(&self.document.map);
        self.notice = refusal.or(failure).or(self.notice.take());

        if let Err(error) = self.painter.paint(ui, area, &self.document.map, &camera, self.opened.elapsed()) {
            theme::error_banner(ui.ctx(), area, &format!("The map cannot be drawn: {error}"));
        } else {
            self.notice.take_if(|notice| theme::error_banner(ui.ctx(), area, notice));
        }
        self.route.show(ui, area, &self.document.map, &camera, self.brush.tool == Tool::Path);
        painting || searching || self.land.is_loading() || self.painter.work().last_frame.pages_pending > 0
    }
}

impl eframe::App for App {
    /// Unlike `ui`, this also runs while the window is minimised, when it can still be told to close.
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        let closing = context.input(|input| input.viewport().close_requested());
        if closing {
            self.saver.ask_to_quit(&mut self.document);
        }
        self.notice = self.saver.advance(&mut self.document).or(self.notice.take());
        match (closing, self.saver.may_close(&self.document)) {
            (true, false) => {
                context.send_viewport_cmd(ViewportCommand::CancelClose);
                context.send_viewport_cmd(ViewportCommand::Minimized(false));
            }
            (false, true) => context.send_viewport_cmd(ViewportCommand::Close),
            _ => {}
        }
        if self.saver.is_saving() {
            context.request_repaint_after(TICK);
        }
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        let context = ui.ctx().clone();
        self.lay_out(ui, Anchor::Middle);
        let mut hovered = None;
        if self.saver.is_asking() {
            self.pointer.let_go(&mut self.document);
            self.held_keys = HeldKeys::default();
            self.saver.show_dialog(&context, &mut self.document);
        } else {
            hovered = self.take_input(ui);
        }
        let mut again = self.draw_map(ui);
        self.with_pointer(ui, |pointer, surface| pointer.show(surface));

        if self.panel_shown {
            let panel = Panel {
                saver: &self.saver,
                document: &mut self.document,
                navigator: &mut self.navigator,
                brush: &mut self.brush,
                pictures: &mut self.pictures,
                hovered,
                work: self.painter.work(),
                frame_seconds: frame.info().cpu_usage,
            };
            // The map is already prepared, so a change shows in the next frame.
            let (changed, clicked) = panel.show(ui);
            again |= changed || clicked.is_some();
            clicked.into_iter().for_each(|action| self.perform(action, ui));
        }
        self.keyboard_taken =
            !self.saver.is_asking() && (context.text_edit_focused() || Popup::is_any_open(&context));

        let title = readout::title(self.saver.name(), self.document.is_unsaved());
        if title != self.title {
            self.title = title.clone();
            context.send_viewport_cmd(ViewportCommand::Title(title));
        }
        if again {
            context.request_repaint();
        } else if self.document.map.is_animated() || self.saver.is_saving() {
            context.request_repaint_after(TICK);
        }
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::BACKDROP.to_normalized_gamma_f32()
    }
}
