//! The window's colours, and the pieces that the panel is made of.

use eframe::egui::style::ScrollStyle;
use eframe::egui::{
    Align, Align2, Area, CollapsingHeader, Color32, Context, Frame, Id, Label, Layout, Rect, RichText, Sense,
    TextWrapMode, Theme, Ui, Vec2, WidgetText, vec2,
};
use tilewright::Color;

/// The colour behind a map whose background is transparent.
pub const BACKDROP: Color32 = Color32::from_rgb(16, 18, 22);
pub const PANEL: Color32 = Color32::from_rgb(27, 30, 37);
pub const BRIGHT: Color32 = Color32::from_rgb(228, 232, 240);
pub const DIM: Color32 = Color32::from_rgb(146, 155, 172);
pub const WARNING: Color32 = Color32::from_rgb(255, 184, 92);
pub const ACCENT: Color32 = Color32::from_rgb(126, 190, 240);
pub const SELECTED: Color32 = Color32::from_rgb(52, 104, 150);
pub const CONTROL: Color32 = Color32::from_rgb(52, 58, 71);
pub const ERROR: Color32 = Color32::from_rgb(128, 32, 38);
const ROW_HEIGHT: f32 = 16.0;

pub fn color(Color { r, g, b, a }: Color) -> Color32 {
    Color32::from_rgba_unmultiplied(r, g, b, a)
}

pub fn install(context: &Context) {
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(8.0, 3.0);
        style.spacing.slider_width = 76.0;
        style.spacing.slider_rail_height = 4.0;
        // A floating bar would lie over the values at the right edge.
        style.spacing.scroll = ScrollStyle::solid();
        let visuals = &mut style.visuals;
        visuals.slider_trailing_fill = true;
        visuals.indent_has_left_vline = false;
        visuals.selection.bg_fill = SELECTED;
        visuals.selection.stroke.color = BRIGHT;
        visuals.widgets.noninteractive.fg_stroke.color = BRIGHT;
        visuals.widgets.noninteractive.bg_stroke.color = CONTROL;
        visuals.widgets.inactive.fg_stroke.color = BRIGHT;
        visuals.widgets.inactive.bg_fill = CONTROL;
        visuals.widgets.inactive.weak_bg_fill = CONTROL;
        visuals.window_fill = PANEL;
        // Each blink would draw the map again.
        visuals.text_cursor.blink = false;
    });
}

/// A titled part of the panel that folds away.
pub fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    foldable(ui, title, true, contents);
}

/// A [`section`] that starts folded.
pub fn folded_section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    foldable(ui, title, false, contents);
}

fn foldable(ui: &mut Ui, title: &str, starts_open: bool, contents: impl FnOnce(&mut Ui)) {
    ui.separator();
    let title = RichText::new(title.to_uppercase()).size(11.0).extra_letter_spacing(1.0).color(ACCENT);
    CollapsingHeader::new(title).default_open(starts_open).show_unindented(ui, contents);
    ui.add_space(2.0);
}

/// A line that is filled from the right edge, so that what comes last takes the room that is left.
pub fn line(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), contents);
}

/// Ends a [`line`] with what belongs at its left edge, cut short if it is too long.
pub fn line_start(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
        contents(ui);
    });
}

/// A line that `items` share equally. `button` is given the size of each.
pub fn button_row<T, const N: usize>(ui: &mut Ui, items: [T; N], mut button: impl FnMut(&mut Ui, Vec2, T)) {
    const GAP: f32 = 4.0;
    let size = vec2(((ui.available_width() + GAP) / N as f32 - GAP).floor(), 22.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        // A button that outgrew its share would widen the panel.
        ui.spacing_mut().button_padding.x = 0.0;
        items.into_iter().for_each(|item| button(ui, size, item));
    });
}

/// A line with a name at the left and controls at the right.
pub fn named(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    line(ui, |ui| {
        contents(ui);
        line_start(ui, |ui| {
            ui.colored_label(DIM, name);
        });
    });
}

/// A line with a name at the left and its value at the right.
pub fn value_row(ui: &mut Ui, name: &str, value: impl Into<WidgetText>) {
    named(ui, name, |ui| {
        // A long value leaves the name some room.
        let size = vec2(ui.available_width() * 0.72, ROW_HEIGHT);
        ui.allocate_ui(size, |ui| ui.add(Label::new(value).truncate()));
    });
}

/// As [`value_row`], but a value that would be cut short goes under its name, on as many lines as it needs.
pub fn long_value_row(ui: &mut Ui, name: &str, value: &str) {
    const FITTING_CHARACTERS: usize = 24;
    if value.chars().count() <= FITTING_CHARACTERS && !value.contains('\n') {
        return value_row(ui, name, value);
    }
    ui.colored_label(DIM, name);
    ui.indent(name, |ui| ui.add(Label::new(value).wrap()));
}

/// Shows `message` at the top of `area`, and tells whether it was clicked.
pub fn banner(context: &Context, area: Rect, color: Color32, message: &str) -> bool {
    let place = area.center_top() + vec2(0.0, 24.0);
    let banner =
        Area::new(Id::unique("banner")).pivot(Align2::CENTER_TOP).fixed_pos(place).sense(Sense::CLICK);
    let shown = banner.show(context, |ui| {
        Frame::new().fill(color).corner_radius(6).inner_margin(12).show(ui, |ui| {
            ui.set_max_width((area.width() - 72.0).clamp(120.0, 560.0));
            ui.colored_label(Color32::WHITE, message);
        });
    });
    shown.response.clicked()
}
