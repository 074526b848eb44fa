//! What the mouse, a touchpad and fingers do over the map.

use eframe::egui::{
    Color32, CursorIcon, Event, Key, Modifiers, MouseWheelUnit, PointerButton, Popup, Pos2, Rect, Sense,
    Stroke, Ui, Vec2, vec2,
};
use tilewright::ScreenPoint;

use super::edit::Document;
use super::edit::brush::{Brush, Tool};
use super::navigator::Navigator;
use super::route::Route;

/// How far the wheel turns to double the zoom.
const LINES_TO_DOUBLE: f32 = 4.0;
const POINTS_TO_DOUBLE: f32 = 200.0;
/// A brush that is smaller than this, in points, is shown by a ring.
const SMALLEST_OUTLINE: f32 = 4.0;

/// What the pointer works on in one frame.
pub struct Surface<'a> {
    pub ui: &'a Ui,
    pub area: Rect,
    pub navigator: &'a mut Navigator,
    pub document: &'a mut Document,
    pub brush: &'a mut Brush,
    pub route: &'a mut Route,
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
    painting: bool,
    space_held: bool,
}

impl Pointer {
    /// Events must come in order, because a slow frame can hold a whole drag and the moves around it.
    pub fn handle(&mut self, event: &Event, surface: &mut Surface) {
        match *event {
            Event::PointerMoved(to) => {
                let from = self.position.replace(to);
                if surface.ui.input(|input| input.multi_touch().is_some()) {
                    self.let_go(surface.document);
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
                    self.lift_brush(surface.document);
                }
            }
            Event::Key { key: Key::Space, pressed, .. } => self.space_held = pressed,
            // A drag goes on outside the window.
            Event::PointerGone if self.panning.is_none() && !self.painting => self.position = None,
            Event::WindowFocused(false) => self.let_go(surface.document),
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
        (self.panning, self.space_held) = (None, false);
        self.lift_brush(document);
    }

    /// Sets the cursor, and outlines the cells that the brush would paint.
    pub fn show(&self, surface: &Surface) {
        let Surface { ui, area, navigator, document, brush, .. } = surface;
        if self.panning.is_some() {
            return ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        }
        let Some(at) = surface.over_map(self.position).filter(|_| brush.tool != Tool::Pan) else { return };
        if self.space_held {
            return ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
        ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        let Some(corners) = brush.outline(&document.map, navigator.camera(), at) else { return };
        let to_points = |at: &ScreenPoint| area.min + vec2(at.x as f32, at.y as f32) / ui.pixels_per_point();
        let corners: Vec<_> = corners.iter().map(to_points).collect();
        let (painter, bounds) = (ui.painter_at(*area), Rect::from_points(&corners));
        // Light on dark shows over any art.
        for stroke in [Stroke::new(3.0, Color32::from_black_alpha(140)), Stroke::new(1.0, Color32::WHITE)] {
            if bounds.size().max_elem() < SMALLEST_OUTLINE {
                painter.circle_stroke(bounds.center(), SMALLEST_OUTLINE, stroke);
                continue;
            }
            // Apart, because the joins of one path spike where its steps are shorter than its width.
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                painter.line_segment([from, to], stroke);
            }
        }
    }

    fn press(&mut self, button: PointerButton, modifiers: Modifiers, surface: &mut Surface) {
        // A click that closes a menu does nothing else.
        let Some(at) = surface.over_map(self.position).filter(|_| !Popup::is_any_open(surface.ui.ctx()))
        else {
            return;
        };
        let Surface { navigator, document, brush, route, .. } = surface;
        let uses_tool = button == PointerButton::Primary && !self.space_held;
        if uses_tool && (modifiers.command || brush.tool == Tool::Pick) {
            brush.pick(&document.map, navigator.camera(), at);
        } else if uses_tool && brush.tool == Tool::Path {
            let act = if modifiers.shift { Route::toggle } else { Route::click };
            act(route, &document.map, navigator.camera(), at);
        } else if let Some((layer, value)) = brush.ink(&document.map).filter(|_| uses_tool) {
            let place = brush.place(&document.map, layer, navigator.camera(), at);
            document.begin_stroke(layer, value, brush.nib(), place);
            self.painting = true;
        } else {
            self.panning = Some(button);
        }
    }

    /// Draws the stroke on to where the pointer is.
    fn follow(&self, surface: &mut Surface) {
        if let (true, Some(at), Some(layer)) = (self.painting, self.position, surface.brush.layer) {
            let (camera, at) = (surface.navigator.camera(), surface.screen_point(at));
            let place = surface.brush.place(&surface.document.map, layer, camera, at);
            surface.document.extend_stroke(place);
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
