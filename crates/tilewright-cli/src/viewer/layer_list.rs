//! The part of the panel that lists the layers, chooses the one to paint on, and adds one.

use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{Button, Checkbox, Label, PopupCloseBehavior, RichText, Slider, TextEdit, Ui};
use tilewright::{Layer, LayerId, LayerKind};

use super::edit::Document;
use super::edit::brush::{Brush, painted_through};
use super::theme;

/// The kinds of layer that can be added. The word is also the name of one that is given none.
const KINDS: [(LayerKind, &str); 4] = [
    (LayerKind::Terrain, "Terrain"),
    (LayerKind::Tiles, "Tiles"),
    (LayerKind::Numbers, "Numbers"),
    (LayerKind::Colors, "Colours"),
];

pub struct LayerList<'a> {
    pub document: &'a mut Document,
    pub brush: &'a mut Brush,
    /// Whether the map's file can hold no other new layer.
    pub adds_only_tiles: bool,
}

impl LayerList<'_> {
    /// The top layer comes first, as in a paint program. Tells whether the picture has changed.
    pub fn show(mut self, ui: &mut Ui) -> bool {
        let ids = Vec::from_iter(self.document.map.layers().iter().rev().map(Layer::id));
        let changed = ids.into_iter().fold(false, |changed, id| changed | self.row(ui, id));
        ui.add_space(2.0);
        changed | self.add_menu(ui)
    }

    fn row(&mut self, ui: &mut Ui, id: LayerId) -> bool {
        let layer = self.document.map.layer(id);
        let (mut visible, mut opacity) = (layer.visible(), layer.opacity());
        let (is_drawn, mut changed) = (layer.kind() != LayerKind::Numbers, false);
        theme::line(ui, |ui| {
            if is_drawn {
                let percent = RichText::new(format!("{:.0}%", opacity * 100.0)).color(theme::DIM);
                ui.add_sized([34.0, 18.0], Label::new(percent));
                let slider = Slider::new(&mut opacity, 0.0..=1.0).show_value(false);
                changed |= ui.add_enabled(visible, slider).on_hover_text("Opacity").changed();
            } else {
                ui.colored_label(theme::DIM, "numbers");
            }
            theme::line_start(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                changed |= ui.add(Checkbox::without_text(&mut visible)).changed();
                if ui.add(Button::selectable(self.brush.layer == Some(id), layer.name())).clicked() {
                    self.brush.layer = painted_through(layer).or(self.brush.layer);
                    changed = true;
                }
            });
        });
        if changed {
            self.document.map.layer_mut(id).set_visible(visible).set_opacity(opacity);
        }
        changed
    }

    fn add_menu(&mut self, ui: &mut Ui) -> bool {
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let (name_id, mut added) = (ui.scope_id().with("name"), false);
        MenuButton::new("Add a layer…").config(config).ui(ui, |ui| {
            let mut name: String = ui.data_mut(|data| data.remove_temp(name_id)).unwrap_or_default();
            ui.add(TextEdit::singleline(&mut name).hint_text("Name").desired_width(160.0)).request_focus();
            for (kind, word) in KINDS {
                let is_offered = match kind {
                    LayerKind::Tiles => self.brush.tile.is_some(),
                    _ if self.adds_only_tiles => false,
                    LayerKind::Terrain => self.brush.terrain.is_some(),
                    _ => true,
                };
                if is_offered && ui.button(word).clicked() {
                    let name = if name.trim().is_empty() { &word.to_lowercase() } else { name.trim() };
                    self.brush.layer = Some(self.document.add_layer(name, kind, self.brush.layer));
                    added = true;
                    return ui.close();
                }
            }
            ui.data_mut(|data| data.insert_temp(name_id, name));
        });
        added
    }
}
