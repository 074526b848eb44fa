//! The part of the panel that chooses the tool, the layer and what to paint.

use eframe::egui::{
    Align, Button, Color32, ComboBox, DragValue, Layout, Pos2, Rect, RichText, ScrollArea, Sense, Slider,
    Stroke, StrokeKind, TextureId, Ui, Vec2, pos2, vec2,
};
use tilewright::{Color, LayerKind, Map, Tile, Tileset};

use super::edit::brush::{Brush, Reorient, SIZES, Tool, paintable};
use super::thumbnails::Thumbnails;
use super::{labels, theme};
use crate::shared::internals;

const TOOLS: [(Tool, &str, &str); 5] = [
    (Tool::Pan, "Pan", "Drag the map (P)"),
    (Tool::Paint, "Brush", "Paint (B)"),
    (Tool::Erase, "Eraser", "Empty cells (X)"),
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
        theme::button_row(ui, TOOLS, |ui, size, (tool, name, hint)| {
            let button = Button::new(name).selected(self.brush.tool == tool);
            if ui.add_sized(size, button).on_hover_text(hint).clicked() {
                self.brush.tool = tool;
            }
        });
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
            (LayerKind::Numbers, _) => self.number(ui),
            (LayerKind::Colors, _) => self.color(ui),
            _ => drop(ui.colored_label(theme::DIM, "The map has nothing to paint this layer with.")),
        }
        if !layer.visible() {
            ui.colored_label(theme::WARNING, "This layer is hidden.");
        }
    }

    fn number(&mut self, ui: &mut Ui) {
        theme::named(ui, "Number", |ui| {
            if ui.add(DragValue::new(&mut self.brush.number)).changed() {
                self.brush.tool = Tool::Paint;
            }
        });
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
                let (rect, response) = ui.allocate_exact_size(Vec2::splat(SWATCH), Sense::CLICK);
                picture(ui, rect, self.thumbnails.swatch(ui.ctx(), self.map, terrain.into()));
                mark(ui, rect, self.brush.terrain == Some(terrain), response.hovered());
                if response.on_hover_text(name).clicked() {
                    self.brush.load(terrain.into());
                }
            }
        });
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
        let width = ui.available_width();
        let area =
            ScrollArea::both().id_salt(shown).max_height(SHEET_HEIGHT).min_scrolled_height(SHEET_HEIGHT);
        let clicked = area
            .show(ui, |ui| match tilesets[shown].image() {
                Some(_) => self.sheet(ui, width, shown, index),
                None => self.collection(ui, width, &tilesets[shown], index),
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
    fn collection(&mut self, ui: &mut Ui, width: f32, tileset: &Tileset, selected: u32) -> Option<u32> {
        let mut clicked = None;
        ui.set_max_width(width);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(4.0);
            for (index, tile) in tileset.tiles() {
                let (rect, response) = ui.allocate_exact_size(Vec2::splat(SWATCH), Sense::CLICK);
                if ui.is_rect_visible(rect) {
                    picture(ui, rect, self.thumbnails.swatch(ui.ctx(), self.map, tile.into()));
                    mark(ui, rect, index == selected, response.hovered());
                }
                clicked = response.clicked().then_some(index).or(clicked);
            }
        });
        clicked
    }

    /// Shows a tileset's image, and gives the index of the tile that was clicked.
    fn sheet(&mut self, ui: &mut Ui, width: f32, place: usize, selected: u32) -> Option<u32> {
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
        mark(ui, rect_of(selected), true, false);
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
