//! What the mouse, a touchpad and fingers do over the map.

use eframe::egui::{
    Color32, CursorIcon, Event, Key, Modifiers, MouseWheelUnit, PointerButton, Popup, Pos2, Rect, Sense,
    Stroke, Ui, Vec2,
};
use tilewright::{Map, ScreenPoint};

use super::camera_controller::CameraController;
use super::edit::Document;
use super::edit::brush::{Brush, Tool};
use super::edit::stroke::{Mark, Shape};
use super::levels::Levels;
use super::path_tool::PathTool;
use super::projection::{Projection, outlined_lines, sides};
use super::tools::Tools;
use crate::shared::internals::Area;
use crate::shared::overlay::Overlay;

/// How far a touchpad scrolls to double the zoom.
const POINTS_TO_DOUBLE: f32 = 200.0;
/// A brush that is smaller than this, in points, is shown by a ring.
const SMALLEST_OUTLINE: f32 = 4.0;
/// There is no preview while a cell is narrower than this, in pixels.
const SMALLEST_PREVIEW: f64 = 2.0;

/// A press that moves further than this, in points, is a drag and not a click.
const MAX_CLICK_DISTANCE: f32 = 4.0;

/// What the pointer works on in one frame.
pub struct PointerContext<'a> {
    pub ui: &'a Ui,
    pub area: Rect,
    pub camera_controller: &'a mut CameraController,
    pub levels: &'a mut Levels,
    pub tools: &'a mut Tools,
}

impl PointerContext<'_> {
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

    fn projection(&self) -> Projection {
        Projection::new(self.ui, self.area, self.camera_controller.camera())
    }

    fn level_at(&self, at: ScreenPoint) -> usize {
        self.levels.index_at(self.camera_controller.camera().screen_to_map(at))
    }

    fn choose_level_at(&mut self, at: ScreenPoint) {
        let index = self.level_at(at);
        self.tools.choose_level(self.levels, index);
    }

    fn zoom(&mut self, at: Option<Pos2>, factor: f64) {
        if let Some(pivot) = self.over_map(at) {
            self.camera_controller.zoom_about(pivot, factor);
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
    /// The cell at which a rectangle was begun. It is painted when the button comes up.
    rectangle: Option<Area>,
    space_held: bool,
    /// The part of a notch that a fine wheel has turned.
    wheel: f32,
    /// Until the pointer moves or clicks, no preview covers what an undo has done.
    pub hides_preview: bool,
}

impl Pointer {
    /// Events must come in order, because a slow frame can hold a whole drag and the moves around it.
    pub fn handle(&mut self, event: &Event, context: &mut PointerContext) {
        match *event {
            Event::PointerMoved(to) => {
                let from = self.position.replace(to);
                self.hides_preview = false;
                self.click.take_if(|pressed| pressed.distance(to) > MAX_CLICK_DISTANCE);
                if context.ui.input(|input| input.multi_touch().is_some()) {
                    self.release_all(context.levels.document());
                } else if let Some(from) = from.filter(|_| self.panning.is_some()) {
                    context.camera_controller.drag(context.pixels(to - from));
                }
                self.follow(context);
            }
            Event::PointerButton { pos, button, pressed: true, modifiers } => {
                (self.position, self.hides_preview) = (Some(pos), false);
                self.press(button, modifiers, context);
            }
            Event::PointerButton { button, modifiers, .. } => {
                self.panning.take_if(|held| *held == button);
                if button == PointerButton::Primary {
                    if let Some(mark) = self.rectangle.and_then(|_| self.mark(context, modifiers.shift)) {
                        context.levels.document().begin_stroke(mark);
                    }
                    self.end_stroke(context.levels.document());
                    if let Some(at) = context.over_map(self.click.take()) {
                        context.choose_level_at(at);
                        let projection = context.projection();
                        let has_outlines = context.tools.overlays.is_on(Overlay::Objects);
                        context.tools.inspector.click(context.levels.map(), &projection, at, has_outlines);
                    }
                }
            }
            Event::Key { key: Key::Space, pressed, .. } => self.space_held = pressed,
            // A drag goes on outside the window.
            Event::PointerGone if self.panning.is_none() && !self.is_drawing() => self.position = None,
            Event::WindowFocused(false) => self.release_all(context.levels.document()),
            Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => {
                context.zoom(self.position, f64::from(delta.y / POINTS_TO_DOUBLE).exp2());
            }
            Event::MouseWheel { delta, .. } => {
                let notches = self.wheel + delta.y;
                self.wheel = notches - notches.round();
                if let Some(pivot) = context.over_map(self.position).filter(|_| notches.round() != 0.0) {
                    context.camera_controller.step_zoom(pivot, notches.round() as i32);
                }
            }
            Event::Zoom(factor) => context.zoom(self.position, factor.into()),
            _ => {}
        }
    }

    /// Runs after the frame's events, and returns the pointer's position if it is over the map.
    pub fn finish(&mut self, context: &mut PointerContext) -> Option<ScreenPoint> {
        let (ui, area) = (context.ui, context.area);
        let fingers = ui.input(|input| input.multi_touch());
        if let Some(fingers) = fingers.filter(|fingers| area.contains(fingers.start_pos)) {
            context.camera_controller.drag(context.pixels(fingers.translation_delta));
            context.zoom(Some(fingers.center_pos), fingers.zoom_delta.into());
        }
        // Keys can move the map under a still brush.
        self.follow(context);
        // Claims the drag, so that the panel's widgets stay still when it passes over them.
        ui.interact(area, ui.scope_id().with("map"), Sense::DRAG);
        context.over_map(self.position)
    }

    /// The mark to show on the current level before it is made.
    pub fn preview(&self, context: &PointerContext) -> Option<Mark> {
        let at = context.over_map(self.position);
        let is_aiming = self.rectangle.is_some() || context.level_at(at?) == context.levels.current_index();
        let Modifiers { shift, command, .. } = context.ui.input(|input| input.modifiers);
        let is_hidden = self.hides_preview || self.space_held || self.panning.is_some() || command;
        // From afar it could not be seen, and would only have the overview built again.
        let [width, _] = context.levels.map().cell_size();
        let is_near = context.camera_controller.camera().zoom() * f64::from(width) >= SMALLEST_PREVIEW;
        self.mark(context, shift).filter(|_| is_aiming && is_near && !is_hidden)
    }

    /// Ends the stroke and drops the rectangle, though the button may still be down.
    pub fn end_stroke(&mut self, document: &mut Document) {
        (self.painting, self.rectangle) = (false, None);
        document.release_stroke();
    }

    /// Ends whatever is held, because its release may never be seen.
    pub fn release_all(&mut self, document: &mut Document) {
        (self.panning, self.click, self.space_held) = (None, None, false);
        self.end_stroke(document);
    }

    /// Sets the cursor, and outlines the cells that the brush would paint, or else the one under the pointer.
    pub fn show(&self, context: &PointerContext) {
        let (ui, projection, brush) = (context.ui, context.projection(), &context.tools.brush);
        if self.panning.is_some() && self.click.is_none() {
            return ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        }
        let dragged = self.position.filter(|_| self.rectangle.is_some()).map(|at| context.screen_point(at));
        let Some(at) = dragged.or(context.over_map(self.position)) else { return };
        if self.space_held {
            return ui.ctx().set_cursor_icon(CursorIcon::Grab);
        } else if brush.tool != Tool::Pan {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        }
        let (painter, levels) = (ui.painter_at(projection.area), &*context.levels);
        let level = if self.is_drawing() { levels.current_index() } else { context.level_at(at) };
        let map = levels.all()[level].map();
        let mut brush = brush.clone();
        if level != levels.current_index() {
            brush.remap(levels.map(), map);
        }
        let mark = self.mark_of(&brush, map, context, true);
        let Some(lines) = mark.and_then(|mark| mark.outline(map, &projection.camera)) else {
            let Some(cell) = map.cell_at(projection.camera.screen_to_map(at)) else { return };
            let corners: Vec<Pos2> =
                map.cell_outline(cell).into_iter().map(|it| projection.map_to_ui(it)).collect();
            if Rect::from_points(&corners).size().max_elem() >= 2.0 * SMALLEST_OUTLINE {
                outlined_lines(&painter, sides(&corners), Stroke::new(1.0, Color32::from_white_alpha(150)));
            }
            return;
        };
        let lines: Vec<[Pos2; 2]> =
            lines.iter().map(|ends| ends.map(|end| projection.screen_to_ui(end))).collect();
        let bounds = Rect::from_points(lines.as_flattened());
        if bounds.size().max_elem() >= SMALLEST_OUTLINE {
            return outlined_lines(&painter, lines.into_iter(), Stroke::new(1.0, Color32::WHITE));
        }
        for stroke in [Stroke::new(3.0, Color32::from_black_alpha(128)), Stroke::new(1.0, Color32::WHITE)] {
            painter.circle_stroke(projection.screen_to_ui(at), SMALLEST_OUTLINE, stroke);
        }
    }

    fn is_drawing(&self) -> bool {
        self.painting || self.rectangle.is_some()
    }

    fn mark(&self, context: &PointerContext, erases: bool) -> Option<Mark> {
        self.mark_of(&context.tools.brush, context.levels.map(), context, erases)
    }

    /// What `brush` would paint where the pointer is.
    fn mark_of(&self, brush: &Brush, map: &Map, context: &PointerContext, erases: bool) -> Option<Mark> {
        let at = context.screen_point(self.position?);
        let mut mark = brush.mark(map, context.camera_controller.camera(), at, erases)?;
        if let (Shape::Rectangle(area), Some(start)) = (&mut mark.shape, self.rectangle) {
            *area = area.union(start);
        }
        Some(mark)
    }

    fn press(&mut self, button: PointerButton, modifiers: Modifiers, context: &mut PointerContext) {
        // A click that closes a menu does nothing else.
        let Some(at) = context.over_map(self.position).filter(|_| !Popup::is_any_open(context.ui.ctx()))
        else {
            return;
        };
        let is_plain = button == PointerButton::Primary && !self.space_held;
        if !is_plain || (context.tools.brush.tool == Tool::Pan && !modifiers.command) {
            (self.panning, self.click) = (Some(button), self.position.filter(|_| is_plain));
            return;
        }
        context.choose_level_at(at);
        let (Tools { brush, path_tool, .. }, camera) =
            (&mut *context.tools, context.camera_controller.camera());
        let map = context.levels.map();
        if modifiers.command || brush.tool == Tool::Pick {
            brush.pick(map, camera, at);
        } else if brush.tool == Tool::Path {
            let act = if modifiers.shift { PathTool::toggle } else { PathTool::click };
            act(path_tool, map, camera, at);
        } else {
            match brush.mark(map, camera, at, modifiers.shift) {
                Some(Mark { shape: Shape::Rectangle(start), .. }) => self.rectangle = Some(start),
                Some(mark) => {
                    context.levels.document().begin_stroke(mark);
                    self.painting = true;
                }
                None => self.panning = Some(button),
            }
        }
    }

    /// Extends the stroke to where the pointer is.
    fn follow(&self, context: &mut PointerContext) {
        let Some(at) = self.position.filter(|_| self.painting).map(|at| context.screen_point(at)) else {
            return;
        };
        if let Some(place) =
            context.tools.brush.place(context.levels.map(), context.camera_controller.camera(), at)
        {
            context.levels.document().extend_stroke(place);
        }
    }
}
