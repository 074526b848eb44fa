//! The part of the panel that chooses the tool, the layer and what to paint.

use eframe::egui::{
    Align, Button, Color32, ComboBox, DragValue, Layout, Pos2, Rect, Response, RichText, ScrollArea, Sense,
    Slider, Stroke, StrokeKind, TextureId, Ui, Vec2, pos2, vec2,
};
use tilewright::{Color, Layer, LayerKind, Map, Tile, Tileset, Value, WangKind};

use super::edit::brush::{Brush, Reorient, SIZES, Tool, paintable};
use super::thumbnails::{TERRAIN_SWATCH, Thumbnails};
use super::{labels, theme};
use crate::shared::internals;
use crate::shared::overlay::number_color;

const PAINTING_TOOLS: [(Tool, &str, &str); 4] = [
    (Tool::Paint, "Brush", "Paint (B). Shift erases."),
    (Tool::Rectangle, "Rect", "Drag a rectangle (U). Shift erases."),
    (Tool::Fill, "Fill", "Fill the like cells that touch (K). Shift erases."),
    (Tool::Erase, "Eraser", "Empty cells (X)"),
];
const OTHER_TOOLS: [(Tool, &str, &str); 3] = [
    (Tool::Pan, "Pan", "Drag the map (P)"),
    (Tool::Pick, "Pick", "Take up what is on the map (I, or Ctrl+click)"),
    (Tool::Path, "Path", "Find a path between two clicks (G)"),
];
const REORIENTS: [(Reorient, &str, &str); 3] = [
    (Reorient::QuarterTurn, "Turn", "A quarter turn clockwise (R)"),
    (Reorient::UpsideDown, "Flip V", "Swap top and bottom (V)"),
    (Reorient::Mirror, "Flip H", "Swap left and right (H)"),
];
// These sizes are in UI points.
const SWATCH: f32 = 32.0;
const CHOOSER_WIDTH: f32 = 170.0;
const SHEET_HEIGHT: f32 = 180.0;
/// A sheet is scaled to the panel's width as far as that leaves its tiles within these sizes.
const SHEET_TILE: [f32; 2] = [14.0, 32.0];

pub struct Palette<'a> {
    pub map: &'a Map,
    pub brush: &'a mut Brush,
    pub thumbnails: &'a mut Thumbnails,
}

impl Palette<'_> {
    pub fn show(mut self, ui: &mut Ui) {
        let Some(mut id) = self.brush.layer else {
            ui.colored_label(theme::DIM, "The map has no layers of cells.");
            return;
        };
        ui.spacing_mut().item_spacing.y = 5.0;
        let mut tool_button = |ui: &mut Ui, size, (tool, name, hint): (Tool, &str, &str)| {
            let button = Button::new(name).selected(self.brush.tool == tool);
            if ui.add_sized(size, button).on_hover_text(hint).clicked() {
                self.brush.tool = tool;
            }
        };
        theme::button_row(ui, PAINTING_TOOLS, &mut tool_button);
        theme::button_row(ui, OTHER_TOOLS, &mut tool_button);
        let layers = paintable(self.map).rev().map(|layer| (layer.id(), labels::layer(self.map, layer)));
        drop_down(ui, "Layer", &mut id, layers);
        self.brush.layer = Some(id);
        theme::named(ui, "Size", |ui| {
            let sizes = SIZES[0]..=SIZES[SIZES.len() - 1];
            ui.add_sized([40.0, 18.0], DragValue::new(&mut self.brush.size).range(sizes.clone()));
            ui.spacing_mut().slider_width = CHOOSER_WIDTH - 48.0;
            ui.add(Slider::new(&mut self.brush.size, sizes).logarithmic(true).show_value(false));
        });
        let layer = self.map.layer(id);
        match (layer.kind(), self.brush.tile) {
            (LayerKind::Terrain, _) => self.terrains(ui),
            (LayerKind::Tiles, Some(tile)) => self.tiles(ui, tile),
            (LayerKind::Numbers, _) => self.number(ui, layer),
            (LayerKind::Colors, _) => self.color(ui),
            _ => drop(ui.colored_label(theme::DIM, "The map has nothing to paint this layer with.")),
        }
        if !layer.visible() {
            ui.colored_label(theme::WARNING, "This layer is hidden.");
        }
    }

    fn number(&mut self, ui: &mut Ui, layer: &Layer) {
        theme::named(ui, "Number", |ui| {
            if ui.add(DragValue::new(&mut self.brush.number)).changed() {
                self.brush.load(self.brush.number.into());
            }
            number_swatch(ui, self.brush.number);
        });
        // LDtk's names for its numbers are the layer's properties.
        let named = layer.metadata().properties().iter();
        for (name, number) in named.filter_map(|(name, it)| Some((name, u32::try_from(it.as_int()?).ok()?))) {
            ui.horizontal(|ui| {
                number_swatch(ui, number);
                let button = Button::selectable(self.brush.number == number, format!("{number}  {name}"));
                if ui.add(button.truncate()).clicked() {
                    self.brush.load(number.into());
                }
            });
        }
    }

    fn color(&mut self, ui: &mut Ui) {
        let Color { r, g, b, a } = self.brush.color;
        let mut channels = [r, g, b, a];
        theme::named(ui, "Colour", |ui| {
            if ui.color_edit_button_srgba_unmultiplied(&mut channels).changed() {
                let [r, g, b, a] = channels;
                self.brush.load(Color { r, g, b, a }.into());
            }
        });
    }

    fn terrains(&mut self, ui: &mut Ui) {
        let name = self.brush.terrain.map(|terrain| labels::value(self.map, terrain.into()));
        theme::value_row(ui, "Terrain", name.as_deref().unwrap_or("the map has none"));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(4.0);
            for (terrain, name) in self.map.terrains() {
                let is_chosen = self.brush.terrain == Some(terrain);
                if self.swatch(ui, TERRAIN_SWATCH, terrain.into(), is_chosen).on_hover_text(name).clicked() {
                    self.brush.load(terrain.into());
                }
            }
        });
    }

    fn swatch(&mut self, ui: &mut Ui, side: f32, value: Value, is_chosen: bool) -> Response {
        let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::CLICK);
        if ui.is_rect_visible(rect) {
            picture(ui, rect, self.thumbnails.swatch(ui.ctx(), self.map, value));
            mark(ui, rect, is_chosen, response.hovered());
        }
        response
    }

    /// The colours of a tileset's Wang sets, which Tiled calls its terrains.
    fn wang_colors(&mut self, ui: &mut Ui, tileset: &Tileset) {
        let colors = Vec::from_iter(tileset.wang_colors().filter_map(|color| Some((color.tile()?, color))));
        if colors.is_empty() {
            return;
        }
        theme::value_row(ui, "Wang colour", self.brush.wang.as_ref().map_or("none", |color| color.name()));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(4.0);
            for (tile, color) in colors {
                let swatch = self.swatch(ui, SWATCH, tile.into(), self.brush.wang.as_ref() == Some(&color));
                if swatch.on_hover_text(format!("{}, of {}", color.name(), color.wang_set_name())).clicked() {
                    self.brush.load_wang(color);
                }
            }
        });
        if self.brush.wang.as_ref().is_some_and(|color| color.kind() == WangKind::Edge) {
            ui.colored_label(theme::DIM, "Drag a brush of size 1 from cell to cell.");
        }
    }

    fn tiles(&mut self, ui: &mut Ui, tile: Tile) {
        let Some((shown, index)) = internals::tile_place(self.map, tile) else { return };
        let (tilesets, mut chosen) = (self.map.tilesets(), shown);
        drop_down(
            ui,
            "Tileset",
            &mut chosen,
            tilesets.iter().map(|tileset| tileset.name().to_owned()).enumerate(),
        );
        self.wang_colors(ui, &tilesets[shown]);
        let (width, selected) = (ui.available_width(), self.brush.wang.is_none().then_some(index));
        let room = width - ui.spacing().scroll.allocated_width();
        let area =
            ScrollArea::both().id_salt(shown).max_height(SHEET_HEIGHT).min_scrolled_height(SHEET_HEIGHT);
        let clicked = area
            .show(ui, |ui| match tilesets[shown].image() {
                Some(_) => self.sheet(ui, room, shown, selected),
                None => self.collection(ui, room, &tilesets[shown], selected),
            })
            .inner;
        let wanted =
            if chosen == shown { clicked } else { tilesets[chosen].tiles().next().map(|(first, _)| first) };
        if let Some(new) = wanted.and_then(|index| tilesets[chosen].tile(index)) {
            self.brush.load(new.with_flip(tile.flip()).into());
        }
        ui.allocate_ui_with_layout(vec2(width, SWATCH), Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for (change, name, hint) in REORIENTS {
                if ui.button(name).on_hover_text(hint).clicked() {
                    self.brush.reorient(change);
                }
            }
            theme::line_start(ui, |ui| {
                let (rect, _) = ui.allocate_exact_size(Vec2::splat(SWATCH), Sense::hover());
                picture(ui, rect, self.thumbnails.swatch(ui.ctx(), self.map, tile.into()));
                ui.label(RichText::new(format!(" #{index}")).color(theme::DIM));
            });
        });
    }

    /// Shows a swatch for each image, and gives the index of the one that was clicked.
    fn collection(
        &mut self,
        ui: &mut Ui,
        width: f32,
        tileset: &Tileset,
        selected: Option<u32>,
    ) -> Option<u32> {
        let mut clicked = None;
        ui.set_max_width(width);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(4.0);
            for (index, tile) in tileset.tiles() {
                let response = self.swatch(ui, SWATCH, tile.into(), Some(index) == selected);
                clicked = response.clicked().then_some(index).or(clicked);
            }
        });
        clicked
    }

    /// Shows a tileset's image, and gives the index of the tile that was clicked.
    fn sheet(&mut self, ui: &mut Ui, width: f32, place: usize, selected: Option<u32>) -> Option<u32> {
        let (tileset, recipe) =
            (&self.map.tilesets()[place], internals::tileset_recipes(self.map).nth(place)?);
        let [image, cell] = [tileset.image()?.size(), recipe.tile_size.unwrap_or(self.map.cell_size())]
            .map(|[x, y]| vec2(x as f32, y as f32));
        let [least, most] = SHEET_TILE.map(|side| side / cell.max_elem());
        let scale = (width / image.x).clamp(least, most);
        let (rect, response) = ui.allocate_exact_size(image * scale, Sense::CLICK);
        picture(ui, rect, self.thumbnails.sheet(ui.ctx(), tileset.image()?, place));

        let first = rect.min + Vec2::splat(recipe.margin as f32 * scale);
        let (pitch, columns) = ((cell + Vec2::splat(recipe.spacing as f32)) * scale, tileset.columns()?);
        let rect_of = |index: u32| {
            let at = vec2((index % columns) as f32, (index / columns) as f32);
            Rect::from_min_size(first + at * pitch, cell * scale)
        };
        let index_at = |pointer: Pos2| {
            let at = (pointer - first) / pitch;
            let index = at.y as u32 * columns + at.x as u32;
            ((at.x as u32) < columns && index < tileset.tile_count()).then_some(index)
        };
        if let Some(hovered) = response.hover_pos().and_then(index_at) {
            mark(ui, rect_of(hovered), false, true);
        }
        selected.into_iter().for_each(|index| mark(ui, rect_of(index), true, false));
        response.interact_pointer_pos().filter(|_| response.clicked()).and_then(index_at)
    }
}

pub fn drop_down<T: Copy + PartialEq>(
    ui: &mut Ui,
    name: &str,
    chosen: &mut T,
    choices: impl Iterator<Item = (T, String)> + Clone,
) {
    let shown =
        choices.clone().find(|(choice, _)| choice == chosen).map(|(_, name)| name).unwrap_or_default();
    theme::named(ui, name, |ui| {
        // The box would otherwise grow with a long name.
        ui.allocate_ui(vec2(CHOOSER_WIDTH, 18.0), |ui| {
            ComboBox::from_id_salt(name).width(CHOOSER_WIDTH).truncate().selected_text(shown).show_ui(
                ui,
                |ui| {
                    for (choice, name) in choices {
                        ui.selectable_value(chosen, choice, name);
                    }
                },
            );
        });
    });
}

/// The colour that a number has in the overlay.
fn number_swatch(ui: &mut Ui, number: u32) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(14.0), Sense::hover());
    ui.painter().rect_filled(
        rect,
        2.0,
        if number == 0 { theme::CONTROL } else { theme::color(number_color(number)) },
    );
}

fn picture(ui: &Ui, rect: Rect, texture: TextureId) {
    ui.painter().rect_filled(rect, 0.0, theme::CONTROL);
    ui.painter().image(texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
}

fn mark(ui: &Ui, rect: Rect, selected: bool, hovered: bool) {
    let frame = |width: f32, color| {
        ui.painter().rect_stroke(rect, 0.0, Stroke::new(width, color), StrokeKind::Inside)
    };
    if selected {
        // The dark line sets the white one off from pale art.
        frame(3.0, theme::BACKDROP);
        frame(2.0, Color32::WHITE);
    } else if hovered {
        frame(1.0, theme::BRIGHT);
    }
}
