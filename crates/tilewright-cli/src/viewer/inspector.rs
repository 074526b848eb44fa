//! What a map holds for the game: a card for the object or tile that was clicked.

use eframe::egui::{Area, Color32, Frame, Id, Pos2, RichText, ScrollArea, Stroke, Ui, vec2};
use tilewright::{
    Color, LayerId, Map, Metadata, Object, Properties, Property, Reference, ScreenPoint, Shape, Tile, Value,
};

use super::edit::brush::topmost;
use super::levels::Levels;
use super::objects::{self, Outline};
use super::projection::{Projection, outlined_lines};
use super::{labels, remap, theme};
use crate::shared::overlay::object_label;

const CARD_WIDTH: f32 = 260.0;

#[derive(Clone, Copy)]
enum Selected {
    Object(LayerId, usize),
    Tile(Tile),
}

#[derive(Default)]
pub struct Inspector {
    /// The selection, which is always in the current level.
    selected: Option<Selected>,
}

impl Inspector {
    /// Selects the object at `at` if objects are outlined, or else the tile there if it has metadata.
    pub fn click(&mut self, map: &Map, projection: &Projection, at: ScreenPoint, has_outlines: bool) {
        let object = objects::under(map, projection, projection.screen_to_ui(at)).filter(|_| has_outlines);
        self.selected = match (object, topmost(map, &projection.camera, at)) {
            (Some(Outline { place: (layer, index), .. }), _) => Some(Selected::Object(layer, index)),
            (_, Some((_, Value::Tile(tile)))) => map.tile_metadata(tile).map(|_| Selected::Tile(tile)),
            _ => None,
        };
    }

    pub fn has_selection(&self) -> bool {
        self.selected.is_some()
    }

    pub fn clear(&mut self) {
        self.selected = None;
    }

    pub fn remap(&mut self, from: &Map, to: &Map) {
        self.selected = self.selected.and_then(|selected| match selected {
            Selected::Object(layer, index) => {
                let (layer, index) = place_of(to, from.layer(layer).objects()[index].id())?;
                Some(Selected::Object(layer, index))
            }
            Selected::Tile(tile) => match remap::value(from, to, tile.into())? {
                Value::Tile(tile) => Some(Selected::Tile(tile)),
                _ => None,
            },
        });
    }

    /// `hovered` is where a click would select an object.
    pub fn show(&self, ui: &Ui, projection: &Projection, levels: &Levels, hovered: Option<ScreenPoint>) {
        let (painter, map) = (ui.painter_at(projection.area), levels.map());
        let level_at = |at| levels.all()[levels.index_at(projection.camera.screen_to_map(at))].map();
        let under =
            hovered.and_then(|at| objects::under(level_at(at), projection, projection.screen_to_ui(at)));
        under.into_iter().for_each(|outline| outline.highlight(&painter, projection, None));
        match self.selected {
            Some(Selected::Object(layer, index)) => {
                let outline = Outline::new(map, map.layer(layer), index, projection);
                let targets =
                    references(outline.object.properties()).filter_map(|it| find(levels, it, projection));
                let links: Vec<[Pos2; 2]> =
                    targets.map(|to| [outline.bounds.center(), to.bounds.center()]).collect();
                outlined_lines(&painter, links.into_iter(), Stroke::new(1.0, Color32::WHITE));
                outline.highlight(&painter, projection, Some(Color::WHITE));
                card(ui, projection, |ui| describe_object(ui, map, map.layer(layer).name(), outline.object));
            }
            Some(Selected::Tile(tile)) => card(ui, projection, |ui| {
                ui.label(RichText::new(labels::value(map, tile.into())).heading());
                map.tile_metadata(tile).into_iter().for_each(|metadata| describe(ui, metadata));
            }),
            None => {}
        }
    }
}

fn place_of(map: &Map, id: &tilewright::Id) -> Option<(LayerId, usize)> {
    let mut layers = map.layers().iter();
    layers.find_map(|layer| Some((layer.id(), layer.objects().iter().position(|object| object.id() == id)?)))
}

fn references(properties: &Properties) -> impl Iterator<Item = &Reference> {
    let values = properties.iter().flat_map(|(_, value)| match value {
        Property::List(values) => values.as_slice(),
        _ => std::slice::from_ref(value),
    });
    values.filter_map(|value| if let Property::Object(reference) = value { Some(reference) } else { None })
}

fn find<'a>(levels: &'a Levels, reference: &Reference, projection: &Projection) -> Option<Outline<'a>> {
    let map = match reference.level() {
        Some(id) => levels.all().iter().find(|level| level.map().metadata().id() == Some(id))?.map(),
        None => levels.map(),
    };
    let (layer, index) = place_of(map, reference.object())?;
    Some(Outline::new(map, map.layer(layer), index, projection))
}

fn card(ui: &Ui, projection: &Projection, contents: impl FnOnce(&mut Ui)) {
    Area::new(Id::unique("card")).fixed_pos(projection.area.min + vec2(12.0, 12.0)).show(ui.ctx(), |ui| {
        Frame::new().fill(theme::PANEL).corner_radius(6).inner_margin(10).show(ui, |ui| {
            let height = (projection.area.height() - 110.0).max(60.0);
            ui.set_width(CARD_WIDTH);
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, contents);
        });
    });
}

fn describe_object(ui: &mut Ui, map: &Map, layer: &str, object: &Object) {
    let rounded = |number: f64| (number * 100.0).round() / 100.0;
    let (position, [width, height]) = (object.position(), object.size().map(rounded));
    let label = Some(object_label(object)).filter(|label| !label.is_empty());
    ui.label(RichText::new(label.unwrap_or("Object")).heading());
    let lines = [
        ("Class", Some(object.class().to_owned()).filter(|class| !class.is_empty())),
        ("Id", Some(object.id().to_string())),
        ("Layer", Some(layer.to_owned())),
        ("Position", Some(format!("{}, {}", rounded(position.x), rounded(position.y)))),
        ("Size", (width != 0.0 || height != 0.0).then(|| format!("{width}×{height}"))),
        (
            "Rotation",
            (object.rotation() != 0.0).then(|| format!("{}°", rounded(object.rotation().to_degrees()))),
        ),
        ("Tile", object.tile().map(|tile| labels::value(map, tile.into()))),
        ("Visible", (!object.visible()).then(|| "no".to_owned())),
    ];
    for (name, value) in lines {
        value.into_iter().for_each(|value| theme::value_row(ui, name, value));
    }
    if let Shape::Text { text, .. } = object.shape() {
        theme::long_value_row(ui, "Text", text);
    }
    if !object.properties().is_empty() {
        ui.separator();
        list(ui, object.properties());
    }
}

/// The class and properties of a map or a tile.
pub fn describe(ui: &mut Ui, metadata: &Metadata) {
    if !metadata.class().is_empty() {
        theme::value_row(ui, "Class", metadata.class());
    }
    if !metadata.collision().is_empty() {
        theme::value_row(ui, "Collision shapes", metadata.collision().len().to_string());
    }
    list(ui, metadata.properties());
}

fn list(ui: &mut Ui, properties: &Properties) {
    properties.iter().for_each(|(name, value)| theme::long_value_row(ui, name, &value.to_string()));
}
