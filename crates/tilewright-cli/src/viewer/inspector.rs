//! What a map holds for the game: its objects outlined, and a card for the object or tile that was clicked.

use eframe::egui::{Area, Color32, Frame, Id, Painter, Pos2, RichText, ScrollArea, Stroke, Ui, vec2};
use tilewright::{
    LayerId, Map, Metadata, Object, Properties, Property, Reference, ScreenPoint, Shape, Tile, Value,
};

use super::edit::brush::topmost;
use super::lens::{Lens, trace};
use super::levels::Levels;
use super::objects::{self, Outline};
use super::{counterpart, readout, theme};

/// With more objects in view, names would hide the map, and then outlines would slow the frame.
const MOST_LABELS: usize = 60;
const MOST_OUTLINES: usize = 10_000;
const CARD_WIDTH: f32 = 260.0;

#[derive(Clone, Copy)]
enum Selected {
    Object(LayerId, usize),
    Tile(Tile),
}

#[derive(Default)]
pub struct Inspector {
    pub hides_outlines: bool,
    /// In the current level.
    selected: Option<Selected>,
}

impl Inspector {
    /// Selects the object there, or else a tile that has something to tell.
    pub fn click(&mut self, map: &Map, lens: &Lens, at: ScreenPoint) {
        let object = objects::under(map, lens, lens.of_screen(at)).filter(|_| !self.hides_outlines);
        self.selected = match (object, topmost(map, &lens.camera, at)) {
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

    pub fn carry(&mut self, from: &Map, to: &Map) {
        self.selected = self.selected.and_then(|selected| match selected {
            Selected::Object(layer, index) => {
                let (layer, index) = place_of(to, from.layer(layer).objects()[index].id())?;
                Some(Selected::Object(layer, index))
            }
            Selected::Tile(tile) => match counterpart::value(from, to, tile.into())? {
                Value::Tile(tile) => Some(Selected::Tile(tile)),
                _ => None,
            },
        });
    }

    /// `hovered` is where a click would select.
    pub fn show(&self, ui: &Ui, lens: &Lens, levels: &Levels, hovered: Option<ScreenPoint>) {
        let (painter, map) = (ui.painter_at(lens.area), levels.map());
        if !self.hides_outlines {
            outline_all(&painter, lens, levels);
            let level_at = |at| levels.all()[levels.index_at(lens.camera.screen_to_map(at))].map();
            if let Some(outline) =
                hovered.and_then(|at| objects::under(level_at(at), lens, lens.of_screen(at)))
            {
                outline.draw(&painter, Stroke::new(2.0, outline.color()));
                outline.draw_label(&painter, outline.color());
            }
        }
        match self.selected {
            Some(Selected::Object(layer, index)) => {
                let outline = Outline::new(map, map.layer(layer), index, lens);
                let targets = references(outline.object.properties()).filter_map(|it| find(levels, it, lens));
                let links: Vec<[Pos2; 2]> =
                    targets.map(|to| [outline.bounds.center(), to.bounds.center()]).collect();
                trace(&painter, links.into_iter(), Stroke::new(1.0, Color32::WHITE));
                outline.draw(&painter, Stroke::new(2.0, Color32::WHITE));
                card(ui, lens, |ui| describe_object(ui, map, map.layer(layer).name(), outline.object));
            }
            Some(Selected::Tile(tile)) => card(ui, lens, |ui| {
                ui.label(RichText::new(readout::value(map, tile.into())).heading());
                map.tile_metadata(tile).into_iter().for_each(|metadata| describe(ui, metadata));
            }),
            None => {}
        }
    }
}

/// Objects that are drawn as tiles show without it, and those of other storeys may be covered.
fn outline_all(painter: &Painter, lens: &Lens, levels: &Levels) {
    let storey = levels.all().iter().filter(|level| level.depth == levels.current().depth);
    let undrawn =
        storey.flat_map(|level| objects::in_view(level.map(), lens)).filter(|it| it.object.tile().is_none());
    let outlines: Vec<Outline> = undrawn.take(MOST_OUTLINES).collect();
    outlines.iter().for_each(|outline| outline.draw(painter, Stroke::new(1.0, outline.color())));
    if outlines.len() <= MOST_LABELS && lens.camera.zoom() >= 1.0 {
        outlines.iter().for_each(|outline| outline.draw_label(painter, outline.color()));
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

fn find<'a>(levels: &'a Levels, reference: &Reference, lens: &Lens) -> Option<Outline<'a>> {
    let map = match reference.level() {
        Some(id) => levels.all().iter().find(|level| level.map().metadata().id() == Some(id))?.map(),
        None => levels.map(),
    };
    let (layer, index) = place_of(map, reference.object())?;
    Some(Outline::new(map, map.layer(layer), index, lens))
}

fn card(ui: &Ui, lens: &Lens, contents: impl FnOnce(&mut Ui)) {
    Area::new(Id::unique("card")).fixed_pos(lens.area.min + vec2(12.0, 12.0)).show(ui.ctx(), |ui| {
        Frame::new().fill(theme::PANEL).corner_radius(6).inner_margin(10).show(ui, |ui| {
            let height = (lens.area.height() - 110.0).max(60.0);
            ui.set_width(CARD_WIDTH);
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, contents);
        });
    });
}

fn describe_object(ui: &mut Ui, map: &Map, layer: &str, object: &Object) {
    let rounded = |number: f64| (number * 100.0).round() / 100.0;
    let (position, [width, height]) = (object.position(), object.size().map(rounded));
    let label = Some(objects::label(object)).filter(|label| !label.is_empty());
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
        ("Tile", object.tile().map(|tile| readout::value(map, tile.into()))),
        ("Visible", (!object.visible()).then(|| "no".to_owned())),
    ];
    for (name, value) in lines {
        value.into_iter().for_each(|value| theme::fact(ui, name, value));
    }
    if let Shape::Text { text, .. } = object.shape() {
        theme::long_fact(ui, "Text", text);
    }
    if !object.properties().is_empty() {
        ui.separator();
        list(ui, object.properties());
    }
}

/// The class and properties of a map or a tile.
pub fn describe(ui: &mut Ui, metadata: &Metadata) {
    if !metadata.class().is_empty() {
        theme::fact(ui, "Class", metadata.class());
    }
    if !metadata.collision().is_empty() {
        theme::fact(ui, "Collision shapes", metadata.collision().len().to_string());
    }
    list(ui, metadata.properties());
}

fn list(ui: &mut Ui, properties: &Properties) {
    properties.iter().for_each(|(name, value)| theme::long_fact(ui, name, &value.to_string()));
}
