//! Which overlays are on, and which layers and levels they are drawn for. `shared::overlay` gives their shapes.

pub mod paint;

use std::collections::BTreeSet;

use eframe::egui::{Button, Painter, RichText, Ui};
use tilewright::{Layer, LayerId, Map, MapPoint};

use self::paint::{paint, view};
use super::levels::{Level, Levels};
use super::projection::Projection;
use super::theme;
use crate::shared::overlay::{Collision, Overlay, Shapes};

/// The most objects in view that get labels, and that get outlines. More would hide the map, or slow the frame.
const MAX_LABELS: usize = 60;
const MAX_OUTLINES: usize = 10_000;
/// With smaller cells than this, in points, the colliders in view would take too long to find.
const LEAST_COLLISION_CELL: f64 = 2.0;
const SWITCHES: [(Overlay, &str, &str); 4] = [
    (Overlay::Objects, "Objects", "Outline objects (O)"),
    (Overlay::Collision, "Collision", "Show what is solid (C)"),
    (Overlay::Numbers, "Numbers", "Show layers of numbers (M)"),
    (Overlay::Grid, "Grid", "Show the edges of the cells (J)"),
];

#[derive(Default)]
pub struct Overlays {
    on: BTreeSet<Overlay>,
    collision: Collision,
    /// Why an overlay that is on was not drawn in the last frame.
    note: Option<String>,
}

impl Overlays {
    pub fn new(on: &[Overlay]) -> Self {
        Self { on: on.iter().copied().collect(), ..Self::default() }
    }

    pub fn is_on(&self, overlay: Overlay) -> bool {
        self.on.contains(&overlay)
    }

    pub fn toggle(&mut self, overlay: Overlay) {
        if !self.on.remove(&overlay) {
            self.on.insert(overlay);
        }
    }

    /// The panel's buttons. Tells whether one was clicked.
    pub fn switches(&mut self, ui: &mut Ui) -> bool {
        let mut clicked = false;
        theme::button_row(ui, SWITCHES, |ui, size, (overlay, name, hint)| {
            let button = Button::new(RichText::new(name).size(12.0)).selected(self.is_on(overlay));
            if ui.add_sized(size, button).on_hover_text(hint).clicked() {
                self.toggle(overlay);
                clicked = true;
            }
        });
        self.note.iter().for_each(|note| drop(ui.colored_label(theme::DIM, note)));
        clicked
    }

    /// Draws them over the levels at the current depth. The numbers of the layer that is being `painted` always show.
    pub fn show(&mut self, ui: &Ui, projection: &Projection, levels: &Levels, painted: Option<LayerId>) {
        let (painter, current) = (ui.painter_at(projection.area), levels.current());
        let shown = || levels.all().iter().filter(|level| level.depth == current.depth);
        self.note = None;
        for level in shown() {
            let map = level.document.shown();
            let is_painted = |layer: &Layer| std::ptr::eq(level, current) && painted == Some(layer.id());
            let is_shown =
                |layer: &&Layer| is_painted(layer) || (self.is_on(Overlay::Numbers) && layer.visible());
            for layer in map.layers().iter().filter(is_shown) {
                draw(&painter, &projection.with_parallax(map, layer), |shapes| {
                    shapes.add_numbers(map, layer)
                });
            }
        }
        if self.is_on(Overlay::Collision) {
            self.note = self.show_collision(&painter, projection, shown().collect()).err();
        }
        if self.is_on(Overlay::Grid) {
            draw(&painter, projection, |shapes| shown().for_each(|level| shapes.add_grid(level.map())));
            if !view(projection).shows_grid(current.map()) {
                self.note = self.note.take().or(Some("Zoom in to see the grid.".into()));
            }
        }
        if self.is_on(Overlay::Objects) {
            show_objects(&painter, projection, shown().map(Level::map));
        }
    }

    fn show_collision(
        &mut self,
        painter: &Painter,
        projection: &Projection,
        levels: Vec<&Level>,
    ) -> Result<(), String> {
        let sides = levels.iter().flat_map(|level| level.map().cell_size());
        if f64::from(sides.min().unwrap_or(1)) * projection.points_per_map_pixel() < LEAST_COLLISION_CELL {
            return Err("Zoom in to see collision.".into());
        }
        let rules = levels
            .iter()
            .map(|level| Ok((level.map(), level.barriers.as_ref().map_err(ToString::to_string)?)));
        self.collision.update(rules.collect::<Result<Vec<_>, String>>()?);
        let mut shapes = Shapes::new(view(projection));
        shapes.add_collision(&mut self.collision).map_err(|error| error.to_string())?;
        paint(painter, projection, &shapes, 1.0);
        if shapes.fills.is_empty() && shapes.lines.is_empty() {
            return Err("Nothing in view is solid. --blocked names what is.".into());
        }
        Ok(())
    }
}

fn draw(painter: &Painter, projection: &Projection, add: impl FnOnce(&mut Shapes)) {
    let mut shapes = Shapes::new(view(projection));
    add(&mut shapes);
    paint(painter, projection, &shapes, 1.0);
}

/// Tile objects are left out, as they are visible already.
fn show_objects<'a>(painter: &Painter, projection: &Projection, maps: impl Iterator<Item = &'a Map>) {
    let (mut layers, mut count) = (Vec::new(), 0);
    for (map, layer) in
        maps.flat_map(|map| map.layers().iter().filter(|it| it.visible()).map(move |it| (map, it)))
    {
        let projection = projection.with_parallax(map, layer);
        let view = view(&projection);
        let [least, .., most] = view.reach().corners().map(|at| MapPoint::new(at.x, at.y));
        let undrawn = layer.objects_in([least, most]).into_iter().filter(|object| object.tile().is_none());
        let mut shapes = Shapes::new(view);
        for object in undrawn.take(MAX_OUTLINES - count) {
            shapes.add_object(map, layer, object);
            count += 1;
        }
        layers.push((projection, shapes));
    }
    for (projection, mut shapes) in layers {
        if count > MAX_LABELS || projection.camera.zoom() < 1.0 {
            shapes.labels.clear();
        }
        paint(painter, &projection, &shapes, 1.0);
    }
}
