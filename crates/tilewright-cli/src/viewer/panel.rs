//! The side panel.

use std::path::Path;

use eframe::egui::{self, Button, Frame, Label, Margin, RichText, ScrollArea, Ui};
use tilewright::{Filter, ScreenPoint};

use super::camera_controller::CameraController;
use super::edit::brush::paintable;
use super::keys::Action;
use super::layer_list::LayerList;
use super::levels::Levels;
use super::map_renderer::RenderStats;
use super::palette::{Palette, drop_down};
use super::save::{Request, Saver};
use super::theme::{self, folded_section, section, value_row};
use super::tools::Tools;
use super::{inspector, keys, labels};

/// The panel's width, in UI points.
pub const WIDTH: f32 = 280.0;
const NOTHING: &str = "–";

/// What the panel shows and changes in one frame.
pub struct Panel<'a> {
    pub saver: &'a Saver,
    pub levels: &'a mut Levels,
    pub tools: &'a mut Tools,
    pub camera_controller: &'a mut CameraController,
    pub hovered: Option<ScreenPoint>,
    pub stats: &'a RenderStats,
    pub frame_seconds: Option<f32>,
}

impl Panel<'_> {
    /// Tells whether the user changed the picture, and what a button asks for.
    pub fn show(mut self, ui: &mut Ui) -> (bool, Option<Action>) {
        let (mut changed, mut clicked) = (false, None);
        let frame = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(14, 10));
        egui::Panel::right("panel").resizable(false).exact_size(WIDTH).frame(frame).show(ui, |ui| {
            self.title(ui);
            clicked = self.buttons(ui);
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                self.warnings(ui);
                if self.levels.all().len() > 1 {
                    section(ui, "Levels", |ui| clicked = self.level(ui).or(clicked));
                }
                section(ui, "Layers", |ui| {
                    let (document, brush) = (self.levels.document(), &mut self.tools.brush);
                    changed |=
                        LayerList { document, brush, adds_only_tiles: self.saver.saves_to_tiled() }.show(ui);
                });
                section(ui, "Paint", |ui| {
                    let Tools { brush, thumbnails, .. } = self.tools;
                    Palette { map: self.levels.map(), brush, thumbnails }.show(ui)
                });
                let metadata = self.levels.map().metadata();
                if !(metadata.class().is_empty() && metadata.properties().is_empty()) {
                    section(ui, "Properties", |ui| inspector::describe(ui, metadata));
                }
                section(ui, "Overlays", |ui| changed |= self.tools.overlays.switches(ui));
                section(ui, "Under the pointer", |ui| self.under_pointer(ui));
                section(ui, "View", |ui| changed |= self.view(ui));
                folded_section(ui, "Renderer", |ui| self.renderer(ui));
                section(ui, "Keys", |ui| {
                    keys::HELP.iter().for_each(|&(keys, does)| value_row(ui, does, keys))
                });
            });
        });
        (changed, clicked)
    }

    fn title(&self, ui: &mut Ui) {
        let name = self.saver.name();
        let file = Path::new(name).file_name().and_then(|name| name.to_str()).unwrap_or(name);
        theme::line(ui, |ui| {
            if self.saver.is_saving() {
                ui.colored_label(theme::DIM, "Saving…");
            } else if self.levels.is_unsaved() {
                ui.colored_label(theme::WARNING, "Unsaved");
            }
            theme::line_start(ui, |ui| drop(ui.label(RichText::new(file).heading().color(theme::BRIGHT))));
        });
        ui.add(Label::new(RichText::new(labels::size(self.levels.map())).color(theme::DIM)).truncate());
        ui.add_space(4.0);
    }

    fn buttons(&self, ui: &mut Ui) -> Option<Action> {
        let buttons = [
            ("Undo", Action::Undo, self.levels.current().document.can_undo()),
            ("Redo", Action::Redo, self.levels.current().document.can_redo()),
            ("Save", Action::File(Request::Save), true),
            ("Save as", Action::File(Request::SaveAs), true),
        ];
        let mut clicked = None;
        theme::button_row(ui, buttons, |ui, size, (name, action, enabled)| {
            if ui.add_enabled_ui(enabled, |ui| ui.add_sized(size, Button::new(name))).inner.clicked() {
                clicked = Some(action);
            }
        });
        ui.add_space(2.0);
        clicked
    }

    fn warnings(&self, ui: &mut Ui) {
        const MAX_HEIGHT: f32 = 140.0;
        const BLENDING: &str =
            "A layer's blend mode is drawn as normal in this window; `render` draws it exactly.";
        let blending = self.stats.last_frame.blend_ignored.then_some(BLENDING);
        let warnings: Vec<&str> = self.levels.warnings.iter().map(String::as_str).chain(blending).collect();
        if !warnings.is_empty() {
            section(ui, "Warnings", |ui| {
                ScrollArea::vertical().max_height(MAX_HEIGHT).show(ui, |ui| {
                    warnings.into_iter().for_each(|warning| drop(ui.colored_label(theme::WARNING, warning)));
                });
            });
        }
    }

    fn level(&self, ui: &mut Ui) -> Option<Action> {
        let mut chosen = self.levels.current_index();
        let names = self
            .levels
            .all()
            .iter()
            .map(|level| format!("{}{}", if level.document.is_unsaved() { "*" } else { "" }, level.name));
        drop_down(
            ui,
            &format!("{} of {}", chosen + 1, self.levels.all().len()),
            &mut chosen,
            names.enumerate(),
        );
        (chosen != self.levels.current_index()).then_some(Action::ShowLevel(chosen))
    }

    /// Every line is always there, so that the panel holds still as the pointer moves.
    fn under_pointer(&self, ui: &mut Ui) {
        let (levels, camera) = (&*self.levels, self.camera_controller.camera());
        let index =
            self.hovered.map_or(levels.current_index(), |at| levels.index_at(camera.screen_to_map(at)));
        let map = levels.all()[index].map();
        if levels.all().len() > 1 {
            value_row(ui, "Level", &levels.all()[index].name);
        }
        let cell = self.hovered.and_then(|at| map.cell_at(camera.screen_to_map(at)));
        value_row(ui, "Cell", cell.map_or(NOTHING.to_owned(), |cell| format!("{}, {}", cell.x, cell.y)));
        for layer in paintable(map).rev() {
            // An offset or parallax puts another of this layer's cells under the pointer.
            let cell = self.hovered.and_then(|at| camera.screen_to_cell(at, map, layer.id()));
            let content = cell.map(|cell| labels::value(map, layer.get(cell)));
            value_row(ui, &labels::layer(map, layer), content.as_deref().unwrap_or(NOTHING));
        }
    }

    fn view(&mut self, ui: &mut Ui) -> bool {
        let camera = *self.camera_controller.camera();
        value_row(ui, "Zoom", labels::zoom(camera.zoom()));
        value_row(ui, "Rotation", format!("{:.0}°", camera.rotation().to_degrees()));
        let mut filter = camera.filter();
        theme::named(ui, "Filter", |ui| {
            ui.selectable_value(&mut filter, Filter::Smooth, "Smooth");
            ui.selectable_value(&mut filter, Filter::Nearest, "Nearest");
        });
        self.camera_controller.set_filter(filter);
        filter != camera.filter()
    }

    fn renderer(&self, ui: &mut Ui) {
        let RenderStats { adapter, last_frame: stats, pages_ever_uploaded, .. } = self.stats;
        let time = self.frame_seconds.map(|seconds| format!("{:.1} ms", seconds * 1000.0));
        value_row(ui, "Frame time (CPU)", time.as_deref().unwrap_or(NOTHING));
        value_row(ui, "Draw calls", stats.draw_calls.to_string());
        value_row(ui, "Pages drawn", stats.pages_drawn.to_string());
        value_row(ui, "Pages resident", stats.pages_resident.to_string());
        value_row(ui, "Pages uploaded", format!("{} ({pages_ever_uploaded} in all)", stats.pages_uploaded));
        value_row(ui, "Pages pending", stats.pages_pending.to_string());
        let color = if stats.pages_missing == 0 { theme::BRIGHT } else { theme::WARNING };
        value_row(ui, "Pages missing", RichText::new(stats.pages_missing.to_string()).color(color));
        value_row(ui, "GPU memory", format!("{:.1} MB", stats.gpu_bytes as f64 / 1e6));
        value_row(ui, "Adapter", adapter);
    }
}
