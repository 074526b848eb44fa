//! The path tool: two clicks give a path, which follows the map as it changes.

use eframe::egui::{Align2, Area, Color32, Frame, Id, Pos2, Rect, Stroke, Ui, vec2};
use tilewright::path::{BLOCKED, Outcome, Searcher};
use tilewright::{Camera, Cell, Interest, Map, MapPoint, ScreenPoint, Value};

use super::edit::brush::topmost;
use super::levels::Level;
use super::projection::Projection;
use super::{labels, remap, theme};
use crate::shared::internals;
use crate::shared::pathfinding::{self, LINE_COLOR, MovementArgs};

/// The search steps in one frame, which take a few milliseconds.
const STEPS_PER_FRAME: u64 = 100_000;
/// The step limit on a map without bounds, where a search might never end.
const MAX_STEPS_WITHOUT_BOUNDS: u64 = 1 << 24;

pub struct PathTool {
    /// The tiles and terrains that were blocked by Shift+click.
    blocked: Vec<Value>,
    searcher: Searcher,
    start: Option<Cell>,
    goal: Option<Cell>,
    /// The signatures of the layers that were last searched.
    searched: Option<Vec<u64>>,
    searching: bool,
    corners: Vec<MapPoint>,
    status: String,
}

impl PathTool {
    pub fn new(movement: &MovementArgs) -> Self {
        Self {
            blocked: Vec::new(),
            searcher: Searcher::new(movement.options().nearest(true)),
            start: None,
            goal: None,
            searched: None,
            searching: false,
            corners: Vec::new(),
            status: String::new(),
        }
    }

    /// Sets the start, then the goal, and then begins again.
    pub fn click(&mut self, map: &Map, camera: &Camera, at: ScreenPoint) {
        let Some(cell) = map.cell_at(camera.screen_to_map(at)) else { return };
        let start = self.start.filter(|_| self.goal.is_none());
        self.clear();
        (self.start, self.goal) = (start.or(Some(cell)), start.map(|_| cell));
    }

    /// Blocks the topmost tile or terrain that shows at `at`, wherever it is, or opens it again.
    pub fn toggle(&mut self, map: &Map, camera: &Camera, at: ScreenPoint) {
        let found = topmost(map, camera, at).map(|(_, value)| match value {
            Value::Tile(tile) => tile.with_flip(tilewright::Flip::NONE).into(),
            _ => value,
        });
        match self.blocked.iter().position(|&blocked| Some(blocked) == found) {
            Some(at) => drop(self.blocked.remove(at)),
            None => self.blocked.extend(found),
        }
        (self.searched, self.searching) = (None, false);
    }

    /// Moves the tool to another map, keeping the path's ends and what is blocked.
    pub fn remap(&mut self, from: &Map, to: &Map) {
        self.blocked = self.blocked.iter().filter_map(|&value| remap::value(from, to, value)).collect();
        (self.searched, self.searching) = (None, false);
    }

    pub fn is_shown(&self) -> bool {
        self.start.is_some()
    }

    pub fn clear(&mut self) {
        self.searcher.cancel();
        (self.start, self.goal, self.searched, self.searching) = (None, None, None, false);
        self.corners.clear();
        self.status = "Searching…".into();
    }

    /// The generated cells to keep loaded for the search.
    pub fn interest(&self) -> Option<Interest> {
        pathfinding::search_area([self.start?, self.goal?])
    }

    /// Does a frame's share of the search, and tells whether a later frame has more to do.
    pub fn advance(&mut self, level: &Level) -> bool {
        let (Some(start), Some(goal)) = (self.start, self.goal) else { return false };
        let (map, costs) = match &level.costs {
            Ok(costs) => (level.map(), costs),
            Err(error) => {
                (self.corners, self.status) = (Vec::new(), format!("No path: {error}"));
                return false;
            }
        };
        let now = Some(map.layers().iter().map(internals::cell_signature).collect());
        // A running search is not restarted, or none would finish during a long stroke or streaming.
        if !self.searching && self.searched != now {
            let costs = self.blocked.iter().fold(costs.clone(), |costs, &value| match value {
                Value::Tile(tile) => costs.tile(tile, BLOCKED),
                Value::Terrain(terrain) => costs.terrain(terrain, BLOCKED),
                _ => costs,
            });
            self.searcher.start(&costs.on(map), start, goal);
            (self.searching, self.searched) = (true, now.clone());
        }
        if self.searching {
            let may_go_on = map.bounds().is_some() || self.searcher.steps() < MAX_STEPS_WITHOUT_BOUNDS;
            let (path, status) = match self.searcher.resume(STEPS_PER_FRAME) {
                Ok(Outcome::Found(path)) => {
                    let status = format!("Cost {:.2} in {} moves", path.cost(), path.cells().len() - 1);
                    (Some(path), status)
                }
                Ok(Outcome::Unreachable { obstacle, nearest, .. }) => {
                    (nearest, format!("No path: {obstacle}"))
                }
                Ok(_) if may_go_on => return true,
                Ok(_) => (self.searcher.best_so_far(), "No path was found, and the map has no bounds".into()),
                Err(error) => (None, format!("No path: {error}")),
            };
            self.searcher.cancel();
            self.corners = path.map(|path| pathfinding::corners(map, &path)).unwrap_or_default();
            (self.searching, self.status) = (false, status);
        }
        self.searched != now
    }

    /// Draws the path, its ends and the status line.
    pub fn show(&self, ui: &Ui, projection: &Projection, map: &Map, is_active: bool) {
        let (area, on_screen) = (projection.area, |point| projection.map_to_ui(point));
        let points: Vec<Pos2> = self.corners.iter().map(|&corner| on_screen(corner)).collect();
        let (painter, [r, g, b]) = (ui.painter_at(area), LINE_COLOR);
        for stroke in [Stroke::new(6.0, Color32::from_gray(20)), Stroke::new(3.0, Color32::from_rgb(r, g, b))]
        {
            for &ends in points.array_windows().filter(|&&[a, b]| area.intersects(Rect::from_two_pos(a, b))) {
                painter.line_segment(ends, stroke);
            }
            for end in self.start.into_iter().chain(self.goal) {
                painter.circle_filled(
                    on_screen(map.cell_center(end)),
                    4.0 + stroke.width / 2.0,
                    stroke.color,
                );
            }
        }

        let status = match (self.start, self.goal) {
            (None, _) if !is_active => return,
            (None, _) => "Click where the path starts",
            (_, None) => "Click where it ends",
            _ => &self.status,
        };
        let blocked: Vec<_> = self.blocked.iter().map(|&value| labels::value(map, value)).collect();
        let note = Area::new(Id::unique("route")).pivot(Align2::LEFT_BOTTOM).interactable(false);
        note.fixed_pos(area.left_bottom() + vec2(12.0, -12.0)).show(ui.ctx(), |ui| {
            Frame::new().fill(theme::PANEL).corner_radius(6).inner_margin(8).show(ui, |ui| {
                ui.set_max_width((area.width() - 40.0).max(120.0));
                ui.colored_label(theme::BRIGHT, status);
                if !blocked.is_empty() {
                    ui.colored_label(theme::DIM, format!("Blocked by Shift+click: {}", blocked.join(", ")));
                } else if is_active {
                    ui.colored_label(theme::DIM, "Shift+click blocks a tile or terrain");
                }
            });
        });
    }
}
