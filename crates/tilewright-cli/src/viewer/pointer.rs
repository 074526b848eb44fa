//! What the mouse, a touchpad and fingers do over the map.

use eframe::egui::{CursorIcon, Event, MouseWheelUnit, Pos2, Rect, Sense, Ui, Vec2};
use tilewright::ScreenPoint;

use super::navigator::Navigator;

/// How far the wheel turns to double the zoom.
const LINES_TO_DOUBLE: f32 = 4.0;
const POINTS_TO_DOUBLE: f32 = 200.0;

#[derive(Default)]
pub struct Pointer {
    position: Option<Pos2>,
    dragging: bool,
}

impl Pointer {
    /// Applies this frame's drags and zooms, and gives the pointer's place in `area`, if it is there.
    ///
    /// It replays the events in order, because a slow frame can hold a whole drag and the moves around it.
    pub fn steer(&mut self, ui: &Ui, area: Rect, navigator: &mut Navigator) -> Option<ScreenPoint> {
        let context = ui.ctx();
        let scale = context.pixels_per_point();
        let pixels = |points: Vec2| [points.x, points.y].map(|along| f64::from(along * scale));
        let over_map = |position: Option<Pos2>| {
            let uncovered = |at| context.layer_id_at(at).is_none_or(|layer| layer == ui.layer_id());
            let [x, y] = pixels(position.filter(|&at| area.contains(at) && uncovered(at))? - area.min);
            Some(ScreenPoint::new(x, y))
        };
        let zoom = |navigator: &mut Navigator, position, factor: f64| {
            if let Some(pivot) = over_map(position) {
                navigator.zoom_about(pivot, factor);
            }
        };

        let (events, fingers) = context.input(|input| (input.events.clone(), input.multi_touch()));
        for event in events {
            match event {
                Event::PointerMoved(to) => {
                    let from = self.position.replace(to);
                    if let Some(from) = from.filter(|_| self.dragging && fingers.is_none()) {
                        navigator.drag(pixels(to - from));
                    }
                }
                Event::PointerButton { pos, pressed, .. } => {
                    self.position = Some(pos);
                    self.dragging = pressed && over_map(self.position).is_some();
                }
                // A drag goes on outside the window.
                Event::PointerGone if !self.dragging => self.position = None,
                Event::WindowFocused(false) => self.dragging = false,
                Event::MouseWheel { unit, delta, .. } => {
                    zoom(navigator, self.position, wheel_factor(unit, delta.y));
                }
                Event::Zoom(factor) => zoom(navigator, self.position, factor.into()),
                _ => {}
            }
        }
        if let Some(fingers) = fingers.filter(|fingers| area.contains(fingers.start_pos)) {
            navigator.drag(pixels(fingers.translation_delta));
            zoom(navigator, Some(fingers.center_pos), fingers.zoom_delta.into());
        }

        // Claims the drag, so that the panel's widgets stay still when it passes over them.
        ui.interact(area, ui.scope_id().with("map"), Sense::DRAG);
        if self.dragging {
            context.set_cursor_icon(CursorIcon::Grabbing);
        }
        over_map(self.position)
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
