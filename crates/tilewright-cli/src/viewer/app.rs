//! The window's state, and the order of a frame's work.

use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context as _, Result};
use eframe::egui::{self, FocusDirection, Popup, Rect, Ui, ViewportCommand};
use tilewright::ScreenPoint;

use super::args::ViewArgs;
use super::camera_controller::{Anchor, CameraController};
use super::edit::brush::Tool;
use super::effects::Effects;
use super::keys::{self, Action, HeldKeys};
use super::levels::Levels;
use super::map_renderer::MapRenderer;
use super::notice::Notice;
use super::panel::{self, Panel};
use super::pointer::{Pointer, PointerContext};
use super::projection::Projection;
use super::reload::Reloader;
use super::save::Saver;
use super::streaming::Streaming;
use super::tools::Tools;
use super::{labels, theme};
use crate::shared::overlay::Overlay;

/// The longest wait between frames while tiles are animated or a save is under way.
const TICK: Duration = Duration::from_millis(33);

pub struct App {
    levels: Levels,
    saver: Saver,
    reloader: Reloader,
    streaming: Streaming,
    effects: Effects,
    map_renderer: MapRenderer,
    camera_controller: CameraController,
    pointer: Pointer,
    held_keys: HeldKeys,
    tools: Tools,
    notice: Option<Notice>,
    title: String,
    panel_shown: bool,
    /// Whether a field or menu had focus when the last frame ended. By this frame `Esc` may have taken it away.
    had_text_focus: bool,
    opened: Instant,
}

impl App {
    /// `since` is when the loading of `levels` from `args` began.
    pub fn new(
        context: &eframe::CreationContext,
        args: ViewArgs,
        (levels, saver): (Levels, Saver),
        since: SystemTime,
    ) -> Result<Self> {
        theme::install(&context.egui_ctx);
        let gpu = context.wgpu_render_state.as_ref().context("the window has no wgpu device")?;
        Ok(Self {
            tools: Tools::new(&levels, &args),
            effects: Effects::new(&args, &levels)?,
            reloader: Reloader::new(args, levels.files.clone(), since, &context.egui_ctx),
            streaming: Streaming::new(levels.map()),
            map_renderer: MapRenderer::new(gpu)?,
            camera_controller: CameraController::new(levels.extent()),
            pointer: Pointer::default(),
            held_keys: HeldKeys::default(),
            notice: None,
            title: labels::title(saver.name(), false),
            panel_shown: true,
            had_text_focus: false,
            opened: Instant::now(),
            levels,
            saver,
        })
    }

    fn perform(&mut self, action: Action, ui: &Ui) {
        let Self {
            camera_controller,
            levels,
            tools: Tools { brush, path_tool, inspector, overlays, .. },
            ..
        } = self;
        let (current, count) = (levels.current_index(), levels.all().len());
        let document = levels.document();
        // An action ends the stroke, which would otherwise run on to wherever the camera jumps.
        if !matches!(action, Action::Pan(_)) {
            self.pointer.end_stroke(document);
        }
        match action {
            Action::Pan(pixels) => camera_controller.drag(pixels.map(|along| -along)),
            Action::Zoom(steps) => camera_controller.step_zoom(camera_controller.middle(), steps),
            Action::Turn(radians) => camera_controller.turn(radians),
            Action::ActualSize => camera_controller.actual_size(),
            Action::Fit => camera_controller.fit(),
            Action::GoToStart => camera_controller.go_to_start(),
            Action::ToggleFilter => camera_controller.toggle_filter(),
            Action::ToggleNight => self.effects.toggle_night(),
            Action::TogglePanel => {
                self.panel_shown = !self.panel_shown;
                self.lay_out(ui, Anchor::TopLeft);
            }
            Action::ToggleOverlay(overlay) => overlays.toggle(overlay),
            Action::StepLevel(_) if count == 1 => {}
            Action::StepLevel(by) => self.show_level((current + count).wrapping_add_signed(by) % count),
            Action::ShowLevel(index) => self.show_level(index),
            Action::Use(tool) => brush.tool = tool,
            Action::NextLayer => brush.next_layer(&document.map),
            Action::GrowBrush => brush.grow(),
            Action::ShrinkBrush => brush.shrink(),
            Action::Reorient(change) => brush.reorient(change),
            Action::Undo => document.undo(),
            Action::Redo => document.redo(),
            Action::File(request) => {
                self.notice = None;
                self.saver.request(request, levels);
            }
            Action::Reload => match self.reloader.losses() {
                Some(losses) => self.saver.ask_to_reload(losses),
                None => self.reloader.reload(),
            },
            Action::Escape if brush.tool != Tool::Pan => brush.tool = Tool::Pan,
            Action::Escape if inspector.has_selection() => inspector.clear(),
            Action::Escape if path_tool.is_shown() => path_tool.clear(),
            Action::Escape | Action::Quit => ui.ctx().send_viewport_cmd(ViewportCommand::Close),
        }
        self.pointer.hides_preview |= matches!(action, Action::Undo | Action::Redo);
        self.tools.brush.keep_to(self.levels.map());
    }

    fn show_level(&mut self, index: usize) {
        self.tools.choose_level(&mut self.levels, index);
        self.levels.current().bounds.into_iter().for_each(|bounds| self.camera_controller.show(bounds));
    }

    fn apply_reload(&mut self, context: &egui::Context) {
        if let Some((newer, saver)) = self.reloader.advance(&self.levels, &mut self.saver, context) {
            self.saver.follow(saver);
            if let Some(shifted) = self.tools.replace_levels(&mut self.levels, newer) {
                self.notice = Some(Notice::news(format!("After the reload, {shifted}.")));
            }
            self.notice = self
                .effects
                .follow(&self.levels)
                .err()
                .map(|error| Notice::error(error.to_string()))
                .or(self.notice.take());
            (self.camera_controller.extent, self.streaming) =
                (self.levels.extent(), Streaming::new(self.levels.map()));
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
        self.camera_controller.resize([size.x, size.y].map(|side| (side as u32).max(1)), anchor);
    }

    fn with_pointer<T>(&mut self, ui: &Ui, body: impl FnOnce(&mut Pointer, &mut PointerContext) -> T) -> T {
        let area = self.area(ui);
        let Self { pointer, camera_controller, levels, tools, .. } = self;
        body(pointer, &mut PointerContext { ui, area, camera_controller, levels, tools })
    }

    /// Handles key and pointer events in their order of arrival, so that an undo follows the stroke before it.
    fn take_input(&mut self, ui: &Ui) -> Option<ScreenPoint> {
        // egui would otherwise walk the panel's widgets with Tab and the arrows.
        ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
        for event in ui.input(|input| input.events.clone()) {
            match keys::action(&event) {
                Some(action) if self.had_text_focus && !action.interrupts_typing() => {}
                Some(action) => self.perform(action, ui),
                None => self.with_pointer(ui, |pointer, context| pointer.handle(&event, context)),
            }
            if self.saver.is_asking() {
                ui.ctx().request_repaint();
                return None;
            }
        }
        if let Some(pan) = ui.input(|input| self.held_keys.pan(input)).filter(|_| !self.had_text_focus) {
            self.perform(pan, ui);
            // A held key sends too few events to move smoothly by.
            ui.ctx().request_repaint();
        }
        self.with_pointer(ui, |pointer, context| pointer.finish(context))
    }

    /// Brings the map up to date and draws it. Tells whether a later frame will show more.
    fn draw_map(&mut self, ui: &Ui, hovered: Option<ScreenPoint>) -> bool {
        let projection = Projection::new(ui, self.area(ui), self.camera_controller.camera());
        let preview = self.with_pointer(ui, |pointer, context| pointer.preview(context));
        let (document, Tools { brush, path_tool, inspector, overlays, .. }) =
            (self.levels.document(), &mut self.tools);
        let error = document.take_error().map(|error| format!("The stroke was stopped: {error}"));
        let failure = self.streaming.update(&mut document.map, &projection.camera, path_tool.interest());
        document.preview(preview);
        let searching = path_tool.advance(self.levels.current());
        self.notice = error.or(failure).map(Notice::error).or(self.notice.take());
        let time = self.opened.elapsed();
        self.effects.lantern =
            hovered.map_or(projection.camera.center(), |at| projection.camera.screen_to_map(at));
        let painted = self.map_renderer.paint(
            ui,
            &projection,
            (&self.levels, &self.effects),
            self.streaming.creatures(&projection.camera, time),
            time,
        );
        let painted_layer = brush.layer.filter(|_| !matches!(brush.tool, Tool::Pan | Tool::Path));
        overlays.show(ui, &projection, &self.levels, painted_layer);
        let selects_objects = brush.tool == Tool::Pan && overlays.is_on(Overlay::Objects);
        inspector.show(ui, &projection, &self.levels, hovered.filter(|_| selects_objects));
        path_tool.show(ui, &projection, self.levels.map(), brush.tool == Tool::Path);
        self.show_banner(ui, painted.err());
        searching || self.streaming.is_loading() || self.map_renderer.stats().last_frame.pages_pending > 0
    }

    /// Shows only the most urgent message, since there is room for one banner.
    fn show_banner(&mut self, ui: &Ui, undrawable: Option<tilewright::Error>) {
        let area = self.area(ui);
        let banner = |color, message: &str| theme::banner(ui.ctx(), area, color, message);
        if let Some(error) = undrawable {
            banner(theme::ERROR, &format!("The map cannot be drawn: {error}"));
        } else if let Some(error) = self.reloader.failure() {
            banner(
                theme::ERROR,
                &format!("The files cannot be loaded, so this is the last good map.\n{error}"),
            );
        } else if let Some(losses) = self.reloader.losses().map(labels::list) {
            let choices = "Change the files back, undo these edits, or press Ctrl+R to reload without them.";
            banner(
                theme::SELECTED,
                &format!("The files have changed, but are not shown yet. With them:\n{losses}\n{choices}"),
            );
        } else {
            self.notice.take_if(|notice| banner(notice.color, &notice.text));
        }
    }
}

impl eframe::App for App {
    /// Unlike `ui`, this also runs while the window is minimised, when it can still be told to close.
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        let closing = context.input(|input| input.viewport().close_requested());
        if closing {
            self.saver.ask_to_quit(&mut self.levels);
        }
        self.notice = self.saver.advance(&mut self.levels).or(self.notice.take());
        match (closing, self.saver.may_close(&self.levels)) {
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
            self.pointer.release_all(self.levels.document());
            self.held_keys = HeldKeys::default();
            self.saver.show_dialog(&context, &mut self.levels);
            self.tools.brush.keep_to(self.levels.map());
        } else {
            hovered = self.take_input(ui);
        }
        // A reload waits for the stroke to end, so that comes first.
        let mut again = self.levels.document().paint();
        self.apply_reload(&context);
        again |= self.draw_map(ui, hovered);
        self.with_pointer(ui, |pointer, context| pointer.show(context));

        if self.panel_shown {
            let panel = Panel {
                saver: &self.saver,
                levels: &mut self.levels,
                camera_controller: &mut self.camera_controller,
                tools: &mut self.tools,
                hovered,
                stats: self.map_renderer.stats(),
                frame_seconds: frame.info().cpu_usage,
            };
            // The map is already prepared, so a change shows in the next frame.
            let (changed, clicked) = panel.show(ui);
            again |= changed || clicked.is_some();
            clicked.into_iter().for_each(|action| self.perform(action, ui));
        }
        self.had_text_focus =
            !self.saver.is_asking() && (context.text_edit_focused() || Popup::is_any_open(&context));

        let title = labels::title(self.saver.name(), self.levels.is_unsaved());
        if title != self.title {
            self.title = title.clone();
            context.send_viewport_cmd(ViewportCommand::Title(title));
        }
        if again {
            context.request_repaint();
        } else if self.map_renderer.stats().is_animated || self.saver.is_saving() {
            context.request_repaint_after(TICK);
        }
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::BACKDROP.to_normalized_gamma_f32()
    }
}
