//! What the mouse, a touchpad and fingers do over the map.

use eframe::egui::{
    Color32, CursorIcon, Event, Key, Modifiers, MouseWheelUnit, PointerButton, Popup, Pos2, Rect, Sense,
    Stroke, Ui, Vec2,
};
use tilewright::ScreenPoint;

use super::edit::Document;
use super::edit::brush::Tool;
use super::lens::{Lens, sides, trace};
use super::levels::Levels;
use super::navigator::Navigator;
use super::route::Route;
use super::tools::Tools;

/// How far the wheel turns to double the zoom.
const LINES_TO_DOUBLE: f32 = 4.0;
const POINTS_TO_DOUBLE: f32 = 200.0;
/// A brush that is smaller than this, in points, is shown by a ring.
const SMALLEST_OUTLINE: f32 = 4.0;

/// A press that moves further than this, in points, is a drag and not a click.
const LONGEST_CLICK: f32 = 4.0;

/// What the pointer works on in one frame.
pub struct Surface<'a> {
    pub ui: &'a Ui,
    pub area: Rect,
    pub navigator: &'a mut Navigator,
    pub levels: &'a mut Levels,
    pub tools: &'a mut Tools,
}

impl Surface<'_> {
    fn pixels(&self, points: Vec2) -> [f64; 2] {
        [points.x, points.y].map(|along| f64::from(along * self.ui.pixels_per_point()))
    }

    fn screen_point(&self, at: Pos2) -> ScreenPoint {
        let [x, y] = self.pixels(at - self.area.min);
        ScreenPoint::new(x, y)
    }

    /// The place on the map, unless `at` is beside it or something covers it there.
    fn over_map(&self, at: Option<Pos2>) -> Option<ScreenPoint> {
        let uncovered = |at| self.ui.ctx().layer_id_at(at).is_none_or(|layer| layer == self.ui.layer_id());
        at.filter(|&at| self.area.contains(at) && uncovered(at)).map(|at| self.screen_point(at))
    }

    fn lens(&self) -> Lens {
        Lens::new(self.ui, self.area, self.navigator.camera())
    }

    fn level_at(&self, at: ScreenPoint) -> usize {
        self.levels.index_at(self.navigator.camera().screen_to_map(at))
    }

    fn choose_level_at(&mut self, at: ScreenPoint) {
        let index = self.level_at(at);
        self.tools.choose_level(self.levels, index);
    }

    fn zoom(&mut self, at: Option<Pos2>, factor: f64) {
        if let Some(pivot) = self.over_map(at) {
            self.navigator.zoom_about(pivot, factor);
        }
    }
}

#[derive(Default)]
pub struct Pointer {
    position: Option<Pos2>,
    /// The button that drags the map.
    panning: Option<PointerButton>,
    /// Where the map was pressed without a tool, while that may still be a click.
    click: Option<Pos2>,
    painting: bool,
    space_held: bool,
}

impl Pointer {
    /// Events must come in order, because a slow frame can hold a whole drag and the moves around it.
    pub fn handle(&mut self, event: &Event, surface: &mut Surface) {
        match *event {
            Event::PointerMoved(to) => {
                let from = self.position.replace(to);
                self.click.take_if(|pressed| pressed.distance(to) > LONGEST_CLICK);
                if surface.ui.input(|input| input.multi_touch().is_some()) {
                    self.let_go(surface.levels.document());
                } else if let Some(from) = from.filter(|_| self.panning.is_some()) {
                    surface.navigator.drag(surface.pixels(to - from));
                }
                self.follow(surface);
            }
            Event::PointerButton { pos, button, pressed: true, modifiers } => {
                self.position = Some(pos);
                self.press(button, modifiers, surface);
            }
            Event::PointerButton { button, .. } => {
                self.panning.take_if(|held| *held == button);
                if button == PointerButton::Primary {
                    self.lift_brush(surface.levels.document());
                    if let Some(at) = surface.over_map(self.click.take()) {
                        surface.choose_level_at(at);
                        let lens = surface.lens();
                        surface.tools.inspector.click(surface.levels.map(), &lens, at);
                    }
                }
            }
            Event::Key { key: Key::Space, pressed, .. } => self.space_held = pressed,
            // A drag goes on outside the window.
            Event::PointerGone if self.panning.is_none() && !self.painting => self.position = None,
            Event::WindowFocused(false) => self.let_go(surface.levels.document()),
            Event::MouseWheel { unit, delta, .. } => surface.zoom(self.position, wheel_factor(unit, delta.y)),
            Event::Zoom(factor) => surface.zoom(self.position, factor.into()),
            _ => {}
        }
    }

    /// Follows the frame's events, and gives the pointer's place on the map, if it is there.
    pub fn finish(&mut self, surface: &mut Surface) -> Option<ScreenPoint> {
        let (ui, area) = (surface.ui, surface.area);
        let fingers = ui.input(|input| input.multi_touch());
        if let Some(fingers) = fingers.filter(|fingers| area.contains(fingers.start_pos)) {
            surface.navigator.drag(surface.pixels(fingers.translation_delta));
            surface.zoom(Some(fingers.center_pos), fingers.zoom_delta.into());
        }
        // Keys can move the map under a still brush.
        self.follow(surface);
        // Claims the drag, so that the panel's widgets stay still when it passes over them.
        ui.interact(area, ui.scope_id().with("map"), Sense::DRAG);
        surface.over_map(self.position)
    }

    /// Ends the stroke, though the button may still be down.
    pub fn lift_brush(&mut self, document: &mut Document) {
        self.painting = false;
        document.release_stroke();
    }

    /// Ends whatever is held, because its release may never be seen.
    pub fn let_go(&mut self, document: &mut Document) {
        (self.panning, self.click, self.space_held) = (None, None, false);
        self.lift_brush(document);
    }

    /// Sets the cursor, and outlines the cells that the brush would paint, or else the one under the pointer.
    pub fn show(&self, surface: &Surface) {
        let (ui, lens, brush) = (surface.ui, surface.lens(), &surface.tools.brush);
        if self.panning.is_some() && self.click.is_none() {
            return ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        }
        let Some(at) = surface.over_map(self.position) else { return };
        if self.space_held {
            return ui.ctx().set_cursor_icon(CursorIcon::Grab);
        } else if brush.tool != Tool::Pan {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        }
        let (painter, levels) = (ui.painter_at(lens.area), &*surface.levels);
        let level = if self.painting { levels.current_index() } else { surface.level_at(at) };
        let map = levels.all()[level].map();
        let mut brush = brush.clone();
        if level != levels.current_index() {
            brush.carry(levels.map(), map);
        }
        let Some(lines) = brush.outline(map, &lens.camera, at) else {
            let Some(cell) = map.cell_at(lens.camera.screen_to_map(at)) else { return };
            let corners: Vec<Pos2> = map.cell_outline(cell).into_iter().map(|it| lens.of_map(it)).collect();
            if Rect::from_points(&corners).size().max_elem() >= 2.0 * SMALLEST_OUTLINE {
                trace(&painter, sides(&corners), Stroke::new(1.0, Color32::from_white_alpha(150)));
            }
            return;
        };
        let lines: Vec<[Pos2; 2]> = lines.iter().map(|ends| ends.map(|end| lens.of_screen(end))).collect();
        let bounds = Rect::from_points(lines.as_flattened());
        if bounds.size().max_elem() >= SMALLEST_OUTLINE {
            return trace(&painter, lines.into_iter(), Stroke::new(1.0, Color32::WHITE));
        }
        for stroke in [Stroke::new(3.0, Color32::from_black_alpha(128)), Stroke::new(1.0, Color32::WHITE)] {
            painter.circle_stroke(lens.of_screen(at), SMALLEST_OUTLINE, stroke);
        }
    }

    fn press(&mut self, button: PointerButton, modifiers: Modifiers, surface: &mut Surface) {
        // A click that closes a menu does nothing else.
        let Some(at) = surface.over_map(self.position).filter(|_| !Popup::is_any_open(surface.ui.ctx()))
        else {
            return;
        };
        let is_plain = button == PointerButton::Primary && !self.space_held;
        if !is_plain || (surface.tools.brush.tool == Tool::Pan && !modifiers.command) {
            (self.panning, self.click) = (Some(button), self.position.filter(|_| is_plain));
            return;
        }
        surface.choose_level_at(at);
        let (Tools { brush, route, .. }, camera) = (&mut *surface.tools, surface.navigator.camera());
        let map = surface.levels.map();
        if modifiers.command || brush.tool == Tool::Pick {
            brush.pick(map, camera, at);
        } else if brush.tool == Tool::Path {
            let act = if modifiers.shift { Route::toggle } else { Route::click };
            act(route, map, camera, at);
        } else if let (Some((layer, value)), Some(place)) = (brush.ink(map), brush.place(map, camera, at)) {
            let nib = brush.nib(map);
            surface.levels.document().begin_stroke(layer, value, nib, place);
            self.painting = true;
        } else {
            self.panning = Some(button);
        }
    }

    /// Draws the stroke on to where the pointer is.
    fn follow(&self, surface: &mut Surface) {
        let Some(at) = self.position.filter(|_| self.painting).map(|at| surface.screen_point(at)) else {
            return;
        };
        if let Some(place) = surface.tools.brush.place(surface.levels.map(), surface.navigator.camera(), at) {
            surface.levels.document().extend_stroke(place);
        }
    }
}

fn wheel_factor(unit: MouseWheelUnit, amount: f32) -> f64 {
    let doublings = match unit {
        MouseWheelUnit::Point => amount / POINTS_TO_DOUBLE,
        MouseWheelUnit::Line => amount / LINES_TO_DOUBLE,
        MouseWheelUnit::Page => amount,
    };
    f64::from(doublings).exp2()
}
